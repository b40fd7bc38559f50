//! Decides whether a board has settled: whether nothing will ever happen but what its census counts.

use teralife_core::{Cells, Generation, Progress};

use super::{Census, CensusTaker, examination::Examination, followed::Followed};
use crate::{
    Result,
    analysis::{
        growth::{self, Grower},
        lookahead::{Course, Outlook},
    },
    plane::Orbit,
};

/// The most cells that are copied, to see what becomes of a board with growers.
const MOST_COPIED: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Future {
    Settled,
    /// Ships go round the board. It has settled if it is the same again after so many generations.
    SettledIfRepeats(u64),
    /// It will not have settled for about so many generations.
    Changes(u64),
    Unknown,
}

pub struct Appraisal {
    pub future: Future,
    /// The census, if it was asked for or if the board may have settled.
    pub census: Option<Census>,
    pub growers: Vec<Grower>,
    pub work: u64,
}

impl Examination<'_> {
    /// The future of a board with joins, whose ships have met nothing on their way out of sight.
    fn future_across_joins(&self, followed: &Followed, census: &Census) -> Future {
        let topology = self.board.cells.spec().topology;
        let course = |ship: &Orbit| {
            let bounds = ship.first.bounds().widened(ship.period * u64::from(self.stepper.range()));
            Course::new(bounds, ship.displacement, ship.period)
        };
        // One box stands for all that has the same velocity.
        let mut courses = Vec::from_iter(self.in_place.map(Course::still));
        for course in followed.ships.iter().map(course) {
            match courses.iter_mut().find(|other| other.velocity == course.velocity) {
                Some(other) => other.bounds = other.bounds.union(course.bounds),
                None => courses.push(course),
            }
        }
        let stay_apart = |a: &Course, b: &Course| {
            a.velocity == b.velocity
                || (0..2).any(|axis| topology.grows[axis] && a.meeting_along(b, axis, self.stepper.reach()).is_none())
        };
        if topology.is_straight() && courses.iter().all(|a| courses.iter().all(|b| stay_apart(a, b))) {
            return Future::Settled;
        }
        self.lap_of_all(&followed.ships, census).map_or(Future::Unknown, Future::SettledIfRepeats)
    }

    /// Whether nothing ever meets a grower or its exhaust.
    fn do_growers_keep_apart(
        &self,
        growers: &[Grower],
        census: &Census,
        budget: u64,
        progress: &Progress,
    ) -> Result<bool> {
        let Some(all) = self.board.read_all(MOST_COPIED)? else { return Ok(false) };
        growth::keep_apart(growers, &all, census.common_period(), &self.stepper, budget, progress)
    }
}

impl CensusTaker {
    /// Finds out what it can of a board's future, within a `budget` of work.
    pub(crate) fn appraise(
        &self,
        cells: &dyn Cells,
        generation: Generation,
        budget: u64,
        needs_census: bool,
        progress: &Progress,
    ) -> Result<Appraisal> {
        let examination = self.examine(cells, generation, None, budget, progress)?;
        let is_clean = examination.followed.as_ref().is_some_and(|followed| followed.unsettled == 0);
        let may_have_settled = is_clean && matches!(examination.outlook, Outlook::Final | Outlook::Grows);
        let census = (needs_census || may_have_settled).then(|| self.count(&examination, progress)).transpose()?;
        let checked =
            |census| if needs_census { examination.check_laps(census, generation, progress) } else { Ok(census) };
        let census = census.map(checked).transpose()?;
        let clean = census.as_ref().filter(|census| census.unsettled == 0).zip(examination.followed.as_ref());
        let future = match (examination.outlook, clean) {
            (Outlook::Changes { generations }, _) => Future::Changes(generations),
            (Outlook::Final, Some((census, followed)))
                if examination.board.layout.has_joins() && !followed.ships.is_empty() =>
            {
                examination.future_across_joins(followed, census)
            }
            (Outlook::Final, Some(_)) => Future::Settled,
            (Outlook::Grows, Some((census, Followed { growers, .. })))
                if cells.spec().is_plane()
                    && !growers.iter().any(|grower| grower.is_explosion)
                    && examination.do_growers_keep_apart(growers, census, budget, progress)? =>
            {
                Future::Settled
            }
            _ => Future::Unknown,
        };
        Ok(Appraisal {
            future,
            work: examination.work,
            census,
            growers: examination.followed.map(|followed| followed.growers).unwrap_or_default(),
        })
    }
}
