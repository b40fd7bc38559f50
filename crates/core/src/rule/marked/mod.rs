//! History, Super and Investigator: a two-state rule, with more states that mark cells or act on their neighbours.

mod circuit;
mod definition;
mod palette;

use std::fmt;

use super::table::TableRule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marks {
    History,
    Super,
    Investigator,
}

impl Marks {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    /// The word that follows the plain rule in a rule's text, as in `B36/S23History`.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub fn states(self) -> u16 {
        self.palette().len() as u16
    }

    /// The marks that a rule's text ends in, and the length of what comes before them.
    pub fn ending(text: &str) -> Option<(Self, usize)> {
        let text = text.trim_end();
        Self::ALL.into_iter().find_map(|marks| {
            let (plain, suffix) = text.split_at_checked(text.len().checked_sub(marks.suffix().len())?)?;
            suffix.eq_ignore_ascii_case(marks.suffix()).then_some((marks, plain.len()))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MarkedRule {
    pub plain: TableRule,
    pub marks: Marks,
}

impl fmt::Display for MarkedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = self.plain.with_other_map_order().to_string();
        write!(f, "{}{}", if plain == "B3/S23" { "Life" } else { &plain }, self.marks.suffix())
    }
}

/// A set of states, a bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
struct States(u32);

impl States {
    const fn of(states: &[u8]) -> Self {
        let mut set = 0;
        let mut index = 0;
        while index < states.len() {
            set |= 1 << states[index];
            index += 1;
        }
        Self(set)
    }

    fn has(self, state: u8) -> bool {
        self.0 >> state & 1 == 1
    }

    fn iter(self) -> impl Iterator<Item = u8> {
        (0..32).filter(move |&state| self.has(state))
    }
}

/// Whether a state of History or Super is a wall, a label or a marked dead cell: neither alive nor a mere trail.
pub fn is_dead_mark(state: u8) -> bool {
    !ALIVE.has(state) && !States::of(&[0, 2, 10, 12]).has(state)
}

// The states of History and Super.
const WALL: u8 = 6;
const ALIVE: States = States(0x2aa_aaaa);
const WITH_OWN_TRAIL: States = States::of(&[9, 11]);
const WITHOUT_TRAIL: States = States::of(&[13, 15, 17, 19, 21, 23, 25]);
/// Each entry is a label, the neighbouring states that change the label, and the state that the label becomes.
const LABELS: [(u8, States, u8); 5] = [
    (16, States(ALIVE.0 | 1 << 14), 14),
    (18, States::of(&[22]), 22),
    (20, States::of(&[18]), 18),
    (22, States::of(&[20]), 20),
    (24, States(ALIVE.0 | 1 << 14 | 1 << 18), 18),
];

// The states of Investigator.
const KILLERS: States = States::of(&[2, 3, 6, 7, 14, 16]);
const EGGS: States = States::of(&[8, 9, 12, 13, 14]);
const CATALYSTS: States = States::of(&[15, 16]);
const ON_FOR_BIRTH: States = States::of(&[1, 2, 4, 6, 8, 10, 12, 15, 16, 17, 19]);
const ON_FOR_SURVIVAL: States = States::of(&[1, 2, 4, 6, 8, 10, 12, 15, 16, 18, 20]);
/// The two states of each pair turn into each other in every generation.
const BLINKING: [[u8; 2]; 4] = [[6, 7], [10, 11], [12, 13], [19, 20]];
