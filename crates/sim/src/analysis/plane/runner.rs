//! Runs a pattern of any size alone on the plane's engine: in tiles, or by leaps of HashLife.

use teralife_core::{
    Blend, Bounds, Cells, Coord, Edges, Engine, Extent, Generation, PlaceHash, Progress, Rule, SLICE, Spec,
};
use teralife_cpu::{CpuOptions, Plane, PlaneOptions, Stepper};

use super::{Conditions, Shape, ShapeStepper, cells_without_trails, close_pairs, groups, hull};
use crate::{Error, Result};

/// The boxes of a pattern's parts may together have at most this many cells.
const MOST_CELLS: u64 = 1 << 32;
/// What it costs HashLife to work out a node's future, in the unit of a stepped word.
const WORK_A_FUTURE: u64 = 32;

pub struct Runner {
    plane: Plane,
    /// The rule of the shapes that go in and come out. The plane's own has no trails, unless the pattern has History's
    /// boundary cells.
    rule: Rule,
    /// How far those shapes are moved on the plane.
    shift: Coord,
    is_odd_at_first: bool,
    is_leaping: bool,
    pub generations: u64,
    /// What the generations so far have cost, in the unit of a stepped word.
    pub work: u64,
}

fn options(stepper: Stepper) -> PlaneOptions {
    PlaneOptions { cpu: CpuOptions { threads: Some(1), ..CpuOptions::default() }, stepper: Some(stepper), memory: None }
}

/// The shift that brings distant parts to the middle of the plane, where they have room. It keeps triangles as they are.
pub fn way_to_middle<'a>(parts: impl IntoIterator<Item = &'a Shape>) -> Coord {
    let middle = hull(parts.into_iter().map(Shape::bounds)).map(Bounds::middle).unwrap_or_default();
    Coord::new(-(middle.x / (1 << 32)) << 32, -(middle.y / (1 << 32)) << 32)
}

