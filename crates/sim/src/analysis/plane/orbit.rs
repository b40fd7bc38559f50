//! A pattern that comes back to itself.

use teralife_core::Coord;

use super::{Shape, ShapeStepper};

#[derive(Clone, Debug)]
pub struct Orbit {
    pub first: Shape,
    /// The period in [steps](ShapeStepper::stride).
    pub period: u64,
    /// How far the pattern moves in a period.
    pub displacement: Coord,
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

/// The numbers that divide `multiple`, in rising order.
pub fn divisors(multiple: u64) -> impl Iterator<Item = u64> {
    let small = (1..=multiple.isqrt()).filter(move |&divisor| multiple.is_multiple_of(divisor));
    let large = small.clone().rev().map(move |divisor| multiple / divisor);
    small.chain(large.filter(move |&divisor| divisor > multiple.isqrt()))
}

impl Orbit {
    /// Gives the orbit if the shape recurs, at any place, within `longest` steps.
    pub fn of(shape: &Shape, longest: u64, stepper: &ShapeStepper) -> Option<Self> {
        let mut later = stepper.step(shape);
        for period in 1..=longest {
            if stepper.are_alike(&later, shape) {
                return Some(Self { first: shape.clone(), period, displacement: shape.way_to(&later) });
            }
            if later.is_empty() || period == longest {
                break;
            }
            later = stepper.step(&later);
        }
        None
    }

    pub fn moves(&self) -> bool {
        self.displacement != Coord::default()
    }

    /// The period in generations. What neither of two alternating rules changes is a still life.
    pub fn generations(&self, stepper: &ShapeStepper) -> u64 {
        let may_be_still = stepper.stride() == 2 && self.period == 1 && !self.moves() && !stepper.flashes();
        if may_be_still && stepper.step_generation(&self.first, 0) == self.first {
            1
        } else {
            self.period * stepper.stride()
        }
    }

    pub fn phases(&self, stepper: &ShapeStepper) -> impl Iterator<Item = Shape> {
        stepper.steps(&self.first).take(self.period as usize)
    }

    /// Gives the cells so many steps later, or earlier for a negative number.
    pub fn after(&self, steps: i64, stepper: &ShapeStepper) -> Shape {
        let laps = steps.div_euclid(self.period as i64);
        let phase = (0..steps.rem_euclid(self.period as i64)).fold(self.first.clone(), |shape, _| stepper.step(&shape));
        phase.shifted(self.displacement.times(laps))
    }
}
