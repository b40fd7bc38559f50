//! Text to rule, in every notation that Golly and the forums use.

use std::{fmt, str::FromStr};

use super::{CENTRE, Neighbourhood, Rule, Table, hensel, map, named};

/// Why a text is not a rule. It prints the text with a mark under the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    text: String,
    position: usize,
    cause: String,
}

impl RuleError {
    pub(super) fn new(text: &str, position: usize, cause: impl Into<String>) -> Self {
        let text = text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
        Self { text, position, cause: cause.into() }
    }

    /// The index of the character at fault, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// What is wrong there, on one line.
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

    fn rest(&self) -> impl Iterator<Item = char> {
        self.symbols[self.next..].iter().map(|&(_, c)| c)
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

/// A digit of a birth or survival list, with its Hensel letters.
struct Condition {
    position: usize,
    count: u32,
    letters: String,
    negated: bool,
}

impl Condition {
    fn holds(&self, neighbours: usize) -> bool {
        let listed = || hensel::letter(neighbours).is_some_and(|letter| self.letters.contains(letter));
        neighbours.count_ones() == self.count && (self.letters.is_empty() || listed() != self.negated)
    }
}

impl Scanner<'_> {
    fn conditions(&mut self) -> Result<Vec<Condition>, RuleError> {
        let mut conditions = Vec::new();
        while let Some(count) = self.peek().and_then(|c| c.to_digit(10)) {
            let position = self.position();
            if count > 8 {
                return Err(self.error_at(position, "a cell has at most 8 neighbours"));
            }
            self.next += 1;
            let (negated, mut letters) = (self.take("-").is_some(), String::new());
            // An upper-case C starts the count of states, as in B2S345C4.
            while let Some(&(_, letter)) = self.symbols.get(self.next).filter(|(_, c)| "aceijknqrtwyz".contains(*c)) {
                if !hensel::letters(count).any(|known| known == letter) {
                    let known: String = hensel::letters(count).collect();
                    let known = if known.is_empty() { "none".into() } else { known };
                    let cause = format!("the count {count} has no letter {letter:?} (it has {known})");
                    return Err(self.error_at(self.position(), cause));
                }
                letters.push(letter);
                self.next += 1;
            }
            conditions.push(Condition { position, count, letters, negated });
        }
        Ok(conditions)
    }

    fn states(&mut self) -> Result<u16, RuleError> {
        let position = self.position();
        match self.number() {
            Some(states @ 2..=256) => Ok(states as u16),
            Some(0 | 1) => Err(self.error_at(position, "too few states: a rule has 2 to 256")),
            Some(_) => Err(self.error_at(position, "too many states: a rule has 2 to 256")),
            None => Err(self.expected("the number of states")),
        }
    }

    fn neighbourhood(&mut self) -> Option<Neighbourhood> {
        self.take("hv").map(|c| if c == 'h' { Neighbourhood::Hexagonal } else { Neighbourhood::VonNeumann })
    }

    /// The birth and the survival list, in whichever order they are written.
    fn lists(&mut self) -> Result<[Vec<Condition>; 2], RuleError> {
        let first_letter = self.take("bs");
        let first = self.conditions()?;
        let slash = self.take("/_").is_some();
        let other_letter = match first_letter {
            Some('b') => "s",
            Some(_) => "b",
            None => "bs",
        };
        let second_letter = self.take(other_letter);
        if first_letter.or(second_letter).is_none() && !slash {
            return Err(self.expected(if first.is_empty() { "a rule such as B3/S23" } else { "'/' as in 23/3" }));
        }
        let second = self.conditions()?;
        let birth_first = first_letter == Some('b') || second_letter == Some('s');
        Ok(if birth_first { [first, second] } else { [second, first] })
    }

    fn birth_and_survival(&mut self) -> Result<Rule, RuleError> {
        let [birth, survival] = self.lists()?;
        let early_neighbourhood = self.neighbourhood();
        let (slash, letter) = (self.take("/_"), self.take("cg"));
        let states = if slash.or(letter).is_some() { self.states()? } else { 2 };
        let neighbourhood = early_neighbourhood.or_else(|| self.neighbourhood()).unwrap_or(Neighbourhood::Moore);
        for condition in birth.iter().chain(&survival) {
            let size = neighbourhood.size();
            if condition.count > size {
                return Err(self.error_at(condition.position, format!("this neighbourhood has only {size} cells")));
            }
            if size < 8 && !condition.letters.is_empty() {
                return Err(self.error_at(condition.position + 1, "letters are supported only with eight neighbours"));
            }
        }
        if let Some(b0) = birth.iter().find(|condition| condition.count == 0 && states > 2) {
            return Err(self.error_at(b0.position, B0_IN_GENERATIONS));
        }
        let table = Table::from_fn(|cells| {
            let list = if cells & CENTRE == 0 { &birth } else { &survival };
            list.iter().any(|condition| condition.holds(cells & neighbourhood.mask()))
        });
        Ok(Rule { table, neighbourhood, states, spelled_as_map: false })
    }

    fn map(&mut self) -> Result<Rule, RuleError> {
        self.next += "MAP".len();
        let (position, rest) = (self.position(), self.rest().collect::<String>());
        // '/' is a base-64 digit too, so only the length tells where the table ends.
        let length = map::LENGTHS.into_iter().map(|(length, _)| length).find(|&length| length <= rest.len());
        let Some((length, (table, neighbourhood))) =
            length.and_then(|length| Some((length, map::decode(rest.get(..length)?)?)))
        else {
            return Err(self.error_at(position, MAP_LENGTH));
        };
        self.next += length;
        while self.take("=").is_some() {}
        let states = if self.take("/").is_some() { self.states()? } else { 2 };
        if self.peek().is_some() {
            return Err(self.error_at(self.position(), MAP_LENGTH));
        }
        if states > 2 && table.get(0) {
            return Err(self.error_at(position, B0_IN_GENERATIONS));
        }
        Ok(Rule { table: map::reordered(table, neighbourhood, states), neighbourhood, states, spelled_as_map: true })
    }
}

const B0_IN_GENERATIONS: &str = "a Generations rule cannot have B0 (birth with no neighbours)";
const MAP_LENGTH: &str = "MAP takes 86, 22 or 6 base-64 characters";

/// Parses the rule in the first `end` bytes of `text`.
pub(super) fn parse(text: &str, end: usize) -> Result<Rule, RuleError> {
    let mut scanner = Scanner::new(text, 0..end);
    if scanner.rest().take(3).map(|c| c.to_ascii_lowercase()).eq("map".chars()) {
        return scanner.map();
    }
    let start = scanner.position();
    let parsed = scanner.birth_and_survival().and_then(|rule| match scanner.peek() {
        None => Ok(rule),
        Some(_) => Err(scanner.expected("a neighbour count or the end of the rule")),
    });
    parsed.or_else(|error| {
        if let Some(known) = named::find(&text[..end]) {
            return known.notation.parse();
        }
        if matches!(text.trim_start().as_bytes(), [b'R' | b'r', b'0'..=b'9', ..]) {
            return Err(scanner.error_at(start, "Larger than Life rules are not supported"));
        }
        let word = text.trim_start().chars().take_while(char::is_ascii_alphabetic);
        let cause = "unknown rule name (rule tables are not supported)";
        Err(if word.count() > 2 { scanner.error_at(start, cause) } else { error })
    })
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        parse(text, text.len())
    }
}
