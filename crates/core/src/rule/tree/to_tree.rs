//! Turns a table's transitions into a tree.
//!
//! A node stands for the transitions that still fit once some cells are known, in the table's order. Only the "rest" of
//! each matters (its unknown cells and its output), so two nodes with the same rests are merged.

use rustc_hash::FxHashMap;

use super::{
    nodes::{Nodes, Tree},
    transitions::{SetNumber, StateSet, Transitions},
};

/// The number of a transition's rest. The first 256 rests have no cells left, and are the output states.
type Rest = u32;

/// The states that the next cell may have, and the rest that is left after that cell.
type Step = (SetNumber, Rest);

/// The steps of work that a new rest counts as, which keeps the memory used in proportion to the work.
const WORK_OF_A_REST: u64 = 24;

struct RestEntry {
    first: Step,
    cells: u8,
    fits_anything: bool,
    /// The number of the last list that held this rest, by which duplicates within a list are found.
    listed_in: u32,
}

struct Conversion<'a> {
    transitions: &'a Transitions,
    nodes: Nodes,
    rests: Vec<RestEntry>,
    numbers: FxHashMap<Step, Rest>,
    /// The possible first steps of each rest whose cells may come in any order.
    reordered: FxHashMap<Rest, Box<[Step]>>,
    known: FxHashMap<Box<[Rest]>, u32>,
    lists: u32,
    work: u64,
    most_work: u64,
}

impl Conversion<'_> {
    fn rest(&mut self, first: Step) -> Rest {
        *self.numbers.entry(first).or_insert_with(|| {
            let tail = &self.rests[first.1 as usize];
            let fits_anything = tail.fits_anything && first.0 == self.transitions.any_state;
            self.rests.push(RestEntry { first, cells: tail.cells + 1, fits_anything, listed_in: 0 });
            self.work += WORK_OF_A_REST;
            self.rests.len() as Rest - 1
        })
    }

    /// Adds to `steps` every way to start `rest`, when any of its cells may come first.
    fn add_reordered_steps(&mut self, rest: Rest, steps: &mut Vec<Step>) {
        if let Some(known) = self.reordered.get(&rest) {
            return steps.extend(known);
        }
        let RestEntry { first: (states, tail), cells, .. } = self.rests[rest as usize];
        let mut own = Vec::new();
        if cells > 1 {
            self.add_reordered_steps(tail, &mut own);
        }
        own.retain(|&(other, _)| other != states);
        own.iter_mut().for_each(|(_, left)| *left = self.rest((states, *left)));
        own.push((states, tail));
        steps.extend(&own);
        self.work += WORK_OF_A_REST;
        self.reordered.insert(rest, own.into());
    }

    /// For each state of the next cell, the rests that still fit, up to the first rest that fits any further cells.
    fn rests_by_state(&mut self, rests: &[Rest], cells: usize) -> Option<Vec<Vec<Rest>>> {
        let mut by_state = vec![Vec::new(); self.transitions.states.into()];
        let mut decided = StateSet::default();
        let mut steps = Vec::new();
        for &rest in rests {
            if self.transitions.permutes && cells < self.transitions.places.len() {
                self.add_reordered_steps(rest, &mut steps);
            } else {
                steps.push(self.rests[rest as usize].first);
            }
            for (states, left) in steps.drain(..) {
                let states = self.transitions.sets.get(states).without(decided);
                self.work += 1 + states.iter().map(|state| by_state[state].push(left)).count() as u64;
                if self.rests[left as usize].fits_anything {
                    decided = decided.union(states);
                }
            }
            if self.work > self.most_work {
                return None;
            }
        }
        Some(by_state)
    }

    /// Builds the node for `rests`, of which one must fit any cells. Gives `None` past the limit of size or of work.
    fn node(&mut self, mut rests: Vec<Rest>) -> Option<u32> {
        let cells = usize::from(self.rests[rests[0] as usize].cells);
        if cells == 0 {
            return Some(rests[0]);
        }
        self.lists += 1;
        rests.retain(|&rest| std::mem::replace(&mut self.rests[rest as usize].listed_in, self.lists) != self.lists);
        if let Some(&node) = self.known.get(&rests[..]) {
            return Some(node);
        }
        self.work += WORK_OF_A_REST + 4 * u64::from(self.transitions.states);
        let by_state = self.rests_by_state(&rests, cells)?;
        let entries = by_state.into_iter().map(|fitting| self.node(fitting)).collect::<Option<_>>()?;
        let node = self.nodes.add(cells, entries);
        self.known.insert(rests.into(), node);
        (!self.nodes.is_too_large()).then_some(node)
    }
}

/// The tree for `transitions`, or `None` if it would be too large or take more than `most_work` steps of work.
pub fn to_tree(transitions: &Transitions, most_work: u64) -> Option<Tree> {
    let output = |_| RestEntry { first: (0, 0), cells: 0, fits_anything: true, listed_in: 0 };
    let mut conversion = Conversion {
        transitions,
        nodes: Nodes::new(transitions.states),
        rests: (0..256).map(output).collect(),
        numbers: FxHashMap::default(),
        reordered: FxHashMap::default(),
        known: FxHashMap::default(),
        lists: 0,
        work: 0,
        most_work,
    };
    let mut rests = Vec::new();
    for transition in &transitions.list {
        let backwards = transition.inputs[..transitions.places.len()].iter().rev();
        rests.push(backwards.fold(transition.output.into(), |tail, &states| conversion.rest((states, tail))));
        if conversion.work > most_work {
            return None;
        }
    }
    let root = conversion.node(rests)?;
    Some(conversion.nodes.into_tree(transitions.places, root))
}