impl Runner {
    /// The parts may lie anywhere, but have no cell in common.
    pub fn new<'a>(
        parts: impl IntoIterator<Item = &'a Shape, IntoIter: Clone>,
        stepper: &ShapeStepper,
    ) -> Result<Self> {
        let parts = parts.into_iter();
        let rule = stepper.rule;
        let shift = way_to_middle(parts.clone());
        let has_boundary = |part: &Shape| part.cells.lowest_plane().stats().population != part.population();
        let is_plain = rule.leaves_trails() && !parts.clone().any(has_boundary);
        let own_rule = rule.with_marks(None).filter(|_| is_plain).unwrap_or(rule);
        let spec = Spec::bounded(Extent::covering(Bounds::centred(1, 1))?, Edges::Grow.into(), own_rule)?;
        let mut plane = Plane::new(spec, options(Stepper::Tiles));
        for part in parts.filter(|part| !part.is_empty()) {
            plane.write(part.corner.plus(shift), &rule.cells_for(&own_rule, &part.cells), Blend::Over)?;
        }
        plane.set_generation(Generation(stepper.conditions.is_odd.into()));
        let is_odd_at_first = stepper.conditions.is_odd;
        Ok(Self { plane, rule, shift, is_odd_at_first, is_leaping: false, generations: 0, work: 0 })
    }

    /// A copy that goes by tiles, and has cost nothing yet.
    pub fn copy(&self) -> Self {
        Self { plane: self.plane.copy_with(options(Stepper::Tiles)), is_leaping: false, work: 0, ..*self }
    }

    /// The cells, moved as [`way_to_middle`] says.
    pub fn cells(&self) -> &dyn Cells {
        &self.plane
    }

    /// A generation that is odd just if the plane's is.
    pub fn generation(&self) -> Generation {
        Generation(self.generations + u64::from(self.is_odd_at_first))
    }

    /// Works for a slice of time towards generation `last`.
    fn advance(&mut self, last: u64) -> teralife_core::Result<()> {
        let found_before = self.plane.futures_found();
        let done = self.plane.advance(last - self.generations, SLICE)?;
        self.generations += done;
        let cost = if self.is_leaping {
            WORK_A_FUTURE * (self.plane.futures_found() - found_before)
        } else {
            done.saturating_mul(self.plane.stepped_cells() / 64 * self.plane.slowness() + 4 * self.plane.tiles() + 256)
        };
        self.work = self.work.saturating_add(cost);
        Ok(())
    }

    pub fn run(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let last = self.generations + generations;
        while self.generations < last {
            progress.check()?;
            self.advance(last)?;
        }
        Ok(())
    }

    /// A copy that goes by HashLife and has cost nothing yet, unless the rule is a range rule or leaves trails.
    pub fn for_leaps(&self) -> Option<Self> {
        let rule = self.plane.spec().rule;
        let can_leap = !rule.is_range_rule() && !rule.leaves_trails();
        let plane = || self.plane.copy_with(options(Stepper::HashLife)).without_rehearsals();
        can_leap.then(|| Self { plane: plane(), is_leaping: true, work: 0, ..*self })
    }

    /// Runs so many generations, and says whether that was done within the memory, and with at most `most_work` in all.
    pub fn leap(&mut self, generations: u64, most_work: u64, progress: &Progress) -> Result<bool> {
        let last = self.generations.saturating_add(generations);
        while self.generations < last && self.work <= most_work {
            progress.check()?;
            match self.advance(last) {
                Err(error) if error.is_out_of_room() => return Ok(false),
                outcome => outcome?,
            }
        }
        Ok(self.work <= most_work)
    }

    pub fn population(&self) -> u64 {
        self.plane.quick_population().try_into().unwrap_or(u64::MAX)
    }

    pub fn read(&self, bounds: Bounds) -> Result<Shape> {
        let own_rule = self.plane.spec().rule;
        let cells = cells_without_trails(own_rule, self.plane.read(bounds.shifted(self.shift))?);
        Ok(Shape::new(bounds.corner(), if own_rule == self.rule { cells } else { cells.fitted_to(self.rule.states()) }))
    }

    /// The cells, in parts that cannot act on each other in a step.
    pub fn parts(&self, stepper: &ShapeStepper) -> Result<Vec<Shape>> {
        let live = self.plane.count_all()?.bounds;
        let boxes = match live.filter(|live| live.cells() <= 1 << 16) {
            Some(live) => vec![live],
            None => self.plane.occupied()?,
        };
        let mut squares = boxes
            .into_iter()
            .map(|bounds| self.read(bounds.shifted(self.shift.times(-1))))
            .collect::<Result<Vec<_>>>()?;
        squares.retain(|square| !square.is_empty());
        let parts = groups(squares.len(), close_pairs(squares.iter().map(Shape::bounds), stepper.reach().into()));
        let boxes = parts.iter().filter_map(|members| hull(members.iter().map(|&member| squares[member].bounds())));
        if boxes.map(Bounds::cells).fold(0, u64::saturating_add) > MOST_CELLS {
            let cause = "its parts are too large to be followed".into();
            return Err(Error::Unsuited { subject: "the pattern".into(), cause });
        }
        Ok(parts.iter().map(|members| Shape::union(members.iter().map(|&member| &squares[member]))).collect())
    }

    /// What tells whether the pattern has come again, and where.
    pub fn appearance(&self, stepper: &ShapeStepper) -> Result<Appearance> {
        let (bounds, hash) = if self.plane.spec().rule.leaves_trails() {
            let parts = self.parts(stepper)?;
            let hashes = parts.iter().map(|part| PlaceHash::of_bitmap(&part.cells).shifted(part.corner));
            (hull(parts.iter().map(Shape::bounds)), hashes.fold(PlaceHash::default(), PlaceHash::plus))
        } else {
            (self.plane.count_all()?.bounds, self.plane.place_hash(&Progress::new())?)
        };
        let corner = bounds.map(Bounds::corner).unwrap_or_default();
        let turn = self.generations % stepper.stride();
        Ok(Appearance { corner, kind: (hash.shifted(corner.times(-1)).value(), turn, stepper.is_upside_down(corner)) })
    }

    pub fn conditions(&self) -> Conditions {
        Conditions::on_plane(self.rule, self.generation())
    }
}

#[derive(Clone, Copy)]
pub struct Appearance {
    corner: Coord,
    /// A hash of the cells wherever they are, the turn that is due, and which way up the first triangle is.
    kind: (u64, u64, bool),
}

impl Appearance {
    /// The displacement from this pattern to `other`, if the two are the same.
    pub fn way_to(self, other: Self) -> Option<Coord> {
        (self.kind == other.kind).then(|| other.corner.minus(self.corner))
    }
}
