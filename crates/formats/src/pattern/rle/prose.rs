//! Tells runs of cells from text that merely looks like them, and finds a rule in that text.

use teralife_core::{Rule, rule::named};

use crate::pattern::text::offset_in;

/// A line without the marks of a quotation or a code box that a forum has put before it.
pub fn unquoted(mut line: &str) -> &str {
    for mark in ["[code]", "code:", "select all", ""] {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || ">`".contains(c));
        line = line
            .split_at_checked(mark.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(mark))
            .map_or(line, |(_, rest)| rest);
    }
    line
}

/// What a line holds, where nothing else says that the cells have started.
pub enum Line<'a> {
    Prose,
    /// The cells, and the text that leads up to them.
    Cells {
        lead: &'a str,
        cells: &'a str,
    },
    /// The line has something like cells in this part, but there is no telling where the cells start.
    Mixed(&'a str),
}

/// Whether `data` has only counts, RLE's punctuation and letters that stand for a state or start a two-letter state.
fn has_only_states(data: &str) -> bool {
    let starts_a_state = |(index, c): (usize, char)| {
        ('p'..='y').contains(&c) && data[index + 1..].chars().next().is_none_or(|next| ('A'..='X').contains(&next))
    };
    data.char_indices()
        .all(|(index, c)| matches!(c, '0'..='9' | 'A'..='X') || "$!.boxyz".contains(c) || starts_a_state((index, c)))
}

/// Whether a line is runs of cells and nothing else, up to any `!`.
fn is_runs(line: &str) -> bool {
    let data = line.split_inclusive('!').next().unwrap_or_default().trim();
    let only = |letters: &str| data.chars().all(|c| c.is_ascii_digit() || "$! \t".contains(c) || letters.contains(c));
    if data.contains('$') {
        return only("boBO") || has_only_states(data);
    }
    // With no `$` the line must be one row, or the start of one: `3o!` and `obo!`, but not `Bob!`, `bob` or `2 bob`.
    let is_one_word = !data.contains(char::is_whitespace);
    let has_count = data.contains(|c: char| c.is_ascii_digit());
    let is_whole_line = data.len() > 30;
    data.contains(['b', 'o', 'B', 'O'])
        && (only("bo") || (only("BO") && has_count))
        && (data.ends_with('!') || (is_one_word && (has_count || (is_whole_line && data.contains('b')))))
}

/// The first word that has a row's end beside a cell, as `bo$` has and `$5` has not.
fn word_with_row_end(line: &str) -> Option<&str> {
    line.split_whitespace().find(|word| {
        let symbols: String = word.chars().filter(|c| !c.is_ascii_digit()).collect();
        ["o$", "b$", "A$", "$o", "$b", "$.", "$A"].iter().any(|pair| symbols.contains(pair))
    })
}

/// The end of a line, if that end could be the start of a row that goes on in the next line.
fn loose_end(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let before = line.trim_end_matches(|c: char| c.is_ascii_digit() || "bo".contains(c));
    let end = &line[before.len()..];
    (end.contains(['b', 'o']) && !before.ends_with(char::is_alphabetic)).then_some(end)
}

pub fn sort_line(line: &str) -> Line<'_> {
    let line = unquoted(line);
    if line.starts_with('#') {
        return Line::Prose;
    }
    if is_runs(line) {
        return Line::Cells { lead: "", cells: line };
    }
    let mut colons = line.match_indices(':').map(|(index, _)| line.split_at(index + 1));
    match colons.next_back() {
        Some((lead, cells)) if is_runs(cells) && word_with_row_end(lead).is_none() => Line::Cells { lead, cells },
        _ => word_with_row_end(line).or(loose_end(line)).map_or(Line::Prose, Line::Mixed),
    }
}

/// Whether a line is enough to take a file with no header for RLE.
pub fn shows_runs(line: &str) -> bool {
    match sort_line(line) {
        Line::Prose => false,
        Line::Cells { .. } => true,
        Line::Mixed(part) => part.contains('$'),
    }
}

/// Whether a line after the header is prose and not cells. Some words have only letters that are also states.
pub fn is_words(line: &str) -> bool {
    let data = unquoted(line).split('!').next().unwrap_or_default();
    let words = || data.split_whitespace().map(|word| word.trim_end_matches([':', ',']));
    let is_plain = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    let is_capitalised =
        |word: &str| word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase);
    let is_sentence = words().count() > 1 && words().all(is_plain);
    is_sentence || words().any(|word| is_plain(word) && word.len() > 2 && is_capitalised(word))
}

/// The first rule other than Life that a line plainly names. Names that are common words too, such as Seeds, count only
/// beside "rule" or after "in". Figures such as 2/5 count only beside "rule", unless their rule has a name.
pub fn rule_mentioned(line: &str) -> Option<&str> {
    let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches(|c| "()[].,:;!?\"".contains(c))).collect();
    let is_at = |index: usize, wanted: &str| words.get(index).is_some_and(|word| word.eq_ignore_ascii_case(wanted));
    let named_at = |index: usize| {
        let word = words[index];
        let known = Rule::known_without_files(word.strip_prefix("rule=").unwrap_or(word));
        let is_assigned = is_at(index.wrapping_sub(1), "=") && is_at(index.wrapping_sub(2), "rule");
        if known == Some(Rule::default()) || word.len() < 3 {
            return None;
        }
        let is_plain = |rule: Rule| {
            let has_digit = word.contains(|c: char| c.is_ascii_digit());
            (has_digit && word.contains(['S', 's']) && word.contains(['B', 'b']))
                || word.to_ascii_lowercase().contains("life")
                || (has_digit && word.len() > 3 && named::of(&rule).is_some())
                || (is_at(index.wrapping_sub(1), "in") && word.starts_with(char::is_uppercase))
                || (is_at(index.wrapping_sub(1), "rule") || is_at(index + 1, "rule"))
        };
        let phrase = |last: &&str| &line[offset_in(line, word)..offset_in(line, last) + last.len()];
        let is_other_name = |name: &&str| named::notation_of(name).is_some_and(|notation| notation != "B3/S23");
        let mut phrases =
            words[index + 1..].iter().take(2).filter(|last| last.starts_with(char::is_uppercase)).map(phrase);
        let name = word.starts_with(char::is_uppercase).then(|| phrases.find(is_other_name)).flatten();
        name.or((is_assigned || known.is_some_and(is_plain)).then_some(word))
    };
    (0..words.len()).find_map(named_at)
}
