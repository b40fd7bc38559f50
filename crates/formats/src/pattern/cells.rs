//! The plain text format: a character a cell, with comments after `!`. In dblife's form a count may repeat a cell.

use std::io::Write;

use teralife_core::{Coord, Progress, Size};

use super::{
    Contents, Header, Sink,
    text::{self, Text},
};
use crate::Result;

const EXPECTED: &str = "'.' for a dead cell or 'O' or '*' for a live one";

fn is_live(c: char) -> bool {
    "Oo*X".contains(c)
}

pub fn is_row(line: &str) -> bool {
    !line.trim().is_empty() && line.trim().chars().all(|c| c == '.' || is_live(c))
}

/// Whether `line` is a row of cells, if spaces count as dead cells.
pub fn is_spaced_row(line: &str) -> bool {
    is_row(&line.replace(' ', "."))
}

/// Whether `line` is a row that may have counts, such as `2.O4.3O`.
fn is_counted_row(line: &str) -> bool {
    line.trim_end().ends_with(['.', 'O']) && line.trim().chars().all(|c| c.is_ascii_digit() || ".O".contains(c))
}

/// How one file draws its rows.
#[derive(Clone, Copy)]
pub struct Rows {
    /// In a file with no dots, the indentation that all lines share. Any further space is a dead cell.
    margin: Option<usize>,
    /// Whether a digit is a count, as only in dblife's form. Elsewhere a digit would be a state or a line number.
    has_counts: bool,
}

impl Rows {
    pub fn of(text: &Text) -> Self {
        let head = text::decode(text.ahead());
        let lines = || head.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        let has_dots = lines().any(|line| line.contains('.') && (is_spaced_row(line.trim()) || is_counted_row(line)));
        let drawn = lines().filter(|line| is_spaced_row(line.trim()) || line.trim_start().starts_with("#P"));
        let margin = drawn.map(|line| line.chars().take_while(|c| c.is_whitespace()).count()).min();
        Self { margin: margin.filter(|_| !has_dots), has_counts: head.trim_start().starts_with('!') }
    }

    /// Gives `sink` the live cells of `line`, a row whose first cell is at `at`.
    pub fn read(self, text: &mut Text, line: &str, mut at: Coord, sink: &mut impl Sink) -> Result<()> {
        let indentation =
            line.char_indices().take_while(|(_, c)| c.is_whitespace()).take(self.margin.unwrap_or(usize::MAX));
        let mut rest = line[indentation.last().map_or(0, |(index, c)| index + c.len_utf8())..].trim_end();
        let is_dead = |c| c == '.' || (c == ' ' && self.margin.is_some());
        let has_counts = self.has_counts && is_counted_row(rest);
        if !rest.is_empty() {
            text.allow(rest.len() as u64);
        }
        while !rest.is_empty() {
            let symbols = rest.trim_start_matches(|c: char| has_counts && c.is_ascii_digit());
            let count = match &rest[..rest.len() - symbols.len()] {
                "" => Some(1),
                digits => digits.parse::<u32>().ok().filter(|_| !digits.starts_with('0')),
            };
            let count = count.ok_or_else(|| text.expected("a count from 1 to 2^32 - 1", line, rest))?;
            let lives = symbols.starts_with(is_live);
            rest = symbols.trim_start_matches(|c| if lives { is_live(c) } else { is_dead(c) });
            if rest.len() == symbols.len() {
                return Err(text.expected(EXPECTED, line, rest));
            }
            let length = i64::from(count) - 1 + (symbols.len() - rest.len()) as i64;
            if lives {
                sink.run(at, length as u64, 1)?;
            }
            at.x += length;
        }
        Ok(())
    }
}

/// Reads the `.` and `O` that start a row too long to hold, and returns their number. The rest is read as a line.
fn read_long_row(text: &mut Text, y: i64, sink: &mut impl Sink) -> Result<i64> {
    let mut x = 0;
    while text.peek()?.is_some_and(|byte| b".O".contains(&byte)) {
        if text.byte()? == Some(b'O') {
            sink.run(Coord::new(x, y), 1, 1)?;
        }
        x += 1;
        if x > Size::MAX_SIDE.into() {
            return Err(text.error("expected at most 2^30 cells in a row"));
        }
        text.allow(0);
    }
    Ok(x)
}

pub fn read(text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let mut header = Header::default();
    let rows = Rows::of(text);
    let mut y = 0;
    while let Some(start) = text.peek_line()? {
        let is_long = start.len() == text::PEEK && start.bytes().all(|byte| b".O".contains(&byte));
        let x = if is_long { read_long_row(text, y, sink)? } else { 0 };
        let line = text.line()?.unwrap_or_default();
        if ["```", "[code]", "[/code]"].contains(&line.trim()) {
            continue;
        }
        let has_words = line.chars().any(|c| c.is_alphabetic() && !is_live(c)) && !line.contains("..");
        if let Some(comment) = line.trim_start().strip_prefix(['!', '#']).filter(|_| !is_long) {
            header.note_labelled(comment);
        } else if y == 0 && has_words && !is_long && !line.trim_start().starts_with('.') {
            header.note_labelled(line.trim());
        } else if y > 0 || is_long || !line.trim().is_empty() {
            rows.read(text, &line, Coord::new(x, y), sink)?;
            y += 1;
        }
    }
    if y == 0 {
        return Err(text.error("expected a row of cells such as .O."));
    }
    Ok(header)
}

pub fn write(contents: &Contents, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    contents.notes.write(out, ["!Name: ", "!Author: ", "! "])?;
    if contents.live.bounds.is_none() {
        writeln!(out, ".")?;
    }
    contents.for_rows(progress, |_, cells, row| {
        let mut line = vec![b'.'; cells.width() as usize];
        cells.runs(row).for_each(|run| line[run.column as usize..][..run.length as usize].fill(b'O'));
        line.push(b'\n');
        Ok(out.write_all(&line)?)
    })
}
