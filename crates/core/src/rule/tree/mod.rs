//! Golly's `.rule` files. Whether a file has a table or a tree, the rule is held as a tree, unless that would be too
//! large: such a table is held as masks.

mod built_in;
mod counting;
mod file;
pub(super) mod interned;
mod masks;
mod nodes;
mod table;
mod to_tree;
mod transitions;
mod von_neumann;

use counting::Counting;
pub use file::name_in;
pub use interned::is_name;
pub use masks::Masks;
pub use nodes::{Place, Tree};

/// What finds a cell's next state from the states at its places.
pub enum Lookup {
    Tree(Tree),
    Masks(Masks),
}

impl Lookup {
    pub fn states(&self) -> u16 {
        let (Self::Tree(Tree { states, .. }) | Self::Masks(Masks { states, .. })) = self;
        *states
    }

    /// The cells that it asks about, in order.
    pub fn places(&self) -> &'static [Place] {
        let (Self::Tree(Tree { places, .. }) | Self::Masks(Masks { places, .. })) = self;
        places
    }

    /// The words that a kernel is given.
    pub fn entries(&self) -> &[u32] {
        let (Self::Tree(Tree { entries, .. }) | Self::Masks(Masks { entries, .. })) = self;
        entries
    }

    pub fn is_hexagonal(&self) -> bool {
        self.places() == nodes::HEXAGONAL
    }

    /// The rule's definition. `state_at` gives the state of the cell so far across and down from this one.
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
    /// By state, where the file gives them.
    pub colours: Vec<Option<[u8; 3]>>,
    pub state_names: Vec<Option<String>>,
    /// The file, unless the rule is built in.
    pub source: Option<String>,
    /// Where the rule is simple enough to be a circuit.
    pub counting: Option<Counting>,
}

/// There is one copy of each.
impl PartialEq for TreeRule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for TreeRule {}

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
        }
    }
}
