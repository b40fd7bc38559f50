//! Drawing by hand.

use teralife_core::{
    grid::{Blend, Bounds, Cell, Coord, Run},
    progress::Progress,
};
use teralife_sim::simulation::Edit;

use super::Editor;
use crate::Result;

pub const MAX_BRUSH: u32 = 99;
/// A stroke is drawn in pieces no longer than this, so that each reads only a few cells.
const PIECE: u64 = 256;

#[derive(Clone, Copy)]
pub struct Pen {
    at: Coord,
    state: u8,
}

/// The cells from `from` to `to`, each touching the one before.
fn line(from: Coord, to: Coord) -> impl Iterator<Item = Coord> {
    let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    (0..=steps).map(move |step| {
        let between = |a: i64, b: i64| a + ((b - a) as f64 * step as f64 / steps.max(1) as f64).round() as i64;
        Coord::new(between(from.x, to.x), between(from.y, to.y))
    })
}

impl Editor {
    pub(super) fn pen_down(&mut self, at: Coord) -> Result<()> {
        let Some(area) = self.simulation.make_room(Bounds::at(at, 1, 1), &Progress::new())? else { return Ok(()) };
        let under = self.simulation.read(area)?.get(Cell::default());
        self.pen = Some(Pen { at, state: if under == self.drawing_state() { 0 } else { self.drawing_state() } });
        self.pen_to(at)
    }

    pub(super) fn pick(&mut self, at: Coord) -> Result<()> {
        let Some(area) = self.spec().extent.clip(Bounds::at(at, 1, 1)) else { return Ok(()) };
        match self.simulation.read(area)?.get(Cell::default()) {
            0 => self.notify("that cell is dead. To erase, start a stroke on a live cell"),
            state => self.drawing_state = state,
        }
        Ok(())
    }

    pub(super) fn pen_to(&mut self, to: Coord) -> Result<()> {
        let Some(Pen { at, state }) = self.pen else { return Ok(()) };
        self.pen = Some(Pen { at: to, state });
        let reach = self.spec().reach();
        let brush = u64::from(self.brush);
        let mut dabs = line(at, to).filter_map(|point| reach.intersect(Bounds::centred(brush, brush).shifted(point)));
        loop {
            let piece: Vec<_> = dabs.by_ref().take(PIECE as usize).collect();
            let Some(bounds) = piece.iter().copied().reduce(Bounds::union) else { return Ok(()) };
            let Some(area) = self.simulation.make_room(bounds, &Progress::new())? else { return Ok(()) };
            let extent = self.spec().extent;
            let mut cells = self.simulation.read(area)?;
            for dab in piece.into_iter().filter_map(|dab| extent.clip(dab)) {
                let run = Run { column: dab.left - area.left, length: dab.width, state };
                dab.rows().for_each(|row| cells.set_run(row - area.top, run));
            }
            self.edit(Edit::put(area.corner(), &cells, Blend::Replace)?, &Progress::new())?;
        }
    }
}
