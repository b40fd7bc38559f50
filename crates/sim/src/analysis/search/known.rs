//! The shapes that the CPU has met, for a card to know them too.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use teralife_gpu::search::{KnownShape, LARGEST_SHAPE, MOST_SHAPES, ShapeKind};

use super::searcher::Searcher;
use crate::{
    analysis::lookahead::Track,
    plane::{Orbit, Shape, longest_side},
};

/// Ash may fill the table only so far, since a ship that is not known costs much more.
const MOST_ASH: usize = MOST_SHAPES / 4 * 3;

#[derive(Clone)]
pub struct Known {
    pub shape: KnownShape,
    pub orbit: Orbit,
    /// The codes of its objects.
    pub codes: Vec<String>,
}

#[derive(Default)]
struct Shelf {
    known: Vec<Known>,
    rows: FxHashSet<[u16; LARGEST_SHAPE as usize]>,
}

#[derive(Default)]
pub struct KnownShapes(Mutex<Shelf>);

fn rows_of(cells: &Shape) -> Option<[u16; LARGEST_SHAPE as usize]> {
    let rows = || std::array::from_fn(|row| cells.cells.words().get(row).map_or(0, |&word| word as u16));
    (longest_side(cells.bounds()) <= LARGEST_SHAPE.into()).then(rows)
}

impl KnownShapes {
    /// Takes in the shapes that a searcher has met since the last call, and has it go on noting them while there is room.
    pub fn learn_from(&self, searcher: &mut Searcher) {
        let stepper = searcher.counter.stepper().clone();
        let shelf = &mut *self.0.lock();
        let ships = std::mem::take(&mut searcher.shipyard.learnt);
        let phases = ships.iter().flat_map(|ship| ship.phases(&stepper).map(|first| (first, ship.period, MOST_SHAPES)));
        let ash = searcher.counter.met.take().into_iter().flatten().map(|cells| (cells, 2, MOST_ASH));
        for (cells, longest_period, room) in phases.chain(ash) {
            let Some(rows) = rows_of(&cells).filter(|&rows| shelf.known.len() < room && shelf.rows.insert(rows)) else {
                continue;
            };
            let Some(orbit) = Orbit::of(&cells, longest_period, &stepper) else { continue };
            let course = Track::new(&orbit, 0, &stepper).course_at(0);
            let [start, end] = [course.bounds.corner(), course.bounds.end()].map(|corner| corner.minus(cells.corner));
            let shape = KnownShape {
                rows,
                bounds: [start.x, start.y, end.x, end.y].map(|side| side as f32),
                velocity: course.velocity.map(|cells| (cells / stepper.stride() as f64) as f32),
                kind: 0,
                population: cells.population() as u32,
            };
            shelf.known.push(Known { shape, codes: searcher.counter.codes_of(&orbit), orbit });
        }
        searcher.counter.met = (shelf.known.len() < MOST_ASH).then(Vec::new);
    }

    /// The shapes for a card's next run. It counts only those whose every object `is_common`, since it keeps no samples.
    pub fn for_run(&self, is_common: impl Fn(&str) -> bool) -> Vec<Known> {
        let with_kind = |known: &Known| {
            let kind = match (known.orbit.moves(), known.codes.iter().all(|code| is_common(code))) {
                (true, true) => ShapeKind::CommonShip,
                (true, false) => ShapeKind::RareShip,
                (false, true) => ShapeKind::CommonAsh,
                (false, false) => return None,
            };
            Some(Known { shape: KnownShape { kind: kind as u32, ..known.shape }, ..known.clone() })
        };
        self.0.lock().known.iter().filter_map(with_kind).collect()
    }
}
