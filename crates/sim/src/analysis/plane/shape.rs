//! Cells at a place on the plane.

use teralife_core::{Area, Bitmap, Bounds, Coord, bits};

use super::Cluster;

pub fn grown(bounds: Bounds, margin: i64) -> Bounds {
    let side = |side: u64| side.saturating_add_signed(2 * margin);
    Bounds::at(Coord::new(bounds.x - margin, bounds.y - margin), side(bounds.width), side(bounds.height))
}

/// Gives the least rectangle round all the rectangles that are not empty.
pub fn hull(all: impl IntoIterator<Item = Bounds>) -> Option<Bounds> {
    all.into_iter().filter(|bounds| bounds.width > 0).reduce(Bounds::union)
}

pub fn longest_side(bounds: Bounds) -> u64 {
    bounds.width.max(bounds.height)
}

/// Cells at a place. Every method that makes a shape trims it to its cells, so equal bitmaps are the same pattern at
/// two places. A shape that serves as a mask covers its cells that are not dead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub corner: Coord,
    pub cells: Bitmap,
}

/// Builds a bitmap of `bounds` from `word_at`, which gives the 64 cells that start at an x and y on a plane.
#[inline]
fn bitmap_of(bounds: Bounds, planes: u32, word_at: impl Fn(i64, i64, u32) -> u64) -> Bitmap {
    let mut cells = Bitmap::new(bounds.width as u32, bounds.height as u32, planes);
    let last = bits::low((cells.width() + 63) % 64 + 1);
    for row in 0..cells.height() {
        for plane in 0..planes {
            let words = cells.row_mut(row, plane);
            for (index, word) in words.iter_mut().enumerate() {
                *word = word_at(bounds.x + 64 * index as i64, bounds.y + i64::from(row), plane);
            }
            words.last_mut().into_iter().for_each(|word| *word &= last);
        }
    }
    cells
}

/// Gives the box of the live cells, as `Bitmap::stats` does, but far more quickly for a bitmap of a few rows.
fn live_area(cells: &Bitmap) -> Option<Area> {
    let words = cells.words();
    let stride = cells.stride();
    let row_of = |index: usize| (index / (stride * cells.planes() as usize)) as u32;
    let top = row_of(words.iter().position(|&word| word != 0)?);
    let bottom = row_of(words.iter().rposition(|&word| word != 0)?);
    let column = |index: usize| {
        let any = words[index..].iter().step_by(stride).fold(0, |any, word| any | word);
        (any != 0).then_some((64 * index as u32, any))
    };
    let (left, first) = (0..stride).find_map(column)?;
    let (right, last) = (0..stride).rev().find_map(column)?;
    Some(Area::spanning(left + first.trailing_zeros()..right + 64 - last.leading_zeros(), top..bottom + 1))
}

impl Shape {
    pub fn new(corner: Coord, cells: Bitmap) -> Self {
        let Some(area) = live_area(&cells) else { return Self::empty(cells.planes()) };
        let whole = Self { corner, cells };
        if area == whole.cells.area() {
            return whole;
        }
        let bounds = Bounds::of_area(area).shifted(corner);
        Self { corner: bounds.corner(), cells: whole.view(bounds) }
    }

    pub fn empty(planes: u32) -> Self {
        Self { corner: Coord::default(), cells: Bitmap::new(0, 0, planes) }
    }

