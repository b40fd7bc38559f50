//! The family of rules that are a table of what each 3x3 neighbourhood gives, and a count of states to age through:
//! Life-like, isotropic, `MAP`, hexagonal, von Neumann and Generations.

mod bits;
pub mod circuit;
mod hensel;
mod isotropic;
mod map;
mod parse;
mod print;

pub use bits::{CENTRE, Table};
pub(super) use parse::scan;

use crate::Isometry;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TableRule {
    pub table: Table,
    pub neighbourhood: Neighbourhood,
    pub states: u16,
    /// Whether the rule was given as `MAP…`. Golly prints such a rule as `MAP…` again, whatever its table.
    spelled_as_map: bool,
}

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    /// Moore without north-east and south-west: hexagons on a sheared grid.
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

    /// The offset of each neighbour, across and down.
    pub fn places(self) -> impl Iterator<Item = (i64, i64)> {
        (0..9).filter(move |place| self.mask() >> (8 - place) & 1 == 1).map(|place| (place % 3 - 1, place / 3 - 1))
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
    pub const LIFE: Self = Self { birth: 0b1000, survival: 0b1100 };

    /// Unpacks `bits`: the lowest nine are the birth counts, and the next nine the survival counts.
    pub fn from_bits(bits: u32) -> Self {
        Self { birth: (bits & 511) as u16, survival: (bits >> 9 & 511) as u16 }
    }

    fn gives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl TableRule {
    pub fn totalistic(counts: Counts, neighbourhood: Neighbourhood, states: u16) -> Self {
        // For each count, the neighbourhoods that have so many live cells among the neighbours taken so far.
        let mut with_count = [Table::default(); 10];
        with_count[0] = !Table::default();
        for is_alive in (0..9).filter(|bit| neighbourhood.mask() >> bit & 1 == 1).map(Table::of_cell) {
            for count in (1..with_count.len()).rev() {
                with_count[count] = with_count[count] & !is_alive | with_count[count - 1] & is_alive;
            }
            with_count[0] = with_count[0] & !is_alive;
        }
        let giving = |is_alive| {
            let chosen = (0..).zip(with_count).filter(|&(count, _)| counts.gives(is_alive, count));
            chosen.fold(Table::default(), |all, (_, table)| all | table)
        };
        let centre = Table::of_cell(CENTRE.ilog2());
        let table = giving(false) & !centre | giving(true) & centre;
        Self { table, neighbourhood, states, spelled_as_map: false }
    }

    pub fn of_table(table: Table, neighbourhood: Neighbourhood) -> Self {
        Self { table, neighbourhood, states: 2, spelled_as_map: false }
    }

    /// One of Wolfram's rules as Golly draws it: cells never die, and each row is born from the row above.
    pub fn wolfram(number: u8) -> Self {
        let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
        Self::of_table(table, Neighbourhood::Moore)
    }

    /// The birth and survival counts, where nothing else about the neighbours matters.
    pub fn counts(&self) -> Option<Counts> {
        let mut counts = Counts { birth: 0, survival: 0 };
        let mut cells = self.neighbourhood.mask();
        for count in (0..=self.neighbourhood.size()).rev() {
            counts.birth |= u16::from(self.table.get(cells)) << count;
            counts.survival |= u16::from(self.table.get(cells | CENTRE)) << count;
            cells &= cells.wrapping_sub(1);
        }
        (Self::totalistic(counts, self.neighbourhood, self.states).table == self.table).then_some(counts)
    }

    /// The birth and survival counts, if the rule only counts its eight Moore neighbours.
    pub fn moore_counts(&self) -> Option<Counts> {
        self.counts().filter(|_| self.neighbourhood == Neighbourhood::Moore)
    }

    /// The rule's definition: a cell's next state. `state_at(across, down)` gives the state at an offset from the cell.
    #[inline]
    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let mut live = 0;
        for down in -1..=1 {
            for across in -1..=1 {
                live = live << 1 | usize::from(state_at(across, down) == 1);
            }
        }
        match state_at(0, 0) {
            0 | 1 if self.table.get(live) => 1,
            0 => 0,
            state => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    pub fn is_symmetric_under(&self, isometry: &Isometry) -> bool {
        self.table.turned(isometry) == self.table
    }

    /// The rule that does to columns what this one does to rows. The result is fit only for making a circuit.
    pub fn transposed(&self) -> Self {
        let diagonal = Isometry { across: [0, 1], down: [1, 0], offset: [0, 0] };
        Self { table: self.table.turned(&diagonal), spelled_as_map: false, ..*self }
    }

    /// The name that Golly's users give to this kind of rule.
    pub fn kind(&self) -> &'static str {
        match self.neighbourhood {
            _ if self.states > 2 => "Generations",
            Neighbourhood::Hexagonal => "Hexagonal",
            Neighbourhood::VonNeumann => "Von Neumann",
            Neighbourhood::Moore if self.counts().is_some() => "Life-like",
            Neighbourhood::Moore => "Non-totalistic",
        }
    }
}
