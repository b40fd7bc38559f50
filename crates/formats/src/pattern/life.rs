//! Life 1.05, which is blocks of plain text at positions, and Life 1.06, which is a list of coordinates.
//! XLife's files are sections of both, with no signature.

use std::io::Write;

use teralife_core::{Coord, Progress, Rule};

use super::{
    Contents, Format, Header, Sink, cells,
    losses::Unkept,
    notes::Kind,
    text::{self, Text},
};
use crate::Result;

const MAX_LISTED: usize = 1 << 27;

fn is_number(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

pub fn is_pair(line: &str) -> bool {
    line.split_whitespace().map(is_number).eq([true; 2])
}

/// Whether `rest`, the text after `#I`, is a pattern's name followed by the numbers that place it.
fn is_inclusion(rest: &str) -> bool {
    !rest.trim().is_empty() && rest.split_whitespace().skip(1).all(is_number)
}

pub fn starts_xlife_section(line: &str) -> bool {
    text::tag(line).is_some_and(|(tag, rest)| match tag.as_str() {
        "p" => true,
        "a" | "r" => rest.trim().is_empty() || is_pair(rest),
        "i" => is_inclusion(rest),
        _ => false,
    })
}

fn read_pair(text: &Text, line: &str, pair: &str) -> Result<Coord> {
    let mut words = pair.split_whitespace();
    let mut number = |what| {
        let word = words.next().unwrap_or(&line[line.len()..]);
        text::coordinate(word).ok_or_else(|| text.expected(what, line, word))
    };
    let coord = Coord::new(number("an x within 2^61")?, number("a y within 2^61")?);
    words.next().map_or(Ok(coord), |extra| Err(text.expected("the end of the line", line, extra)))
}

/// The listed cells, held in memory because a cell may be listed twice and must be counted once.
#[derive(Default)]
struct List {
    /// Each cell is (y, x), so that the cells sort into rows.
    cells: Vec<(i64, i64)>,
    sorted: usize,
}

impl List {
    fn tidy(&mut self) {
        self.cells.sort();
        self.cells.dedup();
        self.sorted = self.cells.len();
    }

    fn add(&mut self, text: &mut Text, at: Coord) -> Result<()> {
        self.cells.push((at.y, at.x));
        if self.cells.len() >= 2 * self.sorted + (1 << 12) {
            let before = self.sorted;
            self.tidy();
            if self.sorted > MAX_LISTED {
                return Err(text.error(format!("expected at most {MAX_LISTED} cells in a list of coordinates")));
            }
            if self.sorted > before {
                text.allow(48 * self.sorted as u64);
            }
        }
        Ok(())
    }

    fn hand_to(mut self, sink: &mut impl Sink) -> Result<()> {
        self.tidy();
        self.cells.into_iter().try_for_each(|(y, x)| sink.run(Coord::new(x, y), 1, 1))
    }
}

/// Skips a named block, from `#B` to `#E`. XLife draws such a block only where it is included.
fn skip_block(text: &mut Text) -> Result<()> {
    while let Some(line) = text.line()? {
        if text::tag(&line).is_some_and(|(tag, _)| tag == "e") {
            return Ok(());
        }
    }
    Err(text.error("expected #E at the end of the #B block"))
}

/// Reads either format. Real files have coordinates under both signatures; only Life 1.05 has drawn rows.
pub fn read(format: Format, text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let rows = (format == Format::Life105).then(|| cells::Rows::of(text));
    let mut header = Header { origin: Some(Coord::default()), ..Header::default() };
    let is_xlife = !text::decode(text.ahead()).to_ascii_lowercase().contains("#life 1.0");
    let mut before_signature = !is_xlife;
    let mut list = List::default();
    let mut list_origin = Coord::default();
    let mut next_row = Coord::default();
    while let Some(line) = text.line()? {
        let position = |text: &Text, pair: &str| {
            if pair.trim().is_empty() { Ok(Coord::default()) } else { read_pair(text, &line, pair) }
        };
        match (text::tag(&line).as_ref().map(|(tag, rest)| (tag.as_str(), *rest)), rows) {
            (Some(("life", _)), _) => before_signature = false,
            (Some(("n", rest)), _) if rest.trim().is_empty() => {}
            (Some(("n", name)), _) => header.note(Kind::Name, name),
            (Some(("p", pair)), Some(_)) => next_row = position(text, pair)?,
            (Some(("p", _)), None) => {}
            (Some(("a" | "r", pair)), _) if is_xlife && starts_xlife_section(&line) => {
                list_origin = position(text, pair)?
            }
            (Some(("r", rule)), _) => header.set_rule(rule),
            (Some(("u", rule)), _) if is_xlife => header.set_rule(rule),
            (Some(("o", author)), _) if is_xlife => header.note(Kind::Author, author),
            (Some(("i", rest)), _) if is_xlife && is_inclusion(rest) => {
                let what = "cells (XLife's inclusion of other patterns is not supported)";
                return Err(text.expected(what, &line, &line));
            }
            (Some(("b", name)), _) if is_xlife && name.split_whitespace().count() == 1 => {
                header.unkept.insert(Unkept::UnusedBlocks);
                skip_block(text)?;
            }
            (Some((_, comment)), _) => header.note_labelled(comment),
            // A blank line is not a row, since an empty row is written as a dot.
            (None, _) if line.trim().is_empty() => {}
            (None, _) if before_signature => header.note(Kind::Comment, line.trim()),
            (None, Some(rows)) if !line.trim_start().starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                rows.read(text, &line, next_row, sink)?;
                next_row.y += 1;
            }
            (None, _) => {
                let pair = read_pair(text, &line, &line)?;
                let at = Coord::new(list_origin.x + pair.x, list_origin.y + pair.y);
                if at.x.abs().max(at.y.abs()) > Coord::MAX {
                    return Err(text.expected("a cell within 2^61", &line, &line));
                }
                list.add(text, at)?;
            }
        }
    }
    list.hand_to(sink).map(|()| header)
}

pub fn write(contents: &Contents, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    if contents.live.population > MAX_LISTED as u128 {
        return Err(crate::Error::TooManyToList { most: MAX_LISTED as u64 });
    }
    writeln!(out, "#Life 1.06")?;
    contents.notes.write(out, ["#D Name: ", "#D Author: ", "#D "])?;
    if contents.rule != Rule::default() {
        writeln!(out, "#R {}", contents.rule)?;
    }
    contents.for_runs(progress, |at, length, _| {
        Ok((at.x..at.x + length as i64).try_for_each(|x| writeln!(out, "{x} {}", at.y))?)
    })
}
