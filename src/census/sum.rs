//! Adds up a census's rows.

use std::collections::BTreeMap;

use super::{
    origin::Origin,
    rows::{Row, closed},
};

#[derive(Default)]
pub struct Sum {
    /// A row for each apgcode. Each keeps the place from the lowest seed, so the order of adding does not matter.
    kinds: BTreeMap<String, Row>,
    pub total: u64,
    pub boards: u64,
    pub unsettled: u64,
    /// The highest generation of any row.
    pub generation: u64,
    pub rule: Option<String>,
}

impl Sum {
    pub fn add(&mut self, row: &Row) -> Result<(), String> {
        let rule = self.rule.get_or_insert_with(|| row.rule.clone());
        if *rule != row.rule {
            return Err(format!("a census of {} cannot be added to one of {rule}", row.rule));
        }
        for (sum, more) in
            [(&mut self.total, row.count), (&mut self.boards, row.boards), (&mut self.unsettled, row.unsettled)]
        {
            *sum = sum.checked_add(more).ok_or("the counts add up to more than 2^64 - 1")?;
        }
        self.generation = self.generation.max(row.generation);
        if row.count > 0 {
            let example =
                || Row { count: 0, boards: 0, unsettled: 0, origin: Origin::default(), total: None, ..row.clone() };
            let kind = self.kinds.entry(row.apgcode.clone()).or_insert_with(example);
            if row.seed < kind.seed {
                *kind = Row { count: kind.count, ..example() };
            }
            kind.count += row.count;
        }
        Ok(())
    }

    pub fn add_all(&mut self, rows: &[Row]) -> teralife_sim::Result<()> {
        let added = rows.iter().try_for_each(|row| self.add(row));
        added.map_err(|cause| teralife_sim::Error::Unsuited { subject: "the census".into(), cause })
    }

    /// A row for each kind, commonest first.
    pub fn kinds(&self) -> Vec<Row> {
        let mut rows: Vec<_> = self.kinds.values().cloned().collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.count));
        rows
    }

    /// Gives the rows of [`Self::kinds`] as a file has them, with the totals in the last row.
    pub fn rows(&self, origin: &Origin) -> Vec<Row> {
        let without_objects =
            Row { generation: self.generation, rule: self.rule.clone().unwrap_or_default(), ..Row::default() };
        closed(self.kinds(), without_objects, self.boards, self.unsettled, origin)
    }
}
