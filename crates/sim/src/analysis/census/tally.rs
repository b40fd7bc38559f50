//! Counts the objects whose first cell is in one tile.

use teralife_core::Coord;

use super::{
    Entry, MOST_PLACES, Place,
    catalogue::{Catalogue, HELD_BY_EDGE, Object},
    tile_view::TileView,
};
use crate::plane::{Cluster, Orbit, Shape};

pub struct Tally<'a> {
    view: &'a TileView,
    /// The count and the places of each species, indexed by the catalogue's species numbers.
    counts: Vec<(u64, Vec<Place>)>,
    /// The number of the tile's cells that are in objects, whichever tile counts the objects.
    pub settled: u64,
    /// The last counted object that sticks out of the tile.
    pub straddler: Option<Shape>,
}

impl<'a> Tally<'a> {
    pub fn new(view: &'a TileView) -> Self {
        Self { view, counts: Vec::new(), settled: 0, straddler: None }
    }

    #[inline]
    fn count(&mut self, species: usize, place: impl FnOnce() -> Place) {
        if species >= self.counts.len() {
            self.counts.resize(species + 1, (0, Vec::new()));
        }
        let (count, places) = &mut self.counts[species];
        *count += 1;
        if places.len() < MOST_PLACES {
            places.push(place());
        }
    }

    #[inline]
    fn add(&mut self, object: &Object, offset: Coord) {
        let bounds = object.shape.bounds().shifted(offset);
        match self.view.tile.intersect(bounds) {
            Some(inside) if inside == bounds => {
                self.settled += object.population;
                self.count(object.species, || {
                    let first = object.shape.first_cell();
                    Place { at: Coord::new(first.x + offset.x, first.y + offset.y), bounds }
                });
            }
            Some(_) => self.add_straddler(object.species, object.shape.clone().shifted(offset)),
            None => {}
        }
    }

    /// Counts an object that sticks out, if its first cell, which is the same across a join, is in the tile.
    #[cold]
    fn add_straddler(&mut self, species: usize, shape: Shape) {
        let own = shape.cropped(self.view.tile);
        self.settled += own.population();
        let mut cells: Vec<_> = shape.live().filter_map(|(place, _)| self.view.layout.counted_cell(place)).collect();
        cells.sort_unstable();
        let first = cells.first().map(|cell| Coord::new(cell.column, cell.row));
        if let Some(at) = first.filter(|&first| own.has(first)) {
            // At a corner that is joined to itself, a cell can be its own neighbour.
            let meets_itself = cells.windows(2).any(|pair| pair[0] == pair[1]);
            self.count(if meets_itself { HELD_BY_EDGE } else { species }, || Place { at, bounds: shape.bounds() });
            self.straddler = Some(shape);
        }
    }

    /// Counts the objects of a small cluster that is the same two steps later.
    #[inline]
    pub fn add_quiet(&mut self, cluster: &Cluster, catalogue: &mut Catalogue) {
        let bounds = cluster.bounds_in(&self.view.cells);
        let walls = self.view.layout.walls_near(bounds, self.view.range.into());
        if walls.is_none() {
            let objects = catalogue.objects_in(cluster, &self.view.cells).unwrap_or_default();
            objects.iter().for_each(|object| self.add(object, bounds.corner()));
        } else if let Some(orbit) = Orbit::of(&cluster.of(&self.view.cells), 2, &catalogue.stepper.with_walls(walls)) {
            catalogue.objects_of(&orbit, walls).iter().for_each(|object| self.add(object, Coord::default()));
        }
    }

    pub fn entries(self, catalogue: &Catalogue) -> Vec<Entry> {
        let counted = self.counts.into_iter().zip(&catalogue.species).filter(|((count, _), _)| *count > 0);
        counted.map(|((count, places), species)| Entry { species: species.clone(), count, places }).collect()
    }
}
