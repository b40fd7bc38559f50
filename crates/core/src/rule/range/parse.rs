//! The three notations: `R5,C0,M1,S34..58,B34..45,NM`, Evans's `5,34,45,34,58` and HROT's `R2,C2,S6-9,12,B7-8`.

use std::sync::OnceLock;

use super::{CountRanges, Grid, RangeRule, Shape};
use crate::rule::scanner::{RuleError, Scanner};

/// The largest count allowed, so that any count fits an `i32` with room to add an offset.
const MOST_COUNT: u64 = 1 << 29;

pub fn is_range_notation(text: &str) -> bool {
    let text = text.trim_start();
    let after_letter = text.strip_prefix(['R', 'r']).unwrap_or(text).trim_start();
    let after_number = after_letter.trim_start_matches(|c: char| c.is_ascii_digit());
    after_number.len() < after_letter.len() && after_number.trim_start().starts_with(',')
}

fn expect(scanner: &mut Scanner, symbols: &str) -> Result<(), RuleError> {
    for symbol in symbols.chars() {
        let wanted = symbol.to_ascii_lowercase().to_string();
        scanner.take(&wanted).ok_or_else(|| scanner.expected(&format!("'{symbol}'")))?;
    }
    Ok(())
}

fn number(scanner: &mut Scanner, what: &str, least: u64, most: u64) -> Result<i32, RuleError> {
    let position = scanner.position();
    let number = scanner.number().ok_or_else(|| scanner.expected(what))?;
    if !(least..=most).contains(&number) {
        return Err(scanner.error_at(position, format!("{what} must be from {least} to {most}")));
    }
    Ok(number as i32)
}

fn count(scanner: &mut Scanner) -> Result<i32, RuleError> {
    number(scanner, "a count", 0, MOST_COUNT)
}

/// Takes a single count, or the two ends of a range of counts with `separator` between them.
fn count_range(scanner: &mut Scanner, separator: &str) -> Result<CountRanges, RuleError> {
    let position = scanner.position();
    let least = count(scanner)?;
    let has_end = scanner.peek().is_some_and(|next| separator.starts_with(next));
    let most = if has_end { expect(scanner, separator).and_then(|()| count(scanner))? } else { least };
    if least > most {
        return Err(scanner.error_at(position, "a range of counts has its least first"));
    }
    Ok(vec![least..=most])
}

/// Takes a list of counts and ranges such as `6-9,12`. The result is sorted, and ranges that touch are merged.
fn count_list(scanner: &mut Scanner) -> Result<CountRanges, RuleError> {
    let mut ranges = Vec::new();
    while scanner.peek().is_some_and(|next| next.is_ascii_digit()) {
        ranges.extend(count_range(scanner, "-")?);
        if scanner.rest().nth(1).is_some_and(|after| after.is_ascii_digit()) {
            expect(scanner, ",")?;
        }
    }
    ranges.sort_by_key(|range| *range.start());
    ranges.dedup_by(|next, kept| {
        let touches = *next.start() <= kept.end() + 1;
        if touches {
            *kept = *kept.start()..=*kept.end().max(next.end());
        }
        touches
    });
    Ok(ranges)
}

fn hex_digits(scanner: &mut Scanner) -> Vec<u8> {
    std::iter::from_fn(|| Some(scanner.take("0123456789abcdef")?.to_digit(16)? as u8)).collect()
}

/// Reads the weights after `N@` or `NW` into `shape`. Returns the weights of the states, if the text gives any.
fn weights(scanner: &mut Scanner, shape: &mut Shape, states: u16) -> Result<Option<Vec<i32>>, RuleError> {
    let cells = (2 * shape.range as usize + 1).pow(2);
    let position = scanner.position();
    let digits = hex_digits(scanner);
    let signed = |value: u8, sign: u8| if value & sign == 0 { value as i8 } else { -((value ^ sign) as i8) };
    match shape.letter {
        '@' if 4 * digits.len() + 1 == cells => {
            shape.weights = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8)).collect();
            shape.weights.insert(cells / 2, 1);
        }
        '@' => return Err(scanner.error_at(position, format!("expected {} hexadecimal digits", cells / 4))),
        _ if digits.len() == cells => shape.weights = digits.iter().map(|&digit| signed(digit, 8)).collect(),
        _ if digits.len() == 2 * cells => {
            shape.weights = digits.chunks(2).map(|pair| signed(pair[0] << 4 | pair[1], 0x80)).collect();
        }
        _ => return Err(scanner.error_at(position, format!("expected {cells} or {} hexadecimal digits", 2 * cells))),
    }
    let mut state_weights = None;
    if shape.letter == 'W' && scanner.take(",").is_some() {
        let position = scanner.position();
        let digits = hex_digits(scanner);
        if digits.len() != usize::from(states) {
            return Err(scanner.error_at(position, format!("expected a digit for each of the {states} states")));
        }
        state_weights = Some(digits.into_iter().map(i32::from).collect());
    }
    match scanner.take("hl") {
        Some('h') => shape.grid = Grid::Hexagonal,
        Some(_) => shape.grid = Grid::Triangular,
        None => {}
    }
    Ok(state_weights)
}

