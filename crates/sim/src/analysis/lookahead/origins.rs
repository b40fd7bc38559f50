//! The clusters that the board has at the start. They are read only as something comes near them.

use rustc_hash::FxHashSet;
use teralife_core::{Bounds, Coord};

use super::{
    SHORTEST_LIFE, Setting,
    squares::{Square, SquareIndex, Squares},
};
use crate::{
    Result,
    plane::{Cluster, Orbit, Shape, grown, longest_side},
};

/// A square is first read with a margin of this many times the range, which holds nearly any cluster of ash.
const FIRST_MARGIN: i64 = 14;
/// What is within this many cells, times the range, of a fire that is too large to be followed has not settled.
pub const DISTURBED_WITHIN: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// The cluster stays in place and has this period, which is 1 or 2.
    Quiet(u64),
    Restless,
    /// The cluster is too large to be followed.
    Vast,
    /// The cluster is restless, and was met too late to be followed.
    Missed,
}

impl Nature {
    pub fn is_followed(self) -> bool {
        !matches!(self, Self::Vast | Self::Missed)
    }
}

pub struct Origin {
    pub cells: Shape,
    pub nature: Nature,
    pub group: usize,
    /// The step at which the cluster was first stepped.
    pub woken_at: Option<u64>,
    /// Whether anything that has been found has cells of this cluster.
    pub is_claimed: bool,
    /// Whether the cluster's first cell is among them.
    pub is_explained: bool,
}

pub struct Origins<'a> {
    setting: &'a Setting<'a>,
    pub squares: Squares,
    pub all: Vec<Origin>,
    index: SquareIndex,
    read: FxHashSet<Square>,
    first_cells: FxHashSet<Coord>,
    /// A box round all the quiet cells.
    quiet: Option<Bounds>,
    /// The number of words that have been read.
    pub words: u64,
}

impl<'a> Origins<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Self {
        let squares = Squares::for_range(setting.stepper.range());
        Self {
            setting,
            squares,
            all: Vec::new(),
            index: SquareIndex::new(squares),
            read: FxHashSet::default(),
            first_cells: FxHashSet::default(),
            quiet: crate::plane::hull(setting.quiet.iter().copied()),
            words: 0,
        }
    }

    /// The squares within `bounds` that have not been read and may have quiet cells.
    pub fn unread(&self, bounds: Bounds) -> Vec<Square> {
        let squares =
            self.quiet.and_then(|quiet| quiet.intersect(bounds)).into_iter().flat_map(|part| self.squares.under(part));
        squares.filter(|square| !self.read.contains(square)).collect()
    }

    pub fn add(&mut self, cells: Shape, nature: Nature, group: usize) -> usize {
        self.index.add(self.all.len(), cells.bounds(), |_| true);
        self.all.push(Origin { cells, nature, group, woken_at: None, is_claimed: false, is_explained: false });
        self.all.len() - 1
    }

    pub fn holder_of(&self, cell: Coord) -> Option<usize> {
        self.index.near(Bounds::at(cell, 1, 1)).find(|&origin| self.all[origin].cells.has(cell))
    }

    /// Gives the new clusters in and beside a square. A cluster that is too large is added as a vast one.
    pub fn read(&mut self, square: Square) -> Result<Vec<Shape>> {
        let Setting { stepper, longest_side: longest, .. } = *self.setting;
        let range = i64::from(stepper.range());
        let seeds = grown(self.squares.bounds(square), range);
        let mut clusters = Vec::new();
        let mut margin = FIRST_MARGIN * range;
        let mut is_unfinished = self.read.insert(square);
        while std::mem::take(&mut is_unfinished) {
            let now = (self.setting.read)(grown(seeds, margin))?;
            self.words += now.words();
            if now.cells.words().iter().all(|&word| word == 0) {
                break;
            }
            let inland = grown(now.bounds(), -4 * range);
            let mut envelope = stepper.envelope(&now, &stepper.step_block(&now));
            Cluster::take_each::<2>(
                &mut envelope,
                seeds.within(now.bounds()),
                |_, _| u64::MAX,
                |cluster| {
                    let bounds = cluster.bounds_in(&now);
                    let cells = cluster.of(&now);
                    if longest_side(bounds) <= longest && inland.contains(bounds) {
                        clusters.extend(
                            Some(cells)
                                .filter(|cells| !cells.is_empty() && self.first_cells.insert(cells.first_cell())),
                        );
                        return;
                    }
                    let nearby = cells.cropped(grown(seeds, 3 * range));
                    if nearby.islands().iter().all(|island| self.holder_of(island.first_cell()).is_some()) {
                        return;
                    }
                    if longest_side(bounds) > longest {
                        self.add(cells.cropped(inland), Nature::Vast, 0);
                    } else {
                        is_unfinished = true;
                    }
                },
            );
            margin *= 3;
        }
        Ok(clusters)
    }

    /// Whether a vast cluster has changing cells so near to `bounds` that nothing there is known to last.
    pub fn is_near_vast_fire(&self, bounds: Bounds) -> bool {
        let stepper = self.setting.stepper;
        let near = bounds.widened((DISTURBED_WITHIN * stepper.range()).into());
        self.index.near(near).map(|origin| &self.all[origin]).filter(|origin| origin.nature == Nature::Vast).any(
            |origin| {
                let cells = origin.cells.cropped(near.widened(stepper.reach().into()));
                !cells.differences(&stepper.step(&stepper.step(&cells))).cropped(near).is_empty()
            },
        )
    }

    /// Whether a small periodic pattern at the start outlasts the first steps of the cluster that it is in. A fire may
    /// leave a blinker just where it once had three cells in a row.
    pub fn lets_last(&self, orbit: &Orbit) -> bool {
        let stepper = self.setting.stepper;
        let Some(cluster) = self.holder_of(orbit.first.first_cell()).map(|origin| &self.all[origin].cells) else {
            return false;
        };
        let lasts = || {
            let around =
                cluster.cropped(orbit.first.bounds().widened(2 * (SHORTEST_LIFE + 1) * u64::from(stepper.range())));
            let later = (0..SHORTEST_LIFE).fold(around, |cells, _| stepper.step(&cells));
            later.has_island(
                &orbit.after(SHORTEST_LIFE as i64, &stepper.with_walls(stepper.walls.filter(|_| !orbit.moves()))),
            )
        };
        !cluster.contains(&orbit.first) || *cluster == orbit.first || lasts()
    }

    /// The cluster that had `island` at the start, with no other cell touching it.
    fn holder_of_island(&self, island: &Shape) -> Option<usize> {
        let is_whole = |origin: &Origin| origin.nature.is_followed() && origin.cells.has_island(island);
        self.holder_of(island.first_cell()).filter(|&origin| is_whole(&self.all[origin]))
    }

    /// If all the islands of the `parts` were there at the start, marks their clusters and gives one of them.
    pub fn claim<'s>(&mut self, parts: impl IntoIterator<Item = &'s Shape>) -> Option<usize> {
        let mut holders = Vec::new();
        for part in parts {
            self.holder_of(part.first_cell())?;
            for island in part.islands() {
                holders.push((self.holder_of_island(&island)?, island.first_cell()));
            }
        }
        for &(origin, first_cell) in &holders {
            let origin = &mut self.all[origin];
            origin.is_claimed = true;
            origin.is_explained |= origin.cells.first_cell() == first_cell;
        }
        holders.first().map(|&(origin, _)| origin)
    }
}
