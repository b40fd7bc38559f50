//! Golly's `.rule` files. Whether a file has a table or a tree, the rule is held as a tree, unless that would be too
//! large: such a table is held as masks.

mod built_in;
mod counting;
mod file;
pub(super) mod interned;
mod masks;
mod nodes;
mod strides;
mod table;
mod to_tree;
mod transitions;
mod von_neumann;

use std::{
    hash::{Hash, Hasher},
    sync::OnceLock,
};

use counting::Counting;
pub use file::name_in;
pub use interned::is_name;
pub use masks::Masks;
pub use nodes::{Place, Tree};
pub use strides::Stride;

/// The data in which a cell's next state is looked up, from the states of the cell and its neighbours.
pub enum Lookup {
    Tree(Tree),
    Masks(Masks),
}

impl Lookup {
    pub fn states(&self) -> u16 {
        let (Self::Tree(Tree { states, .. }) | Self::Masks(Masks { states, .. })) = self;
        *states
    }

    /// The cells that the rule asks about, in order.
    pub fn places(&self) -> &'static [Place] {
        let (Self::Tree(Tree { places, .. }) | Self::Masks(Masks { places, .. })) = self;
        places
    }

    /// The tree or the masks as the words that a kernel is given.
    pub fn entries(&self) -> &[u32] {
        let (Self::Tree(Tree { entries, .. }) | Self::Masks(Masks { entries, .. })) = self;
        entries
    }

    pub fn is_hexagonal(&self) -> bool {
        self.places() == nodes::HEXAGONAL
    }

    /// The rule's definition: a cell's next state. `state_at(across, down)` gives the state at an offset from the cell.
    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        match self {
            Self::Tree(tree) => tree.next_state(state_at),
            Self::Masks(masks) => masks.next_state(|place| state_at(masks.places[place].0, masks.places[place].1)),
        }
    }
}

pub struct TreeRule {
    pub name: String,
    pub lookup: Lookup,
    /// Each state's colour, where the file gives one.
    pub colours: Vec<Option<[u8; 3]>>,
    pub state_names: Vec<Option<String>>,
    /// The text of the `.rule` file, unless the rule is built in.
    pub source: Option<String>,
    /// The rule in a form that gives a circuit, if the rule is simple enough.
    pub counting: Option<Counting>,
    strides: OnceLock<Vec<Stride>>,
    /// The symmetry that the rule's table states, if it has a table.
    stated_symmetry: Option<table::Symmetry>,
    pub(super) symmetries: OnceLock<Vec<super::Symmetry>>,
}

/// Rules are compared by address, since there is only one copy of each.
impl PartialEq for TreeRule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for TreeRule {}

impl Hash for TreeRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::ptr::hash(self, hasher);
    }
}

impl TreeRule {
    fn new(name: &str, lookup: Lookup) -> Self {
        let states = usize::from(lookup.states());
        Self {
            name: name.into(),
            colours: vec![None; states],
            state_names: vec![None; states],
            source: None,
            counting: if let Lookup::Tree(tree) = &lookup { Counting::of(tree) } else { None },
            lookup,
            strides: OnceLock::new(),
            stated_symmetry: None,
            symmetries: OnceLock::new(),
        }
    }

    /// Whether a cell's next state is the same when its neighbours are moved by `turn`. Unless a table says so, every
    /// case is tried, and a rule with too many is taken not to be symmetric.
    pub(super) fn is_symmetric_under(&self, turn: impl Fn([i64; 2]) -> [i64; 2]) -> bool {
        const MOST_CASES: u64 = 1 << 22;
        let places = self.lookup.places();
        let index_of = |[x, y]: [i64; 2]| places.iter().position(|&place| place == (x, y));
        let Some(order) = places.iter().map(|&(x, y)| index_of(turn([x, y]))).collect::<Option<Vec<_>>>() else {
            return false;
        };
        if order.is_sorted() || self.stated_symmetry.is_some_and(|stated| stated.has(&order)) {
            return true;
        }
        let Lookup::Tree(tree) = &self.lookup else { return false };
        let base = u64::from(tree.states);
        let cases = base.saturating_pow(places.len() as u32);
        let is_kept = |case: u64| {
            let mut states = [0; 9];
            states.iter_mut().fold(case, |rest, state| {
                *state = rest % base;
                rest / base
            });
            let descend = |node: u32, index: usize| tree.entries[node as usize + states[index] as usize];
            (0..order.len()).fold(tree.root, descend) == order.iter().copied().fold(tree.root, descend)
        };
        cases <= MOST_CASES && (0..cases).all(is_kept)
    }

    /// The rule's tree as a few large lookups. A rule that is held as masks has none.
    pub fn strides(&self) -> &[Stride] {
        self.strides.get_or_init(|| if let Lookup::Tree(tree) = &self.lookup { strides::of(tree) } else { Vec::new() })
    }
}
