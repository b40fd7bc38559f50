//! Finds the bodies and the groups that are periodic, and puts them to sleep.
//!
//! Whatever falls asleep is followed back to the start. If its cells were on the board then, it has been found.

use teralife_core::{Bounds, Coord};

use super::{
    Course, Found,
    groups::Snapshot,
    scene::{Body, OVERHEAD, Retired, Scene, Sleeper},
    track::Track,
    whole::Recurrence,
};
use crate::{
    Result,
    plane::{Orbit, Runner, Shape, divisors, grown, hull, lcm, split},
};

/// A single cluster is tried for periods up to this. Longer ones are found by their groups.
const SHORT_PERIOD: u64 = 8;
/// Sleepers that come near each other without effect become one if it has at most this period.
const JOINT_PERIOD: u64 = 64;
/// A snapshot serves for as long as the scene has run before it, but for at least this many steps.
const FIRST_WINDOW: u64 = 64;
/// The most words of all a sleeper's phases.
const MOST_KEPT: u64 = 1 << 21;
/// A group is held as one bitmap if all its phases have at most these words and cells.
const MOST_WORDS: u64 = 1 << 26;
const MOST_CELLS: u64 = 1 << 25;
/// The work that a larger group gets to find its period, and again to be taken back to the start.
const LEAP_WORK: u64 = 1 << 31;

/// A group that has the cells of its snapshot again.
struct Repeat {
    group: usize,
    steps: u64,
    way: Coord,
    swept: Bounds,
}

/// The words of one bitmap that holds all the `parts`.
fn words_of_whole(parts: &[Shape]) -> u64 {
    let words = |bounds: Bounds| {
        bounds.width.div_ceil(64).saturating_mul(bounds.height).saturating_mul(parts[0].cells.planes().into())
    };
    hull(parts.iter().map(Shape::bounds)).map_or(0, words)
}