fn square(range: i32, counts_middle: bool) -> Shape {
    Shape { letter: 'M', range, grid: Grid::Square, counts_middle, weights: Vec::new() }
}

/// Reads the neighbourhood's letter, which follows `N`, into `shape`.
fn neighbourhood(scanner: &mut Scanner, shape: &mut Shape) -> Result<(), RuleError> {
    let position = scanner.position();
    let letter = scanner.take(&Shape::LETTERS.to_ascii_lowercase());
    let letter = letter.ok_or_else(|| scanner.expected(&format!("a neighbourhood, one of {}", Shape::LETTERS)))?;
    shape.letter = letter.to_ascii_uppercase();
    match shape.letter {
        'L' if shape.range > 250 => return Err(scanner.error_at(position, "its range is at most 250")),
        'G' if shape.range > 50 => return Err(scanner.error_at(position, "its range is at most 50")),
        'L' => shape.grid = Grid::Triangular,
        'H' | 'A' | '3' => shape.grid = Grid::Hexagonal,
        _ => {}
    }
    Ok(())
}

fn listed(ranges: &CountRanges) -> String {
    let item = |range: &std::ops::RangeInclusive<i32>| match range.clone().into_inner() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}-{most}"),
    };
    ranges.iter().map(item).collect::<Vec<_>>().join(",")
}

fn limits(ranges: &CountRanges) -> String {
    format!("{}..{}", ranges[0].start(), ranges[0].end())
}

pub fn scan(scanner: &mut Scanner) -> Result<&'static RangeRule, RuleError> {
    let start = scanner.position();
    let is_evans = scanner.take("r").is_none();
    let mut shape = square(number(scanner, "the range", 1, 500)?, is_evans);
    let mut states = 2;
    let mut is_hrot = false;
    let mut state_weights = None;
    let mut spelled_shape = "M".to_owned();
    let birth;
    let survival;
    expect(scanner, ",")?;
    if is_evans {
        birth = count_range(scanner, ",")?;
        expect(scanner, ",")?;
        survival = count_range(scanner, ",")?;
    } else {
        expect(scanner, "C")?;
        states = number(scanner, "the number of states", 0, 256)?.max(2) as u16;
        expect(scanner, ",")?;
        is_hrot = scanner.take("m").is_none();
        if !is_hrot {
            shape.counts_middle = number(scanner, "M", 0, 1)? == 1;
            expect(scanner, ",")?;
        }
        let counts = |scanner: &mut Scanner| if is_hrot { count_list(scanner) } else { count_range(scanner, "..") };
        expect(scanner, "S")?;
        survival = counts(scanner)?;
        expect(scanner, ",B")?;
        birth = counts(scanner)?;
        if scanner.peek().is_some() {
            expect(scanner, ",N")?;
            spelled_shape = scanner.rest().collect::<String>().to_ascii_uppercase();
            neighbourhood(scanner, &mut shape)?;
        }
        if matches!(shape.letter, '@' | 'W') {
            state_weights = weights(scanner, &mut shape, states)?;
        }
    }
    if scanner.peek().is_some() {
        return Err(scanner.expected("the end of the rule"));
    }

    let head = format!("R{},C{}", shape.range, if states == 2 { 0 } else { states });
    let text = match is_hrot {
        true if shape.letter == 'M' => format!("{head},S{},B{}", listed(&survival), listed(&birth)),
        true => format!("{head},S{},B{},N{spelled_shape}", listed(&survival), listed(&birth)),
        false => {
            let middle = u8::from(shape.counts_middle);
            format!("{head},M{middle},S{},B{},N{spelled_shape}", limits(&survival), limits(&birth))
        }
    };
    let state_weights: Vec<i32> =
        state_weights.unwrap_or_else(|| (0..states).map(|state| (state == 1).into()).collect());
    let weight: u64 = shape.weights.iter().map(|weight| u64::from(weight.unsigned_abs())).sum();
    if weight * 15 > MOST_COUNT {
        return Err(scanner.error_at(start, format!("the weights must add up to at most {}", MOST_COUNT / 15)));
    }
    let rule = RangeRule { text, shape, states, state_weights, birth, survival, sums: OnceLock::new() };
    if states > 2 && rule.birth.first().is_some_and(|range| *range.start() == 0) {
        return Err(scanner.error_at(start, "a rule of more than two states cannot have B0"));
    }
    Ok(rule.interned())
}
