//! A decision tree over the states of a cell and its neighbours, with equal branches shared.

use rustc_hash::FxHashMap;

/// An offset from a cell, across and down.
pub type Place = (i64, i64);

/// The middle cell and then its neighbours clockwise from the north, in the order in which a table lists them.
pub const MOORE: [Place; 9] = [(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
pub const HEXAGONAL: [Place; 7] = [(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
pub const VON_NEUMANN: [Place; 5] = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)];
pub const ONE_DIMENSIONAL: [Place; 3] = [(0, 0), (-1, 0), (1, 0)];

pub struct Tree {
    pub states: u16,
    /// The cells that the tree asks about, in order.
    pub places: &'static [Place],
    /// The nodes, each with an entry for every state: the start of the next node or, at the last place, the next state.
    pub entries: Vec<u32>,
    pub root: u32,
}

impl Tree {
    /// This many entries take 64 MiB, which any graphics device can bind.
    pub const MOST_ENTRIES: usize = 1 << 24;

    /// The rule's definition: a cell's next state. `state_at(across, down)` gives the state at an offset from the cell.
    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let mut node = self.root;
        for &(across, down) in self.places {
            node = self.entries[node as usize + usize::from(state_at(across, down))];
        }
        node as u8
    }

    pub fn node(&self, start: u32) -> &[u32] {
        &self.entries[start as usize..][..self.states.into()]
    }

    /// Builds a tree by calling `next` on every choice of states at `places`: `next` must be quick and the cases few.
    pub fn from_fn(states: u16, places: &'static [Place], next: impl Fn(&[u8]) -> u8) -> Self {
        fn node(nodes: &mut Nodes, known: &mut Vec<u8>, left: usize, next: &impl Fn(&[u8]) -> u8) -> u32 {
            let mut entries = Vec::with_capacity(nodes.states.into());
            for state in 0..nodes.states {
                known.push(state as u8);
                entries.push(if left == 1 { next(known).into() } else { node(nodes, known, left - 1, next) });
                known.pop();
            }
            nodes.add(left, entries)
        }
        let mut nodes = Nodes::new(states);
        let root = node(&mut nodes, &mut Vec::new(), places.len(), &next);
        nodes.into_tree(places, root)
    }
}

/// The nodes of a tree that is being built.
pub struct Nodes {
    pub states: u16,
    entries: Vec<u32>,
    known: FxHashMap<(usize, Vec<u32>), u32>,
}

impl Nodes {
    pub fn new(states: u16) -> Self {
        Self { states, entries: Vec::new(), known: FxHashMap::default() }
    }

    /// Adds a node, or finds an equal one, and returns its start. `level` is the number of places still to ask about.
    pub fn add(&mut self, level: usize, entries: Vec<u32>) -> u32 {
        *self.known.entry((level, entries)).or_insert_with_key(|(_, entries)| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        })
    }

    pub fn is_too_large(&self) -> bool {
        self.entries.len() > Tree::MOST_ENTRIES
    }

    pub fn into_tree(self, places: &'static [Place], root: u32) -> Tree {
        Tree { states: self.states, places, entries: self.entries, root }
    }
}
