//! Places and rectangles in two systems that must not be confused. [`Cell`] and [`Area`] count columns and rows from a
//! corner. [`Coord`] and [`Bounds`] are in world coordinates, which are Golly's.

use std::{fmt, ops::Range};

/// A generation's number, as opposed to a count of generations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Generation(pub u64);

impl Generation {
    pub fn plus(self, count: u64) -> Self {
        Self(self.0.saturating_add(count))
    }

    pub fn is_odd(self) -> bool {
        self.0 % 2 == 1
    }

    /// The number of generations from `self` to `later`, or 0 if `later` has passed.
    pub fn until(self, later: Self) -> u64 {
        later.0.saturating_sub(self.0)
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A cell by column and row from the top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
}

impl Cell {
    pub fn new(column: u32, row: u32) -> Self {
        Self { column, row }
    }
}

/// A cell by Golly's coordinates, in which y points down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coord {
    pub x: i64,
    pub y: i64,
}

impl Coord {
    /// No cell's coordinate is further than this from 0, so that sums of a few cannot overflow.
    pub const MAX: i64 = 1 << 61;
    pub fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x.saturating_add(other.x), y: self.y.saturating_add(other.y) }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.times(-1))
    }

    pub fn times(self, factor: i64) -> Self {
        Self { x: self.x.saturating_mul(factor), y: self.y.saturating_mul(factor) }
    }
}

/// A rectangle of columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Area {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub fn new(left: u32, top: u32, width: u32, height: u32) -> Self {
        Self { left, top, width, height }
    }

    #[inline]
    pub fn spanning(columns: Range<u32>, rows: Range<u32>) -> Self {
        Self::new(columns.start, rows.start, columns.len() as u32, rows.len() as u32)
    }

    pub fn of_cell(cell: Cell) -> Self {
        Self::new(cell.column, cell.row, 1, 1)
    }

    pub fn corner(self) -> Cell {
        Cell::new(self.left, self.top)
    }

    /// The first column past the area.
    pub fn right(self) -> u32 {
        self.left + self.width
    }

    /// The first row past the area.
    pub fn bottom(self) -> u32 {
        self.top + self.height
    }

    pub fn columns(self) -> Range<u32> {
        self.left..self.right()
    }

    pub fn rows(self) -> Range<u32> {
        self.top..self.bottom()
    }

    pub fn cells(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::spanning(
            self.left.min(other.left)..self.right().max(other.right()),
            self.top.min(other.top)..self.bottom().max(other.bottom()),
        )
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Option<Self> {
        let part = Self::spanning(
            self.left.max(other.left)..self.right().min(other.right()),
            self.top.max(other.top)..self.bottom().min(other.bottom()),
        );
        (part.cells() > 0).then_some(part)
    }

    /// The area with a margin on every side, for which there must be room on the left and above.
    #[inline]
    pub fn widened(self, margin: u32) -> Self {
        Self::new(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)
    }

    /// The area moved right and down by the column and row of `origin`.
    pub fn offset(self, origin: Cell) -> Self {
        Self { left: self.left + origin.column, top: self.top + origin.row, ..self }
    }

    /// The area cut into strips of `rows` rows, top first.
    pub fn strips_of(self, rows: u32) -> impl Iterator<Item = Self> {
        let tops = self.rows().step_by(rows as usize);
        tops.map(move |top| Self { top, height: rows.min(self.bottom() - top), ..self })
    }

    /// The height of a strip of about two megabytes a plane, the unit in which cells are streamed.
    pub fn strip_rows(self) -> u32 {
        ((1 << 24) / self.width.max(512)).max(1)
    }

    pub fn strips(self) -> impl Iterator<Item = Self> {
        self.strips_of(self.strip_rows())
    }

    /// The area cut into strips eight times as tall, which are worth sharing among threads or sending to a device.
    pub fn batches(self) -> impl Iterator<Item = Self> {
        self.strips_of(8 * self.strip_rows())
    }
}

/// The coordinates from `start` up to `end` along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub start: i64,
    pub end: i64,
}

