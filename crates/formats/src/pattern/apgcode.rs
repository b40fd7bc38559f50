//! The text of an apgcode: cells in strips five rows high, a character a column, a code for each bit plane.
//!
//! This module does not choose the phase and orientation of an object's canonical code; the analysis does.

use std::collections::BTreeMap;

use teralife_core::{Cell, Rule, text::grouped};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The most zeros that `y` and a digit stand for.
const LONGEST_GAP: usize = 39;
const LONGEST_CODE: usize = 100_000;
/// The number of planes that a rule of 256 states needs.
const MOST_PLANES: usize = 10;

/// The bits that stand for a state. A dying cell has bit 1, and above it the generations that it has left.
fn bits_of(state: u8, states: u16) -> u16 {
    if state < 2 { state.into() } else { 4 * (states - u16::from(state)) - 2 }
}

fn state_of(bits: u16, states: u16) -> Option<u8> {
    match bits {
        1 => Some(1),
        _ if bits % 4 == 2 => u8::try_from(states.checked_sub(bits.div_ceil(4))?).ok().filter(|&state| state >= 2),
        _ => None,
    }
}

fn push_gap(text: &mut String, mut zeros: usize) {
    while zeros > LONGEST_GAP {
        text.push_str("yz");
        zeros -= LONGEST_GAP;
    }
    match zeros {
        0 => {}
        1..=3 => text.push(['0', 'w', 'x'][zeros - 1]),
        _ => text.extend(['y', DIGITS[zeros - 4].into()]),
    }
}

fn plane_text(cells: impl Iterator<Item = Cell>, width: usize, strips: usize) -> String {
    let mut columns = vec![0; width * strips];
    for cell in cells {
        columns[cell.row as usize / 5 * width + cell.column as usize] |= 1 << (cell.row % 5);
    }
    let mut text = String::new();
    for strip in columns.chunks(width) {
        let mut zeros = 0;
        for &column in strip {
            if column == 0 {
                zeros += 1;
            } else {
                push_gap(&mut text, std::mem::take(&mut zeros));
                text.push(DIGITS[column].into());
            }
        }
        text.push('z');
    }
    text.truncate(text.trim_end_matches('z').len());
    if text.is_empty() { "0".into() } else { text }
}

/// The text of an apgcode after its prefix. The positions in `cells` count from the corner of their bounding box.
pub fn encode(cells: &[(Cell, u8)], rule: Rule) -> String {
    let bits = |state: u8| if rule.ages() { bits_of(state, rule.states()) } else { state.into() };
    let width = cells.iter().map(|(cell, _)| cell.column).max().unwrap_or(0) as usize + 1;
    let strips = cells.iter().map(|(cell, _)| cell.row).max().unwrap_or(0) as usize / 5 + 1;
    let used = cells.iter().fold(1, |used, &(_, state)| used | bits(state));
    let plane = |plane: u32| {
        let set = cells.iter().filter(|&&(_, state)| bits(state) >> plane & 1 == 1);
        plane_text(set.map(|&(cell, _)| cell), width, strips)
    };
    (0..=used.ilog2()).map(plane).collect::<Vec<_>>().join("_")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is one word with an apgcode's prefix, including the prefixes of codes that hold no cells.
pub fn is_meant(text: &str) -> bool {
    let Some((prefix, rest)) = text.split_once('_').filter(|_| !text.contains(char::is_whitespace)) else {
        return false;
    };
    let numbered =
        |text: &str, starts: &[&str]| starts.iter().any(|start| text.strip_prefix(start).is_some_and(is_number));
    numbered(prefix, &["xs", "xp", "xq", "yl"])
        || prefix == "zz"
        || (prefix == "ov" && numbered(rest, &["s", "p", "q"]))
}

fn decode_plane(text: &str, mut put: impl FnMut(Cell)) -> Result<(), String> {
    let digit = |letter: char| DIGITS.iter().position(|&digit| char::from(digit) == letter).map(|value| value as u32);
    let mut at = Cell::default();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match digit(letter).ok_or_else(|| format!("an apgcode has only 0-9, a-z and _, and this has {letter:?}"))? {
            32 => at.column += 2,
            33 => at.column += 3,
            34 => at.column += 4 + letters.next().and_then(digit).ok_or("in an apgcode, 0-9 or a-z follows each y")?,
            35 => at = Cell::new(0, at.row + 5),
            column => {
                (0..5).filter(|bit| column >> bit & 1 == 1).for_each(|bit| put(Cell::new(at.column, at.row + bit)));
                at.column += 1;
            }
        }
    }
    Ok(())
}

/// The cells in reading order, or what is wrong with the code.
///
/// A code does not say how many states its rule has. Without the rule, the youngest dying cell is taken for state 2.
pub fn decode(code: &str, rule: Option<Rule>) -> Result<Vec<(Cell, u8)>, String> {
    let (prefix, planes) =
        code.split_once('_').filter(|_| is_meant(code)).ok_or("expected an apgcode, such as xq4_153")?;
    if !prefix.starts_with('x') {
        return Err("only apgcodes that start with xs, xp or xq hold cells".into());
    }
    if code.len() > LONGEST_CODE {
        return Err(format!("an apgcode has at most {} characters", grouped(LONGEST_CODE as u64)));
    }
    let mut cells = BTreeMap::<Cell, u16>::new();
    for (plane, text) in planes.split('_').enumerate() {
        if text.is_empty() || plane == MOST_PLANES {
            return Err(format!("an apgcode has 1 to {MOST_PLANES} planes of cells, each after a _"));
        }
        decode_plane(text, |cell| *cells.entry(cell).or_default() |= 1 << plane)?;
    }
    if let Some(claimed) = prefix.strip_prefix("xs").filter(|claimed| claimed.parse() != Ok(cells.len())) {
        return Err(format!("the apgcode says {claimed} cells and holds {}", cells.len()));
    }
    let states =
        rule.map(|rule| rule.states()).unwrap_or_else(|| cells.values().max().map_or(2, |bits| bits.div_ceil(4) + 2));
    let misfit = || format!("the apgcode's planes are not those of a rule with {states} states");
    let state = |bits: u16| match rule {
        Some(rule) if !rule.ages() => (bits < states).then_some(bits as u8),
        _ => state_of(bits, states),
    };
    cells.into_iter().map(|(cell, bits)| Ok((cell, state(bits).ok_or_else(misfit)?))).collect()
}
