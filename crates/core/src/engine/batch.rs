//! Steps many small boards at once, each under its own rule, with the rule as data.
//!
//! An ordinary engine would spend far longer compiling each rule, or leave most of each vector empty.

use std::fmt;

use super::Spec;
use crate::{Bitmap, Progress, Result, Rule, Size, Topology, rule::Counts};

/// The most generations that are stepped past the judged generation in search of a period.
pub const LONGEST_PERIOD: u32 = 60;
/// The largest board, in 32-cell words, that can be stepped in a batch.
const MOST_WORDS: u64 = 1 << 13;

/// What is measured of one rule's board at the judged generation, which is [`Trials::generations`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    pub population: u64,
    /// The number of cells that change in the next generation.
    pub changed: u64,
    pub period: Option<u32>,
    /// The number of cells in a growing board's [reported](Spec::reported) rectangle. A fixed board has `None`.
    pub grown_to: Option<u64>,
}

/// What has become of a whole board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Dies,
    Freezes,
    Oscillates,
    StaysActive,
}

#[doc(hidden)]
impl Outcome {
    pub const ALL: [Self; 4] = [Self::Dies, Self::Freezes, Self::Oscillates, Self::StaysActive];
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["dies", "freezes", "oscillates", "stays active"][*self as usize])
    }
}

impl Verdict {
    pub fn outcome(&self) -> Outcome {
        match self.period {
            Some(1) if self.population == 0 => Outcome::Dies,
            Some(1) => Outcome::Freezes,
            Some(_) => Outcome::Oscillates,
            None => Outcome::StaysActive,
        }
    }
}

/// Boards that are just stepped. Their cells come in one tall bitmap, a board above another.
pub struct Boards<'a> {
    pub size: Size,
    pub wraps: bool,
    /// A rule for each board, or one for all. Each [phase](Rule::phases) of a rule has a [table](Rule::table).
    pub rules: &'a [&'a Rule],
    pub generations: u64,
    /// Is told how many more generations are under way, and can stop the work with an error.
    pub report: &'a dyn Fn(u64) -> Result<()>,
}

/// One soup that is judged under each of the Life-like rules.
pub struct Trials<'a> {
    pub soup: &'a Bitmap,
    pub topology: Topology,
    pub generations: u32,
    pub rules: &'a [Counts],
    /// A batch checks `progress` for cancellation, and reports nothing to it.
    pub progress: &'a Progress,
}

fn words_in(spec: &Spec) -> u64 {
    u64::from(spec.size().width().div_ceil(32)) * u64::from(spec.size().height())
}

pub fn is_small_and_plain(spec: &Spec) -> bool {
    words_in(spec) <= MOST_WORDS && spec.topology.is_plain()
}

/// How many rules are worth judging together. `None` unless the board [is small and plain](is_small_and_plain).
pub fn capacity(spec: &Spec, on_card: bool) -> Option<usize> {
    let words_in_all = if on_card { 1 << 23 } else { 1 << 19 };
    is_small_and_plain(spec).then(|| (words_in_all / words_in(spec)).min(1 << 16) as usize)
}

impl Trials<'_> {
    pub fn wraps(&self) -> bool {
        self.topology == Topology::TORUS
    }
}
