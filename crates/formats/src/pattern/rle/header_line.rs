//! Reads the header line `x = 3, y = 3, rule = B3/S23`, in its proper form and in damaged ones.

use teralife_core::{
    Rule,
    rule::{marked::Marks, named, tree::is_name},
    text::printable,
};

use super::prose::{Line, sort_line, unquoted};
use crate::{
    Result,
    pattern::{
        Header,
        notes::Kind,
        text::{self, Text, offset_in},
    },
};

/// No rule's name has more words than this.
const MOST_WORDS: usize = 6;

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"'`".contains(c)
}

/// Splits a text that starts with `key =` into the key, in lower case, and all that follows the `=`.
fn key_and_value(text: &str) -> Option<(String, &str)> {
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    Some((key.to_ascii_lowercase(), rest.trim_start().strip_prefix('=')?.trim_start()))
}

fn starts_with_side(text: &str, side: &str) -> bool {
    key_and_value(text)
        .is_some_and(|(key, value)| key == side && value.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
}

/// Whether a line starts as `x = 3` does.
pub fn is_header(line: &str) -> bool {
    starts_with_side(unquoted(line), "x")
}

/// Whether a line starts as `rule = ` does, so that it is a part of a header that has been broken in two.
pub fn is_rule_line(line: &str) -> bool {
    key_and_value(unquoted(line)).is_some_and(|(key, _)| key == "rule")
}

/// Finds the header in a line, even if the header follows other text or has lost its start.
pub fn find(line: &str) -> Option<&str> {
    let line = unquoted(line);
    if line.starts_with(['#', '!']) || !line.contains('=') {
        return None;
    }
    let word_starts = line.char_indices().filter(|&(index, _)| !line[..index].ends_with(char::is_alphanumeric));
    let is_start = |rest: &&str| ["x", "y", ""].iter().any(|side| starts_with_side(rest, side) && has_more(rest, side));
    let starts_rule = |rest: &&str| key_and_value(rest).is_some_and(|(key, _)| key == "rule");
    let start = word_starts.map(|(index, _)| &line[index..]).find(|rest| is_start(rest) || starts_rule(rest));
    start.or(is_header(line).then_some(line))
}

/// Whether the side at the start of `rest` is followed as in a header. Alone, `x = 3` could be any sum or program.
fn has_more(rest: &str, side: &str) -> bool {
    let after = key_and_value(rest).map_or("", |(_, value)| value);
    let after = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || is_separator(c));
    if side == "y" { after.is_empty() || is_rule_line(after) } else { starts_with_side(after, "y") }
}

/// Whether the space between `rule` and `word` is inside a rule, as in `B3 / S23`, rather than after it.
fn joins(rule: &str, word: &str) -> bool {
    let starts_count = word.starts_with(|c: char| c.is_ascii_digit());
    let last_word = rule.rsplit(char::is_whitespace).next().unwrap_or_default();
    let awaits_height = rule.split_once(':').is_some_and(|(_, suffix)| suffix.find(',') == suffix.len().checked_sub(1));
    let is_second_list = !rule.contains('/') && matches!(word.as_bytes(), [b'S' | b'B' | b's', b'0'..=b'8', ..]);
    let awaits_counts = rule.ends_with(['S', 'B']) || last_word.len() == 1;
    rule.ends_with(['/', ':', '_'])
        || word.starts_with(['/', ':', '_'])
        || is_second_list
        || ["H", "V"].contains(&word)
        || (starts_count && !word.contains(['b', 'o', '$']) && (awaits_height || awaits_counts))
}

/// The rule at the start of `value`. A space or a comma may be a part of the rule, or may end the rule.
fn rule_in(value: &str) -> &str {
    let next_key = value.char_indices().find(|&(index, c)| {
        let is_comment = c == '#' && !value[..index].ends_with('N');
        is_comment
            || (is_separator(c)
                && key_and_value(&value[index + c.len_utf8()..]).is_some_and(|(key, _)| !key.is_empty()))
    });
    let value = &value[..next_key.map_or(value.len(), |(index, _)| index)];
    let through = |word: &str| &value[..offset_in(value, word) + word.len()];
    let is_name = |text: &&str| {
        named::notation_of(text.split(':').next().unwrap_or_default().trim_end_matches(is_separator)).is_some()
    };
    let name_words = value.split_whitespace().take(MOST_WORDS).filter(|word| word.starts_with(char::is_alphanumeric));
    let before_suffix = |word: &&str| !value[..offset_in(value, word)].contains(':');
    let name = name_words.take_while(before_suffix).map(through).filter(is_name).last();
    let mut rule = name.or(value.split_whitespace().next()).unwrap_or(value);
    for word in value[rule.len()..].split_whitespace() {
        if !joins(rule, word) {
            break;
        }
        rule = through(word);
    }
    rule.trim_end_matches(is_separator)
}

