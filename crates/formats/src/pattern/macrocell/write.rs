use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
};

use teralife_core::Progress;

use super::MAX_NODES;
use crate::{Error, Result, pattern::Contents};

/// The most nodes remembered for sharing. A random soup has no repeats, and would fill the memory for nothing.
const REMEMBERED: usize = 1 << 20;

/// Builds the tree from rows of cells, holding one unfinished row of nodes at each level.
struct Tree<'a> {
    out: &'a mut dyn Write,
    leaf_level: u32,
    known: HashMap<String, u64>,
    written: u64,
    /// The unfinished row of leaves: the states of each leaf's cells, by the leaf's column.
    leaves: BTreeMap<i64, [u8; 64]>,
    /// The unfinished row at each level above the leaves: each node's children, by the node's column.
    branches: Vec<BTreeMap<i64, [u64; 4]>>,
}

impl Tree<'_> {
    fn number(&mut self, line: String) -> Result<u64> {
        if let Some(&number) = self.known.get(&line) {
            return Ok(number);
        }
        if self.written == MAX_NODES as u64 {
            return Err(Error::TooManyNodes { most: self.written });
        }
        if self.known.len() == REMEMBERED {
            self.known.clear();
        }
        writeln!(self.out, "{line}")?;
        self.written += 1;
        self.known.insert(line, self.written);
        Ok(self.written)
    }

    fn leaf_line(&self, states: &[u8; 64]) -> String {
        if self.leaf_level == 1 {
            return format!("1 {} {} {} {}", states[0], states[1], states[8], states[9]);
        }
        let row = |row: &[u8]| {
            let drawn: String = row.iter().map(|&state| if state == 0 { '.' } else { '*' }).collect();
            drawn.trim_end_matches('.').to_owned() + "$"
        };
        states.chunks(8).map(row).collect::<String>().trim_end_matches('$').to_owned() + "$"
    }

    /// Writes the rows of nodes that end with row `y` of cells, or every unfinished row if `y` is the last row.
    fn end_row(&mut self, y: i64, is_last: bool) -> Result<()> {
        let ends = |level: u32| is_last || (y + 1).trailing_zeros() >= level;
        let levels = self.leaf_level..=self.leaf_level + self.branches.len() as u32;
        for (above, level) in levels.take_while(|&level| ends(level)).enumerate() {
            let lines: Vec<_> = match above.checked_sub(1) {
                None => std::mem::take(&mut self.leaves)
                    .into_iter()
                    .map(|(x, states)| (x, self.leaf_line(&states)))
                    .collect(),
                Some(index) => {
                    let nodes = std::mem::take(&mut self.branches[index]).into_iter();
                    nodes.map(|(x, [a, b, c, d])| (x, format!("{level} {a} {b} {c} {d}"))).collect()
                }
            };
            for (x, line) in lines {
                let number = self.number(line)?;
                if let Some(parents) = self.branches.get_mut(above) {
                    parents.entry(x / 2).or_default()[((y >> level) % 2 * 2 + x % 2) as usize] = number;
                }
            }
        }
        Ok(())
    }
}

pub fn write(contents: &Contents, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    writeln!(out, "[M2] (teralife)\n#R {}\n#G {}", contents.rule_with_suffix(), contents.generation)?;
    contents.notes.write(out, ["#C Name: ", "#C Author: ", "#C "])?;
    let Some(bounds) = contents.bounds() else { return Ok(()) };
    let reach =
        [bounds.x, bounds.y - 1, bounds.end().x, bounds.end().y].into_iter().fold(8, |most, edge| most.max(edge.abs()));
    let level = reach.ilog2() + 2;
    let left = bounds.x - super::corner(level).x;
    let top = bounds.y - super::corner(level).y;
    let leaf_level = if contents.rule.states() == 2 { 3 } else { 1 };
    let branches = vec![BTreeMap::new(); (level - leaf_level) as usize];
    let mut tree = Tree { out, leaf_level, known: HashMap::new(), written: 0, leaves: BTreeMap::new(), branches };
    contents.for_rows(progress, |row_in_box, cells, row| {
        let y = top + i64::from(row_in_box);
        let side = 1 << leaf_level;
        for run in cells.runs(row) {
            for x in (left + i64::from(run.column)..).take(run.length as usize) {
                tree.leaves.entry(x / side).or_insert([0; 64])[(y % side * 8 + x % side) as usize] = run.state;
            }
        }
        tree.end_row(y, u64::from(row_in_box) + 1 == bounds.height)
    })
}

#[test]
fn no_more_nodes_are_written_than_can_be_read() {
    let out = &mut std::io::sink();
    let written = MAX_NODES as u64 - 1;
    let mut tree =
        Tree { out, leaf_level: 3, known: HashMap::new(), written, leaves: BTreeMap::new(), branches: Vec::new() };
    assert_eq!(tree.number("*$".into()).unwrap(), MAX_NODES as u64);
    assert!(matches!(tree.number("**$".into()), Err(Error::TooManyNodes { .. })));
}
