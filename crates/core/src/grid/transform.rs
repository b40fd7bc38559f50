//! Flips and quarter turns of a rectangle of cells.

use super::{Area, Bitmap, Bounds, Cell, Coord, bits};

/// A flip or a quarter turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Transform {
    FlipLeftRight,
    FlipTopBottom,
    Clockwise,
    Anticlockwise,
}

#[doc(hidden)]
impl Transform {
    /// The width and height of a rectangle after the transform.
    pub fn extent<T>(self, width: T, height: T) -> (T, T) {
        match self {
            Self::FlipLeftRight | Self::FlipTopBottom => (width, height),
            Self::Clockwise | Self::Anticlockwise => (height, width),
        }
    }

    /// The rectangle that `bounds` becomes when it is transformed and put down with its corner at `to`.
    pub fn landing(self, bounds: Bounds, to: Coord) -> Bounds {
        let (width, height) = self.extent(bounds.width, bounds.height);
        Bounds::at(to, width, height)
    }

    /// Where a cell of a `width` by `height` rectangle lands in the transformed rectangle.
    pub fn apply(self, cell: Cell, width: u32, height: u32) -> Cell {
        let from_right = width - 1 - cell.column;
        let from_bottom = height - 1 - cell.row;
        match self {
            Self::FlipLeftRight => Cell::new(from_right, cell.row),
            Self::FlipTopBottom => Cell::new(cell.column, from_bottom),
            Self::Clockwise => Cell::new(from_bottom, cell.column),
            Self::Anticlockwise => Cell::new(cell.row, from_right),
        }
    }

    /// Where `part` of `whole` lands, counted from the corner of the transformed whole.
    pub fn image(self, part: Area, whole: Area) -> Area {
        self.image_within(Bounds::of_area(part), Bounds::of_area(whole)).within(Bounds::centred(0, 0))
    }

    /// As [`Self::image`], for rectangles of any size.
    pub fn image_within(self, part: Bounds, whole: Bounds) -> Bounds {
        let [left, top] = [part.x - whole.x, part.y - whole.y];
        let [right, bottom] = [whole.end().x - part.end().x, whole.end().y - part.end().y];
        let corner = match self {
            Self::FlipLeftRight => Coord::new(right, top),
            Self::FlipTopBottom => Coord::new(left, bottom),
            Self::Clockwise => Coord::new(bottom, left),
            Self::Anticlockwise => Coord::new(top, right),
        };
        self.landing(part, corner)
    }
}

/// Exchanges the rows and columns of 64x64 bits, by swapping ever smaller quarters.
fn transpose(block: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let lower = u64::MAX / ((1 << half) + 1);
        for row in (0..64).filter(|row| row & half == 0) {
            let differs = (block[row] >> half ^ block[row + half]) & lower;
            block[row] ^= differs << half;
            block[row + half] ^= differs;
        }
    }
}

impl Bitmap {
    pub fn transformed(&self, transform: Transform) -> Self {
        let (width, height) = transform.extent(self.width(), self.height());
        let mut transformed = Self::new(width, height, self.planes());
        for plane in 0..self.planes() {
            for top in (0..height).step_by(64) {
                for index in 0..width.div_ceil(64) {
                    let block = self.transformed_block(transform, plane, Cell::new(64 * index, top));
                    for (row, word) in (top..height).zip(block) {
                        transformed.row_mut(row, plane)[index as usize] = word;
                    }
                }
            }
        }
        transformed
    }

    /// The 64x64 bits of the transformed bitmap's `plane` that start at `corner`.
    fn transformed_block(&self, transform: Transform, plane: u32, corner: Cell) -> [u64; 64] {
        let left = i64::from(corner.column);
        let top = i64::from(corner.row);
        let width = i64::from(self.width());
        let height = i64::from(self.height());
        let word = |column, row| {
            if (0..height).contains(&row) { bits::window(self.row(row as u32, plane), column) } else { 0 }
        };
        let mut block = std::array::from_fn(|line| match (transform, line as i64) {
            (Transform::FlipLeftRight, line) => word(width - 64 - left, top + line).reverse_bits(),
            (Transform::FlipTopBottom, line) => word(left, height - 1 - top - line),
            (Transform::Clockwise, line) => word(top, height - 1 - left - line),
            (Transform::Anticlockwise, line) => word(width - 64 - top, left + line).reverse_bits(),
        });
        if matches!(transform, Transform::Clockwise | Transform::Anticlockwise) {
            transpose(&mut block);
        }
        block
    }
}

#[test]
fn a_turned_bitmap_has_each_cell_where_the_turn_takes_it() {
    let area = Area::new(0, 0, 130, 67);
    let cells = super::Soup::new(0.5, 1).cells(area, area, 2);
    for transform in
        [Transform::FlipLeftRight, Transform::FlipTopBottom, Transform::Clockwise, Transform::Anticlockwise]
    {
        let (width, height) = transform.extent(area.width, area.height);
        let mut expected = Bitmap::new(width, height, 2);
        for cell in area.rows().flat_map(|row| area.columns().map(move |column| Cell::new(column, row))) {
            expected.set(transform.apply(cell, area.width, area.height), cells.get(cell));
        }
        assert!(cells.transformed(transform) == expected, "{transform:?}");
    }
}
