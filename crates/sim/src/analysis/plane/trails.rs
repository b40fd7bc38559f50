//! Strips the trails from History and Super rules. With trails, nothing that moves would ever repeat.

use teralife_core::{Bitmap, Rule, rule::marked::Marks};

/// The rule that objects are told apart under.
pub fn without_trails(rule: Rule) -> Rule {
    rule.with_marks(Some(Marks::History)).filter(|_| rule.leaves_trails()).unwrap_or(rule)
}

/// Converts cells for the rule that [`without_trails`] gives. Of History and Super, only live cells and walls stay.
pub fn cells_without_trails(rule: Rule, cells: Bitmap) -> Bitmap {
    if !rule.leaves_trails() {
        return cells;
    }
    let mut plain = Bitmap::new(cells.width(), cells.height(), 3);
    for row in 0..cells.height() {
        for index in 0..cells.stride() {
            let word = |plane| cells.row(row, plane)[index];
            let walls = (3..cells.planes()).fold(!word(0) & word(1) & word(2), |walls, plane| walls & !word(plane));
            for (plane, word) in (0..).zip([word(0), walls, walls]) {
                plain.row_mut(row, plane)[index] = word;
            }
        }
    }
    plain
}
