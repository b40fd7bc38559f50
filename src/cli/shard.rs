//! The parts of a long job: its seeds, and one of several equal shares.

use std::ops::RangeInclusive;

use teralife_core::text::parse_count;

pub fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    const EXPECTED: &str = "expected A..B with A at most B, such as 1..1000";
    let (first, last) = text.split_once("..").ok_or(EXPECTED)?;
    let seeds = parse_count(first)?..=parse_count(last.trim_start_matches('='))?;
    if seeds.is_empty() { Err(EXPECTED) } else { Ok(seeds) }
}

/// Parses `I/N` into the part, counted from 1, and the number of parts.
pub fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers.filter(|&(part, parts)| (1..=parts).contains(&part)).ok_or("expected I/N with I from 1 to N, such as 3/16")
}
