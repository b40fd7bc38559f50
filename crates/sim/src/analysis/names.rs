//! The common names of objects.

use std::{collections::HashMap, sync::LazyLock};

use teralife_core::{Coord, Rule, rule::Counts};
use teralife_formats::library::{ENTRIES, Entry, named_objects};

use super::{
    apgcode::{Coder, phases},
    plane::Shape,
};

fn is_life(rule: Rule) -> bool {
    let plain = rule.with_marks(None).unwrap_or(rule);
    plain.states() == 2 && plain.moore_counts() == Some(Counts::LIFE)
}

/// Gives an object's name in Life. Under another rule it has that name only if it has the same phases as in Life.
pub fn of_object(apgcode: &str, rule: Rule) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| named_objects().collect());
    let phases_under = |rule| phases(apgcode, rule).ok();
    let is_as_in_life = || {
        is_life(rule)
            || (apgcode.starts_with("xs") && rule.ages())
            || phases_under(rule) == phases_under(Rule::default())
    };
    NAMES.get(apgcode).copied().filter(|_| is_as_in_life())
}

/// Gives the name of a pattern that grows. A code of linear growth is specific enough to tell it under any rule.
pub fn of_growth(apgcode: &str) -> Option<&'static str> {
    match apgcode {
        "yl144_1_16_afb5f3db909e60548f086e22ee3353ac" => Some("block-laying switch engine"),
        "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326" => Some("glider-producing switch engine"),
        _ => None,
    }
}

/// Gives a name for any code of a haul.
pub fn of_find(code: &str, rule: Rule) -> Option<&'static str> {
    let notes = [
        ("methuselah_", "methuselah"),
        ("messless_", "diehard"),
        ("megasized_", "large ash"),
        ("PATHOLOGICAL", "never settles"),
    ];
    let note = notes.into_iter().find(|(prefix, _)| code.starts_with(prefix)).map(|(_, name)| name);
    note.or_else(|| of_growth(code)).or_else(|| of_object(code, rule))
}

/// How many kinds of object are known to be commoner than this one in Life's soups. It is `None` for a rare one.
pub fn commonness_rank(apgcode: &str) -> Option<usize> {
    static RANKS: LazyLock<HashMap<&str, usize>> =
        LazyLock::new(|| include_str!("commonest.txt").lines().zip(0..).collect());
    RANKS.get(apgcode).copied()
}

/// Gives the name of the built-in pattern that `cells` equal in any orientation. This names patterns with no apgcode.
pub fn of_built_in(cells: &Shape, rule: Rule) -> Option<&'static str> {
    let coder = Coder::new(rule);
    let code = coder.least([cells.clone()])?;
    let code_of = |entry: &Entry| {
        let pattern = entry.open().ok()?;
        let own = pattern.known_rule().filter(|&own| own == rule || (is_life(own) && is_life(rule)))?;
        coder.least([Shape::new(Coord::default(), pattern.bitmap(pattern.bounds?, own.states()).ok()?)])
    };
    ENTRIES.iter().find(|entry| code_of(entry).as_ref() == Some(&code)).map(Entry::title)
}
