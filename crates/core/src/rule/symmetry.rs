//! The turns and reflections of the grid that a rule cannot tell apart.

use super::{Family, Rule, range::RangeRule, table::TableRule};
use crate::Isometry;

/// A turn or a reflection of the grid about a place near (0, 0).
#[derive(Clone, Copy, Debug)]
pub enum Symmetry {
    Linear(Isometry),
    /// A triangle has a coordinate in each of the three directions of rows. These add up to 2, or to 1 if it is upside
    /// down. Any order of them is a turn or a reflection.
    Triangular {
        order: [usize; 3],
        is_half_turned: bool,
    },
}

impl Symmetry {
    pub fn apply(&self, [x, y]: [i64; 2]) -> [i64; 2] {
        match *self {
            Self::Linear(isometry) => isometry.turn([x, y]),
            Self::Triangular { order, is_half_turned } => {
                let sum = 2 - (x + y).rem_euclid(2);
                let rows = [y, (sum - y + x) / 2, (sum - y - x) / 2];
                let [a, b, c] = order.map(|index| if is_half_turned { 1 - rows[index] } else { rows[index] });
                [b - c, a]
            }
        }
    }

    /// All the symmetries of the rule's grid.
    fn of_grid(rule: &Rule) -> Vec<Self> {
        if rule.is_triangular() {
            let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
            let both = |order| [false, true].map(|is_half_turned| Self::Triangular { order, is_half_turned });
            return orders.into_iter().flat_map(both).collect();
        }
        let linear = |across, down| Isometry { across, down, offset: [0, 0] };
        let (turn, turns) =
            if rule.is_hexagonal() { (linear([1, 1], [-1, 0]), 6) } else { (linear([0, 1], [-1, 0]), 4) };
        let rotations = std::iter::successors(Some(Isometry::IDENTITY), |last| Some(last.then(&turn))).take(turns);
        rotations.flat_map(|rotation| [rotation, linear(rotation.down, rotation.across)]).map(Self::Linear).collect()
    }

    fn keeps_table(&self, table: &TableRule) -> bool {
        let gives = |cells: u16, turn: &dyn Fn([i64; 2]) -> [i64; 2]| {
            let state = |[x, y]: [i64; 2]| u8::from(x.abs().max(y.abs()) < 2 && cells >> (3 * y + x + 4) & 1 == 1);
            table.next_state(|x, y| state(turn([x, y])))
        };
        (0..512).all(|cells| gives(cells, &|place| place) == gives(cells, &|place| self.apply(place)))
    }

    fn keeps_weights(&self, rule: &RangeRule) -> bool {
        let weight = |[x, y]: [i64; 2], neighbour: [i64; 2]| {
            rule.shape.weight((neighbour[0] - x) as i32, (neighbour[1] - y) as i32, (x + y) % 2 != 0)
        };
        let reach = i64::from(rule.shape.reach());
        let places = (-reach..=reach).flat_map(|y| (-reach..=reach + 1).map(move |x| [x, y]));
        let is_kept = |cell, neighbour| weight(cell, neighbour) == weight(self.apply(cell), self.apply(neighbour));
        places.into_iter().all(|neighbour| is_kept([0, 0], neighbour) && is_kept([1, 0], neighbour))
    }

    fn keeps(&self, rule: &Rule) -> bool {
        match rule.family() {
            Family::Table(table) | Family::Wolfram(table, _) => self.keeps_table(table),
            Family::Marked(rule) => self.keeps_table(&rule.plain),
            Family::Range(rule) => self.keeps_weights(rule),
            Family::Tree(rule) => rule.is_symmetric_under(|place| self.apply(place)),
            Family::Alternating(pair) => pair.iter().all(|rule| self.keeps(rule)),
        }
    }
}

impl Rule {
    /// The symmetries for which turning cells, with their states as they are, commutes with stepping them.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let find = || Symmetry::of_grid(self).into_iter().filter(|symmetry| symmetry.keeps(self)).collect();
        if let Family::Tree(rule) = self.0 { rule.symmetries.get_or_init(find).clone() } else { find() }
    }
}

#[test]
fn each_family_has_the_symmetries_of_its_neighbourhood() {
    let cases = [
        ("Life", 8),
        ("B2o/S2m34H", 12),
        ("W110", 1),
        ("W90", 2),
        ("Bosco", 8),
        ("R1,C0,S3-4,B4,NL", 12),
        ("WireWorld", 8),
        ("Langtons-Loops", 4),
        ("JvN29", 1),
    ];
    for (rule, count) in cases {
        assert_eq!(rule.parse::<Rule>().unwrap().symmetries().len(), count, "{rule}");
    }
}
