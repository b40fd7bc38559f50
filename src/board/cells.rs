//! Reading and writing a [`Board`]'s cells.

use teralife_core::{Bitmap, Blend};
use teralife_cpu::memory::usable_memory;
use teralife_sim::{Edit, InitialState};

use super::Board;
use crate::{Bounds, Error, Result, Soup};

/// A cell that is not dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiveCell {
    /// The cell's x.
    pub x: i64,
    /// The cell's y, which points down.
    pub y: i64,
    /// The cell's state, from 1.
    pub state: u8,
}

impl Board {
    /// Replaces every cell with the soup's. On the plane, the soup has the size that the board was made with, or
    /// is 1024x1024 round the middle of the pattern that was opened.
    pub fn fill(&mut self, soup: Soup) -> Result<()> {
        let simulation = self.simulation.get_mut();
        let spec = simulation.spec();
        let initial = InitialState {
            generation: simulation.generation(),
            notes: simulation.timeline().origin().notes.clone(),
            ..InitialState::of_soup(spec, soup, spec.bounds())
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
    /// If the cell is outside the board and the board cannot grow to it, or the rule has no such state.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.write(Bounds { x, y, width: 1, height: 1 }, &[state])
    }

    /// The states in a rectangle, row by row from the top. Cells outside the board are dead.
    ///
    /// # Errors
    /// If there is no memory for a byte a cell.
    pub fn read(&self, bounds: Bounds) -> Result<Vec<u8>> {
        let mut states = dead_states(bounds)?;
        self.visit_strips(bounds, |strip, cells| {
            for row in 0..cells.height() {
                let start = (strip.y.abs_diff(bounds.y) + u64::from(row)) * bounds.width + strip.x.abs_diff(bounds.x);
                cells.states_row(0, row, &mut states[start as usize..][..strip.width as usize]);
            }
        })?;
        Ok(states)
    }

    /// Like [`Self::read`], but at a bit a cell, which is how the engines hold cells.
    ///
    /// Each row is a line of `width.div_ceil(64)` words for each of the rule's [bits](crate::Rule::bits_per_cell), the
    /// lowest bit's line first. A line's leftmost cell is the lowest bit of its first word.
    ///
    /// ```
    /// let glider = teralife::Setup::text("bo$2bo$3o!").build()?;
    /// assert_eq!(glider.read_packed(glider.bounding_box()?.unwrap())?, [0b010, 0b100, 0b111]);
    /// # Ok::<(), teralife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no memory for the words.
    pub fn read_packed(&self, bounds: Bounds) -> Result<Vec<u64>> {
        let mut packed = empty_bitmap(bounds, self.spec().rule.planes())?;
        self.visit_strips(bounds, |strip, cells| {
            packed.copy_from(cells, cells.area(), strip.within(bounds).corner(), Blend::Replace);
        })?;
        Ok(packed.into_words())
    }

    /// Lists the cells that are not dead, in reading order, however far apart they are.
    ///
    /// # Errors
    /// If there is no memory for the list.
    pub fn live_cells(&self) -> Result<Vec<LiveCell>> {
        let count = self.exact_population()?;
        let mut cells = Vec::new();
        check_memory(count.saturating_mul(size_of::<LiveCell>() as u128), || format!("a list of {count} cells"))?;
        cells.reserve_exact(count as usize);
        self.simulation.lock().with_contents(None, &self.progress, |contents| {
            cells.clear();
            contents.for_runs(&self.progress, |start, length, state| {
                cells.extend((start.x..).take(length as usize).map(|x| LiveCell { x, y: start.y, state }));
                Ok(())
            })
        })?;
        Ok(cells)
    }

    /// Reads the part of a rectangle that can hold cells, a strip at a time.
    fn visit_strips(&self, bounds: Bounds, mut visit: impl FnMut(Bounds, &Bitmap)) -> Result<()> {
        let mut simulation = self.simulation.lock();
        for strip in bounds.intersect(simulation.spec().reach()).into_iter().flat_map(Bounds::strips) {
            visit(strip, &simulation.read(strip)?);
        }
        Ok(())
    }

    /// Replaces the cells of a rectangle with `states`, row by row from the top.
    ///
    /// # Errors
    /// If the rectangle leaves a board that cannot grow round it, `states` does not have one state for each cell, or
    /// the rule lacks one of the states.
    pub fn write(&mut self, bounds: Bounds, states: &[u8]) -> Result<()> {
        let rule = self.spec().rule;
        if bounds.width.checked_mul(bounds.height) != Some(states.len() as u64) {
            return Err(Error::Refused(format!("{} states do not fill {bounds}", states.len())));
        }
        let Some(highest) = states.iter().copied().max() else { return Ok(()) };
        self.check_writable(bounds)?;
        if u16::from(highest) >= rule.states() {
            return Err(Error::Refused(format!("{rule} has no state {highest}")));
        }
        self.put(bounds, &Bitmap::from_states(bounds.width as u32, rule.planes(), states))
    }

    /// Like [`Self::write`], from words as [`Self::read_packed`] gives them. Bits past the width are ignored.
    pub fn write_packed(&mut self, bounds: Bounds, words: &[u64]) -> Result<()> {
        let rule = self.spec().rule;
        if bounds.width.div_ceil(64).saturating_mul(bounds.height).saturating_mul(rule.planes().into())
            != words.len() as u64
        {
            return Err(Error::Refused(format!("{} words do not fill {bounds}", words.len())));
        }
        if words.is_empty() {
            return Ok(());
        }
        self.check_writable(bounds)?;
        let mut cells = empty_bitmap(bounds, rule.planes())?;
        cells.words_mut().copy_from_slice(words);
        cells.trim();
        if !rule.states().is_power_of_two() {
            cells = fitted_to(rule, &cells)?;
        }
        self.put(bounds, &cells)
    }

    /// Kills the cells of a rectangle, which on the plane may be of any size.
    ///
    /// # Errors
    /// If the rectangle leaves a board that cannot grow round it.
    pub fn clear(&mut self, bounds: Bounds) -> Result<()> {
        if bounds.cells() == 0 {
            return Ok(());
        }
        self.check_writable(bounds)?;
        // Room is made for an edit, and none is needed where no cell lives.
        let live = self.simulation.get_mut().count(bounds)?.bounds;
        live.map_or(Ok(()), |live| self.edit(Edit::Fill(live, Soup::EMPTY)))
    }

    pub(super) fn check_writable(&self, bounds: Bounds) -> Result<()> {
        let spec = self.spec();
        if spec.reach().contains(bounds) {
            return Ok(());
        }
        let board = if spec.grows() {
            "the board".into()
        } else {
            format!("a {} board, whose top-left cell is at {}, {}", spec.size(), spec.bounds().x, spec.bounds().y)
        };
        Err(Error::Refused(format!("{bounds} is outside {board}")))
    }

    fn put(&mut self, bounds: Bounds, cells: &Bitmap) -> Result<()> {
        self.out_of_room_at = None;
        Ok(self.simulation.get_mut().write(bounds.corner(), cells, Blend::Replace)?)
    }
}

/// Refuses to make something of so many bytes. Whoever asks for it is likely to make as much again of it.
pub(super) fn check_memory(bytes: u128, name: impl FnOnce() -> String) -> Result<()> {
    if bytes > 1 << 24 && bytes > u128::from(usable_memory() / 2) { Err(Error::NoMemory(name())) } else { Ok(()) }
}

/// Refuses cells that have a state which the rule lacks, and gives them with the rule's planes.
pub(super) fn fitted_to(rule: teralife_core::Rule, cells: &Bitmap) -> Result<Bitmap> {
    let fitted = cells.fitted_to(rule.states());
    if fitted.stats() != cells.stats() {
        return Err(Error::Refused(format!("{rule} has no state above {}", rule.states() - 1)));
    }
    Ok(fitted)
}

fn no_memory_for(bounds: Bounds) -> Error {
    Error::NoMemory(format!("the cells of {bounds}"))
}

fn dead_states(bounds: Bounds) -> Result<Vec<u8>> {
    let count = bounds.width.checked_mul(bounds.height).and_then(|count| usize::try_from(count).ok());
    count.and_then(|count| bytemuck::try_zeroed_vec(count).ok()).ok_or_else(|| no_memory_for(bounds))
}

fn empty_bitmap(bounds: Bounds, planes: u32) -> Result<Bitmap> {
    let sides = u32::try_from(bounds.width).ok().zip(u32::try_from(bounds.height).ok());
    sides.and_then(|(width, height)| Bitmap::try_new(width, height, planes)).ok_or_else(|| no_memory_for(bounds))
}
