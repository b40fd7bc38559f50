//! The `MAP` notation: a rule's whole table in base 64.

use base64::{
    Engine as _, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

use super::{CENTRE, Neighbourhood, Table, TableRule};

const BASE64: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The length of a neighbourhood's table in characters, longest first.
pub const LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Moore), (22, Neighbourhood::Hexagonal), (6, Neighbourhood::VonNeumann)];

/// A table index without the cells that are not in the neighbourhood.
fn position(cells: usize, neighbourhood: Neighbourhood) -> usize {
    let used = (0..9).rev().filter(|bit| (neighbourhood.mask() | CENTRE) >> bit & 1 == 1);
    used.fold(0, |position, bit| position << 1 | cells >> bit & 1)
}

/// Converts a two-state hexagonal table from Golly's order of cells (S, SE, W, centre, E, NW, N) to reading order, or
/// back. Any other table is returned unchanged.
pub fn reordered(table: Table, neighbourhood: Neighbourhood, states: u16) -> Table {
    if (neighbourhood, states) != (Neighbourhood::Hexagonal, 2) {
        return table;
    }
    Table::from_fn(|cells| table.get(cells & 0b000_111_000 | cells >> 7 | (cells & 0b11) << 7))
}

impl TableRule {
    /// Converts between the rule that a hexagonal `MAP` text means alone and the rule that it means under History,
    /// Super and Investigator, which take the cells in reading order. Other rules are unchanged.
    pub fn with_other_map_order(self) -> Self {
        if self.spelled_as_map {
            Self { table: reordered(self.table, self.neighbourhood, self.states), ..self }
        } else {
            self
        }
    }
}

pub fn decode(text: &str) -> Option<(Table, Neighbourhood)> {
    let (_, neighbourhood) = LENGTHS.into_iter().find(|&(length, _)| length == text.len())?;
    let bytes = BASE64.decode(text).ok()?;
    let table = Table::from_fn(|cells| {
        let position = position(cells, neighbourhood);
        bytes[position / 8] << (position % 8) & 0x80 != 0
    });
    Some((table, neighbourhood))
}

pub fn encode(table: Table, neighbourhood: Neighbourhood) -> String {
    let mut bytes = vec![0; 2 << neighbourhood.size() >> 3];
    for position in (0..512).filter(|&cells| table.get(cells)).map(|cells| position(cells, neighbourhood)) {
        bytes[position / 8] |= 0x80 >> (position % 8);
    }
    BASE64.encode(bytes)
}
