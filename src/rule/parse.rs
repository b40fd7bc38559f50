//! Finds the family that a rule's text belongs to.

use std::str::FromStr;

use super::{
    Family, Rule, RuleSearch,
    marked::{MarkedRule, Marks},
    named, range,
    scanner::{RuleError, Scanner},
    table::{self, TableRule},
    tree::{
        name_in,
        search::{self, Failure},
    },
};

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

/// A rule that is written in figures.
fn notation(text: &str, end: usize) -> Result<Rule, RuleError> {
    let mut scanner = Scanner::new(text, 0..end);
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
        search::built_in(written).map_or_else(|| notation(written, written.len()), |rule| Ok(Rule(Family::Tree(rule))))
    })
}

/// Parses the rule in the first `end` bytes of `text`.
pub(super) fn parse(text: &str, end: usize, search: &RuleSearch) -> Result<Rule, RuleError> {
    let error = match notation(text, end) {
        Ok(rule) => return Ok(rule),
        Err(error) => error,
    };
    let name = text[..end].trim();
    let own = search.own.filter(|own| own.file_text().is_some() && own.to_string().eq_ignore_ascii_case(name));
    let known = || notation_or_name(text, end).ok().filter(|&known| !search.has_file_for(name, known));
    if let Some(rule) = own.or_else(known) {
        return Ok(rule);
    }
    let word: String = name.chars().take_while(char::is_ascii_alphabetic).collect();
    let is_word = word.len() > 2 && !word.to_ascii_lowercase().starts_with("map");
    match search.find(name) {
        Ok(rule) => Ok(Rule(Family::Tree(rule))),
        Err(Failure::Missing(_)) if !is_word => Err(error),
        Err(Failure::Missing(cause) | Failure::Faulty(cause)) => {
            Err(RuleError::new(text, Scanner::new(text, 0..end).position(), cause))
        }
    }
}

impl Rule {
    /// Like `parse`, for a text that may be no rule at all: it looks in no folder.
    pub(crate) fn known_without_files(text: &str) -> Option<Self> {
        notation_or_name(text, text.find(':').unwrap_or(text.len())).ok()
    }

    /// The rule in the text of a `.rule` file, under `name` or else the name that the text gives. `place` is for
    /// messages.
    pub(crate) fn of_file_text(name: Option<&str>, text: &str, place: &str) -> Result<Self, String> {
        let name = name.or(name_in(text)).filter(|name| search::is_name(name));
        let name = name.ok_or_else(|| format!("{place}: expected @RULE and a name that a file could have"))?;
        let found = search::rule_of(name, text, place, "").map(|rule| Self(Family::Tree(rule)));
        found.map_err(|(Failure::Missing(cause) | Failure::Faulty(cause))| crate::text::printable(&cause))
    }
}

impl RuleSearch {
    /// A rule with no suffix.
    pub fn parse(&self, text: &str) -> Result<Rule, RuleError> {
        parse(text, text.len(), self)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        parse(text, text.len(), &RuleSearch::default())
    }
}
