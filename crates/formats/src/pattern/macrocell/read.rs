use teralife_core::{
    Coord, Quadtree,
    quadtree::{BLOCK_LEVEL, Block, EMPTY},
};

use super::MAX_NODES;
use crate::{
    Result,
    pattern::{
        Header, Scan, Sink,
        header::Background,
        losses::Unkept,
        notes::Kind,
        text::{self, Text},
    },
};

const MAX_LEVEL: u32 = 63;

#[derive(Clone, Copy)]
enum Node {
    /// 8x8 cells, a byte a row.
    Bits([u8; 8]),
    /// 2x2 cells.
    States([u8; 4]),
    /// The children are north-west, north-east, south-west and south-east, as node numbers from 1; 0 is empty.
    Branch { level: u32, children: [u32; 4] },
}

impl Node {
    fn level(self) -> u32 {
        match self {
            Self::Bits(_) => 3,
            Self::States(_) => 1,
            Self::Branch { level, .. } => level,
        }
    }

    /// The children that are not empty, with their corners.
    fn children(self, at: Coord) -> impl Iterator<Item = (usize, Coord)> {
        let children = if let Self::Branch { children, .. } = self { children } else { [0; 4] };
        let half = 1 << (self.level() - 1);
        let present = (0i64..).zip(children).filter(|&(_, child)| child != 0);
        present.map(move |(index, child)| {
            (child as usize - 1, Coord::new(at.x + index % 2 * half, at.y + index / 2 * half))
        })
    }

    /// Gives `sink` the cells of a leaf whose corner is at `at`. A branch has no cells of its own.
    fn cells(self, at: Coord, sink: &mut impl Sink) -> Result<()> {
        let mut cell =
            |x, y, state| if state == 0 { Ok(()) } else { sink.run(Coord::new(at.x + x, at.y + y), 1, state) };
        match self {
            Self::Bits(rows) => {
                (0..64).try_for_each(|bit| cell(bit % 8, bit / 8, rows[bit as usize / 8] >> (bit % 8) & 1))
            }
            Self::States(states) => (0..4).try_for_each(|index| cell(index % 2, index / 2, states[index as usize])),
            Self::Branch { .. } => Ok(()),
        }
    }
}

fn read_leaf(text: &Text, line: &str) -> Result<Node> {
    let mut rows = [0; 8];
    let mut x = 0;
    let mut y = 0;
    let leaf = line.trim();
    for (index, c) in leaf.char_indices() {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            _ => return Err(text.expected("8 rows of 8 cells in '.', '*' and '$'", line, &leaf[index..])),
        }
    }
    Ok(Node::Bits(rows))
}

fn read_branch(text: &Text, line: &str, nodes: &[Node]) -> Result<Node> {
    let mut words = line.split_whitespace();
    let mut number = |what, valid: &dyn Fn(u32) -> bool| {
        let word = words.next().unwrap_or(&line[line.len()..]);
        word.parse().ok().filter(|&number| valid(number)).ok_or_else(|| text.expected(what, line, word))
    };
    let level = number("a node's level, from 1 to 63", &|level| (1..=MAX_LEVEL).contains(&level))?;
    let is_child =
        |child: u32| child == 0 || nodes.get(child as usize - 1).is_some_and(|node| node.level() + 1 == level);
    let mut children = [0; 4];
    for child in &mut children {
        *child = match level {
            1 => number("a state up to 255", &|state| state < 256)?,
            _ => number("an earlier node of the level below", &is_child)?,
        };
    }
    Ok(if level == 1 { Node::States(children.map(|state| state as u8)) } else { Node::Branch { level, children } })
}

/// Each node's population, highest state and box, measured from the node's own corner. No cell is visited twice.
fn surveys(nodes: &[Node]) -> Result<Vec<Scan>> {
    let mut surveys: Vec<Scan> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let mut scan = Scan::default();
        node.cells(Coord::default(), &mut scan)?;
        for (child, corner) in node.children(Coord::default()) {
            if let Some(bounds) = surveys[child].bounds() {
                scan.add(bounds.shifted(corner), surveys[child].population, surveys[child].highest_state);
            }
        }
        surveys.push(scan);
    }
    Ok(surveys)
}

