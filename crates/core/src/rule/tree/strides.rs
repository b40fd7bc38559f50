//! A tree with several levels merged into each, so that a cell takes one or two lookups and not one for every place.

use rustc_hash::FxHashMap;

use super::nodes::{Place, Tree};

/// The most entries in a stride of more than one place, which keeps it in a processor's second cache.
const MOST_ENTRIES: usize = 1 << 16;

/// A lookup that asks about several places at once.
pub struct Stride {
    pub places: &'static [Place],
    /// A block for each node that a walk can have reached, indexed by the places' states as the digits of a number, the
    /// first place highest. An entry is the start of a block in the next stride or, in the last, the next state.
    pub entries: Vec<u32>,
}

/// The strides of a tree, in order. The first has one block.
pub fn of(tree: &Tree) -> Vec<Stride> {
    let states = usize::from(tree.states);
    let mut strides: Vec<Stride> = Vec::new();
    let mut nodes = vec![tree.root];
    let mut left = tree.places;
    while !left.is_empty() {
        let fits = |count: &usize| nodes.len().saturating_mul(states.saturating_pow(*count as u32)) <= MOST_ENTRIES;
        let (places, rest) = left.split_at((2..=left.len()).take_while(fits).last().unwrap_or(1));
        if let Some(last) = strides.last_mut() {
            last.entries.iter_mut().for_each(|block| *block *= states.pow(places.len() as u32) as u32);
        }
        let mut entries = std::mem::take(&mut nodes);
        for _ in places {
            entries = entries.iter().flat_map(|&node| tree.node(node)).copied().collect();
        }
        if !rest.is_empty() {
            let mut blocks = FxHashMap::default();
            for entry in &mut entries {
                *entry = *blocks.entry(*entry).or_insert_with_key(|&node| {
                    nodes.push(node);
                    nodes.len() as u32 - 1
                });
            }
        }
        strides.push(Stride { places, entries });
        left = rest;
    }
    strides
}
