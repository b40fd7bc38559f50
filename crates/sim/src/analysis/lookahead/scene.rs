//! The bodies of a look ahead, and how they are stepped.
//!
//! No two bodies are within the rule's reach of each other, so each can be stepped alone. Bodies that come so near become
//! one. A body that is known to be periodic sleeps, and costs nothing until another comes near it.

use rustc_hash::FxHashSet;
use teralife_core::{Bounds, Coord};

use super::{
    Course, Found, Setting,
    groups::Groups,
    origins::{Nature, Origins},
    squares::{Square, SquareIndex},
    track::{Recogniser, Track},
};
use crate::{
    Result,
    analysis::growth::Grower,
    plane::{Shape, close_pairs, groups, grown},
};

/// The fixed cost of stepping a body, counted in words.
pub const OVERHEAD: u64 = 128;

pub struct Body {
    pub cells: Shape,
    pub group: usize,
}

pub struct Sleeper {
    pub track: Track,
    pub group: usize,
    /// The step at which it fell asleep.
    pub since: u64,
    /// Whether its track, followed back, was on the board at the start.
    pub was_there: bool,
    /// The quiet origin that it is, if it has never been awake.
    pub origin: Option<usize>,
    /// For a spaceship, the step until which no quiet origin is in its way.
    pub clear_until: u64,
}

/// A periodic group whose phases are too many to keep. It is out of the scene, and nothing can act on it any more.
pub struct Retired {
    /// Its course at the start.
    pub course: Course,
    /// Its population at the start, if it was there.
    pub population: Option<u64>,
}

pub struct Scene<'a> {
    pub setting: &'a Setting<'a>,
    pub now: u64,
    /// What the look ahead has cost, in the unit of a stepped word.
    pub work: u64,
    /// What the examining of groups for growth has cost besides.
    pub growth_work: u64,
    pub origins: Origins<'a>,
    pub groups: Groups,
    pub recogniser: Recogniser,
    pub awake: Vec<Body>,
    /// The last step at which any body was awake.
    pub last_awake: u64,
    /// A sleeper that wakes leaves its place empty.
    pub sleepers: Vec<Option<Sleeper>>,
    pub still_index: SquareIndex,
    /// The sleepers that every ship is compared with: all but those in the quiet boxes, which it finds along its lane.
    pub listed: Vec<usize>,
    /// The spaceships, by the boxes that they cross in this epoch.
    pub ship_index: SquareIndex,
    pub retired: Vec<Retired>,
    /// The periodic patterns that were there at the start, each with one of its origins.
    pub found: Vec<(Found, usize)>,
    /// The first cell and the population of each.
    pub found_keys: FxHashSet<(Coord, u64)>,
    /// Each grower that has been found, with its origins. It may have run into something since.
    pub growers: Vec<(Grower, Vec<usize>)>,
    /// The squares in which restless clusters were met too late to be followed, and the step of the first.
    pub missed: Vec<Square>,
    pub first_missed_at: u64,
}

impl<'a> Scene<'a> {
    /// A scene in which the restless clusters of the `seeds` are awake.
    pub fn new(setting: &'a Setting<'a>, seeds: &[Square], work: u64) -> Result<Self> {
        let origins = Origins::new(setting);
        let mut scene = Self {
            setting,
            now: 0,
            work,
            growth_work: 0,
            groups: Groups::default(),
            recogniser: Recogniser::new(setting.stepper),
            awake: Vec::new(),
            last_awake: 0,
            sleepers: Vec::new(),
            still_index: SquareIndex::new(origins.squares),
            listed: Vec::new(),
            ship_index: SquareIndex::new(origins.squares),
            origins,
            retired: Vec::new(),
            found: Vec::new(),
            found_keys: FxHashSet::default(),
            growers: Vec::new(),
            missed: Vec::new(),
            first_missed_at: 0,
        };
        for &square in seeds {
            setting.progress.check()?;
            scene.load_square(square, true)?;
        }
        Ok(scene)
    }