/// Like [`rule_in`], but allows a table's name to hold what ends any other rule, as `Sparks,n=2` and `Life'` do.
fn rule_or_table_in(value: &str, is_quoted: bool) -> &str {
    let rule = rule_in(value);
    let word = value.split_whitespace().next().unwrap_or(value);
    let word = word.trim_end_matches(|c| is_separator(c) && (c != '\'' || is_quoted));
    let goes_on = word.strip_prefix(rule).filter(|rest| !rest.is_empty() && !rule.contains(':'));
    let is_table = goes_on.is_some_and(|rest| rest.starts_with('\'') || Rule::known_without_files(rule).is_none());
    if is_table && is_name(word.split(':').next().unwrap_or(word)) { word } else { rule }
}

/// Reads the header that starts at `rest`, a slice of the peeked `line`. Returns any cells that follow on the line.
pub fn read<'a>(text: &Text, line: &str, mut rest: &'a str, header: &mut Header) -> Result<Option<&'a str>> {
    // `suspect` is text that could be a rule with a misspelt or missing key, which must not silently become Life.
    let mut suspect = None;
    let mut follows_rule = false;
    let is_quoted = line[..offset_in(line, rest)].contains('\'');
    while let Some((key, value)) = key_and_value(rest) {
        let word = if key == "rule" {
            rule_or_table_in(value, is_quoted)
        } else {
            value.split(is_separator).next().unwrap_or(value)
        };
        let side = || {
            // Some programs write -1 for a size that they do not know.
            let side = text::coordinate(word).map(|side| side.max(0) as u64);
            side.ok_or_else(|| text.expected("a size up to 2^61", line, value))
        };
        let after = &value[word.len()..];
        match key.as_str() {
            "x" | "" => header.declared.0 = side()?,
            "y" => header.declared.1 = side()?,
            "rule" if word.contains(['$', '!']) => {
                return Err(text.expected("a space or a new line after the rule", line, word));
            }
            "rule" => header.set_rule(word),
            _ => {
                suspect = suspect.or(text::coordinate(word).is_none().then_some(rest));
                header.note(Kind::Comment, &rest[..rest.len() - after.len()]);
            }
        }
        follows_rule = key == "rule" && !after.starts_with([',', ';']);
        rest = after.trim_start_matches(is_separator);
    }
    let (remark, cells) = match sort_line(rest) {
        Line::Prose => (rest, None),
        Line::Cells { lead, cells } => (lead, Some(cells)),
        Line::Mixed(part) => return Err(text.expected("the cells on a line of their own", line, part)),
    };
    let is_bare = !remark.is_empty() && !remark.starts_with('#');
    let could_be_rule = |word: &str| {
        word.to_ascii_lowercase().starts_with("rule") || word.contains('/') || Rule::known_without_files(word).is_some()
    };
    suspect = suspect.or((is_bare && remark.split(is_separator).any(could_be_rule)).then_some(remark));
    if let Some(suspect) = suspect.filter(|_| header.rule.is_none()) {
        return Err(text.expected("y = or rule =", line, suspect));
    }
    let last_count = header.rule.as_ref().and_then(|rule| rule.bytes().last()).filter(u8::is_ascii_digit);
    let are_more_counts = |last: u8| {
        let counts = [&[last], remark.as_bytes(), b"9"].concat();
        !remark.is_empty() && counts.is_sorted_by(|a, b| a < b)
    };
    if follows_rule
        && (Marks::ending(remark).is_some_and(|(_, start)| start == 0) || last_count.is_some_and(are_more_counts))
    {
        return Err(text.expected("no space within the rule", line, remark));
    }
    if let Some(rule) = header.rule.as_ref().filter(|_| follows_rule && is_bare && !remark.starts_with('(')) {
        header.warn(format!("its rule is taken to be {}, and the words after that to be a comment", printable(rule)));
    }
    if !remark.is_empty() {
        header.note(Kind::Comment, text::tag(remark).filter(|(tag, _)| tag.len() < 2).map_or(remark, |(_, rest)| rest));
    }
    Ok(cells)
}
