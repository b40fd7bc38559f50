//! MCell's format: keyword lines, with the cells as runs after `#L`.

use teralife_core::{Coord, Suffix, Topology};

use super::{
    Header, Sink,
    losses::Unkept,
    text::{self, Text},
};
use crate::Result;

/// The state of reading the runs, which is kept between lines because a run may be broken across them.
#[derive(Default)]
struct Runs {
    at: Coord,
    count: i64,
    high: u8,
}

impl Runs {
    fn read(&mut self, text: &Text, line: &str, runs: &str, sink: &mut impl Sink) -> Result<()> {
        for (index, c) in runs.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let expected = |what| text.expected(what, line, &runs[index..]);
            let length = self.count.max(1);
            match c {
                '0'..='9' => {
                    self.count =
                        self.count.saturating_mul(10).saturating_add(i64::from(c as u8 - b'0')).min(2 * Coord::MAX)
                }
                'a'..='j' => self.high = 24 * (c as u8 - b'a' + 1),
                '$' => *self = Self { at: Coord::new(0, self.at.y + length), ..Self::default() },
                '.' | 'A'..='X' => {
                    if c != '.' {
                        let state =
                            self.high.checked_add(c as u8 - b'A' + 1).ok_or_else(|| expected("a state up to 255"))?;
                        sink.run(self.at, length as u64, state)?;
                    }
                    *self = Self { at: Coord::new(self.at.x + length, self.at.y), ..Self::default() };
                }
                _ => return Err(expected("a run of cells or '$'")),
            }
            if self.at.x.max(self.at.y) > Coord::MAX {
                return Err(expected("at most 2^61 cells a side"));
            }
        }
        Ok(())
    }
}

/// Translates a Vote rule to B/S notation. `totals` lists the totals of all nine cells that leave the middle alive.
fn vote_rule(totals: &str) -> Option<String> {
    let totals = totals.chars().map(|total| total.to_digit(10)).collect::<Option<Vec<_>>>()?;
    let counts = |middle: u32| {
        (0..=8u32).filter(|count| totals.contains(&(count + middle))).map(|count| count.to_string()).collect::<String>()
    };
    Some(format!("B{}/S{}", counts(0), counts(1)))
}

/// MCell's game and rule in the usual notation. An unsupported game gets a name that the rule parser will refuse.
fn translated(game: &str, rule: &str) -> String {
    let known = match game.to_ascii_lowercase().as_str() {
        "" | "life" | "generations" | "larger than life" => {
            Some(if rule.is_empty() { "Life" } else { rule }.to_owned())
        }
        "vote" | "vote for life" if !rule.is_empty() => vote_rule(rule),
        // The rules of MCell's other games can look like Life's notation and mean something else.
        _ => None,
    };
    known.unwrap_or_else(|| format!("MCell {game} {rule}"))
}

pub fn read(text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let mut header = Header::default();
    let mut runs = Runs::default();
    let mut game = String::new();
    let mut rule = String::new();
    let mut golly_rule = None;
    let mut board = None;
    let mut topology = Topology::PLANE;
    while let Some(line) = text.line()? {
        match text::tag(&line).as_ref().map(|(tag, rest)| (tag.as_str(), *rest)) {
            Some(("game", name)) => game = name.trim().into(),
            Some(("rule", part)) => rule += part.trim(),
            Some(("golly", name)) => golly_rule = Some(name.trim().to_owned()),
            Some(("board", size)) => {
                let sides = size.trim().split_once(['x', 'X']).and_then(|(w, h)| w.parse().ok().zip(h.parse().ok()));
                board = Some(sides.ok_or_else(|| text.expected("a size such as 100x100", &line, size))?);
            }
            Some(("wrap", flag)) if flag.trim() == "1" => topology = Topology::TORUS,
            Some(("d", comment)) => header.note_labelled(comment),
            Some(("l", cells)) => runs.read(text, &line, cells, sink)?,
            Some(("mcell" | "wrap", _)) => {}
            Some(_) => header.unkept.extend([Unkept::McellSettings]),
            None if line.trim().is_empty() => {}
            None => header.note_labelled(line.trim()),
        }
    }
    let rule = golly_rule.unwrap_or_else(|| translated(&game, &rule));
    let suffix = board.map(|(width, height)| Suffix { topology, width, height }.to_string());
    header.set_rule(&(rule + &suffix.unwrap_or_default()));
    Ok(header)
}
