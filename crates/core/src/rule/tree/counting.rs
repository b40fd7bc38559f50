//! Makes a circuit of a tree that only asks which neighbours are in one set of states, as WireWorld does.

use super::Tree;
use crate::{
    Bitmap,
    rule::table::{
        Neighbourhood, Table, TableRule,
        circuit::{Builder, Circuit, Logic, Node, formula},
    },
};

/// The most planes and questions that a rule may have together, so that each bit of the next state is a short formula.
const MOST_INPUTS: usize = 4;

#[derive(Clone, PartialEq, Eq)]
pub struct Counting {
    planes: usize,
    /// The states that count as live to a neighbour, a bit each.
    counted: u16,
    /// Yes-or-no questions about which neighbours are counted, each a two-state rule that ignores the middle cell.
    questions: Vec<TableRule>,
    /// The next state. The index has the cell's state in its low bits, and the answers to the questions above them.
    next: [u8; 1 << MOST_INPUTS],
}

/// The states that act on a neighbour differently from state 0, a bit each, provided that they all act alike.
fn counted_states(tree: &Tree) -> Option<u16> {
    let mut nodes = vec![tree.root];
    let mut of_neighbours = Vec::new();
    for &place in tree.places {
        let entries = nodes.iter().map(|&node| tree.node(node));
        of_neighbours.extend(entries.clone().filter(|_| place != (0, 0)));
        nodes = entries.flatten().copied().collect();
        nodes.sort();
        nodes.dedup();
    }
    let are_alike = |a: usize, b: usize| of_neighbours.iter().all(|entries| entries[a] == entries[b]);
    let counted: Vec<_> = (1..tree.states.into()).filter(|&state| !are_alike(0, state)).collect();
    counted.iter().all(|&state| are_alike(counted[0], state)).then(|| counted.iter().map(|state| 1 << state).sum())
}

impl Counting {
    pub fn of(tree: &Tree) -> Option<Self> {
        let planes = Some(Bitmap::planes_for(tree.states) as usize).filter(|&planes| planes < MOST_INPUTS)?;
        let counted = counted_states(tree)?;
        let example = if counted == 0 { 0 } else { counted.trailing_zeros() as u8 };
        let mut counting = Self { planes, counted, questions: Vec::new(), next: [0; 1 << MOST_INPUTS] };
        for own in 0..tree.states as u8 {
            let next = |cells: usize| {
                let is_counted = |across: i64, down: i64| cells >> (4 - across - 3 * down) & 1 == 1;
                tree.next_state(|across, down| match (across, down) {
                    (0, 0) => own,
                    _ => example * u8::from(is_counted(across, down)),
                })
            };
            let alone = next(0);
            let otherwise = (0..512).map(next).find(|&state| state != alone).unwrap_or(alone);
            if (0..512).map(next).any(|state| state != alone && state != otherwise) {
                return None;
            }
            let question = TableRule::of_table(Table::from_fn(|cells| next(cells) != alone), Neighbourhood::Moore);
            if otherwise != alone && !counting.questions.contains(&question) {
                counting.questions.push(question);
            }
            let asked = counting.questions.iter().position(|known| *known == question).unwrap_or(0);
            for answers in 0..1 << (MOST_INPUTS - planes) {
                counting.next[answers << planes | usize::from(own)] =
                    if answers >> asked & 1 == 1 { otherwise } else { alone };
            }
        }
        (planes + counting.questions.len() <= MOST_INPUTS).then_some(counting)
    }

    /// For a rule with two planes and one question, gives the question, the counted states, and for each plane of the
    /// next state a truth table over the cell's two planes and the answer.
    pub fn one_question(&self) -> Option<(&TableRule, u16, [u8; 2])> {
        let ([question], 2) = (&self.questions[..], self.planes) else { return None };
        let function = |plane: u8| (0..8).map(|case| (self.next[case] >> plane & 1) << case).sum();
        Some((question, self.counted, [0, 1].map(function)))
    }

    /// The rule that does to columns what this one does to rows.
    pub fn transposed(&self) -> Self {
        Self { questions: self.questions.iter().map(TableRule::transposed).collect(), ..self.clone() }
    }

    pub fn circuit(&self, logic: Logic) -> Circuit {
        let mut builder = Builder::default();
        let zero = builder.add(Node::Zero);
        let state = [0, 1, 2].map(|line| {
            let mut bits = [zero; MOST_INPUTS];
            (0..self.planes).for_each(|plane| bits[plane] = builder.add(Node::Input { plane: plane as u32, line }));
            bits
        });
        // Each truth table repeats over the unused inputs, so that its formula gets no gates for them.
        let truth_table = |inputs: usize, holds: &dyn Fn(usize) -> bool| {
            (0..16).map(|case| u16::from(holds(case % (1 << inputs))) << case).sum::<u16>()
        };
        let is_counted = truth_table(self.planes, &|state| self.counted >> state & 1 == 1);
        let counted = state.map(|bits| formula::build(&mut builder, is_counted, bits));
        let mut inputs = state[1];
        for (answer, question) in inputs[self.planes..].iter_mut().zip(&self.questions) {
            *answer = builder.embed(&Circuit::for_logic(question, logic), counted);
        }
        let output = |plane| {
            let table = truth_table(self.planes + self.questions.len(), &|case| self.next[case] >> plane & 1 == 1);
            formula::build(&mut builder, table, inputs)
        };
        let outputs: Vec<_> = (0..self.planes).map(output).collect();
        builder.finish(&outputs)
    }
}
