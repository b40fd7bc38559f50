//! One of several equal parts of a long job.

/// Parses `I/N` into the part, counted from 1, and the number of parts.
pub fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers.filter(|&(part, parts)| (1..=parts).contains(&part)).ok_or("expected I/N with I from 1 to N, such as 3/16")
}
