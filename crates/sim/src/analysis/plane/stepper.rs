//! Steps small patterns on the plane with the engines' kernels.
//!
//! Under a rule that alternates, or whose background flashes, a step is two generations. Nothing else then has to know
//! which of the two is due.

use std::sync::Arc;

use teralife_core::{Bitmap, Bounds, Coord, Generation, Rule, bits};
use teralife_cpu::BlockStepper;

use super::{Conditions, Shape, cells_without_trails, check_rule, grown, without_trails};
use crate::Result;

/// Dead sides that differ from the background may give birth all along them. A shape beside them is then stepped with the
/// whole board round it, if that has at most this many cells.
const LARGEST_FRAME: u64 = 1 << 24;

/// Steps shapes. Under a History or Super rule it leaves no trails.
#[derive(Clone)]
pub struct ShapeStepper {
    pub conditions: Conditions,
    pub rule: Rule,
    /// The steppers of a step's generations, in order.
    turns: Arc<[BlockStepper]>,
    range: u32,
    flashes: bool,
    /// Whether a wall gives birth in empty space, so that all that is near any wall is one cluster.
    has_live_frame: bool,
    is_triangular: bool,
    /// Nothing lives outside this rectangle.
    pub walls: Option<Bounds>,
}

/// Sets or clears the cells of a block at `corner` that are beyond `walls`.
fn fill_outside(cells: &mut Bitmap, corner: Coord, walls: Bounds, is_set: bool) {
    let block = Bounds::of_area(cells.area()).shifted(corner);
    let inside = walls.intersect(block).map(|inside| inside.within(block));
    let width = cells.width();
    for row in 0..cells.height() {
        let kept = inside.filter(|inside| inside.rows().contains(&row)).map_or(0..0, |inside| inside.columns());
        for plane in 0..cells.planes() {
            let words = cells.row_mut(row, plane);
            for (index, mask) in bits::words(0..kept.start).chain(bits::words(kept.end..width)) {
                words[index] = if is_set { words[index] | mask } else { words[index] & !mask };
            }
        }
    }
}

impl ShapeStepper {
    /// # Errors
    /// If the rule has no background for objects to be in.
    pub fn new(conditions: impl Into<Conditions>) -> Result<Self> {
        let conditions: Conditions = conditions.into();
        check_rule(conditions.rule)?;
        let rule = without_trails(conditions.rule);
        let mut phases = rule.phases_on_plane();
        phases.rotate_left(conditions.is_odd.into());
        let flashes = rule.has_live_background(Generation(0)) != rule.has_live_background(Generation(1));
        let turns: Arc<[_]> =
            phases[..if flashes || rule.alternates() { 2 } else { 1 }].iter().copied().map(BlockStepper::new).collect();
        let range = rule.range() * turns.len() as u32;
        let is_triangular = rule.is_triangular();
        let stepper =
            Self { conditions, rule, turns, range, flashes, has_live_frame: false, is_triangular, walls: None };
        Ok(Self {
            has_live_frame: conditions.is_outside_set.contains(&true) && stepper.do_walls_give_birth(),
            ..stepper
        })
    }

    fn do_walls_give_birth(&self) -> bool {
        let block = Bounds::centred(8 * u64::from(self.range), 8 * u64::from(self.range));
        let empty = Shape { corner: block.corner(), cells: Bitmap::new(block.width as u32, block.height as u32, 1) };
        self.with_walls(Some(grown(block, -2 * i64::from(self.range)))).step_block(&empty).population() > 0
    }

    /// The generations in a step.
    pub fn stride(&self) -> u64 {
        self.turns.len() as u64
    }

    /// Whether the background comes alive and dies again in every step.
    pub fn flashes(&self) -> bool {
        self.flashes
    }

    /// The most cells that a change moves in a step.
    pub fn range(&self) -> u32 {
        self.range
    }

    /// Cells that are further apart than this have no neighbour in common, and so cannot act on each other in a step.
    pub fn reach(&self) -> u32 {
        2 * self.range
    }

    pub fn with_walls(&self, walls: Option<Bounds>) -> Self {
        Self { walls, ..self.clone() }
    }

    /// Whether a shape with its corner here starts with a triangle that is upside down.
    pub fn is_upside_down(&self, corner: Coord) -> bool {
        self.is_triangular && (corner.x ^ corner.y) & 1 == 1
    }

    /// Whether two shapes are the same pattern, at any two places.
    pub fn are_alike(&self, a: &Shape, b: &Shape) -> bool {
        a.cells == b.cells && self.is_upside_down(a.corner) == self.is_upside_down(b.corner)
    }

