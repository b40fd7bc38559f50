//! A decision tree over the states of a cell and its neighbours, with equal branches shared.

use rustc_hash::FxHashMap;

/// Across and down from the cell.
pub type Place = (i64, i64);

/// The middle, and then clockwise from the north, as a table lists them.
pub const MOORE: [Place; 9] = [(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
pub const HEXAGONAL: [Place; 7] = [(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
pub const VON_NEUMANN: [Place; 5] = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)];
pub const ONE_DIMENSIONAL: [Place; 3] = [(0, 0), (-1, 0), (1, 0)];

pub struct Tree {
    pub states: u16,
    /// The cells that it asks about, in order.
    pub places: &'static [Place],
    /// A node is an entry for each state. That is where the next node starts or, for the last place, the answer.
    pub entries: Vec<u32>,
    pub root: u32,
}

impl Tree {
    /// 64 MiB, which any graphics device can bind.
    pub const MOST_ENTRIES: usize = 1 << 24;

    /// The rule's definition. `state_at` gives the state of the cell so far across and down from this one.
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

    /// For a function that is quick, and of few enough cases to try them all. It is given the states by place.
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

/// A tree in the making.
pub struct Nodes {
    pub states: u16,
    entries: Vec<u32>,
    known: FxHashMap<(usize, Vec<u32>), u32>,
}

impl Nodes {
    pub fn new(states: u16) -> Self {
        Self { states, entries: Vec::new(), known: FxHashMap::default() }
    }

    /// Returns where the node starts. Its `level` is the number of places that are still to be asked about.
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