impl Span {
    pub fn length(self) -> u64 {
        self.end.abs_diff(self.start)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn widened(self, margin: u64) -> Self {
        Self { start: self.start.saturating_sub_unsigned(margin), end: self.end.saturating_add_unsigned(margin) }
    }

    /// The gap between `inner` and the nearer end of this span. The gap is negative if `inner` sticks out.
    pub fn room_round(self, inner: Self) -> i64 {
        inner.start.saturating_sub(self.start).min(self.end.saturating_sub(inner.end))
    }
}

/// A rectangle in Golly's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost x.
    pub x: i64,
    /// The topmost y.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

#[doc(hidden)]
impl Bounds {
    /// Every cell of the plane.
    pub const PLANE: Self =
        Self { x: -Coord::MAX, y: -Coord::MAX, width: 2 * Coord::MAX as u64 + 1, height: 2 * Coord::MAX as u64 + 1 };

    pub fn at(corner: Coord, width: u64, height: u64) -> Self {
        Self { x: corner.x, y: corner.y, width, height }
    }

    pub fn centred(width: u64, height: u64) -> Self {
        Self { x: -((width / 2) as i64), y: -((height / 2) as i64), width, height }
    }

    /// The bounds of `area`, taking column 0 and row 0 to be at (0, 0).
    pub fn of_area(area: Area) -> Self {
        Self::at(Coord::new(area.left.into(), area.top.into()), area.width.into(), area.height.into())
    }

    pub fn between(corner: Coord, end: Coord) -> Self {
        Self::at(corner, end.x.abs_diff(corner.x), end.y.abs_diff(corner.y))
    }

    pub fn of_spans([across, down]: [Span; 2]) -> Self {
        Self::between(Coord::new(across.start, down.start), Coord::new(across.end, down.end))
    }

    /// The rectangle's span across, and then its span down.
    pub fn spans(self) -> [Span; 2] {
        [Span { start: self.x, end: self.end().x }, Span { start: self.y, end: self.end().y }]
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::of_spans([0, 1].map(|axis| self.spans()[axis].union(other.spans()[axis])))
    }

    pub fn widened(self, margin: u64) -> Self {
        Self::of_spans(self.spans().map(|span| span.widened(margin)))
    }

    pub fn corner(self) -> Coord {
        Coord::new(self.x, self.y)
    }

    /// The first x and y past the rectangle.
    pub fn end(self) -> Coord {
        Coord::new(self.x.saturating_add_unsigned(self.width), self.y.saturating_add_unsigned(self.height))
    }

    pub fn middle(self) -> Coord {
        Coord::new(self.x + (self.width / 2) as i64, self.y + (self.height / 2) as i64)
    }

    pub fn shifted(self, by: Coord) -> Self {
        Self { x: self.x.saturating_add(by.x), y: self.y.saturating_add(by.y), ..self }
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Option<Self> {
        let a = self.end();
        let b = other.end();
        let corner = Coord::new(self.x.max(other.x), self.y.max(other.y));
        let end = Coord::new(a.x.min(b.x), a.y.min(b.y));
        (corner.x < end.x && corner.y < end.y).then(|| Self::between(corner, end))
    }

    pub fn cells(self) -> u64 {
        self.width.saturating_mul(self.height)
    }

    /// The columns and rows of this rectangle within `whole`, which holds it and is no larger than a bitmap.
    pub fn within(self, whole: Self) -> Area {
        Area::new((self.x - whole.x) as u32, (self.y - whole.y) as u32, self.width as u32, self.height as u32)
    }

    /// The bounds of `area`, whose columns and rows are counted from this rectangle's corner.
    pub fn part(self, area: Area) -> Self {
        Self::of_area(area).shifted(self.corner())
    }

    /// The rectangle cut into strips, as [`Area::strips`] cuts an area.
    pub fn strips(self) -> impl Iterator<Item = Self> {
        self.within(self).strips().map(move |strip| self.part(strip))
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.intersect(other) == Some(other)
    }

    #[inline]
    pub fn has(self, cell: Coord) -> bool {
        self.contains(Self::at(cell, 1, 1))
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at {}, {}", self.width, self.height, self.x, self.y)
    }
}
