//! Reads a rule's text a character at a time, and points at the one that is wrong.

use std::fmt;

use crate::text::printable;

/// Why a text is not a rule. The error prints the text with a mark under the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    text: String,
    position: usize,
    cause: String,
}

impl RuleError {
    pub(super) fn new(text: &str, position: usize, cause: impl Into<String>) -> Self {
        Self { text: printable(text), position, cause: printable(&cause.into()) }
    }

    /// An error about the whole text, for a fault that lies in no one character.
    #[doc(hidden)]
    pub fn of_whole(text: &str, cause: String) -> Self {
        Self::new(text, Scanner::new(text, 0..text.len()).position(), cause)
    }

    /// The index of the character at fault, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// What is wrong, on one line.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skipped = self.position.saturating_sub(100);
        let shown: String = self.text.chars().skip(skipped).take(120).collect();
        write!(f, "{}\n  {shown}\n  {}^", self.cause, " ".repeat(self.position - skipped))
    }
}

impl std::error::Error for RuleError {}

/// The characters of a rule or suffix that are not spaces, with their places in the whole text.
pub(super) struct Scanner<'a> {
    text: &'a str,
    symbols: Vec<(usize, char)>,
    next: usize,
    end: usize,
}

impl<'a> Scanner<'a> {
    /// Scans the bytes `part` of `text`.
    pub fn new(text: &'a str, part: std::ops::Range<usize>) -> Self {
        let start = text[..part.start].chars().count();
        let symbols = (start..).zip(text[part.clone()].chars()).filter(|(_, c)| !c.is_whitespace()).collect();
        Self { text, symbols, next: 0, end: text[..part.end].chars().count() }
    }

    pub fn position(&self) -> usize {
        self.symbols.get(self.next).map_or(self.end, |&(position, _)| position)
    }

    pub fn rest(&self) -> impl Iterator<Item = char> {
        self.symbols[self.next..].iter().map(|&(_, c)| c)
    }

    pub fn skip(&mut self, count: usize) {
        self.next += count;
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().next().map(|c| c.to_ascii_lowercase())
    }

    /// Takes the next character if, in lower case, it is one of `choices`.
    pub fn take(&mut self, choices: &str) -> Option<char> {
        self.peek().filter(|&c| choices.contains(c)).inspect(|_| self.next += 1)
    }

    pub fn number(&mut self) -> Option<u64> {
        let digits = std::iter::from_fn(|| self.take("0123456789")?.to_digit(10));
        digits.map(u64::from).reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }

    pub fn error_at(&self, position: usize, cause: impl Into<String>) -> RuleError {
        RuleError::new(self.text, position, cause)
    }

    pub fn expected(&self, what: &str) -> RuleError {
        let found = self.rest().next().map_or("the end".into(), |c| format!("{c:?}"));
        self.error_at(self.position(), format!("expected {what}, found {found}"))
    }
}
