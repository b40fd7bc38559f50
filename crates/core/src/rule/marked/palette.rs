//! The marked rules' states, in the colours that Golly's users know.

use super::Marks;

const HISTORY: [(&str, u32); 7] = [
    ("off", 0x000000),
    ("on", 0x00ff00),
    ("was on", 0x000080),
    ("marked on", 0xd8ffd8),
    ("marked off", 0xff0000),
    ("on from the start", 0xffff00),
    ("wall", 0x606060),
];

const SUPER: [(&str, u32); 26] = [
    ("off", 0x000000),
    ("on", 0x00ff00),
    ("was on", 0x0000a0),
    ("marked on", 0xffd8ff),
    ("marked off", 0xff0000),
    ("on from the start", 0xffff00),
    ("wall", 0x606060),
    ("marked on, ends trails", 0xff69b4),
    ("marked off, ends trails", 0x800080),
    ("on, second trail", 0x00bfff),
    ("second trail", 0x004080),
    ("on, third trail", 0x40e0d0),
    ("third trail", 0x008040),
    ("on, no trail", 0xffffff),
    ("vanishing label", 0xff6347),
    ("on, no trail", 0xfa8072),
    ("removable label", 0xdb7093),
    ("on, no trail", 0xffa500),
    ("first label", 0xf5deb3),
    ("on, no trail", 0x00ffff),
    ("second label", 0xc0c0c0),
    ("on, no trail", 0xc0ff80),
    ("third label", 0xffb6c1),
    ("on, no trail", 0x00ff7f),
    ("hidden label", 0x010101),
    ("on, no trail", 0xff007f),
];

const INVESTIGATOR: [(&str, u32); 21] = [
    ("off", 0x000000),
    ("on", 0x00ec5b),
    ("killer, on", 0x00c0fe),
    ("killer, off", 0xfe0000),
    ("always on", 0xfefefe),
    ("always off", 0x4b4b4b),
    ("blinking killer, on", 0xef29fe),
    ("blinking killer, off", 0x400080),
    ("egg, on", 0xfee600),
    ("egg, off", 0x968000),
    ("blinking, on", 0x82c800),
    ("blinking, off", 0x007828),
    ("blinking egg, on", 0xfe8c00),
    ("blinking egg, off", 0x8c4600),
    ("inverter", 0x0000fe),
    ("catalyst", 0xc0c0c0),
    ("catalyst and killer", 0x808080),
    ("on for births", 0xfe708c),
    ("on for survivals", 0xae00a8),
    ("blinking, on for births", 0x00987f),
    ("blinking, on for survivals", 0x00493b),
];

impl Marks {
    /// Each state's name and its colour, as `0xrrggbb`.
    pub fn palette(self) -> &'static [(&'static str, u32)] {
        match self {
            Self::History => &HISTORY,
            Self::Super => &SUPER,
            Self::Investigator => &INVESTIGATOR,
        }
    }
}
