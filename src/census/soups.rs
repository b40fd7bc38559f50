//! Which boards a census covers, as its file writes them: `1..1000`, `3..995/16` for every 16th seed, or `file:HASH`.

use std::{fmt, ops::RangeInclusive, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Soup {
    Seed(u64),
    /// A pattern with no soup under it, known by the start of its file's SHA-256.
    File(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Series {
    Seeds { first: u64, last: u64, step: u64 },
    File(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Soups(Vec<Series>);

impl Series {
    fn count(self) -> u64 {
        match self {
            Self::Seeds { first, last, step } => ((last - first) / step).saturating_add(1),
            Self::File(_) => 1,
        }
    }

    fn parse(word: &str) -> Option<Self> {
        if let Some(hash) = word.strip_prefix("file:") {
            return u64::from_str_radix(hash, 16).ok().map(Self::File);
        }
        let (seeds, step) = word.split_once('/').unwrap_or((word, "1"));
        let (first, last) = seeds.split_once("..").unwrap_or((seeds, seeds));
        let [first, last, step] =
            [first, last, step].map(|number| number.strip_suffix(".0").unwrap_or(number).parse().ok());
        Some(Self::Seeds {
            first: first?,
            last: last.filter(|&last| Some(last) >= first)?,
            step: step.filter(|&step| step > 0)?,
        })
    }
}

impl Soups {
    /// Gives part number `part` of `parts` equal parts of the seeds. The first part is 1.
    pub fn of_shard(seeds: &RangeInclusive<u64>, (part, parts): (usize, usize)) -> Self {
        let first = seeds.start().checked_add(part as u64 - 1).filter(|first| first <= seeds.end());
        let series = |first: u64| {
            let last = seeds.end() - (seeds.end() - first) % parts as u64;
            Series::Seeds { first, last, step: if last == first { 1 } else { parts as u64 } }
        };
        Self(first.map(series).into_iter().collect())
    }

    /// Gathers soups into series. The soups must be in order, with no repeats.
    pub fn of_sorted(soups: impl IntoIterator<Item = Soup>) -> Self {
        let mut all = Vec::new();
        for soup in soups {
            match (soup, all.last_mut()) {
                (Soup::Seed(seed), Some(Series::Seeds { first, last, step }))
                    if first == last || seed - *last == *step =>
                {
                    *step = seed - *last;
                    *last = seed;
                }
                (Soup::Seed(seed), _) => all.push(Series::Seeds { first: seed, last: seed, step: 1 }),
                (Soup::File(hash), _) => all.push(Series::File(hash)),
            }
        }
        Self(all)
    }

    pub fn extend(&mut self, more: &Self) {
        self.0.extend(&more.0);
    }

    /// Gives whichever of two lists of the same soups is shorter to write.
    pub fn or_shorter(self, other: Self) -> Self {
        if other.0.len() < self.0.len() { other } else { self }
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|series| series.count()).fold(0, u64::saturating_add)
    }

    pub fn iter(&self) -> impl Iterator<Item = Soup> {
        self.0.iter().flat_map(|&series| {
            (0..series.count()).map(move |index| match series {
                Series::Seeds { first, step, .. } => Soup::Seed(first + index * step),
                Series::File(hash) => Soup::File(hash),
            })
        })
    }
}

impl FromStr for Soups {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let series = text.split_whitespace().map(Series::parse).collect::<Option<_>>();
        series.map(Self).ok_or("expected seeds such as 7, 1..1000 or 3..995/16")
    }
}

impl fmt::Display for Soups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |series: &Series| match *series {
            Series::Seeds { first, last, .. } if first == last => first.to_string(),
            Series::Seeds { first, last, step: 1 } => format!("{first}..{last}"),
            Series::Seeds { first, last, step } => format!("{first}..{last}/{step}"),
            Series::File(hash) => format!("file:{hash:016x}"),
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Soup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "the soup of seed {seed}"),
            Self::File(_) => f.write_str("the same pattern"),
        }
    }
}

#[test]
fn shards_read_back_and_together_are_all_the_seeds() {
    let shards: Vec<_> = (1..=16).map(|part| Soups::of_shard(&(1..=1000), (part, 16))).collect();
    assert_eq!(shards[2].to_string(), "3..995/16");
    assert!(shards.iter().all(|shard| shard.to_string().parse().as_ref() == Ok(shard)));
    let mut all: Vec<_> = shards.iter().flat_map(Soups::iter).collect();
    all.sort();
    assert_eq!(Soups::of_sorted(all).to_string(), "1..1000");
    assert_eq!(Soups::of_shard(&(u64::MAX - 1..=u64::MAX), (3, 4)).count(), 0);
}
