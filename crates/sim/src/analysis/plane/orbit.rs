//! A pattern that comes back to itself.

use teralife_core::Coord;

use super::{Shape, ShapeStepper};

#[derive(Clone, Debug)]
pub struct Orbit {
    pub first: Shape,
    pub period: u64,
    /// How far the pattern moves in a period.
    pub displacement: Coord,
}

impl Orbit {
    /// Gives the orbit if the shape recurs, at any place, within `longest` generations.
    pub fn of(shape: &Shape, longest: u64, stepper: &ShapeStepper) -> Option<Self> {
        let (period, again) =
            (0..=longest).zip(stepper.generations(shape)).skip(1).find(|(_, later)| later.cells == shape.cells)?;
        Some(Self { first: shape.clone(), period, displacement: shape.way_to(&again) })
    }

    pub fn moves(&self) -> bool {
        self.displacement != Coord::default()
    }

    pub fn phases(&self, stepper: &ShapeStepper) -> impl Iterator<Item = Shape> {
        stepper.generations(&self.first).take(self.period as usize)
    }

    /// Gives the cells so many generations later, or earlier for a negative number.
    pub fn after(&self, generations: i64, stepper: &ShapeStepper) -> Shape {
        let laps = generations.div_euclid(self.period as i64);
        let phase =
            (0..generations.rem_euclid(self.period as i64)).fold(self.first.clone(), |shape, _| stepper.step(&shape));
        phase.shifted(Coord::new(laps * self.displacement.x, laps * self.displacement.y))
    }
}