    /// Words that are equal for two shapes just if the shapes [are alike](Self::are_alike).
    pub fn key(&self, shape: &Shape) -> Box<[u64]> {
        shape.cells.words().iter().copied().chain([self.end_of_key(shape.bounds())]).collect()
    }

    /// What follows the words of a bitmap of `bounds` in a key.
    pub fn end_of_key(&self, bounds: Bounds) -> u64 {
        bounds.width << 1 | u64::from(self.is_upside_down(bounds.corner()))
    }

    pub fn step(&self, shape: &Shape) -> Shape {
        self.take_turns(shape, 0..self.turns.len())
    }

    /// Steps a single generation, which comes so many `generations` after the one of the conditions.
    pub fn step_generation(&self, shape: &Shape, generations: u64) -> Shape {
        let turn = (generations % self.stride()) as usize;
        self.take_turns(shape, turn..turn + 1)
    }

    /// The shape in the nearest generation that codes are made from, which is an even one if it matters.
    pub fn in_even_generation(&self, shape: Shape) -> Shape {
        if self.conditions.is_odd && self.stride() == 2 { self.step_generation(&shape, 0) } else { shape }
    }

    /// The walls, if they give birth and the shape is near enough to touch the cells that are born.
    fn walls_framing(&self, shape: &Shape) -> Option<Bounds> {
        self.walls
            .filter(|walls| self.has_live_frame && !walls.contains(shape.bounds().widened(2 * u64::from(self.reach()))))
    }

    fn take_turns(&self, shape: &Shape, turns: std::ops::Range<usize>) -> Shape {
        if shape.is_empty() {
            return shape.clone();
        }
        let room = grown(shape.bounds(), self.range.into());
        let room = self
            .walls_framing(shape)
            .filter(|walls| walls.cells() <= LARGEST_FRAME)
            .map_or(room, |walls| walls.union(room));
        // A wall that is set would seem to end at the rim of the block, which is therefore thrown away.
        let has_set_walls = self.walls.is_some() && self.conditions.is_outside_set.contains(&true);
        let block = if has_set_walls { grown(room, self.range.into()) } else { room };
        let cells = turns.fold(shape.view(block), |cells, turn| self.take_turn(block.corner(), cells, turn));
        let next = Shape::new(block.corner(), cells);
        if has_set_walls { next.cropped(room) } else { next }
    }

    fn take_turn(&self, corner: Coord, mut cells: Bitmap, turn: usize) -> Bitmap {
        let walls = self.walls.filter(|walls| !walls.contains(Bounds::of_area(cells.area()).shifted(corner)));
        if let Some(walls) = walls.filter(|_| self.conditions.is_outside_set[turn]) {
            fill_outside(&mut cells, corner, walls, true);
        }
        let mut next = cells_without_trails(self.rule, self.turns[turn].step(corner, &cells));
        walls.into_iter().for_each(|walls| fill_outside(&mut next, corner, walls, false));
        next
    }

    /// The shape itself, and then what each step makes of it.
    pub fn steps(&self, shape: &Shape) -> impl Iterator<Item = Shape> {
        let mut last = None;
        std::iter::from_fn(move || {
            last = Some(last.as_ref().map_or_else(|| shape.clone(), |last| self.step(last)));
            last.clone()
        })
    }

    /// Steps a block within its own bounds. Its rim comes out right only if the cells beyond it are dead.
    pub fn step_block(&self, block: &Shape) -> Shape {
        let cells =
            (0..self.turns.len()).fold(block.cells.clone(), |cells, turn| self.take_turn(block.corner, cells, turn));
        Shape { corner: block.corner, cells }
    }

    /// A mask of the cells of two blocks of the same bounds, widened so that cells which may act on each other are at
    /// most two apart in it.
    pub fn envelope(&self, now: &Shape, next: &Shape) -> Bitmap {
        let mut cells = now.mask_with(next, |a, b| a | b);
        if let Some(walls) = self.walls.filter(|_| self.has_live_frame) {
            fill_outside(&mut cells, now.corner, grown(walls, -1), true);
            fill_outside(&mut cells, now.corner, walls, false);
        }
        if self.range > 1 { Shape { corner: now.corner, cells }.halo(self.range - 1).view(now.bounds()) } else { cells }
    }

    /// Splits a shape into the parts that cannot act on each other in a step.
    pub fn clusters(&self, shape: &Shape) -> Vec<Shape> {
        if self.walls_framing(shape).is_some() {
            return vec![shape.clone()];
        }
        let mut mask = self.envelope(shape, shape);
        let mut clusters = Vec::new();
        super::Cluster::take_each::<2>(
            &mut mask,
            shape.cells.area(),
            |_, _| u64::MAX,
            |cluster| clusters.push(cluster.of(shape)),
        );
        clusters
    }
}
