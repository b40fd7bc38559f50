//! Looks into the future of all that is not plain ash, to find out which objects it is made of.
//!
//! Cells alone do not tell. A glider and two pentadecathlons are three objects if the glider flies off, and one if it goes
//! back and forth between them. So the restless clusters are stepped, with whatever they come near, until all is periodic
//! and no ship is on its way to meet anything. A flight through empty space costs nothing.

mod course;
mod groups;
mod growers;
mod origins;
mod scene;
mod ships;
mod sleeping;
mod squares;
mod track;
mod verdict;
mod whole;

use scene::Scene;
use ships::EPOCH;
use teralife_core::{Bounds, Progress};
use verdict::{Ending, SHORTEST_LIFE};

use crate::{
    Result,
    analysis::growth::Grower,
    plane::{Orbit, Shape, ShapeStepper},
};

pub use course::Course;
pub use origins::DISTURBED_WITHIN;
pub use squares::{Square, Squares};
pub use track::{Recogniser, Track};

/// A look ahead goes this many steps whatever it costs, which finds the common oscillators.
const SHORTEST_RUN: u64 = 36;
/// It never goes further than this.
const LONGEST_RUN: u64 = 1 << 40;
/// Growth is looked for at this step, and whenever the run has doubled since.
const FIRST_GROWTH: u64 = 256;
/// The most times that a look ahead starts again, with the restless clusters that it has met beyond its seeds.
const MOST_RESTARTS: u32 = 16;

pub struct Setting<'a> {
    pub stepper: &'a ShapeStepper,
    /// Gives the board's cells within a rectangle, as a block of just that size.
    pub read: &'a dyn Fn(Bounds) -> Result<Shape>,
    /// Gives all the cells, if the board is the plane and they are not too many.
    pub read_all: &'a dyn Fn() -> Result<Option<Vec<Shape>>>,
    /// Boxes that hold all the cells that are not in a seed.
    pub quiet: &'a [Bounds],
    /// Whether there is nothing beyond the seeds and those boxes, and whether the board is then the plane.
    pub is_closed: bool,
    pub is_plane: bool,
    pub looks_for_growth: bool,
    /// A cluster with a longer side is ignored.
    pub longest_side: u64,
    /// The work after which to give up, in the unit of a stepped word.
    pub budget: u64,
    pub progress: &'a Progress,
}

/// Something that was on the board at the start.
pub enum Found {
    /// One object, or several that come near each other.
    Periodic(Orbit),
    /// An object that is too large, for its period in generations, to be held as one bitmap.
    Sprawling {
        parts: Vec<Shape>,
        period: u64,
        moves: bool,
    },
    Growing(Grower),
}

impl Found {
    /// The cells. Those of a grower may be given twice.
    pub fn parts(&self) -> &[Shape] {
        match self {
            Self::Periodic(orbit) => std::slice::from_ref(&orbit.first),
            Self::Sprawling { parts, .. } | Self::Growing(Grower { parts, .. }) => parts,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// What was found goes on for ever, and no two of them meet.
    Final,
    /// All that still changes grows.
    Grows,
    /// The board goes on changing for about so many generations.
    Changes {
        generations: u64,
    },
    Unknown,
}

pub struct Findings {
    /// Where two have a cell in common, the earlier one is right.
    pub found: Vec<Found>,
    /// What is periodic alone, but comes through a meeting unharmed, and so may be a part of a machine that was not followed
    /// to its end. It is not among the `found`.
    pub machinery: Vec<Found>,
    /// The clusters that were looked at, each with a number that it shares with those that it meets. Their cells that are
    /// not in anything found are unsettled.
    pub taken: Vec<(Shape, usize)>,
    pub outlook: Outlook,
    /// A box round the objects in place that were looked at.
    pub in_place: Option<Bounds>,
    pub work: u64,
    /// Whether the work ran out on what looks like a machine. Any object may then be one of its parts.
    pub has_unknown_machine: bool,
}

impl Scene<'_> {
    /// Steps on, and looks for nothing but bodies that can sleep.
    fn run_until(&mut self, last: u64) -> Result<()> {
        while self.now < last {
            self.setting.progress.check()?;
            self.rest()?;
            self.begin_epoch()?;
            (0..EPOCH.min(last - self.now)).try_for_each(|_| self.step())?;
        }
        Ok(())
    }

    /// Runs the scene to its end. `None` means that it should start again, with the squares that it has missed.
    fn run(&mut self, may_restart: bool) -> Result<Option<Ending>> {
        let setting = self.setting;
        let mut next_growth = FIRST_GROWTH;
        let first_review = setting.budget / 8;
        let mut next_review = first_review;
        let is_worth_restarting =
            |scene: &Self| may_restart && !scene.missed.is_empty() && scene.work < setting.budget / 8;
        while self.now < SHORTEST_LIFE {
            self.step()?;
        }
        let ending = loop {
            setting.progress.check()?;
            self.rest()?;
            if self.awake.is_empty() {
                let Some(time) = self.meetings()?.iter().map(|meeting| meeting.time).min() else {
                    break Ending::AtRest;
                };
                self.now = self.now.max(time.min(LONGEST_RUN));
            } else if setting.looks_for_growth && self.now >= next_growth {
                next_growth = 2 * self.now;
                if self.look_for_growth()? {
                    break Ending::Growing;
                }
            }
            if self.work > next_review && self.now >= SHORTEST_RUN {
                let is_first = std::mem::replace(&mut next_review, 2 * self.work) == first_review;
                if is_first && let Some(recurrence) = self.recurrence_of_whole()? {
                    self.run_until(self.now.next_multiple_of(recurrence.period))?;
                    break if self.find_all(recurrence)? { Ending::Recurs } else { Ending::OutOfWork };
                }
                if self.is_burning() {
                    break Ending::OutOfWork;
                }
            }
            if self.now >= LONGEST_RUN || self.now >= SHORTEST_RUN && self.work > setting.budget {
                break Ending::OutOfWork;
            }
            if is_worth_restarting(self) && self.now > 2 * self.first_missed_at + EPOCH {
                return Ok(None);
            }
            self.begin_epoch()?;
            let end = self.now + EPOCH;
            // A group that falls asleep may be in the way of a ship, so it ends the epoch.
            while self.now < end && !self.rest_groups()? {
                setting.progress.check()?;
                self.step()?;
            }
            if self.now < end {
                self.begin_epoch()?;
                self.step()?;
            }
        };
        Ok(Some(ending).filter(|_| !is_worth_restarting(self)))
    }
}

/// Follows the restless clusters in the `seeds`, which are [squares for the rule's range](Squares::for_range).
pub fn look_ahead(setting: &Setting, mut seeds: Vec<Square>) -> Result<Findings> {
    let mut work = 0;
    let mut restarts = 0;
    loop {
        let mut scene = Scene::new(setting, &seeds, work)?;
        if let Some(ending) = scene.run(restarts < MOST_RESTARTS)? {
            tracing::debug!(seeds = seeds.len(), restarts, scene.now, scene.work, "a look ahead ends");
            return scene.verdict(ending);
        }
        seeds.append(&mut scene.missed);
        work = scene.work;
        restarts += 1;
    }
}
