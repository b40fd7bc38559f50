//! Reading and writing a [`Board`]'s cells.

use teralife_core::{
    grid::{Bitmap, Blend, Cell, Coord},
    progress::Progress,
};
use teralife_sim::simulation::{Edit, InitialState};

use super::Board;
use crate::{Bounds, Error, Result, Soup};

impl Board {
    /// Replaces every cell with the soup's. On a growing board, the soup has the board's first size.
    pub fn fill(&mut self, soup: Soup) -> Result<()> {
        let simulation = self.simulation.get_mut();
        let spec = simulation.spec().restarted();
        let initial = InitialState {
            generation: simulation.generation(),
            notes: simulation.history().origin().notes.clone(),
            ..InitialState::of_soup(spec, soup, spec.area())
        };
        self.edit(Edit::Restart(initial))
    }

    /// A cell's state: 0 is dead, 1 alive, and more is dying. Cells outside the board are dead.
    pub fn get(&self, x: i64, y: i64) -> Result<u8> {
        Ok(self.read(Bounds { x, y, width: 1, height: 1 })?[0])
    }

    /// Sets a cell's state.
    ///
    /// # Errors
    /// If the cell is outside the board and that cannot grow to it, or the rule has no such state.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.write(Bounds { x, y, width: 1, height: 1 }, &[state])
    }

    /// The states in a rectangle, row by row from the top. Cells outside the board are dead.
    ///
    /// # Errors
    /// If there is no memory for a byte a cell.
    pub fn read(&self, bounds: Bounds) -> Result<Vec<u8>> {
        let count = bounds.width.checked_mul(bounds.height).and_then(|count| usize::try_from(count).ok());
        let states = count.and_then(|count| bytemuck::try_zeroed_vec(count).ok());
        let mut states =
            states.ok_or_else(|| Error::Refused(format!("there is no memory for the cells of {bounds}")))?;
        let extent = self.spec().extent;
        for strip in extent.clip(bounds).into_iter().flat_map(|area| area.strips()) {
            let cells = self.simulation.borrow_mut().read(strip)?;
            let Coord { x, y } = extent.coord(strip.corner());
            for row in 0..strip.height {
                let start = (y.abs_diff(bounds.y) + u64::from(row)) * bounds.width + x.abs_diff(bounds.x);
                cells.states_row(0, row, &mut states[start as usize..][..strip.width as usize]);
            }
        }
        Ok(states)
    }

    /// Replaces the cells of a rectangle with `states`, row by row from the top.
    ///
    /// # Errors
    /// If the rectangle leaves a board that cannot grow round it, the states do not just fill it, or the rule lacks one of them.
    pub fn write(&mut self, bounds: Bounds, states: &[u8]) -> Result<()> {
        let spec = self.spec();
        if bounds.width.checked_mul(bounds.height) != Some(states.len() as u64) {
            return Err(Error::Refused(format!("{} states do not fill {bounds}", states.len())));
        }
        let Some(&highest) = states.iter().max() else { return Ok(()) };
        let simulation = self.simulation.get_mut();
        let area = spec.reach().contains(bounds).then(|| simulation.make_room(bounds, &Progress::new())).transpose()?;
        let Some(area) = area.flatten() else {
            return Err(Error::Refused(format!("{bounds} is outside a {} board", spec.size())));
        };
        if u16::from(highest) >= spec.rule.states() {
            return Err(Error::Refused(format!("{} has no state {highest}", spec.rule)));
        }
        let mut cells = Bitmap::new(area.width, area.height, spec.rule.planes());
        for (row, states) in (0..).zip(states.chunks(area.width as usize)) {
            for (column, &state) in (0..).zip(states).filter(|&(_, &state)| state != 0) {
                cells.set(Cell::new(column, row), state);
            }
        }
        Ok(simulation.write(area.corner(), &cells, Blend::Replace)?)
    }
}
