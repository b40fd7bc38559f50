//! Holds a table whose tree would be too large, as bit masks of the transitions that allow each state at each place.
//!
//! The transitions come in blocks of 32. A block is a word for each place and state, with a bit for each transition
//! that allows that state there, and then a word for each transition's output.

use super::{
    nodes::{Place, Tree},
    transitions::Transitions,
};

const BLOCK: usize = 32;

pub struct Masks {
    pub states: u16,
    pub places: &'static [Place],
    pub entries: Vec<u32>,
}

impl Masks {
    /// The GPU engine takes at most this many transitions, which step about as fast as a tree that misses the cache.
    pub const FEW_TRANSITIONS: usize = 3072;

    /// The masks for `transitions`, or `None` if they would need more entries than a tree may have.
    pub fn of(transitions: &Transitions) -> Option<Self> {
        let states = usize::from(transitions.states);
        let mut masks = Self { states: transitions.states, places: transitions.places, entries: Vec::new() };
        let words = masks.block_words();
        let most = Tree::MOST_ENTRIES / words * BLOCK;
        let count = Some(transitions.in_every_order().take(most + 1).count()).filter(|&count| count <= most)?;
        masks.entries = vec![0; count.div_ceil(BLOCK) * words];
        for (index, transition) in transitions.in_every_order().enumerate() {
            let (by_place, outputs) = masks.entries[index / BLOCK * words..][..words].split_at_mut(words - BLOCK);
            for (by_state, set) in by_place.chunks_mut(states).zip(transition.inputs) {
                transitions.sets.get(set).iter().for_each(|state| by_state[state] |= 1 << (index % BLOCK));
            }
            outputs[index % BLOCK] = transition.output.into();
        }
        Some(masks)
    }

    fn block_words(&self) -> usize {
        self.places.len() * usize::from(self.states) + BLOCK
    }

    pub fn blocks(&self) -> usize {
        self.entries.len() / self.block_words()
    }

    pub fn has_few_transitions(&self) -> bool {
        self.blocks() * BLOCK <= Self::FEW_TRANSITIONS
    }

    /// A cell's next state. `state_at(index)` gives the state of the cell at `places[index]`.
    pub fn next_state(&self, state_at: impl Fn(usize) -> u8) -> u8 {
        let states = usize::from(self.states);
        let mut asked = [0; 9];
        let asked = &mut asked[..self.places.len()];
        // A tile's halo can hold states that the rule lacks.
        (0..asked.len()).for_each(|place| asked[place] = place * states + usize::from(state_at(place)).min(states - 1));
        let output = |block: &[u32]| {
            let fitting =
                asked.iter().try_fold(!0, |fitting, &at| Some(fitting & block[at]).filter(|&left| left != 0))?;
            Some(block[block.len() - BLOCK + fitting.trailing_zeros() as usize] as u8)
        };
        self.entries.chunks_exact(self.block_words()).find_map(output).unwrap_or(0)
    }
}
