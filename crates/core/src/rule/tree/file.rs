//! Reads a `.rule` file: its sections, `@TREE`, `@COLORS` and `@NAMES`.

use super::{
    Lookup, TreeRule,
    nodes::{Nodes, Place, Tree},
    table,
};

/// The order in which a file's tree asks about the cells. A tree of four neighbours uses the last five places.
const EIGHT: [Place; 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RuleFileError {
    pub line: usize,
    pub cause: String,
}

/// A line of a rule file that is not empty, without its comment.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn error(&self, cause: impl Into<String>) -> RuleFileError {
        RuleFileError { line: self.number, cause: cause.into() }
    }

    pub fn too_large(&self) -> RuleFileError {
        self.error(format!("the rule is too intricate to be held in {} entries", Tree::MOST_ENTRIES))
    }

    /// The numbers that the line starts with, up to one more than any line can use.
    fn numbers(&self) -> Vec<usize> {
        let words = self.text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        words.map_while(|word| word.parse().ok()).take(258).collect()
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let numbered =
        (1..).zip(all).map(|(number, line)| Line { number, text: line.split('#').next().unwrap_or("").trim() });
    numbered.filter(|line| !line.text.is_empty())
}

/// The name on the first line, if the text is a rule file.
pub fn name_in(text: &str) -> Option<&str> {
    lines(text).next()?.text.strip_prefix("@RULE")?.split_whitespace().next()
}

/// The heading and the lines of the first section that has one of `headings`.
pub(super) fn section<'a>(
    text: &'a str,
    headings: &[&str],
) -> Option<(Line<'a>, impl Iterator<Item = Line<'a>> + Clone + use<'a>)> {
    let is_heading = |line: &Line| line.text.split_whitespace().next().is_some_and(|word| headings.contains(&word));
    let mut lines = lines(text);
    Some((lines.find(is_heading)?, lines.take_while(|line| !line.text.starts_with('@'))))
}

fn read_tree<'a>(head: Line, mut lines: impl Iterator<Item = Line<'a>>) -> Result<Tree, RuleFileError> {
    let description: Vec<_> = lines.by_ref().take(3).collect();
    let value = |key: &str, allowed: fn(usize) -> bool, expected: &str| {
        let line = description.iter().find(|line| line.text.starts_with(key));
        let line = line.ok_or_else(|| head.error(format!("expected {key}= at the start of the tree")))?;
        let value = line.text.split_once('=').and_then(|(_, value)| value.trim().parse().ok());
        value.filter(|&value| allowed(value)).ok_or_else(|| line.error(format!("expected {expected}")))
    };
    let states = value("num_states", |states| (2..=256).contains(&states), "from 2 to 256 states")?;
    let neighbours = value("num_neighbors", |neighbours| neighbours == 4 || neighbours == 8, "4 or 8 neighbours")?;
    let count = value("num_nodes", |_| true, "the number of nodes")?;
    let places = &EIGHT[8 - neighbours..];

    let mut nodes = Nodes::new(states as u16);
    // Each node's level and its start among the entries, indexed by the node's number in the file.
    let mut read: Vec<(usize, u32)> = Vec::new();
    for line in lines {
        let numbers = line.numbers();
        let Some((&level, children)) = numbers.split_first().filter(|(_, children)| children.len() == states) else {
            return Err(line.error(format!("expected a level and {states} numbers")));
        };
        let entry = |&child: &usize| match level {
            1 => (child < states).then_some(child as u32),
            _ => read.get(child).filter(|(below, _)| below + 1 == level).map(|&(_, start)| start),
        };
        let entries = children.iter().map(entry).collect::<Option<Vec<_>>>();
        let entries = entries.ok_or_else(|| line.error("expected states, or earlier nodes of the level below"))?;
        read.push((level, nodes.add(level, entries)));
        if nodes.is_too_large() {
            return Err(line.too_large());
        }
    }
    match read.last() {
        Some(&(level, root)) if level == places.len() && read.len() == count => Ok(nodes.into_tree(places, root)),
        _ => {
            Err(head.error(format!("expected {count} nodes with the last of level {}; is it cut short?", places.len())))
        }
    }
}

impl TreeRule {
    pub fn read(name: &str, text: &str) -> Result<Self, RuleFileError> {
        let missing = RuleFileError { line: 1, cause: "it has neither a @TABLE nor a @TREE".into() };
        let (head, lines) = section(text, &["@TABLE", "@TREE"]).ok_or(missing)?;
        let (lookup, stated_symmetry) = if head.text.starts_with("@TABLE") {
            (table::read(head, lines.clone())?, Some(table::stated_symmetry(head, lines)?))
        } else {
            (Lookup::Tree(read_tree(head, lines)?), None)
        };
        let mut rule = Self { source: Some(text.into()), stated_symmetry, ..Self::new(name, lookup) };
        rule.take_looks(text);
        Ok(rule)
    }

    /// Takes colours and state names from the file `text`, unless the rule already has some. Bad lines are skipped.
    pub(super) fn take_looks(&mut self, text: &str) {
        let lines_of = |heading| section(text, &[heading]).into_iter().flat_map(|(_, lines)| lines);
        let last = self.colours.len() - 1;
        let has_colours = self.colours.iter().any(Option::is_some);
        let last_gradient = lines_of("@COLORS").filter(|line| line.numbers().len() >= 6).last().map(|line| line.number);
        for line in lines_of("@COLORS").filter(|_| !has_colours) {
            let numbers: Vec<_> = line.numbers().into_iter().map(|number| number.min(255)).collect();
            if let Some(ends) = numbers.get(..6) {
                // Each gradient paints over the one before, so only the last is applied.
                if Some(line.number) != last_gradient {
                    continue;
                }
                let steps = (last - 1).max(1);
                for step in 0..last {
                    let level = |part: usize| ((ends[part] * (steps - step) + ends[part + 3] * step) / steps) as u8;
                    self.colours[step + 1] = Some([0, 1, 2].map(level));
                }
            } else if let [state, red, green, blue, ..] = numbers[..]
                && state <= last
            {
                self.colours[state] = Some([red, green, blue].map(|level| level as u8));
            }
        }
        let has_names = self.state_names.iter().any(Option::is_some);
        for line in lines_of("@NAMES").filter(|_| !has_names) {
            let Some((state, name)) = line.text.split_once(char::is_whitespace) else { continue };
            if let Some(known) = state.parse().ok().and_then(|state: usize| self.state_names.get_mut(state)) {
                *known = Some(name.trim().chars().take(60).collect());
            }
        }
    }
}
