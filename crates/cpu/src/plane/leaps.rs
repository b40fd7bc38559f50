//! Decides how far HashLife leaps.
//!
//! Leaps start short, so that they can be timed, and double. For a very regular pattern each costs about as much as a
//! single leap to the end would. They are therefore only rehearsed at first: each starts from the same cells, and reuses
//! nearly all the work of the one before.

use std::time::{Duration, Instant};

use teralife_core::{Error, Result};

use super::{
    Plane,
    race::{FASTEST_TILES, LeapTiming},
    stepping::Occupancy,
};
use crate::hashlife::Leap;

/// Behind a window, leaps are kept to about this many seconds, so that the picture goes on changing.
const WATCHED_LEAP: f64 = 0.1;
/// Rehearsals go on for this many seconds, and up to the second number while a doubling adds less than half to them.
const REHEARSING: [f64; 2] = [0.2, 10.0];
/// Leaps are shared among the cores while each takes this many seconds.
const WORTH_SHARING: f64 = 5e-4;

pub struct Leaps {
    /// The highest power of two for the next leap. Longer leaps share more, so it rises after each.
    most_power: u32,
    /// The power of the leap that has stopped part way, and the seconds that it has taken.
    unfinished: Option<(u32, f64)>,
    /// The power of the last rehearsal, and the seconds that all have taken.
    rehearsed: Option<(u32, f64)>,
    /// The cells that the last rehearsal ended with, unless it was too fast for tiles to be worth a thought.
    landed: Option<Occupancy>,
    may_rehearse: bool,
    is_worth_sharing: bool,
}

impl Leaps {
    pub fn starting_at(power: u32) -> Self {
        Self {
            most_power: power,
            unfinished: None,
            rehearsed: None,
            landed: None,
            may_rehearse: true,
            is_worth_sharing: false,
        }
    }

    pub fn rehearsed_cells(&self) -> Option<Occupancy> {
        self.rehearsed.and(self.landed)
    }

    /// Forgets the work that was done on cells which have changed.
    pub fn forget(&mut self) {
        self.unfinished = None;
        self.rehearsed = None;
    }
}

impl Plane {
    /// Makes each leap as long as it can be from the start, so that its work does not depend on the clock.
    pub fn without_rehearsals(self) -> Self {
        Self { leaps: Leaps { may_rehearse: false, ..Leaps::starting_at(u64::MAX.ilog2()) }, ..self }
    }

    /// The number of nodes whose futures HashLife has worked out.
    pub fn futures_found(&self) -> u64 {
        self.hashlife.futures_found
    }

    fn leap_of(&self, power: u32, deadline: Instant) -> Leap {
        let stops_when_crowded = self.options.cpu.in_background;
        Leap {
            power,
            is_second_phase: self.phase() == 1,
            deadline,
            most_bytes: self.budget.next_look,
            stops_when_crowded,
        }
    }

    /// Works on a leap of at most `limit` generations, and gives how many it has taken the cells ahead.
    pub(super) fn leap(&mut self, limit: u64, deadline: Instant) -> Result<(u64, LeapTiming)> {
        let start = Instant::now();
        let cells = self.cells.get_mut();
        cells.catch_up();
        cells.tiles = None;
        let has_lost_futures = self.make_room_to_leap(deadline)?;
        if has_lost_futures == Some(true)
            && let Some((power, _)) = self.leaps.unfinished
        {
            // The leap has lost its work, and would lose it again.
            let shorter = power.checked_sub(1).ok_or(Error::PlaneMemory { available: self.budget.next_look })?;
            self.leaps = Leaps { may_rehearse: false, ..Leaps::starting_at(shorter) };
        }
        let highest = if self.phase() == 1 { 0 } else { limit.ilog2() };
        let resumed = self.leaps.unfinished.take().filter(|&(power, _)| power <= highest);
        let (power, before) = resumed.unwrap_or((self.leaps.most_power.min(highest), 0.0));
        let leap = self.leap_of(power, deadline);
        let pool = self.threads.pool_if(self.leaps.is_worth_sharing);
        let tree = &mut self.cells.get_mut().tree;
        let landing = has_lost_futures.and_then(|_| self.hashlife.leap(tree, &self.kernels, leap, pool.as_deref()));

        let leaps = &mut self.leaps;
        let seconds = before + start.elapsed().as_secs_f64();
        leaps.is_worth_sharing = seconds > WORTH_SHARING;
        let earlier = leaps.rehearsed.map_or(0.0, |(_, seconds)| seconds);
        let in_all = earlier + seconds;
        let timing =
            LeapTiming { generations: (1u64 << power) as f64, seconds: in_all, is_finished: landing.is_some() };
        let Some((root, level)) = landing else {
            leaps.unfinished = Some((power, seconds));
            return Ok((0, timing));
        };
        let is_watched = self.options.cpu.in_background;
        leaps.most_power = match is_watched && seconds > WATCHED_LEAP {
            true if seconds > 2.0 * WATCHED_LEAP => power.saturating_sub(1),
            true => power,
            false => leaps.most_power.max(power + 1),
        };
        let is_worth_rehearsing = in_all < REHEARSING[usize::from(2.0 * seconds < earlier)];
        leaps.may_rehearse &= !is_watched && power < highest && is_worth_rehearsing;
        leaps.rehearsed = leaps.may_rehearse.then_some((power, in_all));
        let (old_root, old_square) = tree.root();
        tree.set_root(root, level);
        if leaps.may_rehearse {
            if self.options.stepper.is_none() && timing.generations < FASTEST_TILES * in_all {
                leaps.landed = Some(Occupancy::of(tree));
            }
            tree.set_root(old_root, old_square.level);
            return Ok((0, timing));
        }
        Ok((1 << power, timing))
    }

    /// Makes the last rehearsal count, if its work is still there, and gives its generations.
    pub(super) fn take_rehearsed_leap(&mut self, limit: u64) -> u64 {
        let Some((power, seconds)) = self.leaps.rehearsed.take().filter(|&(power, _)| 1 << power <= limit) else {
            return 0;
        };
        let leap = self.leap_of(power, Instant::now() + Duration::from_secs_f64(seconds / 4.0));
        let tree = &mut self.cells.get_mut().tree;
        let Some((root, level)) = self.hashlife.leap(tree, &self.kernels, leap, None) else { return 0 };
        tree.set_root(root, level);
        1 << power
    }
}
