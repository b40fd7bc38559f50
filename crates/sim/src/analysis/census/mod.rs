//! Counts every object on a board, a tile at a time. `docs/census.md` describes the method.
//!
//! Each tile is read with a margin, through whatever joins the board has, and counts the objects whose first cell is in
//! the tile. Nothing depends on the engine or the threads, and the tiles are added up in order.

mod catalogue;
mod examination;
mod followed;
mod future;
mod giants;
mod laps;
mod large;
mod pick;
mod scan;
mod settle;
mod tally;
mod tile;
mod tile_view;
mod unfolded;

use std::{cmp::Reverse, collections::BTreeMap};

use teralife_core::{Bounds, Cells, Coord, Generation, Progress};

use super::names;
use crate::Result;

pub(super) use catalogue::Catalogue;
pub use examination::CensusTaker;
pub(super) use examination::FULL_BUDGET;
pub(super) use future::{Appraisal, Future};
pub use pick::object_near;
pub use settle::{Ending, SETTLE_LIMIT, Settled, Settling};

pub use super::plane::check_rule;

/// The most places that a census keeps for each kind of object.
pub const MOST_PLACES: usize = 1000;

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The object's first cell in reading order.
    pub at: Coord,
    /// The box of the object's present phase. For an object across a join, the box sticks out over the board's side.
    pub bounds: Bounds,
}

/// A kind of object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Species {
    pub apgcode: String,
    pub name: Option<&'static str>,
    /// The period is 0 for objects that an edge holds, whose periods vary, and for growth that has none.
    pub period: u64,
    /// Whether it is a spaceship.
    pub moves: bool,
    pub grows: bool,
    /// The least population of any phase. For an object that grows or is very large, it is that of the first one met.
    pub population: u64,
}

impl Species {
    /// Gives the species' name, or else its apgcode.
    pub fn title(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
    }

    /// A key by which species sort from the rarest to the commonest. Of those that Life's soups seldom have, the larger is
    /// taken to be the rarer.
    pub fn commonness(&self) -> impl Ord + use<> {
        (names::commonness_rank(&self.apgcode).map(Reverse), Reverse(self.population))
    }
}

/// The objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub species: Species,
    pub count: u64,
    /// Where the objects are: at least one place, and at most [`MOST_PLACES`].
    pub places: Vec<Place>,
}

impl Entry {
    pub(super) fn shift(&mut self, by: Coord) {
        self.places
            .iter_mut()
            .for_each(|place| *place = Place { at: place.at.plus(by), bounds: place.bounds.shifted(by) });
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The kinds of object, commonest first and then by apgcode.
    pub objects: Vec<Entry>,
    /// The live cells that belong to no object.
    pub unsettled: u64,
    /// Whether most of a bounded board is alive, so that its dead cells are what is counted.
    pub counts_holes: bool,
}

impl Census {
    /// Counts on every core. Given a rectangle, it counts the objects with a cell there, and the unsettled cells there.
    pub fn take(
        cells: &dyn Cells,
        generation: Generation,
        counted: Option<Bounds>,
        progress: &Progress,
    ) -> Result<Self> {
        CensusTaker::new(None)?.take(cells, generation, counted, progress)
    }

    pub fn total(&self) -> u64 {
        self.objects.iter().map(|entry| entry.count).sum()
    }
}

/// Adds up entries by their apgcodes.
#[derive(Clone, Default)]
struct Totals(BTreeMap<String, Entry>);

impl Totals {
    pub fn add(&mut self, entry: Entry) {
        if let Some(total) = self.0.get_mut(&entry.species.apgcode) {
            total.count += entry.count;
            total.places.extend(entry.places.into_iter().take(MOST_PLACES - total.places.len()));
        } else {
            self.0.insert(entry.species.apgcode.clone(), entry);
        }
    }

    /// Gives the entries, commonest first, with their places shifted by `origin`.
    pub fn commonest_first(self, origin: Coord) -> Vec<Entry> {
        let mut entries: Vec<_> = self.0.into_values().collect();
        entries.sort_by_key(|entry| Reverse(entry.count));
        entries.iter_mut().for_each(|entry| entry.shift(origin));
        entries
    }
}
