//! Finds the rules that differ from a given rule by a small step, and random rules of the same family.

use super::{
    Counts, Family, Neighbourhood, Rule,
    table::{Table, TableRule},
};
use crate::Isometry;

fn turns_and_reflections() -> impl Iterator<Item = Isometry> {
    let signs = [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter();
    let axes = signs.flat_map(|[x, y]| [[[x, 0], [0, y]], [[0, x], [y, 0]]]);
    axes.map(|[across, down]| Isometry { across, down, offset: [0, 0] })
}

/// `rule` with the outcome of the arrangement `cells` flipped in every orientation: one of Hensel's letters.
fn with_letter_flipped(rule: &TableRule, cells: usize) -> Rule {
    let alone = Table::from_fn(|other| other == cells);
    let letter = turns_and_reflections().fold(alone, |all, isometry| all | alone.turned(&isometry));
    let mut flipped = TableRule::of_table(rule.table ^ letter, Neighbourhood::Moore);
    flipped.states = rule.states;
    Rule(Family::Table(flipped))
}

fn with_digit_flipped(rule: &TableRule, counts: Counts) -> Vec<Rule> {
    let digits = 0..=rule.neighbourhood.size();
    // A Generations rule cannot have B0.
    let births = digits.clone().filter(|&digit| digit > 0 || rule.states == 2);
    let births = births.map(|digit| Counts { birth: counts.birth ^ 1 << digit, ..counts });
    let survivals = digits.map(|digit| Counts { survival: counts.survival ^ 1 << digit, ..counts });
    let same_states = births.chain(survivals).map(|counts| (counts, rule.states));
    let other_states =
        [rule.states - 1, rule.states + 1].into_iter().filter(|states| rule.states > 2 && *states <= 256);
    let all = same_states.chain(other_states.map(|states| (counts, states)));
    all.map(|(counts, states)| Rule::totalistic(counts, rule.neighbourhood, states)).collect()
}

/// Parses a range rule's `text` after adding `step(index, count)` to each of its birth and survival counts.
fn with_counts_moved(text: &str, mut step: impl FnMut(usize, i64) -> i64) -> Option<Rule> {
    let start = text.find(",S")?;
    let end = text.find(",N").unwrap_or(text.len());
    let mut moved = text[..start].to_owned();
    let mut numbers = 0..;
    for word in text.as_bytes()[start..end].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let word = str::from_utf8(word).ok()?;
        match word.parse::<i64>() {
            Ok(count) => moved += &(count + step(numbers.next()?, count)).max(1).to_string(),
            Err(_) => moved += word,
        }
    }
    (moved + &text[end..]).parse().ok()
}

impl Rule {
    /// The distinct rules that differ from this rule by one small step. Rule tables have none.
    pub fn neighbours(&self) -> Vec<Self> {
        let found = match (self.0, self.counts()) {
            (Family::Table(rule), Some((_, counts))) => with_digit_flipped(&rule, counts),
            (Family::Table(_), None) => self.neighbours_by_letter(),
            (Family::Range(rule), _) => {
                let moves = [1, -1, 3, -3, 8, -8].into_iter().flat_map(|by| (0..8).map(move |moved| (moved, by)));
                let neighbour =
                    |(moved, by)| with_counts_moved(&rule.text, |index, _| if index == moved { by } else { 0 });
                moves.filter_map(neighbour).collect()
            }
            (Family::Wolfram(_, number), _) => {
                (1..8).filter_map(|bit| format!("W{}", number ^ 1 << bit).parse().ok()).collect()
            }
            (Family::Marked(rule), _) => {
                let plain = Self(Family::Table(rule.plain)).neighbours();
                plain.iter().filter_map(|plain| plain.with_marks(Some(rule.marks))).collect()
            }
            _ => Vec::new(),
        };
        self.others_among(found)
    }

    /// The rules that differ from this one in one of Hensel's letters. Only rules on the Moore neighbourhood have any.
    pub fn neighbours_by_letter(&self) -> Vec<Self> {
        match self.0 {
            Family::Table(rule) if rule.neighbourhood == Neighbourhood::Moore => {
                // Arrangements of about three neighbours come first: they are the commonest, and change a rule most.
                let mut arrangements: Vec<usize> = (1..512).collect();
                arrangements.sort_by_key(|cells| (cells & Neighbourhood::Moore.mask()).count_ones().abs_diff(3));
                self.others_among(arrangements.into_iter().map(|cells| with_letter_flipped(&rule, cells)))
            }
            Family::Marked(rule) => {
                let plain = Self(Family::Table(rule.plain)).neighbours_by_letter();
                plain.iter().filter_map(|plain| plain.with_marks(Some(rule.marks))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn others_among(&self, found: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut distinct = Vec::new();
        for rule in found {
            if rule != *self && !distinct.contains(&rule) {
                distinct.push(rule);
            }
        }
        distinct
    }

    /// A random rule of the same kind, or else a Life-like one. Birth from nothing is not added, as it only flashes.
    pub fn random_relative(&self, random: &mut fastrand::Rng) -> Self {
        let counts = Counts::from_bits(random.u32(..) & !1);
        match (self.0, self.counts()) {
            (Family::Table(rule), Some((neighbourhood, _))) => Self::totalistic(counts, neighbourhood, rule.states),
            (Family::Table(mut rule), None) if rule.neighbourhood == Neighbourhood::Moore => {
                for _ in 0..6 {
                    rule = with_letter_flipped(&rule, random.usize(1..512)).table().copied().unwrap_or(rule);
                }
                Self(Family::Table(rule))
            }
            (Family::Range(rule), _) => {
                with_counts_moved(&rule.text, |_, count| random.i64(-count / 6 - 1..=count / 6 + 1)).unwrap_or(*self)
            }
            _ => Self::life_like(counts),
        }
    }
}

#[test]
fn neighbours_stay_in_their_family_and_differ_by_one_step() {
    let neighbours =
        |text: &str| text.parse::<Rule>().unwrap().neighbours().iter().map(Rule::to_string).collect::<Vec<_>>();
    assert_eq!(neighbours("Life").len(), 18);
    let cases = [
        ("Life", "B36/S23"),
        ("Brian's Brain", "/2/4"),
        ("Brian's Brain", "3/2/3"),
        ("tlife", "B3/S234q"),
        ("Bosco", "R5,C0,M1,S34..58,B34..46,NM"),
        ("R2,C0,S6-9,B7-8,NN", "R2,C0,S5-9,B7-8,NN"),
        ("W110", "W108"),
        ("LifeHistory", "B36/S23History"),
    ];
    for (rule, neighbour) in cases {
        assert!(neighbours(rule).contains(&neighbour.into()), "{rule}");
    }
}
