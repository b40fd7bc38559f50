//! Counts the quiet clusters of one tile.
//!
//! The whole view is stepped twice. A cluster that is then unchanged is quiet, as nearly all ash is, and is looked up by
//! its shape. Any other is left to a look ahead, and is unsettled if none has taken it.

use teralife_core::{Bitmap, Progress};

use super::{Entry, catalogue::Catalogue, giants::Fragment, large, tally::Tally, tile_view::TileView};
use crate::{
    Result,
    analysis::lookahead::DISTURBED_WITHIN,
    plane::{Cluster, Shape, grown, longest_side},
};

#[derive(Default)]
pub struct TileCount {
    pub entries: Vec<Entry>,
    pub fragments: Vec<Fragment>,
    /// The tile's live cells that are in no object and in no fragment.
    pub unsettled: u64,
    /// The last object that sticks out of the tile.
    pub straddler: Option<Shape>,
}

/// Takes the clusters that have a cell in `changed` out of the `envelope`. Gives those that are too large to be seen whole.
fn take_restless(view: &TileView, changed: &Shape, envelope: &mut Bitmap) -> Bitmap {
    let whole = envelope.area();
    let mut large = Bitmap::new(whole.width, whole.height, 1);
    // A cell that is born two steps on is in no cluster, but it is next to one.
    let restless = changed.halo(view.range).view(changed.bounds());
    let mut has_fire = false;
    Cluster::take_each::<2>(
        envelope,
        whole,
        |row, index| restless.row(row, 0)[index],
        |cluster| {
            if longest_side(cluster.bounds_in(&view.cells)) > view.longest_side {
                cluster.add_to(&mut large);
                has_fire = true;
            }
        },
    );
    if has_fire {
        // A large fire is not followed, so the clusters close to it cannot be known to last.
        let flames =
            changed.within(&Shape::new(changed.corner, large.clone())).cropped(grown(changed.bounds(), -view.rim));
        let heat = flames.halo(DISTURBED_WITHIN * view.range).view(changed.bounds());
        Cluster::take_each::<2>(
            envelope,
            whole,
            |row, index| heat.row(row, 0)[index],
            |cluster| cluster.add_to(&mut large),
        );
    }
    large
}

pub fn count(view: &TileView, catalogue: &mut Catalogue, progress: &Progress) -> Result<TileCount> {
    let now = &view.cells;
    let Some(tile) = view.part(view.tile) else { return Ok(TileCount::default()) };
    let population = now.cells.stats_of(tile).population;
    if population == 0 {
        return Ok(TileCount::default());
    }
    let stepper = catalogue.stepper.with_walls(view.layout.walls);
    let next = stepper.step_block(now);
    let changed = Shape { corner: now.corner, cells: now.mask_with(&stepper.step_block(&next), |a, b| a ^ b) };
    let mut envelope = stepper.envelope(now, &next);
    let mut large = take_restless(view, &changed, &mut envelope);

    let mut tally = Tally::new(view);
    Cluster::take_each::<2>(
        &mut envelope,
        tile,
        |_, _| u64::MAX,
        |cluster| {
            if view.is_small(cluster.bounds_in(now)) {
                tally.add_quiet(cluster, catalogue)
            } else {
                cluster.add_to(&mut large)
            }
        },
    );
    let fragments = large::count(view, &next, &changed, large, catalogue, &mut tally, progress)?;
    let in_fragments: u64 = fragments.iter().map(|fragment| fragment.summary.population).sum();
    Ok(TileCount {
        unsettled: population - tally.settled - in_fragments,
        straddler: tally.straddler.take(),
        entries: tally.entries(catalogue),
        fragments,
    })
}
