use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
};

use teralife_core::{
    Progress, Quadtree, Rule,
    quadtree::{BLOCK_LEVEL, Block, EMPTY, NodeId},
};

use super::MAX_NODES;
use crate::{Error, Result, pattern::Contents};

/// The most nodes remembered for sharing. A random soup has no repeats, and would fill the memory for nothing.
const REMEMBERED: usize = 1 << 20;

/// Writes nodes, and numbers them.
struct Lines<'a> {
    out: &'a mut dyn Write,
    leaf_level: u32,
    known: HashMap<String, u64>,
    written: u64,
}

impl<'a> Lines<'a> {
    fn new(out: &'a mut dyn Write, rule: &Rule) -> Self {
        Self { out, leaf_level: if rule.states() == 2 { 3 } else { 1 }, known: HashMap::new(), written: 0 }
    }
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

    fn branch(&mut self, level: u32, [a, b, c, d]: [u64; 4]) -> Result<u64> {
        if a | b | c | d == 0 { Ok(0) } else { self.number(format!("{level} {a} {b} {c} {d}")) }
    }

    /// Writes the square of a block that has this level and starts at `left` and `top`.
    fn part_of_block(&mut self, block: &Block, level: u32, left: usize, top: usize) -> Result<u64> {
        let side = 1 << level;
        if block.occupied()[top..][..side].iter().all(|&row| u32::from(row) >> left & ((1 << side) - 1) == 0) {
            return Ok(0);
        }
        if level == self.leaf_level {
            let state = |cell: usize| {
                if cell % 8 < side && cell / 8 < side { block.state(left + cell % 8, top + cell / 8) } else { 0 }
            };
            return self.number(self.leaf_line(&std::array::from_fn(state)));
        }
        let mut children = [0; 4];
        for (index, child) in children.iter_mut().enumerate() {
            *child = self.part_of_block(block, level - 1, left + index % 2 * side / 2, top + index / 2 * side / 2)?;
        }
        self.branch(level, children)
    }

    /// Writes a node of a quadtree. `numbers` has those that are written already.
    fn node(
        &mut self,
        tree: &Quadtree,
        id: NodeId,
        level: u32,
        numbers: &mut HashMap<NodeId, u64>,
        progress: &Progress,
    ) -> Result<u64> {
        if let Some(&number) = numbers.get(&id) {
            return Ok(number);
        }
        progress.report(numbers.len() as u64, tree.nodes.count())?;
        let number = if level == BLOCK_LEVEL {
            self.part_of_block(&tree.nodes.block(id), level, 0, 0)?
        } else {
            let mut children = [0; 4];
            for (number, child) in children.iter_mut().zip(tree.nodes.children(id)) {
                *number = self.node(tree, child, level - 1, numbers, progress)?;
            }
            self.branch(level, children)?
        };
        numbers.insert(id, number);
        Ok(number)
    }
}

/// Writes the lines of a quadtree's nodes, and nothing else.
pub fn write_tree(tree: &Quadtree, rule: &Rule, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let (root, square) = tree.root();
    Lines::new(out, rule).node(tree, root, square.level, &mut HashMap::from([(EMPTY, 0)]), progress).map(drop)
}

/// Builds the tree from rows of cells, holding one unfinished row of nodes at each level.
struct Rows<'a> {
    lines: Lines<'a>,
    /// The unfinished row of leaves: the states of each leaf's cells, by the leaf's column.
    leaves: BTreeMap<i64, [u8; 64]>,
    /// The unfinished row at each level above the leaves: each node's children, by the node's column.
    branches: Vec<BTreeMap<i64, [u64; 4]>>,
}

impl Rows<'_> {
    /// Writes the rows of nodes that end with row `y` of cells, or every unfinished row if `y` is the last row.
    fn end_row(&mut self, y: i64, is_last: bool) -> Result<()> {
        let ends = |level: u32| is_last || (y + 1).trailing_zeros() >= level;
        let levels = self.lines.leaf_level..=self.lines.leaf_level + self.branches.len() as u32;
        for (above, level) in levels.take_while(|&level| ends(level)).enumerate() {
            let lines = &mut self.lines;
            let numbers: Vec<_> = match above.checked_sub(1) {
                None => std::mem::take(&mut self.leaves)
                    .into_iter()
                    .map(|(x, states)| Ok((x, lines.number(lines.leaf_line(&states))?)))
                    .collect::<Result<_>>(),
                Some(index) => {
                    let nodes = std::mem::take(&mut self.branches[index]).into_iter();
                    nodes.map(|(x, children)| Ok((x, lines.branch(level, children)?))).collect()
                }
            }?;
            for (x, number) in numbers {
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
    if let Some(tree) = contents.tree {
        return write_tree(tree, &contents.rule, out, progress);
    }
    let Some(bounds) = contents.live.bounds else { return Ok(()) };
    let reach =
        [bounds.x, bounds.y - 1, bounds.end().x, bounds.end().y].into_iter().fold(8, |most, edge| most.max(edge.abs()));
    let level = (reach.ilog2() + 2).min(63);
    let left = bounds.x - super::corner(level).x;
    let top = bounds.y - super::corner(level).y;
    let lines = Lines::new(out, &contents.rule);
    let leaf_level = lines.leaf_level;
    let branches = vec![BTreeMap::new(); (level - leaf_level) as usize];
    let mut tree = Rows { lines, leaves: BTreeMap::new(), branches };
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
    let mut tree = Lines { written, ..Lines::new(out, &Rule::default()) };
    assert_eq!(tree.number("*$".into()).unwrap(), MAX_NODES as u64);
    assert!(matches!(tree.number("**$".into()), Err(Error::TooManyNodes { .. })));
}
