//! The sizes of a soup search's buffers, and the source of its kernels.

use teralife_core::{Area, Result, Rule, rule::table::circuit::Logic};

use crate::engine::{
    unroll::unroll,
    wgsl::{constants, rule_function},
};

/// The side of a tile, and the tiles along a side of a soup's table.
pub const TILE_SIDE: u32 = 24;
pub(super) const TILES_ACROSS: u32 = 48;
/// The passes in a round, after which every soup is looked at.
pub(super) const TURNS: u32 = 16;
/// The rounds in a submission.
pub(super) const ROUNDS: u32 = 4;
/// The places in the table of known shapes.
pub(super) const KNOWN: u32 = 8192;
pub(super) const LONGEST_ROOT: u32 = 100;
/// A record is a soup's number, its subject and a tile's rows. That of a whole soup has room for this many ships.
pub(super) const RECORD_WORDS: u32 = 2 + TILE_SIDE;
const MOST_SHIPS: u32 = 2 * (TILE_SIDE - 3);
/// The most cells of a soup. Making a larger one would pass the 65,535 turns after which Mesa's software driver ends loops.
const LARGEST_SOUP: usize = 1 << 14;

/// What makes a soup remarkable. The host is given such a soup to run again.
#[derive(Clone, Copy)]
pub struct Remarkable {
    pub lifespan: u32,
    pub death: u32,
    pub population: u32,
}

/// The soups of a search, but for their numbers.
pub struct Recipe<'a> {
    pub rule: Rule,
    /// The generations in a step of the rule's objects.
    pub stride: u32,
    pub root: &'a str,
    /// Each cell in reading order, counted from the corner of their box, with a bit of the hash that makes it alive.
    pub layout: &'a [([u32; 2], u8)],
    pub sides: [u32; 2],
    pub remarkable: Remarkable,
}

/// How much the buffers hold.
#[derive(Clone, Copy)]
pub struct Capacity {
    /// The soups that are stepped together.
    pub slots: u32,
}

impl Capacity {
    pub const CARD: Self = Self { slots: 1 << 14 };
    pub const SOFTWARE: Self = Self { slots: 1 << 9 };

    pub(super) fn pages(self) -> u32 {
        96 * self.slots
    }

    /// The most tiles of soups that end in one round. Any one soup's must fit.
    pub(super) fn jobs(self) -> u32 {
        (8 * self.slots).max(TILES_ACROSS.pow(2))
    }

    pub(super) fn records(self) -> u32 {
        ROUNDS * (self.jobs() + self.slots)
    }

    pub(super) fn slot_bytes(self) -> u64 {
        let words = 9 * MOST_SHIPS + 19 + TILES_ACROSS.pow(2);
        u64::from(self.slots) * 4 * u64::from(words.next_multiple_of(4))
    }

    pub(super) fn page_bytes(self) -> u64 {
        u64::from(self.pages()) * 13 * 16
    }
}

impl Recipe<'_> {
    /// Whether the kernels can run these soups: small ones, under a rule of two states and range 1.
    pub fn suits_device(&self) -> bool {
        let is_small =
            self.layout.len() <= LARGEST_SOUP && self.sides.iter().all(|&side| side <= TILE_SIDE * TILES_ACROSS / 2);
        let has_circuits = self.rule.phases_on_plane().iter().all(Rule::has_circuit);
        is_small && self.rule.planes() == 1 && has_circuits && self.root.len() <= LONGEST_ROOT as usize
    }

    /// Where the soups start. One that fits a tile is in the middle of one.
    pub(super) fn area(&self) -> Area {
        let [left, top] = self.sides.map(|side| TILE_SIDE * (TILES_ACROSS + 1) / 2 - side / 2);
        Area::new(left, top, self.sides[0], self.sides[1])
    }

    /// The name and the source of each kernel, in the order of their dispatches.
    pub fn kernels(&self, capacity: Capacity, logic: Logic) -> Result<Vec<(&'static str, String)>> {
        let area = self.area();
        let constants = constants(&[
            ("SLOTS", capacity.slots),
            ("PAGES", capacity.pages()),
            ("JOBS", capacity.jobs()),
            ("RECORDS", capacity.records()),
            ("RECORD_WORDS", RECORD_WORDS),
            ("TILES_ACROSS", TILES_ACROSS),
            ("TURNS", TURNS),
            ("KNOWN", KNOWN),
            ("MOST_SHIPS", MOST_SHIPS),
            ("LONGEST_ROOT", LONGEST_ROOT),
            ("LONGEST_LIFE", self.remarkable.lifespan),
            ("DIEHARD", self.remarkable.death),
            ("LARGE_ASH", self.remarkable.population),
            ("REACH", 2 * self.stride),
            ("ODD_STEPS", if self.stride == 1 { u32::MAX } else { 0 }),
            ("SOUP_CELLS", self.layout.len() as u32),
            ("SOUP_LEFT", area.left),
            ("SOUP_TOP", area.top),
            ("SOUP_RIGHT", area.right()),
            ("SOUP_BOTTOM", area.bottom()),
        ]);
        let [even, odd] = self.rule.phases_on_plane();
        let even_circuit = even.circuit(logic, false);
        let odd_circuit = if odd == even { even_circuit.clone() } else { odd.circuit(logic, false) };
        let circuits = [("even_rule", even_circuit), ("odd_rule", odd_circuit)];
        let rules: String =
            circuits.iter().filter_map(|(name, circuit)| Some(rule_function(name, circuit.as_ref()?))).collect();
        let loops = [
            ("SIX", 6),
            ("EIGHT", 8),
            ("ROWS_0", 32),
            ("ROWS_1", 30),
            ("ROWS_2", 28),
            ("ROWS_3", 26),
            ("ROWS_4", TILE_SIDE),
        ];
        let whole = |(name, files): (&'static str, &str)| {
            let rules = if files.contains("fn step_tile") { &rules[..] } else { "" };
            Ok((name, [&constants, &unroll(files, &loops)?, rules].concat()))
        };
        teralife_shaders::SEARCH.into_iter().map(whole).collect()
    }
}