    /// Joins shapes, which must have no cell in common.
    pub fn union<'a>(shapes: impl IntoIterator<Item = &'a Self, IntoIter: Clone>) -> Self {
        let shapes = shapes.into_iter();
        let planes = shapes.clone().next().map_or(1, |shape| shape.cells.planes());
        let Some(bounds) = hull(shapes.clone().map(Self::bounds)) else { return Self::empty(planes) };
        let mut union =
            Self { corner: bounds.corner(), cells: Bitmap::new(bounds.width as u32, bounds.height as u32, planes) };
        shapes.for_each(|shape| union.add(shape));
        union
    }

    /// Adds the cells of `other` that lie within this shape's bounds.
    pub fn add(&mut self, other: &Self) {
        let Some(shared) = self.bounds().intersect(other.bounds()) else { return };
        let left = (shared.x - self.corner.x) as u32;
        for y in shared.y..shared.end().y {
            for plane in 0..self.cells.planes() {
                let words = self.cells.row_mut((y - self.corner.y) as u32, plane);
                for (index, mask) in bits::words(left..left + shared.width as u32) {
                    words[index] |= other.word(self.corner.x + 64 * index as i64, y, plane) & mask;
                }
            }
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of_area(self.cells.area()).shifted(self.corner)
    }

    pub fn is_empty(&self) -> bool {
        self.cells.width() == 0
    }

    pub fn population(&self) -> u64 {
        if self.cells.planes() > 1 {
            return self.cells.stats().population;
        }
        self.cells.words().iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn shifted(mut self, by: Coord) -> Self {
        self.corner = self.bounds().shifted(by).corner();
        self
    }

    pub fn words(&self) -> u64 {
        self.cells.words().len() as u64
    }

    /// Gives the displacement from this shape's corner to the corner of `other`.
    pub fn way_to(&self, other: &Self) -> Coord {
        other.corner.minus(self.corner)
    }

    #[inline]
    fn word(&self, x: i64, y: i64, plane: u32) -> u64 {
        let row = y - self.corner.y;
        if (0..self.cells.height().into()).contains(&row) {
            bits::window(self.cells.row(row as u32, plane), x - self.corner.x)
        } else {
            0
        }
    }

    /// Gives a bit for each of the 64 cells from (x, y) rightwards, which is set if the cell is not dead.
    #[inline]
    pub fn occupied(&self, x: i64, y: i64) -> u64 {
        (0..self.cells.planes()).fold(0, |any, plane| any | self.word(x, y, plane))
    }

    pub fn has(&self, cell: Coord) -> bool {
        self.occupied(cell.x, cell.y) & 1 == 1
    }

    /// The cells that are not dead, with their states, in reading order.
    pub fn live(&self) -> impl Iterator<Item = (Coord, u8)> {
        (0..self.cells.height()).flat_map(move |row| {
            self.cells.runs(row).flat_map(move |run| {
                let coord = move |column| Coord::new(self.corner.x + i64::from(column), self.corner.y + i64::from(row));
                (run.column..run.column + run.length).map(move |column| (coord(column), run.state))
            })
        })
    }

    pub fn first_cell(&self) -> Coord {
        let words = (0..self.cells.width()).step_by(64).map(|column| (column, self.cells.occupied(0, column.into())));
        let column =
            words.into_iter().find(|&(_, word)| word != 0).map_or(0, |(column, word)| column + word.trailing_zeros());
        Coord::new(self.corner.x + i64::from(column), self.corner.y)
    }

    /// Gives the cells within `bounds` as a bitmap of exactly that size.
    pub fn view(&self, bounds: Bounds) -> Bitmap {
        bitmap_of(bounds, self.cells.planes(), |x, y, plane| self.word(x, y, plane))
    }

    pub fn cropped(&self, bounds: Bounds) -> Self {
        let part = self.bounds().intersect(bounds);
        part.map_or_else(|| Self::empty(self.cells.planes()), |part| Self::new(part.corner(), self.view(part)))
    }

    pub fn within(&self, mask: &Self) -> Self {
        let planes = self.cells.planes();
        let Some(shared) = self.bounds().intersect(mask.bounds()) else { return Self::empty(planes) };
        Self::new(
            shared.corner(),
            bitmap_of(shared, planes, |x, y, plane| self.word(x, y, plane) & mask.occupied(x, y)),
        )
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.within(other) == *other
    }

    pub fn meets(&self, other: &Self) -> bool {
        let Some(shared) = self.bounds().intersect(other.bounds()) else { return false };
        let meets_in_row =
            |y| (shared.x..shared.end().x).step_by(64).any(|x| self.occupied(x, y) & other.occupied(x, y) != 0);
        (shared.y..shared.end().y).any(meets_in_row)
    }

    /// Whether a cell of this shape is at most `distance` king's moves from one of `other`, once that is moved by `shift`.
    pub fn is_near(&self, other: &Self, shift: Coord, distance: u32) -> bool {
        let around = grown(other.bounds().shifted(shift), distance.into());
        self.bounds().intersect(around).is_some()
            && self.cropped(around).halo(distance).shifted(shift.times(-1)).meets(other)
    }

    /// Whether `part` is among the cells, and no other cell touches it.
    pub fn has_island(&self, part: &Self) -> bool {
        self == part || self.within(&part.halo(1)) == *part
    }

    /// The cells at which `combine` gives a bit on any plane, for two blocks of the same bounds.
    pub fn mask_with(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Bitmap {
        let [a, b] = [&self.cells, &other.cells];
        let mut mask = Bitmap::new(a.width(), a.height(), 1);
        for row in 0..a.height() {
            for plane in 0..a.planes() {
                let pairs = a.row(row, plane).iter().zip(b.row(row, plane));
                mask.row_mut(row, 0).iter_mut().zip(pairs).for_each(|(word, (&a, &b))| *word |= combine(a, b));
            }
        }
        mask
    }

    /// A mask of the cells whose states differ.
    pub fn differences(&self, other: &Self) -> Self {
        let Some(bounds) = hull([self.bounds(), other.bounds()]).filter(|_| self != other) else {
            return Self::empty(1);
        };
        let planes = 0..self.cells.planes();
        let differ =
            |x, y, _| planes.clone().fold(0, |any, plane| any | (self.word(x, y, plane) ^ other.word(x, y, plane)));
        Self::new(bounds.corner(), bitmap_of(bounds, 1, differ))
    }

    /// Gives a mask of the cells that are at most `distance` king's moves from a cell of this shape.
    pub fn halo(&self, distance: u32) -> Self {
        if self.is_empty() {
            return Self::empty(1);
        }
        let bounds = grown(self.bounds(), distance.into());
        let mut cells = bitmap_of(bounds, 1, |x, y, _| self.occupied(x, y));
        let stride = cells.stride();
        let words = cells.words_mut();
        // The margin keeps a row's cells from spreading into the next, so the rows can be taken as one.
        for _ in 0..distance {
            let mut before = 0;
            for index in 0..words.len() {
                let word = words[index];
                let after = words.get(index + 1).copied().unwrap_or(0);
                words[index] = word | word << 1 | word >> 1 | before >> 63 | after << 63;
                before = word;
            }
            (stride..words.len()).for_each(|index| words[index - stride] |= words[index]);
            (stride..words.len()).rev().for_each(|index| words[index] |= words[index - stride]);
        }
        Self { corner: bounds.corner(), cells }
    }

    /// The sets of cells that touch, in the order of their first cells.
    pub fn islands(&self) -> Vec<Self> {
        let mut mask = bitmap_of(self.bounds(), 1, |x, y, _| self.occupied(x, y));
        let mut islands = Vec::new();
        Cluster::take_each::<1>(&mut mask, self.cells.area(), |_, _| u64::MAX, |island| islands.push(island.of(self)));
        islands
    }
}
