//! Finds the family that a rule's text belongs to.

use std::str::FromStr;

use super::{
    Family, Rule,
    marked::{MarkedRule, Marks},
    named, range,
    scanner::{RuleError, Scanner},
    table::{self, TableRule},
    tree::{interned, name_in},
};
use crate::text::printable;

fn wolfram(text: &str, end: usize) -> Option<Result<Rule, RuleError>> {
    let mut scanner = Scanner::new(text, 0..end);
    scanner.take("w")?;
    let position = scanner.position();
    let number = scanner.number().filter(|_| scanner.peek().is_none())?;
    Some(match u8::try_from(number) {
        Ok(number) if number.is_multiple_of(2) => Ok(Rule(Family::Wolfram(TableRule::wolfram(number), number))),
        _ => Err(scanner.error_at(position, "a Wolfram rule is an even number up to 254")),
    })
}

/// Parses the first `end` bytes of `text` as a rule in figures, such as `B3/S23`, and not as a name.
fn notation(text: &str, end: usize) -> Result<Rule, RuleError> {
    let mut scanner = Scanner::new(text, 0..end);
    if let Some((even, odd)) = text[..end].split_once('|') {
        let at_bar = |cause: &str| scanner.error_at(even.len(), cause.to_owned());
        if odd.contains('|') {
            return Err(at_bar("only two rules can alternate"));
        }
        let odd = notation_or_name(odd, odd.len()).map_err(|error| at_bar(&format!("after it, {}", error.cause())));
        return Rule::alternating([notation_or_name(text, even.len())?, odd?]).map_err(at_bar);
    }
    if range::is_range_notation(&text[..end]) {
        return Ok(Rule(Family::Range(range::scan(&mut scanner)?)));
    }
    if let Some(spelled_out) = range::spelled_out(&text[..end]) {
        let rule = spelled_out.and_then(|own| notation(&own, own.len()).map_err(|error| error.cause().into()));
        return rule.map_err(|cause| scanner.error_at(scanner.position(), cause));
    }
    if let Some((marks, plain_end)) = Marks::ending(&text[..end]) {
        return match notation_or_name(text, plain_end)?.with_marks(Some(marks)) {
            Some(Rule(Family::Marked(rule))) => {
                Ok(Rule(Family::Marked(MarkedRule { plain: rule.plain.with_other_map_order(), marks })))
            }
            _ => Err(scanner.error_at(0, format!("{} follows a rule of two states and range 1", marks.suffix()))),
        };
    }
    wolfram(text, end).unwrap_or_else(|| Ok(Rule(Family::Table(table::scan(&mut scanner)?))))
}

fn notation_or_name(text: &str, end: usize) -> Result<Rule, RuleError> {
    notation(text, end).or_else(|error| {
        let Some(written) = named::notation_of(&text[..end]) else { return Err(error) };
        interned::built_in(written)
            .map_or_else(|| notation(written, written.len()), |rule| Ok(Rule(Family::Tree(rule))))
    })
}

impl Rule {
    /// The rule in the first `end` bytes of `text`, if it is written in figures and not by a name.
    pub fn in_figures(text: &str, end: usize) -> Result<Self, RuleError> {
        notation(text, end)
    }

    /// Whether a text that does not parse was more likely meant as a rule's name than as figures.
    pub fn looks_like_name(text: &str) -> bool {
        let word: String = text.chars().take_while(char::is_ascii_alphabetic).collect();
        word.len() > 2 && !text.contains('|') && !word.to_ascii_lowercase().starts_with("map")
    }

    /// The rule that `text` gives in figures or by a built-in name, if any. A suffix such as `:T30` is ignored.
    pub fn known_without_files(text: &str) -> Option<Self> {
        notation_or_name(text, text.find(':').unwrap_or(text.len())).ok()
    }

    /// Parses the text of a `.rule` file. The rule is called `name`, or else by the name that the text gives. `place`
    /// names the file in error messages.
    pub fn of_file_text(name: Option<&str>, text: &str, place: &str) -> Result<Self, String> {
        let name = name.or(name_in(text)).filter(|name| interned::is_name(name));
        let name = name.ok_or_else(|| format!("{place}: expected @RULE and a name that a file could have"))?;
        Self::of_table(name, text, place, "")
    }

    /// Like [`Self::of_file_text`] for a checked name. Missing colours and state names come from the text `shared`.
    pub fn of_table(name: &str, text: &str, place: &str, shared: &str) -> Result<Self, String> {
        interned::rule_of(name, text, place, shared)
            .map(|rule| Self(Family::Tree(rule)))
            .map_err(|cause| printable(&cause))
    }
}

/// Parses figures and built-in names. `teralife_formats::rule_search` finds `.rule` files as well.
impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        notation_or_name(text, text.len()).map_err(|error| {
            if Self::looks_like_name(text.trim()) {
                RuleError::of_whole(text, "unknown rule name".into())
            } else {
                error
            }
        })
    }
}
