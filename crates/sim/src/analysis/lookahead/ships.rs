//! Watches the spaceships that are asleep, and wakes them before they meet anything.

use super::{
    Course,
    course::for_meetings,
    scene::{OVERHEAD, Scene, Sleeper},
};
use crate::{
    Result,
    plane::{close_pairs, grown},
};

/// The most steps between two looks at the ships.
pub const EPOCH: u64 = 16;
/// Times are cut off at this many steps. A wall that is further off stands for an open side.
const NEVER: f64 = (1u64 << 50) as f64;

/// A sleeper that may come within reach of another, or of a wall, at this step or later.
pub struct Meeting {
    pub sleepers: [usize; 2],
    pub time: u64,
}

impl Scene<'_> {
    fn listed_courses(&mut self) -> Vec<(usize, Course)> {
        self.listed.retain(|&number| self.sleepers[number].is_some());
        self.work += 4 * self.listed.len() as u64;
        let course = |&number: &usize| Some((number, self.sleepers[number].as_ref()?.track.course_at(self.now)));
        self.listed.iter().filter_map(course).collect()
    }

    /// The sleeping spaceships, with their courses.
    pub fn ships(&mut self) -> Vec<(usize, Course)> {
        let mut ships = self.listed_courses();
        ships.retain(|(_, course)| course.velocity != [0.0; 2]);
        ships
    }

    /// A sleeper that stays in place and that a ship may meet within so many `steps` from `time`.
    fn obstacle(&mut self, ship: usize, time: u64, steps: u64) -> Result<Option<usize>> {
        let reach = self.setting.stepper.reach();
        let Some(Sleeper { track, .. }) = &self.sleepers[ship] else { return Ok(None) };
        let course = track.course_at(time);
        let around = grown(track.swept(time, steps), reach.into());
        self.work += OVERHEAD / 2;
        self.load(around)?;
        let is_met = |sleeper: &Sleeper| {
            course.meeting(&sleeper.track.course_at(time), reach).is_some_and(|met| met.start <= steps as f64)
        };
        Ok(self.still_index.near(around).find(|&number| self.sleepers[number].as_ref().is_some_and(is_met)))
    }

    /// Wakes the ships that may meet a sleeper or a wall in the next epoch, and lists the others by where they will be.
    pub fn begin_epoch(&mut self) -> Result<()> {
        let stepper = self.setting.stepper;
        let ships = self.ships();
        let swept = |&(number, _): &(usize, Course)| Some(self.sleepers[number].as_ref()?.track.swept(self.now, EPOCH));
        let boxes: Vec<_> = ships.iter().filter_map(swept).collect();
        for (a, b) in close_pairs(boxes.iter().copied(), stepper.reach().into()) {
            let [first, second] = [ships[a].1, ships[b].1];
            if first.velocity != second.velocity
                && first.meeting(&second, stepper.reach()).is_some_and(|met| met.start <= EPOCH as f64)
            {
                self.wake(ships[a].0);
                self.wake(ships[b].0);
            }
        }
        self.ship_index.clear();
        for (&(number, _), bounds) in ships.iter().zip(boxes) {
            let is_near_wall =
                stepper.walls.is_some_and(|walls| !walls.contains(grown(bounds, stepper.range().into())));
            if is_near_wall || self.obstacle(number, self.now, EPOCH)?.is_some() {
                self.wake(number);
            } else {
                self.ship_index.add(number, bounds, |_| true);
            }
        }
        Ok(())
    }

    /// Reads the board along a ship's lane, up to the first thing that it may meet.
    fn scout(&mut self, ship: usize) -> Result<Option<Meeting>> {
        let Some(sleeper) = self.sleepers[ship].as_ref().filter(|sleeper| sleeper.clear_until < u64::MAX) else {
            return Ok(None);
        };
        let from = sleeper.clear_until.max(self.now);
        let course = sleeper.track.course_at(from);
        let passage = |&quiet| course.meeting(&Course::still(quiet), self.setting.stepper.reach());
        let mut passages: Vec<_> = self.setting.quiet.iter().filter_map(passage).collect();
        passages.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.work += self.setting.quiet.len() as u64;
        let stride =
            (self.origins.squares.side() as f64 / course.velocity[0].abs().max(course.velocity[1].abs())).ceil() as u64;
        let mut time = from;
        let mut meeting = None;
        for passage in passages {
            time = time.max(from + passage.start.min(NEVER) as u64);
            while meeting.is_none() && (time - from) as f64 <= passage.end {
                let must_stop = self.work > self.setting.budget || passage.start >= NEVER;
                let obstacle = if must_stop { Some(ship) } else { self.obstacle(ship, time, stride)? };
                meeting = obstacle.map(|obstacle| Meeting { sleepers: [ship, obstacle], time });
                time += stride;
            }
        }
        self.sleepers[ship]
            .iter_mut()
            .for_each(|sleeper| sleeper.clear_until = meeting.as_ref().map_or(u64::MAX, |meeting| meeting.time));
        Ok(meeting)
    }

    /// All that the sleeping ships may meet, if nothing else changes.
    pub fn meetings(&mut self) -> Result<Vec<Meeting>> {
        let stepper = self.setting.stepper;
        let now = self.now;
        let time = |steps: f64| now + steps.min(NEVER) as u64;
        let (numbers, courses): (Vec<_>, Vec<_>) = self.listed_courses().into_iter().unzip();
        // Two streams may have as many meetings as pairs of ships, so only each sleeper's first is kept.
        let mut firsts = vec![None::<(f64, usize)>; numbers.len()];
        self.work += 4 * for_meetings(&courses, stepper.reach(), |[a, b], steps| {
            for (own, other) in [(a, b), (b, a)] {
                firsts[own] = firsts[own].filter(|&(first, _)| first <= steps).or(Some((steps, numbers[other])));
            }
        });
        let mut meetings = Vec::new();
        for ((number, course), first) in numbers.into_iter().zip(courses).zip(firsts) {
            meetings.extend(first.map(|(steps, other)| Meeting { sleepers: [number, other], time: time(steps) }));
            if course.velocity != [0.0; 2] {
                let to_wall = stepper
                    .walls
                    .map(|walls| course.steps_within(walls, stepper.reach()))
                    .filter(|&steps| steps < NEVER);
                meetings.extend(to_wall.map(|steps| Meeting { sleepers: [number; 2], time: time(steps) }));
                meetings.extend(self.scout(number)?);
            }
        }
        Ok(meetings)
    }
}
