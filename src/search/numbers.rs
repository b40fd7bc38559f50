//! Which soups a haul holds: runs of evenly spaced numbers, written as `0..999` or `2..994/16`.

use std::{fmt, str::FromStr};

use teralife_sim::search::Numbers;

/// Runs that have no number in common, none of them empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoupNumbers(Vec<Numbers>);

fn last(run: Numbers) -> u64 {
    run.at(run.count - 1)
}

fn has(run: Numbers, number: u64) -> bool {
    (run.first..=last(run)).contains(&number) && (number - run.first).is_multiple_of(run.stride)
}

/// The first number that two runs have in common, if they have any.
fn first_shared(own: Numbers, other: Numbers) -> Option<u64> {
    let [long, short] = if own.stride >= other.stride { [own, other] } else { [other, own] };
    let start = short.first.saturating_sub(long.first).div_ceil(long.stride);
    // The remainders come round again after this many numbers at the latest.
    let cycle = if long.stride.is_multiple_of(short.stride) { 1 } else { short.stride };
    (start..long.count.min(start.saturating_add(cycle))).map(|place| long.at(place)).find(|&number| has(short, number))
}

impl SoupNumbers {
    pub fn of(run: Numbers) -> Self {
        let stride = if run.count == 1 { 1 } else { run.stride };
        Self(Vec::from_iter((run.count > 0).then_some(Numbers { stride, ..run })))
    }

    /// The first so many numbers, which are all that one of apgsearch's hauls can have.
    pub fn first(count: u64) -> Self {
        Self::of(Numbers { first: 0, stride: 1, count })
    }

    pub fn count(&self) -> u64 {
        self.0.iter().fold(0, |count, run| count.saturating_add(run.count))
    }

    pub fn has(&self, number: u64) -> bool {
        self.0.iter().any(|&run| has(run, number))
    }

    /// Adds more numbers, or else gives one that is there already.
    pub fn add(&mut self, other: &Self) -> Result<(), u64> {
        for &run in &other.0 {
            self.0.iter().find_map(|&own| first_shared(own, run)).map_or(Ok(()), Err)?;
            self.0.insert(self.0.partition_point(|own| own.first < run.first), run);
        }
        let count = self.count();
        if self.0.iter().all(|&run| last(run) < count) {
            *self = Self::first(count);
        }
        Ok(())
    }

    /// Whether all the numbers of `other` are among these.
    pub fn includes(&self, other: &Self) -> bool {
        let shared = |own: Numbers, run: Numbers| {
            let between = (1..=run.stride).map(|times| times * own.stride).find(|gap| gap.is_multiple_of(run.stride));
            Some((last(own).min(last(run)) - first_shared(own, run)?) / between? + 1)
        };
        other.0.iter().all(|&run| self.0.iter().filter_map(|&own| shared(own, run)).sum::<u64>() == run.count)
    }
}

impl fmt::Display for SoupNumbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |&run: &Numbers| match run.stride {
            1 => format!("{}..{}", run.first, last(run)),
            stride => format!("{}..{}/{stride}", run.first, last(run)),
        };
        f.write_str(&self.0.iter().map(text).collect::<Vec<_>>().join(" "))
    }
}

impl FromStr for SoupNumbers {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let run = |word: &str| {
            let (ends, stride) = word.split_once('/').unwrap_or((word, "1"));
            let (first, last) = ends.split_once("..")?;
            let [first, last] = [first.parse::<u64>().ok()?, last.parse().ok()?];
            let stride = stride.parse().ok().filter(|stride| (1..=super::MOST_SHARDS as u64).contains(stride))?;
            let span = last.checked_sub(first).filter(|span| span.is_multiple_of(stride))?;
            Some(Numbers { first, stride, count: (span / stride).checked_add(1)? })
        };
        let mut numbers = Self::default();
        text.split_whitespace().try_for_each(|word| numbers.add(&Self::of(run(word).ok_or(())?)).map_err(drop))?;
        Ok(numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_clash_just_where_they_have_a_number_in_common() {
        let runs = || {
            (0..5).flat_map(|first| {
                (1..7).flat_map(move |stride| (1..6).map(move |count| Numbers { first, stride, count }))
            })
        };
        for (own, other) in runs().flat_map(|own| runs().map(move |other| (own, other))) {
            let shared = (0..30).find(|&number| has(own, number) && has(other, number));
            let mut sum = SoupNumbers::of(own);
            assert_eq!(sum.add(&SoupNumbers::of(other)).err(), shared, "{own:?} and {other:?}");
            let has_all = (0..other.count).all(|place| has(own, other.at(place)));
            assert_eq!(SoupNumbers::of(own).includes(&SoupNumbers::of(other)), has_all, "{own:?} and {other:?}");
            assert_eq!(sum.to_string().parse(), Ok(sum));
        }
    }
}
