//! Builds any function of five signals from few functions of three.
//!
//! Most are a chain, in which each link reads the one before it and two of the signals. Any other is split on a
//! signal into two simpler ones.

use super::{Builder, Node, Wire, spelling::Spelling};

/// The cases in which a function has to be 1, and those in which it has to be 0. A case is a bit.
#[derive(Clone, Copy)]
pub struct Goal {
    pub on: u32,
    pub off: u32,
}

#[derive(Clone, Copy)]
pub struct Signal {
    pub wire: Wire,
    pub cases: u32,
}

impl Goal {
    fn within(self, cases: u32) -> Self {
        Self { on: self.on & cases, off: self.off & cases }
    }

    fn is_mixed(self) -> bool {
        self.on != 0 && self.off != 0
    }

    /// Whether a signal that is 1 in `cases` meets the goal or its opposite, since a later gate can flip it for free.
    fn is_met_by(self, cases: u32) -> bool {
        let set = cases & (self.on | self.off);
        set == self.on || set == self.off
    }

    /// The goals for a third signal. If the signal meets any of them, a function of it, `a` and `b` meets `self`.
    fn given(self, a: Signal, b: Signal) -> impl Iterator<Item = Self> {
        let quarters = [!a.cases & !b.cases, a.cases & !b.cases, !a.cases & b.cases, a.cases & b.cases];
        let quarters = quarters.map(|cases| self.within(cases));
        let mixed = (0..4).filter(|&index| quarters[index].is_mixed()).fold(0u32, |bits, index| bits | 1 << index);
        // Flipping every mixed quarter gives an equivalent goal, so the first mixed quarter is never flipped.
        let may_flip = mixed & mixed.wrapping_sub(1);
        (0..=may_flip).filter(move |flips| flips & !may_flip == 0).map(move |flips| {
            let mut goal = Self { on: 0, off: 0 };
            for (index, quarter) in quarters.iter().enumerate().filter(|(index, _)| mixed >> index & 1 == 1) {
                let is_flipped = flips >> index & 1 == 1;
                goal.on |= if is_flipped { quarter.off } else { quarter.on };
                goal.off |= if is_flipped { quarter.on } else { quarter.off };
            }
            goal
        })
    }
}

/// Adds gates that meet `goal`, from whichever set of five signals in `choices` is cheapest, and returns the output.
pub fn build(builder: &mut Builder, goal: Goal, choices: &[[Signal; 5]]) -> Wire {
    let start = Network { builder: builder.clone(), first_inner: builder.nodes.len(), functions: 0, hazards: 0 };
    let mut solutions: Vec<Solution> = Vec::new();
    // Most goals have a short chain, and splitting is slow.
    for signals in choices {
        solutions.extend(start.chains(goal, signals, 3));
    }
    if solutions.iter().all(|(network, _)| network.hazards > 0) {
        solutions.extend(choices.iter().flat_map(|signals| start.splits(goal, signals)));
    }
    for (network, output) in &mut solutions {
        if output.cases & (goal.on | goal.off) != goal.on {
            output.wire = network.builder.add(Node::Not(output.wire));
            network.hazards += 1;
        }
    }
    let (network, output) = cheapest(solutions).expect("there is a choice");
    *builder = network.builder;
    output.wire
}

/// The signal that a chain starts from, and for each link its other two inputs and its goal.
struct Chain {
    start: Signal,
    links: Vec<(Signal, Signal, Goal)>,
}

/// The search stops at this many chains, which is enough to find one whose gates compile well.
const CHAINS_TO_TRY: usize = 12;

fn find_chains(goal: Goal, signals: &[Signal], links: usize) -> Vec<Chain> {
    if links == 0 {
        let starts = signals.iter().filter(|signal| goal.is_met_by(signal.cases));
        return starts.take(1).map(|&start| Chain { start, links: Vec::new() }).collect();
    }
    let mut chains = Vec::new();
    for (index, &a) in signals.iter().enumerate() {
        for &b in &signals[..index] {
            for mut chain in goal.given(a, b).flat_map(|rest| find_chains(rest, signals, links - 1)) {
                chain.links.push((a, b, goal));
                chains.push(chain);
            }
            if chains.len() >= CHAINS_TO_TRY {
                return chains;
            }
        }
    }
    chains
}

#[derive(Clone)]
struct Network {
    builder: Builder,
    /// The first wire that the search has added.
    first_inner: Wire,
    functions: usize,
    /// The gates that may cost an extra instruction, as [`Spelling::build`] counts them.
    hazards: usize,
}

/// A network, and its signal that meets a goal or the goal's opposite.
type Solution = (Network, Signal);

fn cheapest(solutions: impl IntoIterator<Item = Solution>) -> Option<Solution> {
    let cost = |network: &Network| (network.functions + network.hazards, network.hazards, network.builder.nodes.len());
    solutions.into_iter().min_by_key(|(network, _)| cost(network))
}

impl Network {
    fn meet(&self, goal: Goal, signals: &[Signal]) -> Solution {
        let chained = cheapest(self.chains(goal, signals, 2));
        chained.or_else(|| cheapest(self.splits(goal, signals))).expect("three signals need no split")
    }

    /// Some of the shortest chains that meet the goal.
    fn chains(&self, goal: Goal, signals: &[Signal], most_links: usize) -> Vec<Solution> {
        let found = (0..=most_links).map(|links| find_chains(goal, signals, links)).find(|found| !found.is_empty());
        found.into_iter().flatten().map(|chain| self.with_chain(chain)).collect()
    }

    fn with_chain(&self, chain: Chain) -> Solution {
        let add_link = |(network, before): Solution, (a, b, goal)| network.with_function([before, a, b], goal);
        chain.links.into_iter().fold((self.clone(), chain.start), add_link)
    }

    /// Every solution that meets the goal for one value of a signal, and then corrects the cases of the other value.
    fn splits(&self, goal: Goal, signals: &[Signal]) -> Vec<Solution> {
        let mut solutions = Vec::new();
        for (index, &split) in signals.iter().enumerate() {
            let others = [&signals[..index], &signals[index + 1..]].concat();
            for side in [split.cases, !split.cases] {
                let (half, first) = self.meet(goal.within(side), &others);
                for rest in goal.given(first, split) {
                    let (both, second) = half.meet(rest, &others);
                    solutions.push(both.with_function([first, second, split], goal));
                }
            }
        }
        solutions
    }

    fn with_function(&self, inputs: [Signal; 3], goal: Goal) -> Solution {
        let tables = (0..=u8::MAX).step_by(2).filter(|&table| goal.is_met_by(cases_of(table, inputs)));
        let spelled = |(table, spelling): (u8, &Spelling)| {
            let mut network = Self { functions: self.functions + 1, ..self.clone() };
            let wires = inputs.map(|input| input.wire);
            let wire = spelling.build(&mut network.builder, wires, self.first_inner, &mut network.hazards);
            (network, Signal { wire, cases: cases_of(table, inputs) })
        };
        let spellings = tables.flat_map(|table| Spelling::all_of(table).iter().map(move |spelling| (table, spelling)));
        cheapest(spellings.map(spelled)).expect("the inputs determine the goal")
    }
}

/// The cases in which a function is 1. The first input is the lowest bit of the index into `table`.
fn cases_of(table: u8, inputs: [Signal; 3]) -> u32 {
    let mut cases = 0;
    for entry in (0..8).filter(|entry| table >> entry & 1 == 1) {
        let side = |input: usize| if entry >> input & 1 == 1 { inputs[input].cases } else { !inputs[input].cases };
        cases |= side(0) & side(1) & side(2);
    }
    cases
}
