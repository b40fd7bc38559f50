//! The census of one tile.
//!
//! The whole view is stepped twice. A cluster that is then unchanged is quiet, as nearly all ash is, and is looked up
//! by its shape. Restless clusters are followed piece by piece, and wake any quiet cluster that they come near.

use teralife_core::{Bitmap, Blend, Bounds, Progress};

use super::{Entry, catalogue::Catalogue, giants::Fragment, large, tally::Tally, tile_view::TileView};
use crate::{
    Result,
    plane::{Cluster, Fate, Shape, ShapeStepper, Surroundings, grown, longest_side, trace},
};

#[derive(Default)]
pub struct TileCount {
    pub entries: Vec<Entry>,
    pub fragments: Vec<Fragment>,
    /// The tile's live cells that are in no object and in no fragment.
    pub unsettled: u64,
    /// The last object that sticks out of the tile, or else a restless piece that has a cell in the tile.
    pub straddler: Option<Shape>,
}

/// The view's clusters that have not been dealt with. Every bitmap has the view's size.
struct Clusters<'a> {
    view: &'a TileView,
    next: &'a Shape,
    /// The clusters' cells in this generation and the next, widened under a range rule.
    envelope: Bitmap,
    /// The clusters that turned out too large to be seen whole.
    large: Bitmap,
}

impl Clusters<'_> {
    /// Takes out the clusters that have a cell in `changed`, and returns the islands of the ones worth following.
    fn take_restless(&mut self, changed: &Shape) -> Vec<Shape> {
        let Self { view, envelope, large, .. } = self;
        let whole = envelope.area();
        // A cell that is born two generations on is in no cluster, but it is next to one.
        let restless = changed.halo(view.rule.range()).view(changed.bounds());
        let mut followed = Vec::new();
        let mut fires = Bitmap::new(whole.width, whole.height, 1);
        let seeds = |row, index| restless.row(row, 0)[index];
        Cluster::take_each::<2>(envelope, whole, seeds, |cluster| {
            let bounds = cluster.bounds_in(&view.cells);
            if view.is_small(bounds) || view.is_private(bounds) {
                followed.push(cluster.of(&view.cells));
            } else if longest_side(bounds) > view.longest_side {
                cluster.add_to(&mut fires);
                cluster.add_to(large);
            }
        });
        // A large fire is not followed, so the clusters close to it cannot be known to last.
        let flames = changed.within(&Shape::new(changed.corner, fires)).cropped(grown(changed.bounds(), -view.rim));
        if !flames.is_empty() {
            let heat = flames.halo(large::DISTURBED_WITHIN * view.rule.range());
            followed.retain(|cluster| !cluster.meets(&heat));
            let heat = heat.view(changed.bounds());
            Cluster::take_each::<2>(
                envelope,
                whole,
                |row, index| heat.row(row, 0)[index],
                |cluster| cluster.add_to(large),
            );
        }
        followed.iter().flat_map(Shape::islands).collect()
    }

    /// Takes out the clusters that have a seed within `bounds`. Small ones are visited, and the rest go to `large`.
    #[inline]
    fn take_quiet(&mut self, bounds: Bounds, seeds: impl Fn(u32, usize) -> u64, mut visit: impl FnMut(&Cluster)) {
        let Self { view, envelope, large, .. } = self;
        let Some(part) = view.part(bounds) else { return };
        Cluster::take_each::<2>(envelope, part, seeds, |cluster| {
            if view.is_small(cluster.bounds_in(&view.cells)) { visit(cluster) } else { cluster.add_to(large) }
        });
    }
}

impl Surroundings for Clusters<'_> {
    fn wake(&mut self, reach: &Shape) -> Vec<[Shape; 2]> {
        let phases = [&self.view.cells, self.next];
        let corner = self.next.corner;
        let seeds = |row, index| reach.occupied(corner.x + 64 * index as i64, corner.y + i64::from(row));
        let mut woken = Vec::new();
        self.take_quiet(reach.bounds(), seeds, |cluster| woken.push(phases.map(|phase| cluster.of(phase))));
        woken
    }

    fn fate(&self, start: Bounds, now: Bounds) -> Fate {
        let view = self.view;
        if !view.is_off_the_rim(now) || !(view.is_small(start) || view.is_private(start)) {
            Fate::Dropped
        } else if view.tile.intersect(start).is_some() {
            Fate::Followed
        } else {
            Fate::Watched
        }
    }
}

/// Gives the cells a generation later, in the same bounds and cut off at the view's walls.
fn stepped(cells: &Shape, view: &TileView, stepper: &ShapeStepper) -> Shape {
    let mut next = stepper.step_block(cells.corner, &cells.cells);
    if let Some(inside) = view.walls.and_then(|walls| view.part(walls)).filter(|&inside| inside != next.area()) {
        let spilt =
            std::mem::replace(&mut next, Bitmap::new(cells.cells.width(), cells.cells.height(), cells.cells.planes()));
        next.copy_from(&spilt, inside, inside.corner(), Blend::Replace);
    }
    Shape { corner: cells.corner, cells: next }
}

/// The cells at which `combine` gives a bit on any plane.
fn mask_of(a: &Bitmap, b: &Bitmap, combine: impl Fn(u64, u64) -> u64) -> Bitmap {
    let mut mask = Bitmap::new(a.width(), a.height(), 1);
    for row in 0..a.height() {
        for plane in 0..a.planes() {
            let pairs = a.row(row, plane).iter().zip(b.row(row, plane));
            mask.row_mut(row, 0).iter_mut().zip(pairs).for_each(|(word, (&a, &b))| *word |= combine(a, b));
        }
    }
    mask
}

pub fn count(view: &TileView, catalogue: &mut Catalogue, progress: &Progress) -> Result<TileCount> {
    let now = &view.cells;
    let population = view.part(view.tile).map_or(0, |tile| now.cells.stats_of(tile).population);
    if population == 0 {
        return Ok(TileCount::default());
    }
    let stepper = catalogue.stepper.with_walls(view.walls);
    let next = stepped(now, view, &stepper);
    let changed = mask_of(&now.cells, &stepped(&next, view, &stepper).cells, |a, b| a ^ b);
    let changed = Shape { corner: now.corner, cells: changed };
    let mut envelope = mask_of(&now.cells, &next.cells, |a, b| a | b);
    // Widening keeps cells that have a neighbour in common at most two apart, whatever the range.
    if stepper.range() > 1 {
        envelope = Shape { corner: now.corner, cells: envelope }.halo(stepper.range() - 1).view(now.bounds());
    }
    let mut clusters =
        Clusters { view, next: &next, envelope, large: Bitmap::new(now.cells.width(), now.cells.height(), 1) };

    let mut tally = Tally::new(view);
    let traced = trace(clusters.take_restless(&changed), &stepper, &mut clusters, progress)?;
    traced.periodic.iter().for_each(|orbit| tally.add_orbit(orbit, catalogue));
    clusters.take_quiet(view.tile, |_, _| u64::MAX, |cluster| tally.add_quiet(cluster, catalogue));
    let fragments = large::count(view, &next, &changed, clusters.large, catalogue, &mut tally, progress)?;

    let in_fragments: u64 = fragments.iter().map(|fragment| fragment.summary.population).sum();
    let in_tile = |cells: &Shape| !cells.cropped(view.tile).is_empty();
    Ok(TileCount {
        unsettled: population - tally.settled - in_fragments,
        straddler: tally.straddler.take().or_else(|| traced.restless.into_iter().find(in_tile)),
        entries: tally.entries(catalogue),
        fragments,
    })
}
