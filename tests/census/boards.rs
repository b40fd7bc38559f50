//! Boards that are built from objects, and what is counted on them.

use std::collections::BTreeMap;

use teralife_core::{
    Bitmap, Blend, Bounds, Cell, Coord, Edges, Engine, EngineKind, Extent, Generation, Rule, Soup, Spec, Topology,
    Transform,
};
use teralife_formats::Pattern;
use teralife_sim::{
    InitialState, Overrides, Simulation,
    apgcode::phases,
    census::{Census, CensusTaker, Settled},
    identify::{IDENTIFY_LIMIT, Identification, identify_within},
};
use teralife_testing::{QUIETLY, board, factory, initial};

pub const BLOCK: &str = "xs4_33";
pub const BLINKER: &str = "xp2_7";
pub const GLIDER: &str = "xq4_153";
pub const PULSAR: &str = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
pub const QUEEN_BEE: &str = "xp30_w33z8kqrqk8zzzw33";
pub const TWIN_BEES: &str = "xp46_033y133zzzckgsxsgkczz0cc";

pub type Counts = BTreeMap<String, u64>;

pub fn counts(pairs: &[(&str, u64)]) -> Counts {
    pairs.iter().map(|&(code, count)| (code.into(), count)).collect()
}

pub fn counts_in(census: &Census) -> Counts {
    census.objects.iter().map(|entry| (entry.species.apgcode.clone(), entry.count)).collect()
}

/// A board with the pattern of an RLE's body. The rule may have a suffix.
pub fn board_of(rule: &str, text: &str) -> Simulation {
    let pattern = Pattern::from_bytes("test", format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}\n{text}")).unwrap();
    board(EngineKind::Cpu, &initial(pattern, &Overrides::default()).unwrap())
}

/// A board with a small soup in its middle.
pub fn small_soup(size: &str, rule: &str, edges: Edges, side: u64, seed: u64) -> Simulation {
    let spec = Spec::bounded(Extent::centred(size.parse().unwrap()), edges.into(), rule.parse().unwrap()).unwrap();
    board(EngineKind::Cpu, &InitialState::of_soup(spec, Soup::new(0.45, seed), Bounds::centred(side, side)))
}

/// The counts, and the unsettled cells.
pub fn counted(board: &Simulation) -> (Counts, u64) {
    let census = Census::take(board.cells(), board.generation(), None, &QUIETLY).unwrap();
    (counts_in(&census), census.unsettled)
}

pub fn identified(board: &Simulation) -> Identification {
    identify_within(board.cells(), board.spec().reach(), board.generation(), IDENTIFY_LIMIT, &QUIETLY).unwrap()
}

pub fn settle(board: &mut Simulation, limit: u64) -> Settled {
    CensusTaker::new(None).unwrap().settle(board, limit, &QUIETLY).unwrap()
}

pub fn put(board: &mut Simulation, cells: &Bitmap, x: i64, y: i64) {
    board.write(Coord::new(x, y), cells, Blend::Over).unwrap();
}

pub fn bitmap(pattern: &Pattern, rule: Rule) -> Bitmap {
    pattern.bitmap(pattern.bounds.unwrap(), rule.states()).unwrap()
}

pub fn rle(text: &str, rule: Rule) -> Bitmap {
    bitmap(&Pattern::from_bytes("test", format!("x = 0, y = 0, rule = {rule}\n{text}")).unwrap(), rule)
}

pub fn life(text: &str) -> Bitmap {
    rle(text, Rule::default())
}

pub fn first_phase(code: &str) -> Bitmap {
    phases(code, Rule::default()).unwrap().remove(0)
}

pub fn orientations(cells: &Bitmap) -> Vec<Bitmap> {
    let turns = std::iter::successors(Some(cells.clone()), |last| Some(last.transformed(Transform::Clockwise)));
    turns.take(4).flat_map(|turned| [turned.transformed(Transform::FlipLeftRight), turned]).collect()
}

/// Every phase in every orientation, each in the box of all the phases.
pub fn appearances(code: &str, rule: Rule) -> Vec<Bitmap> {
    phases(code, rule).unwrap().iter().flat_map(orientations).collect()
}

/// Cells that are being put together, on any surface.
pub struct Sheet {
    pub spec: Spec,
    cells: Bitmap,
}

impl Sheet {
    pub fn under(rule: Rule, size: &str, topology: Topology) -> Self {
        let spec = Spec::new(size.parse().unwrap(), topology, rule);
        Self { spec, cells: Bitmap::new(spec.size().width(), spec.size().height(), Bitmap::planes_for(rule.states())) }
    }

    pub fn new(size: &str, topology: Topology) -> Self {
        Self::under(Rule::default(), size, topology)
    }

    /// What sticks out over a side goes through its join.
    pub fn put(&mut self, cells: &Bitmap, left: i64, top: i64) -> &mut Self {
        let surface = self.spec.surface();
        for row in 0..cells.height() {
            for run in cells.runs(row) {
                for column in run.column..run.column + run.length {
                    self.cells.set(surface.cell_at(left + i64::from(column), top + i64::from(row)).unwrap(), run.state);
                }
            }
        }
        self
    }

    pub fn fill(&mut self, is_alive: impl Fn(u32, u32) -> bool) -> &mut Self {
        let area = self.spec.area();
        for cell in area.rows().flat_map(|row| area.columns().map(move |column| Cell::new(column, row))) {
            self.cells.set(cell, is_alive(cell.column, cell.row).into());
        }
        self
    }

    pub fn population(&self) -> u64 {
        self.cells.stats().population
    }

    pub fn engine(&self, kind: EngineKind) -> Box<dyn Engine> {
        let mut engine = factory(kind).build(self.spec).unwrap();
        engine.write(self.spec.extent.origin, &self.cells, Blend::Replace).unwrap();
        engine
    }

    pub fn census(&self) -> Census {
        Census::take(&*self.engine(EngineKind::Reference), Generation(0), None, &QUIETLY).unwrap()
    }

    /// The counts, and the unsettled cells.
    pub fn counted(&self) -> (Counts, u64) {
        let census = self.census();
        (counts_in(&census), census.unsettled)
    }
}

/// In the middle of a small empty board.
pub fn alone(cells: &Bitmap) -> (Counts, u64) {
    Sheet::new("200", Topology::PLANE).put(cells, 70, 70).counted()
}
