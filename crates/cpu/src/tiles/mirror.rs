//! Tiles that step a board whose cells are read and edited in a bitmap. Each side is brought up to date from the other
//! only when it is needed, and only where it is behind.

use std::{ops::Range, time::Instant};

use teralife_core::{Area, Bitmap, Bounds, Spec, bits};

use super::{
    Tiles,
    shape::{HEIGHT, TilePlace, TileShape},
    store::Rows,
};
use crate::kernels::RangeOneKernels;

/// A set of places on a board.
struct TilePlaces {
    /// A bit for each place.
    bits: Bitmap,
    /// The rows outside which no bit is set, which spares most calls a search.
    rows: Range<u32>,
}

impl TilePlaces {
    fn new(shape: TileShape, board: Area) -> Self {
        let Area { width, height, .. } = Self::under(shape, board);
        Self { bits: Bitmap::new(width, height, 1), rows: 0..0 }
    }

    /// The tiles that hold any cell of `area`, as columns and rows of tiles.
    fn under(shape: TileShape, area: Area) -> Area {
        let [width, height] = [shape.width() as u32, HEIGHT as u32];
        Area::spanning(
            area.left / width..area.right().div_ceil(width),
            area.top / height..area.bottom().div_ceil(height),
        )
    }

    #[inline]
    fn add(&mut self, place: TilePlace) {
        self.bits.row_mut(place.down as u32, 0)[place.across as usize / 64] |= 1 << (place.across % 64);
        let row = place.down as u32;
        self.rows =
            if self.rows.is_empty() { row..row + 1 } else { self.rows.start.min(row)..self.rows.end.max(row + 1) };
    }

    /// Takes out the places within `tiles`, in reading order, and gives each to `visit`.
    fn take(&mut self, tiles: Area, mut visit: impl FnMut(TilePlace)) {
        for down in tiles.top.max(self.rows.start)..tiles.bottom().min(self.rows.end) {
            for (index, mask) in bits::words(tiles.columns()) {
                let word = &mut self.bits.row_mut(down, 0)[index];
                let mut taken = *word & mask;
                *word &= !mask;
                while taken != 0 {
                    visit(TilePlace {
                        across: 64 * index as i64 + i64::from(taken.trailing_zeros()),
                        down: down.into(),
                    });
                    taken &= taken - 1;
                }
            }
        }
        if tiles.width == self.bits.width() && tiles.rows().contains(&self.rows.start) {
            self.rows.start = tiles.bottom();
        }
    }
}

pub struct TiledBitmap {
    tiles: Tiles,
    board: Area,
    /// Where the tiles are ahead of the bitmap.
    stepped: TilePlaces,
    /// Whether `stepped` lacks the tiles' latest changes, which are added only when the bitmap is next needed.
    has_unlisted_changes: bool,
    /// Where the bitmap is ahead of the tiles.
    edited: TilePlaces,
}

impl TiledBitmap {
    /// The most bytes that tiles can take for this board: all of them in the store, and all changed by a pass.
    pub fn most_bytes(spec: &Spec, shape: TileShape) -> u64 {
        const LINKS_AND_INDEX: u64 = 128;
        TilePlaces::under(shape, spec.area()).cells()
            * (2 * u64::from(spec.rule.planes()) * size_of::<Rows>() as u64 + LINKS_AND_INDEX)
    }

    /// Tiles for a bitmap that is taken to be empty, except where it is then said to be [edited](Self::note_edit).
    pub fn new(spec: &Spec, shape: TileShape) -> Self {
        let board = spec.area();
        let tiles = Tiles::new(spec, shape, TilePlaces::under(shape, board).cells() as usize);
        Self {
            tiles,
            board,
            stepped: TilePlaces::new(shape, board),
            has_unlisted_changes: false,
            edited: TilePlaces::new(shape, board),
        }
    }

