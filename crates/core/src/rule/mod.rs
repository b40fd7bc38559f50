//! Rules: their notations and their names. Each family has a folder, and [`Rule`] is the interface to all families.

pub mod marked;
pub mod named;
mod neighbours;
mod parse;
mod phases;
pub mod range;
mod scanner;
mod suffix;
mod symmetry;
pub mod table;
#[cfg(test)]
mod tests;
pub mod tree;

use std::fmt;

use marked::{MarkedRule, Marks};
use range::{Grid, RangeRule};
use table::{
    Table, TableRule,
    circuit::{Circuit, Logic},
};
use tree::{Lookup, TreeRule};

use crate::{Bitmap, Surface};

pub use scanner::RuleError;
pub use suffix::Suffix;
pub use symmetry::Symmetry;
pub use table::{Counts, Neighbourhood};

/// A cellular automaton's rule, parsed from any of the usual notations and printed in Golly's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(Family);

/// The kind of a rule, with its data. Outside this folder, only code that chooses a kernel tells families apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Table(TableRule),
    /// A Wolfram rule's table and its number.
    Wolfram(TableRule, u8),
    Marked(MarkedRule),
    Range(&'static RangeRule),
    Tree(&'static TreeRule),
    /// The rules of even and of odd generations. Engines step their [phases](Rule::phases), and never the pair.
    Alternating(&'static [Rule; 2]),
}

impl Rule {
    /// The number of cell states, from 2 to 256.
    pub fn states(&self) -> u16 {
        match &self.0 {
            Family::Table(rule) | Family::Wolfram(rule, _) => rule.states,
            Family::Marked(rule) => rule.marks.states(),
            Family::Range(rule) => rule.states,
            Family::Tree(rule) => rule.lookup.states(),
            Family::Alternating(_) => 2,
        }
    }

    #[doc(hidden)]
    pub fn totalistic(counts: Counts, neighbourhood: Neighbourhood, states: u16) -> Self {
        Self(Family::Table(TableRule::totalistic(counts, neighbourhood, states)))
    }

    pub fn life_like(counts: Counts) -> Self {
        Self::totalistic(counts, Neighbourhood::Moore, 2)
    }

    pub fn family(&self) -> &Family {
        &self.0
    }

    pub fn planes(&self) -> u32 {
        Bitmap::planes_for(self.states())
    }

    /// Whether the rule's states above 1 are the ages of a dying cell.
    pub fn ages(&self) -> bool {
        matches!(self.0, Family::Table(_) | Family::Wolfram(..) | Family::Range(_))
    }

    /// Whether the rule's odd states are the live ones, and its even states are dead cells with a trail or a mark.
    pub fn leaves_trails(&self) -> bool {
        matches!(self.marks(), Some(Marks::History | Marks::Super))
    }

    /// Whether changing from this rule to `other` drops trails and marks, so that cells become just alive or dead.
    pub fn loses_trails_under(&self, other: &Self) -> bool {
        self.leaves_trails() && (!other.leaves_trails() || other.states() < self.states())
    }

    /// Converts `cells` from this rule's states to the states of `other`.
    pub fn cells_for(&self, other: &Self, cells: &Bitmap) -> Bitmap {
        if self.loses_trails_under(other) {
            cells.lowest_plane().fitted_to(other.states())
        } else {
            cells.fitted_to(other.states())
        }
    }

    /// What [`Self::cells_for`] makes of one cell's state.
    pub fn state_for(&self, other: &Self, state: u8) -> u8 {
        let state = if self.loses_trails_under(other) { state & 1 } else { state };
        if u16::from(state) < other.states() { state } else { 0 }
    }

    /// The number of cells that [`Self::cells_for`] drops, not counting trails.
    pub fn cells_lost_under(&self, other: &Self, cells: &Bitmap) -> u64 {
        if !self.loses_trails_under(other) {
            return cells.stats().population - cells.fitted_to(other.states()).stats().population;
        }
        let runs = (0..cells.height()).flat_map(|row| cells.runs(row));
        runs.filter(|run| marked::is_dead_mark(run.state)).map(|run| u64::from(run.length)).sum()
    }

    pub fn is_triangular(&self) -> bool {
        matches!(self.phases()[0].0, Family::Range(rule) if rule.shape.grid == Grid::Triangular)
    }

    pub fn has_circuit(&self) -> bool {
        match self.0 {
            Family::Range(_) | Family::Alternating(_) => false,
            Family::Tree(rule) => rule.counting.is_some(),
            Family::Table(_) | Family::Wolfram(..) | Family::Marked(_) => true,
        }
    }

    /// The rule's table of 512 neighbourhoods, if that table and the ageing of dying states define the whole rule.
    pub fn table(&self) -> Option<&TableRule> {
        if let Family::Table(rule) | Family::Wolfram(rule, _) = &self.0 { Some(rule) } else { None }
    }

    /// The tree or masks of a rule table. Rules of other families have none.
    pub fn lookup(&self) -> Option<&'static Lookup> {
        if let Family::Tree(rule) = self.0 { Some(&rule.lookup) } else { None }
    }

    /// The rule's definition: a cell's next state. `state_at(across, down)` gives the state at an offset from the cell,
    /// and `is_odd` says that on a triangular grid the cell would be upside down. An alternating rule gives its first.
    #[inline]
    pub fn next_state(&self, is_odd: bool, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        match &self.0 {
            Family::Table(rule) | Family::Wolfram(rule, _) => rule.next_state(state_at),
            Family::Marked(rule) => rule.next_state(state_at),
            Family::Range(rule) => rule.next_state(is_odd, state_at),
            Family::Tree(rule) => rule.lookup.next_state(state_at),
            Family::Alternating([even, _]) => even.next_state(is_odd, &state_at as &dyn Fn(i64, i64) -> u8),
        }
    }

    /// The most cells that a change moves along either axis in a generation.
    pub fn range(&self) -> u32 {
        match self.0 {
            Family::Range(rule) => rule.shape.reach(),
            Family::Alternating([even, odd]) => even.range().max(odd.range()),
            Family::Table(_) | Family::Wolfram(..) | Family::Marked(_) | Family::Tree(_) => 1,
        }
    }

    pub fn births_from_nothing(&self) -> bool {
        self.phases().iter().any(|phase| phase.keeps_alive(false))
    }

    /// Whether the rule is of the family of Larger than Life, even if its range is 1.
    pub fn is_range_rule(&self) -> bool {
        matches!(self.phases()[0].0, Family::Range(_))
    }

    /// Whether copies of cells beyond the board's sides evolve as their originals do, so that a pass may run several
    /// generations. A twisted join mirrors the copies, which breaks this for a rule that is not symmetric.
    pub fn holds_across(&self, surface: &Surface) -> bool {
        let mut crossings = surface.crossings.iter().flatten();
        match &self.0 {
            Family::Table(rule) | Family::Wolfram(rule, _) => {
                crossings.all(|crossing| rule.is_symmetric_under(crossing))
            }
            Family::Marked(rule) if !self.is_hexagonal() => {
                crossings.all(|crossing| rule.plain.is_symmetric_under(crossing))
            }
            _ => crossings.all(|crossing| crossing.across == [1, 0] && crossing.down == [0, 1]),
        }
    }

    /// The least and the greatest isotropic rule that agree with this one on the `seen` neighbourhoods of live cells.
    pub fn isotropic_range(&self, seen: Table) -> Option<[Self; 2]> {
        let plain = self.with_marks(None).filter(|_| self.leaves_trails()).unwrap_or(*self);
        Some(plain.table()?.isotropic_range(seen)?.map(|rule| Self(Family::Table(rule))))
    }

    /// The rule as gates whose lines are rows or, if `transposed`, columns. Range rules and most trees have none.
    pub fn circuit(&self, logic: Logic, transposed: bool) -> Option<Circuit> {
        let turned = |rule: &TableRule| if transposed { rule.transposed() } else { *rule };
        match &self.0 {
            Family::Table(rule) | Family::Wolfram(rule, _) => Some(Circuit::for_logic(&turned(rule), logic)),
            Family::Marked(rule) => Some(MarkedRule { plain: turned(&rule.plain), ..*rule }.circuit(logic)),
            Family::Tree(rule) if transposed => Some(rule.counting.as_ref()?.transposed().circuit(logic)),
            Family::Tree(rule) => Some(rule.counting.as_ref()?.circuit(logic)),
            Family::Range(_) | Family::Alternating(_) => None,
        }
    }

    /// This rule with `marks` in place of any it has. Only a two-state table rule or a marked rule gives a result.
    pub fn with_marks(&self, marks: Option<Marks>) -> Option<Self> {
        let plain = match self.0 {
            Family::Table(plain) if plain.states == 2 => plain,
            Family::Marked(rule) => rule.plain,
            _ => return None,
        };
        Some(Self(marks.map_or(Family::Table(plain), |marks| Family::Marked(MarkedRule { plain, marks }))))
    }

    pub fn marks(&self) -> Option<Marks> {
        if let Family::Marked(rule) = self.0 { Some(rule.marks) } else { None }
    }

    /// The text of the `.rule` file that the rule was read from, if there was one.
    pub fn file_text(&self) -> Option<&'static str> {
        if let Family::Tree(rule) = self.0 { rule.source.as_deref() } else { None }
    }

    /// The colour that the rule itself gives a state.
    pub fn colour_of(&self, state: u8) -> Option<[u8; 3]> {
        match self.0 {
            Family::Marked(rule) => {
                let [_, red, green, blue] = rule.marks.palette().get(usize::from(state))?.1.to_be_bytes();
                Some([red, green, blue])
            }
            Family::Tree(rule) => *rule.colours.get(usize::from(state))?,
            _ => None,
        }
    }

    pub fn name_of(&self, state: u8) -> Option<&'static str> {
        match self.0 {
            Family::Marked(rule) => Some(rule.marks.palette().get(usize::from(state))?.0),
            Family::Tree(rule) => rule.state_names.get(usize::from(state))?.as_deref(),
            _ => None,
        }
    }

    /// The neighbourhood and the birth and survival counts, if the rule looks only at how many neighbours are alive.
    pub fn counts(&self) -> Option<(Neighbourhood, Counts)> {
        let rule = self.table()?;
        Some((rule.neighbourhood, rule.counts()?))
    }

    /// The birth and survival counts, if the rule only counts its eight Moore neighbours.
    pub fn moore_counts(&self) -> Option<Counts> {
        self.table()?.moore_counts()
    }

    pub fn is_hexagonal(&self) -> bool {
        match &self.0 {
            Family::Table(rule) | Family::Wolfram(rule, _) => rule.neighbourhood == Neighbourhood::Hexagonal,
            Family::Marked(rule) => rule.plain.neighbourhood == Neighbourhood::Hexagonal,
            Family::Range(rule) => rule.shape.grid == Grid::Hexagonal,
            Family::Tree(rule) => rule.lookup.is_hexagonal(),
            Family::Alternating(pair) => pair.iter().all(Self::is_hexagonal),
        }
    }

    /// The heading that the rule is listed under.
    pub fn kind(&self) -> &'static str {
        match &self.0 {
            Family::Table(rule) => rule.kind(),
            Family::Wolfram(..) => "Wolfram",
            Family::Marked(_) => "History and Super",
            Family::Range(_) => "Larger than Life",
            Family::Tree(_) => "Rule tables",
            Family::Alternating(_) => "Alternating",
        }
    }
}

/// Conway's Life.
impl Default for Rule {
    fn default() -> Self {
        Self::life_like(Counts::LIFE)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Family::Table(rule) => rule.fmt(f),
            Family::Wolfram(_, number) => write!(f, "W{number}"),
            Family::Marked(rule) => rule.fmt(f),
            Family::Range(rule) => f.pad(&rule.text),
            Family::Tree(rule) => f.pad(&rule.name),
            Family::Alternating([even, odd]) => f.pad(&format!("{even}|{odd}")),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
