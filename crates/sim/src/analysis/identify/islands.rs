//! A pattern as parts that are far apart, so that the space behind an escaping glider costs nothing.

use teralife_core::{Bounds, Coord};

use super::check_parts;
use crate::{
    Result,
    plane::{Shape, ShapeStepper, close_pairs, groups, hull},
};

/// Parts are made of squares of this side times the rule's range, with a whole empty square between any two of them.
const SQUARE: i64 = 64;
/// The generations for which parts that are an empty square apart cannot act on each other.
const SAFE_GENERATIONS: u32 = SQUARE as u32 / 2 - 1;
/// The fixed cost of stepping a part, counted in words.
const OVERHEAD: u64 = 16;

#[derive(Clone)]
pub struct Islands {
    parts: Vec<Shape>,
    pub population: u64,
    generations_left: u32,
}

impl Islands {
    /// The parts may lie anywhere, but have no cell in common.
    pub fn new(parts: Vec<Shape>) -> Self {
        Self { population: parts.iter().map(Shape::population).sum(), parts, generations_left: 0 }
    }

    fn regroup(&mut self, side: i64) -> Result<()> {
        let mut squares = Vec::new();
        for part in &self.parts {
            let bounds = part.bounds();
            let starts = |start: i64, end: i64| (start - start.rem_euclid(side)..end).step_by(side as usize);
            for y in starts(bounds.y, bounds.end().y) {
                for x in starts(bounds.x, bounds.end().x) {
                    let square = Bounds::at(Coord::new(x, y), side as u64, side as u64);
                    squares.extend(Some((square, part.cropped(square))).filter(|(_, cells)| !cells.is_empty()));
                }
            }
        }
        let touching = close_pairs(squares.iter().map(|&(square, _)| square), 1);
        let part = |members: &Vec<usize>| Shape::union(members.iter().map(|&member| &squares[member].1));
        let groups = groups(squares.len(), touching);
        let boxes = groups.iter().filter_map(|members| hull(members.iter().map(|&member| squares[member].0)));
        // A pattern that only just fits has to have room to grow.
        check_parts(boxes, 16)?;
        self.parts = groups.iter().map(part).collect();
        self.generations_left = SAFE_GENERATIONS;
        Ok(())
    }

    /// Steps a generation, and shows `visit` each part before and after the step.
    pub fn step_with(&mut self, stepper: &ShapeStepper, mut visit: impl FnMut(&Shape, &Shape)) -> Result<()> {
        if self.generations_left == 0 {
            self.regroup(SQUARE * i64::from(stepper.range()))?;
        }
        self.generations_left -= 1;
        for part in &mut self.parts {
            let next = stepper.step(part);
            visit(part, &next);
            *part = next;
        }
        self.population = self.parts.iter().map(Shape::population).sum();
        Ok(())
    }

    pub fn step(&mut self, stepper: &ShapeStepper) -> Result<()> {
        self.step_with(stepper, |_, _| {})
    }

    /// Gives the cost of a step, counted in words.
    pub fn words(&self) -> u64 {
        self.parts.iter().map(|part| part.cells.words().len() as u64 + OVERHEAD).sum()
    }

    pub fn bounds(&self) -> Option<Bounds> {
        hull(self.parts.iter().map(Shape::bounds))
    }

    pub fn cropped(&self, bounds: Bounds) -> Shape {
        Shape::union(&self.parts.iter().map(|part| part.cropped(bounds)).collect::<Vec<_>>())
    }

    pub fn islands(&self) -> Vec<Shape> {
        self.parts.iter().flat_map(Shape::islands).collect()
    }

    pub fn contains(&self, shape: &Shape) -> bool {
        let near = self.parts.iter().filter(|part| part.bounds().intersect(shape.bounds()).is_some());
        shape.is_empty() || Shape::union(&near.map(|part| part.within(shape)).collect::<Vec<_>>()) == *shape
    }

    /// Gives the displacement from this pattern to `other`, if the two are the same pattern.
    pub fn way_to(&self, other: &Self) -> Option<Coord> {
        let (from, to) = self.bounds().zip(other.bounds()).filter(|_| self.population == other.population)?;
        let way = Coord::new(to.x - from.x, to.y - from.y);
        let is_same =
            from.shifted(way) == to && self.parts.iter().all(|part| other.contains(&part.clone().shifted(way)));
        is_same.then_some(way)
    }
}
