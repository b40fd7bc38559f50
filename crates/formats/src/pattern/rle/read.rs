//! Reads RLE: what comes before the cells, the cells, and the remarks after them.

use teralife_core::{Bounds, Coord, Rule, Suffix, rule::tree::name_in};

use super::{
    header_line::{self, is_header, is_rule_line},
    prose::{Line, is_words, rule_mentioned, sort_line, unquoted},
    runs,
};
use crate::{
    Result,
    pattern::{
        Header, Sink,
        header::Background,
        losses::Unkept,
        notes::Kind,
        text::{self, Text, offset_in},
    },
    rule_search,
};

/// The most lines searched for a rule when the cells have no header. Each word is tried as a rule, which is slow.
const MOST_LINES_SEARCHED: usize = 200;

/// Reads the position and the generation from `words`, the slice of `line` after `#CXRLE`.
fn read_extension(text: &Text, line: &str, words: &str, header: &mut Header) -> Result<()> {
    for word in words.split_whitespace() {
        match word.split_once('=') {
            Some((key, value)) if key.eq_ignore_ascii_case("pos") => {
                let pair = value
                    .split_once(',')
                    .and_then(|(x, y)| Some(Coord::new(text::coordinate(x)?, text::coordinate(y)?)));
                header.origin = Some(pair.ok_or_else(|| text.expected("a position such as -3,5", line, value))?);
            }
            Some((key, value)) if key.eq_ignore_ascii_case("gen") => {
                header.set_generation(text, line, value)?;
                header.background = Background::IGNORED;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads a whole line that is neither the header nor cells.
fn read_comment(text: &mut Text, header: &mut Header) -> Result<()> {
    let line = text.line()?.unwrap_or_default();
    let comment = unquoted(&line);
    let Some((tag, rest)) = text::tag(comment) else {
        if !comment.is_empty() {
            header.note(Kind::Comment, line.trim());
        }
        return Ok(());
    };
    match tag.as_str() {
        "cxrle" => read_extension(text, &line, rest, header)?,
        "n" => header.note(Kind::Name, rest),
        "o" => header.note(Kind::Author, rest),
        // `#P` or `#R` with only numbers is another program's idea of the position, which Golly ignores.
        "p" | "r" if rest.split_whitespace().all(|word| text::coordinate(word).is_some()) => {
            header.note(Kind::Comment, comment);
        }
        "r" => header.set_rule(rest),
        "" | "c" | "d" => header.note(Kind::Comment, rest),
        _ if comment.starts_with("#C") => header.note(Kind::Comment, &comment[2..]),
        _ => header.note(Kind::Comment, &comment[1..]),
    }
    Ok(())
}

/// The index of the header's line. A header that starts its line wins over one in prose, unless cells come first.
fn find_header(head: &str) -> Option<usize> {
    let mut in_prose = None;
    for (number, line) in head.lines().flat_map(|line| line.split('\r')).enumerate() {
        let line = &line[..line.floor_char_boundary(text::PEEK)];
        let found = header_line::find(line);
        if is_header(line) || found.is_some_and(|header| header.contains('$')) {
            return Some(number);
        } else if found.is_some() {
            in_prose = Some(number);
        } else if in_prose.is_some() && matches!(sort_line(line), Line::Cells { .. }) {
            break;
        }
    }
    in_prose
}

/// Reads the peeked `line` as a header. Returns whether the cells start on the same line.
fn read_header(text: &mut Text, line: &str, header: &mut Header) -> Result<bool> {
    let whole = unquoted(line);
    let start = header_line::find(line).filter(|_| !is_header(line)).unwrap_or(whole);
    let lead = &whole[..offset_in(whole, start)];
    if lead.contains(char::is_alphabetic) {
        header.note(Kind::Comment, lead);
    }
    match header_line::read(text, line, start, header)? {
        Some(cells) => text.skip_to(line, cells),
        None => return text.line().map(|_| false),
    }
    Ok(true)
}

/// Reads from the header's end to the first cell.
fn read_after_header(text: &mut Text, header: &mut Header) -> Result<()> {
    while let Some(line) = text.peek_line()? {
        if is_rule_line(&line) {
            if read_header(text, &line, header)? {
                break;
            }
        } else if unquoted(&line).is_empty() {
            text.line()?;
        } else if is_words(&line) && !unquoted(&line).starts_with('#') {
            return Err(text.expected("cells after the header, or a comment after '#'", &line, unquoted(&line)));
        } else {
            break;
        }
    }
    Ok(())
}

/// Reads up to the first cell. Returns whether there was a header.
fn read_preamble(text: &mut Text, header: &mut Header) -> Result<bool> {
    let header_at = find_header(&text::decode(text.ahead()));
    let mut number = 0;
    loop {
        let line = text.peek_line()?.ok_or_else(|| text.error("expected a header such as x = 3, y = 3, or cells"))?;
        // Long comments can put the header beyond the text that `find_header` searched.
        let is_the_header = header_at == Some(number) || is_header(&line);
        number += 1;
        if is_the_header || is_rule_line(&line) {
            let has_cells = read_header(text, &line, header)?;
            if is_the_header && !has_cells {
                read_after_header(text, header)?;
            }
            if is_the_header || has_cells {
                return Ok(true);
            }
            continue;
        }
        match if header_at.is_some() { Line::Prose } else { sort_line(&line) } {
            Line::Prose => read_comment(text, header)?,
            Line::Mixed(part) => return Err(text.expected("the cells on a line of their own", &line, part)),
            Line::Cells { lead, cells } => {
                if !lead.is_empty() {
                    header.note(Kind::Comment, lead);
                }
                text.skip_to(&line, cells);
                return Ok(false);
            }
        }
    }
}

/// Sets the origin on a bounded grid as Golly does: the header's box is centred, whatever the cells' own box. If the
/// header's box does not fit or has no size, the cells start at the grid's corner.
fn place_on_grid(header: &mut Header) {
    let suffix = header.rule.as_deref().and_then(|rule| Suffix::of_rule(rule).ok().flatten());
    let rule = header.rule.as_deref().and_then(Rule::known_without_files).unwrap_or_default();
    let suffix = suffix.map(|suffix| suffix.fitted_to(&rule));
    let Some(grid) = suffix.filter(|grid| header.origin.is_none() && grid.width.max(grid.height) > 0) else { return };
    let (width, height) = header.declared;
    let fits = |side, room| side > 0 && (side <= room || room == 0);
    let (width, height) =
        if fits(width, grid.width) && fits(height, grid.height) { (width, height) } else { (grid.width, grid.height) };
    let limit = Coord::MAX as u64;
    header.origin = Some(Bounds::centred(width.min(limit), height.min(limit)).corner());
    header.is_placed_by_grid = true;
}

/// Reads a rule's table that follows the pattern. The table takes the rest of the text.
fn read_rule_file(text: &mut Text, first_line: String) -> Result<String> {
    let mut file = first_line + "\n";
    while let Some(line) = text.line()? {
        file += &line;
        file.push('\n');
        if file.len() as u64 > rule_search::MOST_BYTES {
            return Err(text.error(format!("expected a rule of at most {} MiB", rule_search::MOST_BYTES >> 20)));
        }
    }
    Ok(file)
}

/// Reads what follows the cells: the author's remarks, and any rule table.
fn read_remarks(text: &mut Text, header: &mut Header) -> Result<()> {
    text.allow(0);
    while !header.unkept.contains(&Unkept::LateComments)
        && let Some(line) = text.line()?
    {
        if line.trim_start().starts_with("@RULE") {
            header.rule_file = Some(read_rule_file(text, line.trim_start().into())?);
        } else if !line.trim().is_empty() {
            let tagged = text::tag(&line).filter(|(tag, _)| tag.len() < 2);
            header.note(Kind::Comment, tagged.map_or(line.trim(), |(_, rest)| rest));
        }
    }
    text.finish()
}

pub fn read(text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let mut header = Header::default();
    let has_header = read_preamble(text, &mut header)?;
    place_on_grid(&mut header);
    text.start_line();
    // Let a compressed file unpack to four bytes a cell, which is more than any writer needs.
    text.allow(header.declared.0.saturating_add(1).saturating_mul(header.declared.1).saturating_mul(4));

    let rule = text.rule.or_else(|| header.rule.as_deref().map_or(Some(Rule::default()), Rule::known_without_files));
    let mut start = text.ahead().iter().take(4096).take_while(|byte| !b"!#".contains(byte));
    let many_states = rule.is_none_or(|rule| rule.states() > 2) || start.any(|byte| b".A".contains(byte));
    runs::read(text, sink, many_states, &mut header)?;
    read_remarks(text, &mut header)?;
    if header.rule.is_none() {
        let lines = header.notes.name.iter().chain(&header.notes.comments).filter(|_| !has_header);
        let mentioned = lines.take(MOST_LINES_SEARCHED).filter_map(|line| rule_mentioned(line));
        header.mentioned_rule =
            header.rule_file.as_deref().and_then(name_in).into_iter().chain(mentioned).next().map(String::from);
    }
    Ok(header)
}
