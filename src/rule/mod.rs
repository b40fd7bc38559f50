//! Rules: their notations, their names, and their compilation to boolean circuits.
//!
//! Every family is the same thing here: a table of what each 3x3 neighbourhood gives, and a count of states.

pub mod circuit;
mod hensel;
mod map;
pub mod named;
mod parse;
mod print;
mod suffix;
mod table;
#[cfg(test)]
mod tests;

pub use parse::RuleError;
pub use suffix::{Suffix, split_suffix};
pub use table::{CENTRE, Table};

use crate::grid::Bitmap;

/// A cellular automaton's rule, parsed from any of the usual notations and printed in Golly's.
///
/// ```
/// let rule: teralife::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!(rule, "HighLife".parse()?);
/// # Ok::<(), teralife::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    table: Table,
    neighbourhood: Neighbourhood,
    states: u16,
    /// Golly prints a rule that was given as `MAP…` that way, whatever its table.
    spelled_as_map: bool,
}

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    Moore,
    /// Moore less north-east and south-west: hexagons on a sheared grid.
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    /// The neighbours' bits in a [`Table`] index.
    pub fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }
}

/// The neighbour counts that give birth and survival: bit `n` stands for `n` neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    fn gives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl Rule {
    #[doc(hidden)]
    pub fn totalistic(counts: Counts, neighbourhood: Neighbourhood, states: u16) -> Self {
        let table =
            Table::from_fn(|cells| counts.gives(cells & CENTRE != 0, (cells & neighbourhood.mask()).count_ones()));
        Self { table, neighbourhood, states, spelled_as_map: false }
    }

    /// From nine bits of birth counts, then nine of survival counts.
    pub(crate) fn life_like(bits: u32) -> Self {
        Self::totalistic(
            Counts { birth: (bits & 511) as u16, survival: (bits >> 9 & 511) as u16 },
            Neighbourhood::Moore,
            2,
        )
    }

    /// The number of cell states: 2, or more for a Generations rule.
    pub fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn planes(&self) -> u32 {
        Bitmap::planes_for(self.states)
    }

    pub(crate) fn table(&self) -> Table {
        self.table
    }

    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Whether a cell with no live neighbours is born.
    pub(crate) fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// The birth and survival counts, where nothing else about the neighbours matters.
    pub(crate) fn counts(&self) -> Option<Counts> {
        let (mut counts, mut cells) = (Counts { birth: 0, survival: 0 }, self.neighbourhood.mask());
        for count in (0..=self.neighbourhood.size()).rev() {
            counts.birth |= u16::from(self.table.get(cells)) << count;
            counts.survival |= u16::from(self.table.get(cells | CENTRE)) << count;
            cells &= cells.wrapping_sub(1);
        }
        (Self::totalistic(counts, self.neighbourhood, self.states).table == self.table).then_some(counts)
    }

    /// The counts, where they are counts of all eight neighbours.
    pub(crate) fn moore_counts(&self) -> Option<Counts> {
        self.counts().filter(|_| self.neighbourhood == Neighbourhood::Moore)
    }

    /// The next state of a cell in `state`, where `live` is the [`Table`] index of the cells in state 1.
    pub(crate) fn next(&self, state: u8, live: usize) -> u8 {
        match state {
            0 | 1 if self.table.get(live) => 1,
            0 => 0,
            _ => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    /// The rule that does to columns what this one does to rows. Only its circuit has a meaning.
    pub(crate) fn transposed(&self) -> Self {
        Self { table: Table::from_fn(|cells| self.table.get(table::transpose(cells))), spelled_as_map: false, ..*self }
    }
}

/// Conway's Life.
impl Default for Rule {
    fn default() -> Self {
        Self::totalistic(Counts { birth: 0b1000, survival: 0b1100 }, Neighbourhood::Moore, 2)
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self}")
    }
}
