//! Splits a periodic pattern into the most parts that each go on alone as they do together.

use super::{Orbit, Shape, ShapeStepper, close_pairs, groups};

/// Every partition is tried for up to this many strands. More strands that need each other stay one object.
const MOST_TO_SEARCH: usize = 10;

/// Cells that touch, within a phase or from one phase to the next. There is a shape for each phase and the first again.
/// One is empty only where a wall gives birth.
type Strand = Vec<Shape>;

fn strands(orbit: &Orbit, stepper: &ShapeStepper) -> Vec<Strand> {
    let period = orbit.period as usize;
    let mut islands = Vec::<(usize, Shape)>::new();
    let mut links = Vec::new();
    let mut last_start = 0;
    for (phase, cells) in stepper.steps(&orbit.first).take(period + 1).enumerate() {
        let start = islands.len();
        islands.extend(cells.islands().into_iter().map(|island| (phase, island)));
        let recent = &islands[last_start..];
        let mut pairs = close_pairs(recent.iter().map(|(_, island)| island.bounds()), stepper.range().into());
        pairs.retain(|&(a, b)| recent[a].0 != recent[b].0 && recent[a].1.halo(stepper.range()).meets(&recent[b].1));
        links.extend(pairs.into_iter().map(|(a, b)| (last_start + a, last_start + b)));
        last_start = start;
    }
    links.extend((last_start..islands.len()).enumerate());
    let strand = |members: &Vec<usize>| {
        let mut phases = vec![Shape::empty(orbit.first.cells.planes()); period + 1];
        for of_phase in members.chunk_by(|&a, &b| islands[a].0 == islands[b].0) {
            phases[islands[of_phase[0]].0] = Shape::union(of_phase.iter().map(|&member| &islands[member].1));
        }
        phases
    };
    groups(islands.len(), links).iter().map(strand).collect()
}

fn cells_of(strands: &[Strand], members: &[usize], phase: usize) -> Shape {
    Shape::union(members.iter().map(|&member| &strands[member][phase]))
}

/// Finds the first phase from which the `members` step wrongly without the other strands, and the cells that are wrong.
fn first_fault(strands: &[Strand], members: &[usize], stepper: &ShapeStepper) -> Option<(usize, Shape)> {
    let first = cells_of(strands, members, 0);
    let alone = stepper.steps(&first).skip(1);
    (1..strands[0].len())
        .zip(alone)
        .map(|(phase, alone)| (phase - 1, alone.differences(&cells_of(strands, members, phase))))
        .find(|(_, wrong)| !wrong.is_empty())
}

/// Groups the strands into sets that can stand alone. A set takes in each strand next to a cell that it gets wrong.
fn self_sufficient(strands: &[Strand], stepper: &ShapeStepper) -> Vec<Vec<usize>> {
    let mut links = Vec::new();
    let mut sets = groups(strands.len(), []);
    loop {
        for set in &sets {
            let Some((phase, wrong)) = first_fault(strands, set, stepper) else { continue };
            let around = wrong.halo(stepper.range());
            let needed = (0..strands.len()).filter(|&other| around.meets(&strands[other][phase]));
            links.extend(needed.map(|other| (set[0], other)));
        }
        let joined = groups(strands.len(), links.iter().copied());
        if joined.len() == sets.len() {
            return sets;
        }
        sets = joined;
    }
}

/// Splits a set as finely as possible. Where three strands meet at a cell, the set may hold one that it does not need.
fn finest_partition(strands: &[Strand], set: Vec<usize>, stepper: &ShapeStepper) -> Vec<Vec<usize>> {
    if !(3..=MOST_TO_SEARCH).contains(&set.len()) {
        return vec![set];
    }
    let members =
        |subset: usize| (0..set.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| set[bit]).collect::<Vec<_>>();
    let whole = (1 << set.len()) - 1;
    let standing = (1..whole).filter(|&subset| first_fault(strands, &members(subset), stepper).is_none());
    // For each subset, the most parts that stand alone and make it up.
    let mut best = vec![None::<Vec<usize>>; whole + 1];
    best[0] = Some(Vec::new());
    for part in standing {
        for rest in (0..whole).filter(|rest| rest & part == 0) {
            if let Some(parts) = &best[rest]
                && best[rest | part].as_ref().is_none_or(|other| other.len() <= parts.len())
            {
                best[rest | part] = Some([&parts[..], &[part]].concat());
            }
        }
    }
    best[whole].take().unwrap_or(vec![whole]).into_iter().map(members).collect()
}

/// Gives the cells of each object in the orbit's first phase.
pub fn split(orbit: &Orbit, stepper: &ShapeStepper) -> Vec<Shape> {
    if let islands @ ([] | [_]) = &orbit.first.islands()[..] {
        return islands.to_vec();
    }
    let strands = strands(orbit, stepper);
    let parts = self_sufficient(&strands, stepper).into_iter().flat_map(|set| finest_partition(&strands, set, stepper));
    parts.map(|members| cells_of(&strands, &members, 0)).filter(|cells| !cells.is_empty()).collect()
}
