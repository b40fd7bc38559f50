//! Joins the fragments of still lifes and period-2 oscillators that no tile sees whole. Their cells are not kept.

use teralife_core::{Bounds, Coord};

use super::{Entry, Place, Species, Totals, unfolded::BoardCell};
use crate::{
    apgcode::with_prefix,
    plane::{groups, hull},
};

/// The figures of a giant's cells in one tile, or in several. A giant is an object that no tile sees whole.
#[derive(Clone, Copy)]
pub struct Summary {
    pub population: u64,
    pub first: Option<BoardCell>,
    pub bounds: Option<Bounds>,
    pub oscillates: bool,
    /// False if the giant goes on into unsettled cells or out of the counted area.
    pub is_whole: bool,
}

impl Summary {
    fn plus(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            first: self.first.into_iter().chain(other.first).min(),
            bounds: hull(self.bounds.into_iter().chain(other.bounds)),
            oscillates: self.oscillates || other.oscillates,
            is_whole: self.is_whole && other.is_whole,
        }
    }

    fn entry(self, stride: u64) -> Option<Entry> {
        let first = self.first.filter(|_| self.is_whole)?;
        let place = Place { at: Coord::new(first.column, first.row), bounds: self.bounds? };
        let period = stride * if self.oscillates { 2 } else { 1 };
        let apgcode = with_prefix(None, period, false, self.population);
        let species = Species { apgcode, name: None, period, moves: false, grows: false, population: self.population };
        Some(Entry { species, count: 1, places: vec![place] })
    }
}

pub struct Fragment {
    pub summary: Summary,
    /// The fragment's cells just inside the tile's border, and (`outer`) just outside it.
    pub inner: Vec<BoardCell>,
    pub outer: Vec<BoardCell>,
}

#[derive(Default)]
pub struct Giants {
    summaries: Vec<Summary>,
    /// The border cells of all fragments, each with its fragment's number.
    inner: Vec<(BoardCell, u32)>,
    outer: Vec<(BoardCell, u32)>,
}

impl Giants {
    pub fn add(&mut self, fragment: Fragment) {
        let number = self.summaries.len() as u32;
        self.summaries.push(fragment.summary);
        self.inner.extend(fragment.inner.into_iter().map(|cell| (cell, number)));
        self.outer.extend(fragment.outer.into_iter().map(|cell| (cell, number)));
    }

    /// Adds the whole giants to `totals`, and returns the population of the other giants, which counts as unsettled.
    /// A step was `stride` generations.
    pub fn count(self, totals: &mut Totals, stride: u64) -> u64 {
        let Self { mut summaries, mut inner, outer } = self;
        inner.sort_unstable();
        let count = summaries.len();
        let links = outer.into_iter().filter_map(|(cell, number)| {
            let owner = inner.binary_search_by_key(&cell, |&(cell, _)| cell).ok();
            summaries[number as usize].is_whole &= owner.is_some();
            Some((number as usize, inner[owner?].1 as usize))
        });
        let mut unsettled = 0;
        for members in groups(count, links) {
            let Some(giant) = members.iter().map(|&member| summaries[member]).reduce(Summary::plus) else { continue };
            match giant.entry(stride) {
                Some(entry) => totals.add(entry),
                None => unsettled += giant.population,
            }
        }
        unsettled
    }
}