/// Draws a node that is no larger than a block into one, with its corner at `at`.
fn draw(nodes: &[Node], index: usize, at: Coord, block: &mut Block) {
    let [left, top] = [at.x as usize, at.y as usize];
    match nodes[index] {
        Node::Bits(rows) => {
            block.0[0][top..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= u16::from(bits) << left)
        }
        Node::States(states) => (0..4).for_each(|cell| block.set(1 << (left + cell % 2), top + cell / 2, states[cell])),
        branch => branch.children(at).for_each(|(child, corner)| draw(nodes, child, corner, block)),
    }
}

/// Makes the nodes those of an empty tree. The last, which is above the level of a block, is the root.
fn plant(nodes: &[Node], tree: &mut Quadtree) {
    // The id in the tree of each node that is large enough to have one, by its number.
    let mut ids = vec![EMPTY];
    for (index, &node) in nodes.iter().enumerate() {
        ids.push(match node {
            Node::Branch { level, children } if level > BLOCK_LEVEL => {
                tree.nodes.join(children.map(|child| ids[child as usize]))
            }
            Node::Branch { level: BLOCK_LEVEL, .. } => {
                let mut block = Block::default();
                draw(nodes, index, Coord::default(), &mut block);
                tree.nodes.add_block(&block)
            }
            _ => EMPTY,
        });
    }
    tree.set_root(ids[nodes.len()], nodes[nodes.len() - 1].level());
}

/// Counts the nodes that the root does not lead to. The root comes last, so a file that has lost its end has some.
fn count_unused(nodes: &[Node]) -> usize {
    let mut is_used = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        is_used[index] |= index + 1 == nodes.len();
        if is_used[index] {
            node.children(Coord::default()).for_each(|(child, _)| is_used[child] = true);
        }
    }
    is_used.iter().filter(|&&used| !used).count()
}

pub fn read(text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let mut header = Header::default();
    let mut nodes = Vec::new();
    let mut started = false;
    while let Some(line) = text.line()? {
        match text::tag(&line).as_ref().map(|(tag, rest)| (tag.as_str(), *rest)) {
            Some(("r", rule)) => header.set_rule(rule),
            Some(("g", number)) => header.set_generation(text, &line, number)?,
            Some(("frames" | "frame", _)) => header.unkept.extend([Unkept::Timeline]),
            Some(("n", name)) => header.note(Kind::Name, name),
            Some(("o", author)) => header.note(Kind::Author, author),
            Some((_, comment)) => header.note_labelled(comment),
            None if !started => {
                started = line.trim_start().to_ascii_lowercase().starts_with("[m2]");
                if line.contains("(teralife)") {
                    header.background = Background::IGNORED;
                }
            }
            None if line.trim().is_empty() => {}
            None if nodes.len() == MAX_NODES => return Err(text.error(format!("expected at most {MAX_NODES} nodes"))),
            None => {
                let is_leaf = line.trim_start().starts_with(['.', '*', '$']);
                nodes.push(if is_leaf { read_leaf(text, &line)? } else { read_branch(text, &line, &nodes)? });
                text.allow(0);
            }
        }
    }
    let unused = count_unused(&nodes);
    // A timeline's earlier frames have roots of their own.
    if unused > 0 && !header.unkept.contains(&Unkept::Timeline) {
        return Err(text.error(format!("nothing uses {unused} of its nodes, so the file seems to be cut short")));
    }
    header.origin = Some(nodes.last().map_or(Coord::default(), |root| super::corner(root.level())));
    if let Some(tree) = sink.whole_tree().filter(|_| nodes.last().is_some_and(|root| root.level() > BLOCK_LEVEL)) {
        plant(&nodes, tree);
        return Ok(header);
    }
    let surveys = surveys(&nodes)?;
    if sink.is_content_with(|| surveys.last().copied().unwrap_or_default()) {
        return Ok(header);
    }
    let mut waiting: Vec<_> = nodes.len().checked_sub(1).map(|root| (root, Coord::default())).into_iter().collect();
    while let Some((index, at)) = waiting.pop() {
        if surveys[index].bounds().is_some_and(|bounds| sink.wants(bounds.shifted(at))) {
            nodes[index].cells(at, sink)?;
            waiting.extend(nodes[index].children(at));
        }
    }
    Ok(header)
}
