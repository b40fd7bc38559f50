//! Counts what a look ahead has found. It may have met an object more than once, on both sides of a join.

use rustc_hash::{FxHashMap, FxHashSet};
use teralife_core::{Bounds, Coord};

use super::{
    Entry, Place, Species, Totals,
    catalogue::{Catalogue, HELD_BY_EDGE},
    unfolded::Layout,
};
use crate::{
    analysis::{
        growth::Grower,
        lookahead::{Findings, Found, Squares},
    },
    apgcode::with_prefix,
    names,
    plane::{Orbit, Shape, hull},
};

/// Cells of the board, by the squares that they are in.
#[derive(Default)]
pub struct Taken(FxHashMap<[i64; 2], Vec<Coord>>);

impl Taken {
    fn squares() -> Squares {
        Squares::for_range(8)
    }

    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = Coord> {
        let cells = Self::squares().under(bounds).filter_map(|square| self.0.get(&square)).flatten();
        cells.copied().filter(move |&cell| bounds.has(cell))
    }
}

#[derive(Default)]
pub struct Followed {
    pub totals: Totals,
    pub unsettled: u64,
    /// All the cells that were looked at, which the tiles must not count again.
    pub taken: Taken,
    pub ships: Vec<Orbit>,
    pub growers: Vec<Grower>,
    /// Whether any cells are unsettled because they may be parts of a machine.
    pub has_machinery: bool,
}

struct Counter<'a> {
    layout: &'a Layout,
    /// An object is counted if its first cell is here.
    tile: Bounds,
    claimed: FxHashSet<Coord>,
    /// For each cell of what may be a part of a machine, the population of that part.
    machinery: FxHashMap<Coord, usize>,
    totals: Totals,
}

impl Counter<'_> {
    /// Counts an object, unless it has a cell in common with an earlier one, or is a part of a machine beyond some join.
    /// `species` is told whether it meets itself.
    fn add(&mut self, parts: &[Shape], species: impl FnOnce(bool) -> Species) -> bool {
        let places = parts.iter().flat_map(Shape::live).map(|(place, _)| place);
        let mut cells: Vec<_> = places.filter_map(|place| Some((self.layout.board_cell(place)?, place))).collect();
        cells.sort_unstable_by_key(|&(cell, place)| (cell.y, cell.x, place));
        cells.dedup();
        let is_part = |cell| self.machinery.get(cell).is_some_and(|&population| population >= cells.len());
        if cells.iter().any(|(cell, _)| self.claimed.contains(cell) || is_part(cell)) {
            return false;
        }
        self.claimed.extend(cells.iter().map(|&(cell, _)| cell));
        let first =
            cells.iter().find(|&&(cell, _)| self.layout.area.has(cell)).filter(|&&(cell, _)| self.tile.has(cell));
        let Some((&(at, place), bounds)) = first.zip(hull(parts.iter().map(Shape::bounds))) else { return false };
        let bounds = self.layout.folding(place).map_or(bounds, |folding| folding.image(bounds));
        // At a corner that is joined to itself, a cell can be its own neighbour.
        let meets_itself = cells.windows(2).any(|pair| pair[0].0 == pair[1].0);
        self.totals.add(Entry { species: species(meets_itself), count: 1, places: vec![Place { at, bounds }] });
        true
    }
}

impl Followed {
    /// Counts the objects whose first counted cell is in `tile`, and the unsettled cells there.
    pub fn of(findings: Findings, layout: &Layout, tile: Bounds, catalogue: &mut Catalogue) -> Self {
        let mut machinery = FxHashMap::default();
        for part in findings.machinery.iter().filter(|_| layout.has_joins()) {
            let places = part.parts().iter().flat_map(Shape::live);
            let cells: Vec<_> = places.filter_map(|(place, _)| layout.board_cell(place)).collect();
            machinery.extend(cells.iter().map(|&cell| (cell, cells.len())));
        }
        let mut counter = Counter { layout, tile, claimed: FxHashSet::default(), machinery, totals: Totals::default() };
        let mut followed = Self { has_machinery: !findings.machinery.is_empty(), ..Self::default() };
        for found in findings.found {
            let population = found.parts().iter().map(Shape::population).sum();
            let large = |apgcode: String, period, moves, grows| Species {
                name: names::of_growth(&apgcode),
                apgcode,
                period,
                moves,
                grows,
                population,
            };
            match found {
                Found::Periodic(orbit) => {
                    let reach = (orbit.period + 1) * u64::from(catalogue.stepper.range());
                    let walls = layout.walls_near(orbit.first.bounds(), reach).filter(|_| !orbit.moves());
                    for object in catalogue.objects_of(&orbit, walls) {
                        let species = |meets_itself| {
                            catalogue.species[if meets_itself { HELD_BY_EDGE } else { object.species }].clone()
                        };
                        counter.add(std::slice::from_ref(&object.shape), species);
                    }
                    followed.ships.extend(Some(orbit).filter(Orbit::moves));
                }
                Found::Sprawling { parts, period, moves } => {
                    counter.add(&parts, |_| large(with_prefix(None, period, moves, population), period, moves, false));
                }
                Found::Growing(grower) => {
                    let period = grower.engine.map_or(0, |engine| engine.period);
                    let is_counted = counter.add(&grower.parts, |_| large(grower.apgcode.clone(), period, false, true));
                    followed.growers.extend(Some(grower).filter(|_| is_counted));
                }
            }
        }
        let places = findings.taken.iter().flat_map(|(cells, _)| cells.live());
        for cell in places.filter_map(|(place, _)| layout.board_cell(place)) {
            followed.taken.0.entry(Taken::squares().of(cell)).or_default().push(cell);
        }
        for cells in followed.taken.0.values_mut() {
            cells.sort_unstable();
            cells.dedup();
            let is_unsettled = |cell: &&Coord| tile.has(**cell) && !counter.claimed.contains(cell);
            followed.unsettled += cells.iter().filter(is_unsettled).count() as u64;
        }
        Self { totals: counter.totals, ..followed }
    }
}
