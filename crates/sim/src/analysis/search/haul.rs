//! What some soups have left.

use std::collections::BTreeMap;

/// The most soups that are kept for each kind of object.
pub const MOST_SAMPLES: usize = 10;
/// The code of a soup that has not settled by the limit, as apgsearch has it.
pub(super) const UNSETTLED: &str = "PATHOLOGICAL";

/// A soup is noted if it lasts so long, if it dies out this late, or if it leaves so many cells.
pub(super) const METHUSELAH: u64 = 25_000;
pub(super) const DIEHARD: u64 = 500;
pub(super) const LARGE_ASH: u64 = 3000;

/// Whether a code says something of a soup as a whole, and is no object's.
pub fn is_note(code: &str) -> bool {
    ["methuselah_", "messless_", "megasized_"].iter().any(|prefix| code.starts_with(prefix))
}

/// The note, if any, on a soup that settles with this population.
pub(super) fn note_of_ash(population: u64) -> Option<String> {
    (population >= LARGE_ASH).then(|| format!("megasized_{}h", population / 100))
}

/// The note, if any, on a soup whose population is periodic from this generation on.
pub(super) fn note_of_life(lifespan: u64, has_died: bool) -> impl Iterator<Item = String> {
    let methuselah = (lifespan >= METHUSELAH).then(|| format!("methuselah_{}k", lifespan / 1000));
    methuselah.into_iter().chain((has_died && lifespan >= DIEHARD).then(|| format!("messless_{}h", lifespan / 100)))
}

/// The objects of one kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Find {
    pub count: u64,
    /// The lowest numbers of the soups that hold one, in rising order.
    pub soups: Vec<u64>,
}

impl Find {
    #[inline]
    pub(super) fn add_sample(&mut self, soup: u64) {
        if self.soups.get(MOST_SAMPLES - 1).is_none_or(|&last| soup < last)
            && let Err(place) = self.soups.binary_search(&soup)
        {
            self.soups.insert(place, soup);
            self.soups.truncate(MOST_SAMPLES);
        }
    }
}

/// The finds by their codes. Adding hauls gives the same in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Haul {
    pub finds: BTreeMap<String, Find>,
}

impl Haul {
    pub fn add_find(&mut self, code: String, find: Find) {
        let sum = self.finds.entry(code).or_default();
        sum.count = sum.count.saturating_add(find.count);
        find.soups.into_iter().for_each(|soup| sum.add_sample(soup));
    }

    pub fn add(&mut self, other: Self) {
        other.finds.into_iter().for_each(|(code, find)| self.add_find(code, find));
    }

    pub(super) fn add_of_soup(&mut self, soup: u64, code: String, count: u64) {
        self.add_find(code, Find { count, soups: vec![soup] });
    }

    /// The finds in apgsearch's order: commonest first, and then from the last code to the first.
    pub fn commonest_first(&self) -> Vec<(&str, &Find)> {
        let mut finds: Vec<_> = self.finds.iter().rev().map(|(code, find)| (code.as_str(), find)).collect();
        finds.sort_by_key(|(_, find)| std::cmp::Reverse(find.count));
        finds
    }
}
