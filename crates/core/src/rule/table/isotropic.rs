//! The range of isotropic rules that agree with a rule on some neighbourhoods.

use std::collections::HashMap;

use super::{CENTRE, Table, TableRule, hensel};

impl TableRule {
    /// The least and the greatest isotropic rule that give what this one does for each of the `seen` neighbourhoods.
    /// There are none if this rule is not isotropic itself.
    pub fn isotropic_range(&self, seen: Table) -> Option<[Self; 2]> {
        let class = |cells: usize| {
            let count = (cells & self.neighbourhood.mask()).count_ones();
            (cells & CENTRE, count, hensel::letter(self.neighbourhood, cells))
        };
        // What each class of neighbourhoods gives, and whether it was seen.
        let mut classes = HashMap::new();
        for cells in 0..512 {
            let (gives, is_seen) = classes.entry(class(cells)).or_insert((self.table.get(cells), false));
            if *gives != self.table.get(cells) {
                return None;
            }
            *is_seen |= seen.get(cells);
        }
        Some([false, true].map(|unseen_gives| {
            let table =
                Table::from_fn(|cells| if classes[&class(cells)].1 { self.table.get(cells) } else { unseen_gives });
            Self { table, spelled_as_map: false, ..*self }
        }))
    }
}