impl Scene<'_> {
    /// Notes a periodic pattern if it was there at the start, and says whether it was.
    fn find(&mut self, orbit: Orbit) -> bool {
        if orbit.period <= SHORT_PERIOD && !self.origins.lets_last(&orbit) {
            return false;
        }
        let Some(origin) = self.origins.claim([&orbit.first]) else {
            // Debris may have joined an object of long period.
            let stepper = self.recogniser.stepper_of(&orbit).clone();
            let parts = if orbit.period > SHORT_PERIOD { split(&orbit, &stepper) } else { Vec::new() };
            if parts.len() > 1 {
                parts
                    .iter()
                    .filter_map(|part| Orbit::of(part, orbit.period, &stepper))
                    .for_each(|part| _ = self.find(part));
            }
            return false;
        };
        if self.found_keys.insert((orbit.first.first_cell(), orbit.first.population())) {
            self.found.push((Found::Periodic(orbit), origin));
        }
        true
    }

    /// Puts a periodic body to sleep, unless it acts on a sleeper of the same velocity. It has been stepped for the last
    /// `tested` steps with no sleeper coming near.
    fn put_to_sleep(&mut self, body: Body, track: Track, tested: u64) -> Result<()> {
        let reach = self.setting.stepper.reach();
        let was_there = self.find(track.orbit_at(0));
        let course = track.course_at(self.now);
        let around = grown(course.bounds, i64::from(reach) + 2);
        // After an even number of steps, every quiet cluster that the body ever comes near is in the scene already.
        if tested == 0 || tested % 2 == 1 {
            self.load(around)?;
        }
        let mut close: Vec<_> = self.sleepers_near(around).map(|(number, _)| number).collect();
        close.sort_unstable();
        close.dedup();
        let mut beat = track.period();
        close.retain(|&number| {
            let Some(other) = &self.sleepers[number] else { return false };
            let is_tested =
                tested > 0 && tested.is_multiple_of(other.track.period()) && other.since + tested <= self.now;
            let is_close = !is_tested
                && other.track.course_at(0).velocity == course.velocity
                && track.comes_near(&other.track, reach);
            beat = if is_close { lcm(beat, other.track.period()) } else { beat };
            is_close
        });
        if close.is_empty() {
            self.add_sleeper(Sleeper {
                track,
                group: body.group,
                since: self.now,
                was_there,
                origin: None,
                clear_until: 0,
            });
            return Ok(());
        }
        let mut bodies: Vec<_> = close.into_iter().filter_map(|number| self.take_sleeper(number)).collect();
        bodies.push(body);
        let whole = self.unite(&bodies);
        self.work += (whole.cells.words() + OVERHEAD) * beat.min(JOINT_PERIOD);
        match self.recogniser.recognise(&whole.cells, self.now, if beat <= JOINT_PERIOD { beat } else { 0 }) {
            Some(track) => self.put_to_sleep(whole, track, 0)?,
            None => self.awake.extend(bodies),
        }
        Ok(())
    }

    /// Splits the bodies that are awake into clusters, and puts the ones with short periods to sleep.
    pub fn rest(&mut self) -> Result<()> {
        for Body { cells, group } in std::mem::take(&mut self.awake) {
            self.work += 4 * cells.words();
            for cells in self.setting.stepper.clusters(&cells) {
                self.work += 4 * (cells.words() + OVERHEAD);
                match self.recogniser.recognise(&cells, self.now, SHORT_PERIOD) {
                    Some(track) => self.put_to_sleep(Body { cells, group }, track, 0)?,
                    None => self.awake.push(Body { cells, group }),
                }
            }
        }
        Ok(())
    }

    /// Compares each group that has a body awake with its snapshot, and renews the snapshots that are due.
    fn repeats(&mut self) -> Vec<Repeat> {
        let Self { awake, groups, sleepers, now, work, setting, .. } = self;
        let now = *now;
        awake.iter_mut().for_each(|body| body.group = groups.root(body.group));
        awake.sort_by_key(|body| body.group);
        let mut repeats = Vec::new();
        for bodies in awake.chunk_by(|a, b| a.group == b.group) {
            let group = &mut groups.all[bodies[0].group];
            if group.snapshot.is_none() && now < group.next_snapshot {
                continue;
            }
            group.sleepers.retain(|&number| sleepers[number].is_some());
            *work += group.sleepers.len() as u64;
            let tracks = group.sleepers.iter().filter_map(|&number| Some(&sleepers[number].as_ref()?.track));
            let parts = bodies
                .iter()
                .map(|body| (&body.cells, Coord::default()))
                .chain(tracks.clone().map(|track| track.at(now)));
            let bounds = || {
                hull(parts.clone().map(|(cells, shift)| cells.bounds().shifted(shift)))
                    .unwrap_or(bodies[0].cells.bounds())
            };
            let cells = || {
                parts
                    .clone()
                    .flat_map(|(cells, shift)| cells.live().map(move |(cell, state)| (cell.plus(shift), state)))
            };
            if let Some(snapshot) = &mut group.snapshot {
                snapshot.swept = bodies.iter().map(|body| body.cells.bounds()).fold(snapshot.swept, Bounds::union);
                let populations = bodies
                    .iter()
                    .map(|body| body.cells.population())
                    .chain(tracks.map(|track| track.population_at(now)));
                if populations.sum::<u64>() == snapshot.cells.len() as u64 {
                    let way = bounds().corner().minus(snapshot.bounds.corner());
                    let is_kept = |(cell, state): (Coord, u8)| snapshot.cells.get(&cell.minus(way)) == Some(&state);
                    if !setting.stepper.is_upside_down(way) && cells().all(is_kept) {
                        repeats.push(Repeat {
                            group: bodies[0].group,
                            steps: now - snapshot.taken_at,
                            way,
                            swept: snapshot.swept,
                        });
                        continue;
                    }
                }
            }
            if now >= group.next_snapshot {
                let swept = grown(bounds(), SHORT_PERIOD as i64 * i64::from(setting.stepper.range()));
                let snapshot = Snapshot { taken_at: now, bounds: bounds(), cells: cells().collect(), swept };
                *work += 8 * snapshot.cells.len() as u64;
                group.snapshot = Some(snapshot.into());
                group.next_snapshot = now + now.max(FIRST_WINDOW);
            }
        }
        repeats
    }

    /// The present cells of a group's bodies, awake or asleep.
    pub fn parts_of(&self, group: usize) -> Vec<Shape> {
        let asleep = self.groups.all[group].sleepers.iter().filter_map(|&number| self.sleepers[number].as_ref());
        let awake = self.awake.iter().filter(|body| body.group == group).map(|body| body.cells.clone());
        awake.chain(asleep.map(|sleeper| sleeper.track.cells_at(self.now))).collect()
    }

    fn remove_group(&mut self, group: usize) {
        self.awake.retain(|body| body.group != group);
        let group = &mut self.groups.all[group];
        group.snapshot = None;
        group.grower = None;
        std::mem::take(&mut group.sleepers).into_iter().for_each(|number| self.sleepers[number] = None);
    }

    fn retire(&mut self, repeat: &Repeat, population: Option<u64>) {
        self.remove_group(repeat.group);
        let bounds = repeat
            .swept
            .union(repeat.swept.shifted(repeat.way))
            .shifted(repeat.way.times(-((self.now / repeat.steps) as i64)));
        self.retired.push(Retired { course: Course::new(bounds, repeat.way, repeat.steps), population });
    }

    /// Whether a pattern's phases during so many `steps` are few and small enough to be stepped as one bitmap.
    pub fn is_compact(parts: &[Shape], steps: u64) -> bool {
        let population: u64 = parts.iter().map(Shape::population).sum();
        words_of_whole(parts).saturating_mul(steps) <= MOST_WORDS && population.saturating_mul(steps) <= MOST_CELLS
    }

    /// Finds the least period of a pattern that recurs after so many `steps`, on the plane's engine. Gives it with the
    /// pattern as it is one period later.
    pub fn own_recurrence(&self, parts: &[Shape], steps: u64) -> Result<Option<(Recurrence, Runner)>> {
        let super::Setting { stepper, progress, .. } = *self.setting;
        let runner = Runner::new(parts, stepper)?;
        let mut runner = runner.for_leaps().unwrap_or(runner);
        let first = runner.appearance(stepper)?;
        for period in divisors(steps) {
            if !runner.leap(period * stepper.stride() - runner.generations, LEAP_WORK, progress)? {
                break;
            }
            if let Some(way) = first.way_to(runner.appearance(stepper)?) {
                return Ok(Some((Recurrence { period, way }, runner)));
            }
        }
        Ok(None)
    }

    pub fn sprawling(&self, parts: Vec<Shape>, Recurrence { period, way }: Recurrence) -> Found {
        Found::Sprawling { parts, period: period * self.setting.stepper.stride(), moves: way != Coord::default() }
    }

    /// Takes a group that is too large for one bitmap back to the start. Says whether that could be done.
    fn retire_sprawling(&mut self, repeat: &Repeat, parts: &[Shape]) -> Result<bool> {
        let super::Setting { stepper, progress, .. } = *self.setting;
        let Some((own @ Recurrence { period, way }, mut runner)) = self.own_recurrence(parts, repeat.steps)? else {
            return Ok(false);
        };
        let laps = self.now.div_ceil(period);
        if !runner.leap((laps * period - self.now) * stepper.stride(), runner.work + LEAP_WORK, progress)? {
            return Ok(false);
        }
        let parts: Vec<_> =
            runner.parts(stepper)?.into_iter().map(|part| part.shifted(way.times(-1 - laps as i64))).collect();
        let origin = self.origins.claim(&parts);
        self.retire(repeat, origin.map(|_| parts.iter().map(Shape::population).sum()));
        let found = self.sprawling(parts, own);
        self.found.extend(origin.map(|origin| (found, origin)));
        Ok(true)
    }

    /// Puts to sleep the groups that have come back to their snapshots, and says whether there were any.
    pub fn rest_groups(&mut self) -> Result<bool> {
        let repeats = self.repeats();
        for repeat in &repeats {
            // An earlier one may have taken this group in.
            if self.groups.root(repeat.group) != repeat.group || self.groups.all[repeat.group].snapshot.is_none() {
                continue;
            }
            let parts = self.parts_of(repeat.group);
            let words = words_of_whole(&parts);
            // Nothing can wake a retired group, so it has to have met any blinker beside it in both phases. That takes an
            // even number of steps.
            if words.saturating_mul(repeat.steps) > MOST_KEPT && repeat.steps % 2 == 1 {
                continue;
            }
            if !Self::is_compact(&parts, repeat.steps) {
                let is_free = self.setting.stepper.walls.is_none_or(|walls| walls.contains(repeat.swept));
                if is_free && !self.retire_sprawling(repeat, &parts)? {
                    self.work += self.setting.budget;
                }
                continue;
            }
            let cells = Shape::union(&parts);
            let known = self.recogniser.recognise(&cells, self.now, 0);
            let Some(orbit) = known
                .as_ref()
                .map(|track| track.orbit_at(self.now))
                .or_else(|| self.recogniser.orbit(&cells, repeat.steps))
            else {
                continue;
            };
            self.work += 2 * (words + OVERHEAD) * orbit.period;
            if words * orbit.period > MOST_KEPT {
                let first = orbit.after(-(self.now as i64), self.recogniser.stepper_of(&orbit));
                let population = first.population();
                let was_there = self.find(Orbit { first, ..orbit });
                self.retire(repeat, was_there.then_some(population));
            } else {
                self.remove_group(repeat.group);
                let track = known.unwrap_or_else(|| self.recogniser.learn(&orbit, self.now));
                self.put_to_sleep(Body { cells, group: repeat.group }, track, repeat.steps)?;
            }
        }
        Ok(!repeats.is_empty())
    }
}
