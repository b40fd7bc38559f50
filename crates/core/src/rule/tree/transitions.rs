//! A table's transitions, with their bound variables, rotations and reflections written out.

use rustc_hash::FxHashMap;

use super::nodes::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }

    pub fn union(self, other: Self) -> Self {
        Self([0, 1, 2, 3].map(|word| self.0[word] | other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self([0, 1, 2, 3].map(|word| self.0[word] & !other.0[word]))
    }

    pub fn has(self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |word| {
            let lowest_cleared = |&bits: &u64| Some(bits & bits.wrapping_sub(1));
            let rests = std::iter::successors(Some(self.0[word]), lowest_cleared).take_while(|&bits| bits != 0);
            rests.map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        })
    }
}

/// The number of a set in [`StateSets`]. The first 256 sets are the single states.
pub type SetNumber = u32;

/// Stores each set of states once, so that a transition holds only small numbers.
pub struct StateSets {
    sets: Vec<StateSet>,
    numbers: FxHashMap<StateSet, SetNumber>,
}

impl StateSets {
    pub fn new() -> Self {
        let sets: Vec<_> = (0..=u8::MAX).map(|state| StateSet::of([state])).collect();
        Self { numbers: sets.iter().copied().zip(0..).collect(), sets }
    }

    pub fn number(&mut self, set: StateSet) -> SetNumber {
        *self.numbers.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as SetNumber - 1
        })
    }

    pub fn get(&self, number: SetNumber) -> StateSet {
        self.sets[number as usize]
    }
}

/// The states that the cell at each place may have, and what the middle one then becomes.
#[derive(Clone, Copy)]
pub struct Transition {
    pub inputs: [SetNumber; 9],
    pub output: u8,
}

/// A table's transitions in order. The first transition that fits is taken, and one always fits.
pub struct Transitions {
    pub states: u16,
    pub places: &'static [Place],
    /// Whether a transition's neighbours may come in any order. Their sets are then sorted.
    pub permutes: bool,
    pub sets: StateSets,
    pub any_state: SetNumber,
    pub list: Vec<Transition>,
}

impl Transitions {
    /// Ends `list` with transitions that keep a cell as it is, for the cases that nothing else fits.
    pub fn new(
        states: u16,
        places: &'static [Place],
        permutes: bool,
        mut sets: StateSets,
        mut list: Vec<Transition>,
    ) -> Self {
        let all_states = (0..states).map(|state| state as u8);
        let any_state = sets.number(StateSet::of(all_states.clone()));
        list.extend(all_states.map(|state| {
            let mut inputs = [any_state; 9];
            inputs[0] = state.into();
            Transition { inputs, output: state }
        }));
        if permutes {
            list.iter_mut().for_each(|transition| transition.inputs[1..places.len()].sort());
        }
        Self { states, places, permutes, sets, any_state, list }
    }

    /// The transitions with every order of their neighbours written out.
    pub fn in_every_order(&self) -> impl Iterator<Item = Transition> {
        let reordered = |transition: &Transition| {
            let mut next = *transition;
            (self.permutes && next_permutation(&mut next.inputs[1..self.places.len()])).then_some(next)
        };
        self.list.iter().flat_map(move |&first| std::iter::successors(Some(first), reordered))
    }
}

/// Rearranges `items` into the next permutation in sorted order. Returns whether there was one.
fn next_permutation(items: &mut [SetNumber]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    items[pivot + 1..].reverse();
    let larger = pivot + 1 + items[pivot + 1..].partition_point(|&item| item <= items[pivot]);
    items.swap(pivot, larger);
    true
}
