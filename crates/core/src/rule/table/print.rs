//! A rule's canonical text, which is Golly's.

use std::fmt;

use super::{CENTRE, Neighbourhood, TableRule, hensel, map};

impl TableRule {
    /// The text of the birth conditions if `centre` is 0, or of the survival conditions if `centre` is [`CENTRE`].
    fn conditions(&self, centre: usize) -> String {
        let mask = self.neighbourhood.mask();
        let arrangements = (0..512usize).filter(|cells| cells & !mask == 0);
        let mut some_given = [false; 9];
        let mut some_withheld = [false; 9];
        for cells in arrangements.clone() {
            let found = if self.table.get(cells | centre) { &mut some_given } else { &mut some_withheld };
            found[cells.count_ones() as usize] = true;
        }
        let mut text = String::new();
        for count in (0..=self.neighbourhood.size()).filter(|&count| some_given[count as usize]) {
            text += &count.to_string();
            if some_withheld[count as usize] {
                let given =
                    arrangements.clone().filter(|&cells| cells.count_ones() == count && self.table.get(cells | centre));
                let given: Vec<_> = given.filter_map(|cells| hensel::letter(self.neighbourhood, cells)).collect();
                let is_given = |letter: &char| given.contains(letter);
                let (with, without): (String, String) =
                    hensel::letters(self.neighbourhood, count).chars().partition(is_given);
                // The shorter form wins. Golly counts the minus sign; hexagons follow lifelib, which does not.
                let minus = usize::from(self.neighbourhood == Neighbourhood::Moore);
                text += &if with.len() <= without.len() + minus { with } else { format!("-{without}") };
            }
        }
        text
    }
}

impl fmt::Display for TableRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = if self.states > 2 { format!("/{}", self.states) } else { String::new() };
        if self.spelled_as_map {
            let table = map::reordered(self.table, self.neighbourhood, self.states);
            return f.pad(&format!("MAP{}{states}", map::encode(table, self.neighbourhood)));
        }
        let birth = self.conditions(0);
        let survival = self.conditions(CENTRE);
        let neighbourhood = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        };
        f.pad(&match self.states {
            2 => format!("B{birth}/S{survival}{neighbourhood}"),
            _ => format!("{survival}/{birth}{states}{neighbourhood}"),
        })
    }
}
