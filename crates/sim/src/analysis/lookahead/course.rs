//! Boxes that move at an even speed, and when they come near each other.

use std::ops::Range;

use teralife_core::{Bounds, Coord};

/// A box that glides with an object is rounded to whole cells, so two of them may be off by this many.
const ROUNDING: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub bounds: Bounds,
    /// In cells a step, across and down.
    pub velocity: [f64; 2],
}

impl Course {
    /// The course of a box that moves by `way` in so many `steps`.
    pub fn new(bounds: Bounds, way: Coord, steps: u64) -> Self {
        Self { bounds, velocity: [way.x, way.y].map(|cells| cells as f64 / steps as f64) }
    }

    pub fn still(bounds: Bounds) -> Self {
        Self { bounds, velocity: [0.0; 2] }
    }

    /// The steps from now during which the two boxes may be within `reach` of each other along one axis.
    pub fn meeting_along(&self, other: &Self, axis: usize, reach: u32) -> Option<Range<f64>> {
        let [own, others] = [self, other].map(|course| course.bounds.spans()[axis]);
        let leeway = f64::from(reach) - 1.0 + ROUNDING;
        let first = others.start.saturating_sub(own.end) as f64 - leeway;
        let last = others.end.saturating_sub(own.start) as f64 + leeway;
        let speed = self.velocity[axis] - other.velocity[axis];
        if speed == 0.0 {
            return (first <= 0.0 && last >= 0.0).then_some(0.0..f64::INFINITY);
        }
        let [a, b] = [first / speed, last / speed];
        (a.max(b) >= 0.0).then_some(a.min(b).max(0.0)..a.max(b))
    }

    /// The steps from now during which the two boxes may be within `reach` of each other.
    pub fn meeting(&self, other: &Self, reach: u32) -> Option<Range<f64>> {
        let across = self.meeting_along(other, 0, reach)?;
        let down = self.meeting_along(other, 1, reach)?;
        Some(across.start.max(down.start)..across.end.min(down.end)).filter(|both| both.start <= both.end)
    }

    /// The steps until the box may be within `reach` of one of the `walls`.
    pub fn steps_within(&self, walls: Bounds, reach: u32) -> f64 {
        let along = |axis: usize| {
            let [own, walls] = [self.bounds, walls].map(|bounds| bounds.spans()[axis]);
            let speed = self.velocity[axis];
            let room =
                if speed > 0.0 { walls.end.saturating_sub(own.end) } else { own.start.saturating_sub(walls.start) };
            if speed == 0.0 {
                f64::INFINITY
            } else {
                (room as f64 - f64::from(reach) - ROUNDING).max(0.0) / speed.abs()
            }
        };
        along(0).min(along(1))
    }

    /// The stretch that the box covers on a line at right angles to `way`.
    fn lane(&self, way: [f64; 2], reach: u32) -> Range<f64> {
        let middle = self.bounds.middle();
        let terms = [middle.x as f64 * way[1], -(middle.y as f64) * way[0]];
        let half = |side: u64, part: f64| (side as f64 / 2.0 + f64::from(reach) + ROUNDING) * part.abs();
        let inexactness = (terms[0].abs() + terms[1].abs()) * 1e-12;
        let radius = half(self.bounds.width, way[1]) + half(self.bounds.height, way[0]) + inexactness;
        terms[0] + terms[1] - radius..terms[0] + terms[1] + radius
    }
}

/// Calls `visit` with each pair of courses that differ in velocity and may meet, and with the steps until then. Only those
/// that share a lane are compared. Gives the number of comparisons.
pub fn for_meetings(courses: &[Course], reach: u32, mut visit: impl FnMut([usize; 2], f64)) -> u64 {
    let velocity = |number: usize| courses[number].velocity.map(f64::to_bits);
    let mut numbers: Vec<_> = (0..courses.len()).collect();
    numbers.sort_by_key(|&number| velocity(number));
    let fleets: Vec<_> = numbers.chunk_by(|&a, &b| velocity(a) == velocity(b)).collect();
    let mut comparisons = 0;
    for pair in (0..fleets.len()).flat_map(|b| (0..b).map(move |a| [a, b])).map(|pair| pair.map(|fleet| fleets[fleet]))
    {
        let way = [0, 1].map(|axis| courses[pair[0][0]].velocity[axis] - courses[pair[1][0]].velocity[axis]);
        let members = (0..2).flat_map(|side| pair[side].iter().map(move |&number| (side, number)));
        let mut lanes: Vec<_> =
            members.map(|(side, number)| (courses[number].lane(way, reach), side, number)).collect();
        lanes.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
        // For each fleet, the ends of the lanes that have begun, with their numbers.
        let mut open: [Vec<(f64, usize)>; 2] = Default::default();
        for (lane, side, number) in lanes {
            open[1 - side].retain(|&(end, _)| end >= lane.start);
            for &(_, other) in &open[1 - side] {
                courses[number]
                    .meeting(&courses[other], reach)
                    .into_iter()
                    .for_each(|time| visit([number, other], time.start));
            }
            comparisons += 8 + open[1 - side].len() as u64;
            open[side].push((lane.end, number));
        }
    }
    comparisons
}
