//! The classic patterns in `crates/formats/patterns/`, which are compiled in, and the common names of Life's objects.

use teralife_core::rule::named::folded;

use super::Pattern;
use crate::{Error, Result};

pub struct Entry {
    /// The file's name without `.rle`.
    pub id: &'static str,
    pub group: &'static str,
    text: &'static str,
}

macro_rules! entries {
    ($($group:literal: $($id:literal)+;)+) => {
        &[$($(Entry { id: $id, group: $group, text: include_str!(concat!("../../patterns/", $id, ".rle")) }),+),+]
    };
}

pub const ENTRIES: &[Entry] = entries! {
    "Still lifes": "block" "beehive" "loaf" "boat" "tub" "eater";
    "Oscillators": "blinker" "toad" "beacon" "clock" "pulsar" "figure-eight" "koks-galaxy" "tumbler"
        "pentadecathlon" "queen-bee-shuttle";
    "Spaceships": "glider" "lwss" "mwss" "hwss" "loafer" "copperhead" "weekender";
    "Guns": "gosper-glider-gun" "simkin-glider-gun";
    "Methuselahs": "r-pentomino" "b-heptomino" "pi-heptomino" "diehard" "acorn" "rabbits";
    "Other rules": "wireworld-clock" "langtons-ant" "langtons-loop";
};

impl Entry {
    pub fn open(&self) -> Result<Pattern> {
        Pattern::from_bytes(self.id, self.text)
    }

    /// The name on the first line of the pattern's file.
    pub fn title(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("#N").trim()
    }

    fn names(&self) -> [String; 2] {
        [self.id, self.title()].map(folded)
    }
}

/// Each apgcode that has a name, with the name.
pub fn named_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.txt").lines().filter_map(|line| line.split_once(' '))
}

/// Opens the built-in pattern or the object that has this name, ignoring case and punctuation. For a built-in pattern,
/// an unambiguous start is enough.
pub fn find(name: &str) -> Result<Pattern> {
    let wanted = folded(name);
    let starting: Vec<_> =
        ENTRIES.iter().filter(|entry| entry.names().iter().any(|name| name.starts_with(&wanted))).collect();
    let object = named_objects()
        .find(|&(_, known)| known == name)
        .or_else(|| named_objects().find(|(_, name)| folded(name) == wanted));
    match (starting.iter().find(|entry| entry.names().contains(&wanted)), object, &starting[..]) {
        (Some(entry), ..) | (None, None, [entry]) => entry.open(),
        (None, Some((code, name)), _) => {
            let mut pattern = Pattern::from_bytes(name, format!("#C {code}\n{code}"))?;
            pattern.header.notes.name = Some(name.into());
            Ok(pattern)
        }
        _ => {
            let ids: Vec<_> = ENTRIES.iter().map(|entry| entry.id).collect();
            Err(Error::UnknownPattern { wanted: name.into(), known: ids.join(", ") })
        }
    }
}