    /// The bytes that hold cells between passes.
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.tiles.store.cells[..]) as u64
    }

    pub fn shape(&self) -> TileShape {
        self.tiles.shape
    }

    /// The cells of all the tiles that exist.
    pub fn stored_cells(&self) -> u64 {
        self.tiles.store.count() as u64 * self.shape().cells()
    }

    /// The cells of the tiles in the latest pass.
    pub fn stepped_cells(&self) -> u64 {
        self.tiles.due.len() as u64 * self.shape().cells()
    }

    pub fn unfinished_length(&self) -> Option<u32> {
        self.tiles.in_flight.map(|(length, _)| length)
    }

    /// Notes that `area` of the bitmap has been edited. The area must have been [written](Self::write) before that.
    pub fn note_edit(&mut self, area: Area) {
        self.shape().places_under(Bounds::of_area(area)).for_each(|place| self.edited.add(place));
    }

    fn area_of(shape: TileShape, board: Area, place: TilePlace) -> Area {
        let corner = shape.bounds(place).corner();
        let [left, top] = [corner.x as u32, corner.y as u32];
        Area::spanning(left..board.width.min(left + shape.width() as u32), top..board.height.min(top + HEIGHT as u32))
    }

    /// Brings the bitmap up to date in `area`, and tells `written` each rectangle that this changes.
    pub fn write(&mut self, area: Area, cells: &mut Bitmap, mut written: impl FnMut(Area)) {
        let shape = self.shape();
        if std::mem::take(&mut self.has_unlisted_changes) {
            let Tiles { changed, store, .. } = &mut self.tiles;
            // An id may have been freed or used again since, but any place is safe to write.
            changed.ids().for_each(|id| self.stepped.add(store.place(id)));
            changed.clear();
        }
        self.stepped.take(TilePlaces::under(shape, area), |place| {
            let area = Self::area_of(shape, self.board, place);
            // A tile starts at a byte, and the bits that it has past the board's width are zero, as the bitmap's are.
            let first = area.left as usize / 8;
            let length = area.width.div_ceil(8) as usize;
            for (plane, rows) in (0..).zip(self.tiles.planes_at(place)) {
                for (row, word) in area.rows().zip(rows.0) {
                    let bytes: &mut [u8] = bytemuck::cast_slice_mut(cells.row_mut(row, plane));
                    bytes[first..][..length].copy_from_slice(&(word >> shape.halo()).to_le_bytes()[..length]);
                }
            }
            written(area);
        });
    }

    /// Brings the tiles up to date until the deadline, and says whether they now are.
    pub fn read_edits(&mut self, cells: &Bitmap, deadline: Instant) -> bool {
        if self.edited.rows.is_empty() {
            return true;
        }
        let shape = self.shape();
        let mut planes = vec![Rows::default(); cells.planes() as usize];
        for row in self.edited.rows.clone() {
            self.edited.take(Area::new(0, row, self.edited.bits.width(), 1), |place| {
                let area = Self::area_of(shape, self.board, place);
                for (plane, rows) in (0..).zip(&mut planes) {
                    *rows = Rows::default();
                    for (row, word) in area.rows().zip(&mut rows.0) {
                        *word =
                            bits::window(cells.row(row, plane), area.left.into()) << shape.halo() & shape.own_bits();
                    }
                }
                self.tiles.put(place, &planes);
            });
            if Instant::now() >= deadline {
                break;
            }
        }
        self.edited.rows.is_empty()
    }

    /// Works on a pass, as `Tiles::step` does. Every edit must have been [read](Self::read_edits).
    pub fn step(&mut self, kernels: &RangeOneKernels, length: u32, is_shared: bool, deadline: Instant) -> bool {
        let is_done = self.tiles.step([kernels; 2], length, is_shared, deadline);
        if is_done {
            self.has_unlisted_changes = true;
            self.tiles.removed.drain(..).for_each(|place| self.stepped.add(place));
        }
        is_done
    }

    fn with_edited(&self, places: impl Iterator<Item = TilePlace>) -> impl Iterator<Item = Area> {
        let bits = &self.edited.bits;
        let edited = self.edited.rows.clone().flat_map(move |down| {
            let columns = bits.runs(down).flat_map(|run| run.column..run.column + run.length);
            columns.map(move |across| TilePlace { across: across.into(), down: down.into() })
        });
        places.chain(edited).map(|place| Self::area_of(self.shape(), self.board, place))
    }

    /// Areas outside which no cell will differ after the next pass, unless that is shorter than the last.
    pub fn awake(&self) -> impl Iterator<Item = Area> {
        self.with_edited(self.tiles.awake.ids().map(|id| self.tiles.store.place(id)))
    }

    /// Areas outside which every cell is dead.
    pub fn occupied(&self) -> impl Iterator<Item = Area> {
        self.with_edited(self.tiles.store.ids().map(|id| self.tiles.store.place(id)))
    }
}
