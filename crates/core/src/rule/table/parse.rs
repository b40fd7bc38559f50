//! Parses a table rule, in every notation that Golly and the forums use.

use super::{CENTRE, Counts, Neighbourhood, Table, TableRule, hensel, map};
use crate::rule::scanner::{RuleError, Scanner};

/// A digit of a birth or survival list, with its Hensel letters and their positions.
struct Condition {
    position: usize,
    count: u32,
    letters: Vec<(usize, char)>,
    negated: bool,
}

impl Condition {
    /// Whether a condition that has letters holds for a neighbourhood.
    fn holds(&self, neighbourhood: Neighbourhood, cells: usize) -> bool {
        let neighbours = cells & neighbourhood.mask();
        let listed =
            || self.letters.iter().any(|&(_, letter)| hensel::letter(neighbourhood, neighbours) == Some(letter));
        neighbours.count_ones() == self.count && listed() != self.negated
    }

    /// Checks the count and letters against the neighbourhood, which is known only once the whole rule has been read.
    fn check(&self, neighbourhood: Neighbourhood, scanner: &Scanner) -> Result<(), RuleError> {
        let size = neighbourhood.size();
        if self.count > size {
            return Err(scanner.error_at(self.position, format!("this neighbourhood has only {size} cells")));
        }
        let known = hensel::letters(neighbourhood, self.count);
        let Some(&(position, letter)) = self.letters.iter().find(|(_, letter)| !known.contains(*letter)) else {
            return Ok(());
        };
        let known = if known.is_empty() { "none" } else { &known };
        Err(scanner.error_at(position, format!("the count {} has no letter {letter:?} (it has {known})", self.count)))
    }
}

/// A bit for each count that has no letters.
fn plain_counts(list: &[Condition]) -> u16 {
    list.iter()
        .filter(|condition| condition.letters.is_empty())
        .fold(0, |counts, condition| counts | 1 << condition.count)
}

impl Scanner<'_> {
    /// Peeks at a Hensel letter. An upper-case C before the last number is no letter: in B2S345C4 it gives the states.
    fn next_letter(&self) -> Option<char> {
        let starts_states = self.rest().next() == Some('C')
            && self.rest().nth(1).is_some_and(|c| c.is_ascii_digit())
            && self.rest().skip(1).all(|c| c.is_ascii_digit() || "HVhv".contains(c));
        self.peek().filter(|&letter| hensel::is_letter(letter) && !starts_states)
    }

    fn conditions(&mut self) -> Result<Vec<Condition>, RuleError> {
        let mut conditions: Vec<Condition> = Vec::new();
        while let Some(count) = self.peek().and_then(|c| c.to_digit(10)) {
            let position = self.position();
            if count > 8 {
                return Err(self.error_at(position, "a cell has at most 8 neighbours"));
            }
            self.skip(1);
            let negated = self.take("-").is_some();
            let mut letters = Vec::new();
            while let Some(letter) = self.next_letter() {
                letters.push((self.position(), letter));
                self.skip(1);
            }
            // Golly adds up `2a2e`, but not `2a2`, `22a` or `2-a2e`, so those three are refused as ambiguous.
            let is_in_doubt =
                |earlier: &Condition| negated || earlier.negated || letters.is_empty() != earlier.letters.is_empty();
            if conditions.iter().any(|earlier| earlier.count == count && is_in_doubt(earlier)) {
                return Err(self.error_at(position, format!("the count {count} is given twice")));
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

    /// Takes the number of states after the birth and survival lists. Gives 2 if there is none.
    fn late_states(&mut self) -> Result<u16, RuleError> {
        let slash = self.take("/_");
        let letter = self.take("cg");
        if slash.or(letter).is_some() { self.states() } else { Ok(2) }
    }

    fn neighbourhood(&mut self) -> Option<Neighbourhood> {
        self.take("hv").map(|c| if c == 'h' { Neighbourhood::Hexagonal } else { Neighbourhood::VonNeumann })
    }

    /// Takes the two lists, in whichever order they are written, and returns the birth list first.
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

    fn birth_and_survival(&mut self) -> Result<TableRule, RuleError> {
        // lifelib puts the states first, as in g4b2s345.
        let early_states = self.take("g").map(|_| self.states()).transpose()?;
        let [birth, survival] = self.lists()?;
        let early_neighbourhood = self.neighbourhood();
        let states = early_states.map_or_else(|| self.late_states(), Ok)?;
        let neighbourhood = early_neighbourhood.or_else(|| self.neighbourhood()).unwrap_or(Neighbourhood::Moore);
        birth.iter().chain(&survival).try_for_each(|condition| condition.check(neighbourhood, self))?;
        if let Some(b0) = birth.iter().find(|condition| condition.count == 0 && states > 2) {
            return Err(self.error_at(b0.position, B0_IN_GENERATIONS));
        }
        let counts = Counts { birth: plain_counts(&birth), survival: plain_counts(&survival) };
        let mut table = TableRule::totalistic(counts, neighbourhood, states).table;
        for (list, centre) in [(&birth, 0), (&survival, CENTRE)] {
            for condition in list.iter().filter(|condition| !condition.letters.is_empty()) {
                table =
                    table | Table::from_fn(|cells| cells & CENTRE == centre && condition.holds(neighbourhood, cells));
            }
        }
        Ok(TableRule { table, neighbourhood, states, spelled_as_map: false })
    }

    fn map(&mut self) -> Result<TableRule, RuleError> {
        self.skip("MAP".len());
        let position = self.position();
        let rest = self.rest().collect::<String>();
        // '/' is a base-64 digit too, so only the length tells where the table ends.
        let length = map::LENGTHS.into_iter().map(|(length, _)| length).find(|&length| length <= rest.len());
        let Some((length, (table, neighbourhood))) =
            length.and_then(|length| Some((length, map::decode(rest.get(..length)?)?)))
        else {
            return Err(self.error_at(position, MAP_LENGTH));
        };
        self.skip(length);
        while self.take("=").is_some() {}
        let states = if self.take("/").is_some() { self.states()? } else { 2 };
        if self.peek().is_some() {
            return Err(self.error_at(self.position(), MAP_LENGTH));
        }
        if states > 2 && table.get(0) {
            return Err(self.error_at(position, B0_IN_GENERATIONS));
        }
        let table = map::reordered(table, neighbourhood, states);
        Ok(TableRule { table, neighbourhood, states, spelled_as_map: true })
    }
}

const B0_IN_GENERATIONS: &str = "a Generations rule cannot have B0 (birth with no neighbours)";
const MAP_LENGTH: &str = "MAP takes 86, 22 or 6 base-64 characters";

/// Parses all that the scanner has left as a table rule.
pub fn scan(scanner: &mut Scanner) -> Result<TableRule, RuleError> {
    if scanner.rest().take(3).map(|c| c.to_ascii_lowercase()).eq("map".chars()) {
        return scanner.map();
    }
    let rule = scanner.birth_and_survival()?;
    match scanner.peek() {
        None => Ok(rule),
        Some(_) => Err(scanner.expected("a neighbour count or the end of the rule")),
    }
}