    fn load_square(&mut self, square: Square, is_start: bool) -> Result<()> {
        for cells in self.origins.read(square)? {
            self.work += 2 * OVERHEAD;
            let track = self.recogniser.recognise(&cells, 0, 2).filter(|track| track.period() <= 2 && !track.moves());
            if track.is_none() && !is_start {
                self.first_missed_at = if self.missed.is_empty() { self.now } else { self.first_missed_at };
                self.missed.push(square);
                self.origins.add(cells, Nature::Missed, 0);
                continue;
            }
            let group = self.groups.add();
            let nature = track.as_ref().map_or(Nature::Restless, |track| Nature::Quiet(track.period()));
            let origin = self.origins.add(cells, nature, group);
            self.groups.all[group].origins.push(origin);
            match track {
                Some(track) => self.add_sleeper(Sleeper {
                    track,
                    group,
                    since: 0,
                    was_there: true,
                    origin: Some(origin),
                    clear_until: 0,
                }),
                None => {
                    self.origins.all[origin].woken_at = Some(0);
                    self.awake.push(Body { cells: self.origins.all[origin].cells.clone(), group });
                }
            }
        }
        self.work += 4 * std::mem::take(&mut self.origins.words);
        Ok(())
    }

    /// Makes sure that every quiet cluster with a cell in `bounds` is in the scene.
    pub fn load(&mut self, bounds: Bounds) -> Result<()> {
        self.origins.unread(bounds).into_iter().try_for_each(|square| self.load_square(square, false))
    }

    pub fn add_sleeper(&mut self, sleeper: Sleeper) {
        let number = self.sleepers.len();
        let index = if sleeper.track.moves() { &mut self.ship_index } else { &mut self.still_index };
        index.add(number, sleeper.track.course_at(self.now).bounds, |old| self.sleepers[old].is_some());
        self.listed.extend(Some(number).filter(|_| sleeper.origin.is_none() || self.now == 0));
        self.groups.get(sleeper.group).sleepers.push(number);
        self.sleepers.push(Some(sleeper));
    }

    /// Takes a sleeper out of the scene, and gives its present cells, unless it has been taken already.
    pub fn take_sleeper(&mut self, number: usize) -> Option<Body> {
        let sleeper = self.sleepers[number].take()?;
        sleeper.origin.into_iter().for_each(|origin| self.origins.all[origin].woken_at = Some(self.now));
        Some(Body { cells: sleeper.track.cells_at(self.now), group: sleeper.group })
    }

    pub fn wake(&mut self, number: usize) {
        let body = self.take_sleeper(number);
        self.awake.extend(body);
    }

    /// The sleepers that are listed near `bounds`.
    pub fn sleepers_near(&self, bounds: Bounds) -> impl Iterator<Item = (usize, &Sleeper)> {
        let numbers = self.still_index.near(bounds).chain(self.ship_index.near(bounds));
        numbers.filter_map(|number| Some((number, self.sleepers[number].as_ref()?)))
    }

    /// Makes one body of several.
    pub fn unite(&mut self, bodies: &[Body]) -> Body {
        let group = bodies.iter().fold(bodies[0].group, |group, body| self.groups.merge(group, body.group, self.now));
        Body { cells: Shape::union(bodies.iter().map(|body| &body.cells)), group }
    }

    pub fn step(&mut self) -> Result<()> {
        let stepper = self.setting.stepper;
        let reach = stepper.reach();
        for body in &mut self.awake {
            self.work += body.cells.words() * stepper.stride() + OVERHEAD;
            body.cells = stepper.step(&body.cells);
        }
        self.awake.retain(|body| !body.cells.is_empty());
        self.now += 1;
        self.last_awake = if self.awake.is_empty() { self.last_awake } else { self.now };

        for body in 0..self.awake.len() {
            let around = grown(self.awake[body].cells.bounds(), reach.into());
            self.load(around)?;
            let is_near = |(_, sleeper): &(usize, &Sleeper)| {
                let (cells, shift) = sleeper.track.at(self.now);
                self.awake[body].cells.is_near(cells, shift, reach)
            };
            let woken: Vec<_> = self.sleepers_near(around).filter(is_near).map(|(number, _)| number).collect();
            woken.into_iter().for_each(|number| self.wake(number));
        }

        let mut near = close_pairs(self.awake.iter().map(|body| body.cells.bounds()), reach.into());
        near.retain(|&(a, b)| self.awake[a].cells.is_near(&self.awake[b].cells, Coord::default(), reach));
        if !near.is_empty() {
            let mut bodies: Vec<_> = self.awake.drain(..).map(Some).collect();
            for members in groups(bodies.len(), near) {
                let mut members: Vec<_> = members.into_iter().filter_map(|member| bodies[member].take()).collect();
                let body = if members.len() == 1 { members.remove(0) } else { self.unite(&members) };
                self.awake.push(body);
            }
        }
        Ok(())
    }
}
