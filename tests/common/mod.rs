//! What the tests share.

#![allow(dead_code, reason = "each test program uses a part")]

pub mod random;

use std::sync::LazyLock;

use teralife::{
    Bounds, Edges, EngineKind, Size,
    unstable::{
        editor::{Board, Recipe, Wishes},
        engine::{Engine, Setup, Spec},
        gpu::Gpu,
        grid::Bitmap,
        pattern::{Encoding, Notes, Pattern},
        progress::Progress,
    },
};

pub static QUIETLY: Progress = Progress::new();

/// A live cell: x, y and state.
pub type Live = (i64, i64, u8);

/// With no adapter this fails, and its message names the package to install.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap_or_else(|error| panic!("{error}")));
    GPU.clone()
}

pub fn setup(kind: EngineKind) -> Setup {
    Setup { gpu: (kind == EngineKind::Gpu).then(gpu), ..Setup::of(kind) }
}

pub fn spec(size: &str, rule: &str, edges: Edges) -> Spec {
    Spec { size: size.parse().unwrap(), rule: rule.parse().unwrap(), edges }
}

pub fn digest(engine: &dyn Engine) -> String {
    engine.digest(&QUIETLY).unwrap()
}

fn live(cells: &Bitmap, x: i64, y: i64) -> Vec<Live> {
    let runs = (0..cells.height()).flat_map(|row| cells.runs(row).map(move |run| (row, run)));
    runs.flat_map(|(row, run)| {
        (run.column..run.column + run.length).map(move |column| (x + i64::from(column), y + i64::from(row), run.state))
    })
    .collect()
}

/// In reading order.
pub fn cells_on(engine: &dyn Engine) -> Vec<Live> {
    let (board, census) = (engine.area(), engine.census(engine.area()).unwrap());
    let from_middle = |at: u32, side: u32| i64::from(at) - i64::from(side / 2);
    census.area.map_or(Vec::new(), |area| {
        live(&engine.read(area).unwrap(), from_middle(area.left, board.width), from_middle(area.top, board.height))
    })
}

/// In reading order.
pub fn cells_in(pattern: &Pattern) -> Vec<Live> {
    let cells = |bounds: Bounds| live(&pattern.bitmap(bounds, 256).unwrap(), bounds.x, bounds.y);
    pattern.bounds.map_or(Vec::new(), cells)
}

/// The cells counted from the corner of their box.
pub fn shape(cells: &[Live]) -> Vec<Live> {
    let (left, top) = cells.iter().fold((i64::MAX, i64::MAX), |(left, top), cell| (left.min(cell.0), top.min(cell.1)));
    cells.iter().map(|&(x, y, state)| (x - left, y - top, state)).collect()
}

pub fn recipe(pattern: Pattern, wishes: &Wishes) -> teralife::Result<Recipe> {
    Recipe::plan(Some(pattern), wishes, Size::new(1, 1)?, &mut Vec::new())
}

pub fn board(kind: EngineKind, recipe: &Recipe) -> Board {
    Board::new(&mut setup(kind), recipe, &QUIETLY).unwrap()
}

/// The board as a file in the format of this name.
pub fn written(board: &Board, notes: &Notes, format: &str) -> Vec<u8> {
    let (mut bytes, encoding) = (Vec::new(), Encoding::named(format).unwrap());
    board.with_contents(notes, None, None, |contents| contents.write(&mut bytes, encoding, &QUIETLY)).unwrap();
    bytes
}
