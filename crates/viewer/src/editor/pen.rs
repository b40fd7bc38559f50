//! Drawing by hand.

use teralife_core::{Area, Bitmap, Bounds, Cell, Coord, Progress, Run};

use super::Editor;
use crate::Result;

pub const MAX_BRUSH: u32 = 99;
/// A stroke is drawn in pieces of at most this many points, so that each piece reads only a few cells.
const PIECE: usize = 256;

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

fn paint(cells: &mut Bitmap, dab: Area, state: u8) {
    dab.rows().for_each(|row| cells.set_run(row, Run { column: dab.left, length: dab.width, state }));
}

impl Editor {
    /// The cells that the brush covers at a point.
    fn dab(&self, at: Coord) -> Option<Bounds> {
        let side = u64::from(self.tools.brush);
        self.spec().reach().intersect(Bounds::centred(side, side).shifted(at))
    }

    pub(super) fn pen_down(&mut self, at: Coord) -> Result<()> {
        let pointed = Bounds::at(at, 1, 1);
        let Some(dab) = self.dab(at).filter(|dab| dab.contains(pointed)) else { return Ok(()) };
        let mut state = self.tools.drawing_state(&self.spec().rule);
        let draw_or_erase = |cells: &mut Bitmap| {
            if cells.get(pointed.within(dab).corner()) == state {
                state = 0;
            }
            paint(cells, cells.area(), state);
        };
        self.simulation.alter(dab, draw_or_erase, &Progress::new())?;
        self.tools.pen = Some(Pen { at, state });
        self.note_edit();
        Ok(())
    }

    pub(super) fn pen_to(&mut self, to: Coord) -> Result<()> {
        let Some(Pen { at, state }) = self.tools.pen else { return Ok(()) };
        self.tools.pen = Some(Pen { at: to, state });
        // The last piece has drawn the line's first point.
        let mut points = line(at, to).skip(1).peekable();
        while points.peek().is_some() {
            let dabs: Vec<_> = points.by_ref().take(PIECE).filter_map(|point| self.dab(point)).collect();
            let Some(piece) = dabs.iter().copied().reduce(Bounds::union) else { continue };
            let draw = |cells: &mut Bitmap| dabs.iter().for_each(|dab| paint(cells, dab.within(piece), state));
            self.simulation.alter(piece, draw, &Progress::new())?;
            self.note_edit();
        }
        Ok(())
    }

    pub(super) fn pick(&mut self, at: Coord) -> Result<()> {
        let Some(cell) = self.spec().reach().intersect(Bounds::at(at, 1, 1)) else { return Ok(()) };
        match self.simulation.read(cell)?.get(Cell::default()) {
            0 => self.notify("that cell is dead. To erase, start a stroke on a live cell"),
            state => self.tools.chosen_state = state,
        }
        Ok(())
    }
}
