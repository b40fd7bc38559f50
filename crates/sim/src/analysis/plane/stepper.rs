//! Steps small patterns on the plane, under any rule.

use std::sync::Arc;

use teralife_core::{
    Bitmap, Bounds, Coord, Rule,
    rule::table::circuit::{Circuit, Logic},
};
use teralife_cpu::BlockStepper;

use super::{Shape, cells_without_trails, gates::step_by, grown, without_trails};
use crate::{Error, Result};

#[derive(Clone)]
enum Method {
    Circuit(Arc<Circuit>),
    Engine(Box<BlockStepper>),
}

/// Steps shapes. Under a History or Super rule it leaves no trails.
#[derive(Clone)]
pub struct ShapeStepper {
    pub rule: Rule,
    method: Method,
    /// Nothing lives outside this rectangle.
    pub walls: Option<Bounds>,
}

impl ShapeStepper {
    /// # Errors
    /// If the rule leaves no empty space for objects to be in.
    pub fn new(rule: Rule) -> Result<Self> {
        if rule.births_from_nothing() {
            let cause = "the rule gives birth from nothing, so there is no empty space to tell objects apart".into();
            return Err(Error::Unsuited { subject: rule.to_string(), cause });
        }
        if rule.phases()[0] != rule {
            let cause = "objects cannot be told apart under rules that alternate".into();
            return Err(Error::Unsuited { subject: rule.to_string(), cause });
        }
        let rule = without_trails(rule);
        let method = match rule.circuit(Logic::TwoInput, false) {
            Some(circuit) => Method::Circuit(circuit.into()),
            None => Method::Engine(BlockStepper::new(rule).into()),
        };
        Ok(Self { rule, method, walls: None })
    }

    /// The most cells that a change moves in a generation.
    pub fn range(&self) -> u32 {
        self.rule.range()
    }

    pub fn with_walls(&self, walls: Option<Bounds>) -> Self {
        Self { walls, ..self.clone() }
    }

    pub fn step(&self, shape: &Shape) -> Shape {
        if shape.is_empty() {
            return shape.clone();
        }
        let room = grown(shape.bounds(), self.range().into());
        let next = Shape::new(room.corner(), self.step_block(room.corner(), &shape.view(room)));
        match self.walls {
            Some(walls) if !walls.contains(room) => next.cropped(walls),
            _ => next,
        }
    }

    /// The shape itself, and then each generation after it.
    pub fn generations(&self, shape: &Shape) -> impl Iterator<Item = Shape> {
        let mut last = None;
        std::iter::from_fn(move || {
            last = Some(last.as_ref().map_or_else(|| shape.clone(), |last| self.step(last)));
            last.clone()
        })
    }

    /// Steps a block, ignoring the walls. The first and last columns come out right only if they were dead.
    pub fn step_block(&self, corner: Coord, cells: &Bitmap) -> Bitmap {
        let next = match &self.method {
            Method::Circuit(circuit) => step_by(circuit, cells),
            Method::Engine(stepper) => stepper.step(corner, cells),
        };
        cells_without_trails(self.rule, next)
    }
}
