//! Lines of input, and a board that is typed in.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use teralife_core::{Bitmap, Cell, text::printable};
use teralife_sim::Result;

use crate::cli::{Failure, Outcome};

/// The longest side of a board that is typed, or printed whole.
pub const LONGEST_SIDE: u32 = 1000;
const LONGEST_LINE: u64 = 1 << 16;

/// Gives a state's character. States 2 to 9 are digits, and higher ones are `+`.
pub fn symbol(state: u8) -> char {
    match state {
        0 => '.',
        1 => '*',
        2..=9 => char::from(b'0' + state),
        _ => '+',
    }
}

pub fn read_line() -> Result<Option<String>> {
    let mut line = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned()))
}

fn ask(question: &str) -> Outcome<String> {
    let _ = write!(io::stderr(), "{question}{}", if io::stdin().is_terminal() { " " } else { "\n" });
    read_line()?.ok_or_else(|| Failure::Failed("the input ended before the new board did".into()))
}

/// Asks for a size and then for the rows. Short rows are filled up with dead cells.
pub fn ask_for_cells(states: u16) -> Outcome<Bitmap> {
    let mut sides = Vec::new();
    while sides.len() < 2 {
        let answer = ask(if sides.is_empty() { "Rows and columns:" } else { "Columns:" })?;
        for word in answer.split([' ', '\t', ',', 'x']).filter(|word| !word.is_empty()) {
            let side = word.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side) && sides.len() < 2);
            let expected =
                || format!("expected two numbers from 1 to {LONGEST_SIDE}, found '{}'", printable(answer.trim()));
            sides.push(side.ok_or_else(|| Failure::Failed(expected()))?);
        }
    }
    let mut cells = Bitmap::new(sides[1], sides[0], Bitmap::planes_for(states));
    let mut fault = None;
    // All the rows are read even after a fault, or the rest would be taken for commands.
    for row in 0..cells.height() {
        for (column, letter) in (0..).zip(ask(&format!("Row {} (* alive, . dead):", row + 1))?.trim_end().chars()) {
            let state = (0..states.min(10) as u8).find(|&state| symbol(state) == letter);
            match state.or("Oo#1".contains(letter).then_some(1)).or(" 0-".contains(letter).then_some(0)) {
                Some(state) if column < cells.width() => cells.set(Cell::new(column, row), state),
                _ if fault.is_some() => {}
                Some(_) => fault = Some(format!("row {} has more than {} cells", row + 1, cells.width())),
                None => {
                    fault = Some(format!("row {}, column {}: expected * or ., found {letter:?}", row + 1, column + 1))
                }
            }
        }
    }
    fault.map_or(Ok(cells), |fault| Err(Failure::Failed(fault)))
}
