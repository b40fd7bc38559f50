//! A square of cells round one small pattern, of which only the middle is usually touched.

use teralife_core::{Area, Bitmap, Cell, bits};

use super::PASS;

/// The words in a line. A line is an odd number of cache lines long, so that a column's rows fall into every set of the cache.
const WORDS: usize = 24;
pub(super) const BYTES: usize = 8 * WORDS;

pub struct Field {
    /// A line for each plane of each row.
    pub(super) lines: Vec<[u64; WORDS]>,
    pub(super) planes: usize,
    /// Boxes round the cells that differ from the pass before.
    pub(super) changes: Vec<Area>,
    /// A box round all the live cells, which may be larger than it has to be.
    pub(super) reach: Option<Area>,
}

impl Field {
    pub const SIDE: u32 = 64 * WORDS as u32;
    /// The part that cells have to be in for a field to be stepped.
    pub const ROOM: Area =
        Area { left: 4 * PASS, top: 4 * PASS, width: Self::SIDE - 64 - 8 * PASS, height: Self::SIDE - 8 * PASS };

    pub fn new(planes: u32) -> Self {
        let planes = planes as usize;
        Self { lines: vec![[0; WORDS]; Self::SIDE as usize * planes], planes, changes: Vec::new(), reach: None }
    }

    fn lines_of(&self, area: Area) -> std::ops::Range<usize> {
        area.top as usize * self.planes..area.bottom() as usize * self.planes
    }

    pub fn clear(&mut self) {
        self.changes.clear();
        let Some(reach) = self.reach.take() else { return };
        let lines = self.lines_of(reach);
        for (index, _) in bits::words(reach.columns()) {
            self.lines[lines.clone()].iter_mut().for_each(|line| line[index] = 0);
        }
    }

    /// A box round all the live cells. It grows with every pass, until it is [tightened](Self::tighten).
    pub fn reach(&self) -> Option<Area> {
        self.reach
    }

    pub fn tighten(&mut self) {
        self.reach = self.reach.and_then(|reach| self.live_box(reach));
    }

    pub fn has_room(&self) -> bool {
        self.reach.is_none_or(|reach| Self::ROOM.union(reach) == Self::ROOM)
    }

    /// Boxes round the cells that the last pass has changed.
    pub fn changes(&self) -> &[Area] {
        &self.changes
    }

    /// Has the next pass step `area`, as it must after an edit.
    pub fn wake(&mut self, area: Area) {
        self.changes.push(area);
    }

    /// Adds cells where the field is empty, or takes the same cells away again. They must lie within [`Self::ROOM`].
    pub fn toggle(&mut self, corner: Cell, cells: &Bitmap) {
        let area = cells.area().offset(corner);
        self.reach = Some(self.reach.map_or(area, |reach| reach.union(area)));
        let lines = self.lines_of(area);
        for (line, words) in self.lines[lines].iter_mut().zip(cells.words().chunks(cells.stride())) {
            for (index, _) in bits::words(area.columns()) {
                line[index] ^= bits::window(words, 64 * index as i64 - i64::from(area.left));
            }
        }
    }

    pub fn read(&self, area: Area) -> Bitmap {
        let mut cells = Bitmap::new(area.width, area.height, self.planes as u32);
        let stride = cells.stride();
        for (words, line) in cells.words_mut().chunks_mut(stride).zip(&self.lines[self.lines_of(area)]) {
            (0..).zip(words).for_each(|(index, word)| *word = bits::window(line, 64 * index + i64::from(area.left)));
        }
        cells.trim();
        cells
    }

    /// As [`Self::live_box`], for an area whose rows lie within eight bytes.
    fn narrow_live_box(&self, area: Area) -> Option<Area> {
        let lines: &[[u8; BYTES]] = bytemuck::cast_slice(&self.lines[self.lines_of(area)]);
        let byte = (area.left as usize / 8).min(BYTES - 8);
        let mask = bits::low(area.width) << (area.left % 8);
        let [mut any, mut first, mut last] = [0; 3];
        for (number, line) in (0..).zip(lines) {
            let word = u64::from_le_bytes(line[byte..].as_chunks().0[0]) & mask;
            any |= word;
            first += u64::from(any == 0);
            last = if word == 0 { last } else { number };
        }
        let left = 8 * byte as u32;
        let row = |line: u64| area.top + line as u32 / self.planes as u32;
        (any != 0).then(|| {
            Area::spanning(left + any.trailing_zeros()..left + 64 - any.leading_zeros(), row(first)..row(last) + 1)
        })
    }

    /// The least box round the live cells of `area`.
    pub fn live_box(&self, area: Area) -> Option<Area> {
        if area.width <= 56 && area.left < Self::SIDE - 64 {
            return self.narrow_live_box(area);
        }
        let lines = &self.lines[self.lines_of(area)];
        let is_live = |line: &[u64; WORDS]| bits::words(area.columns()).any(|(index, mask)| line[index] & mask != 0);
        let first = lines.iter().position(is_live)?;
        let last = lines.iter().rposition(is_live)?;
        let columns = |(index, mask): (usize, u64)| {
            let any = lines[first..=last].iter().fold(0, |any, line| any | line[index % WORDS]) & mask;
            (any != 0).then(|| 64 * index as u32 + any.trailing_zeros()..64 * index as u32 + 64 - any.leading_zeros())
        };
        let left = bits::words(area.columns()).find_map(columns)?;
        let further = bits::words(left.end.next_multiple_of(64).min(area.right())..area.right());
        let right = further.rev().find_map(columns).map_or(left.end, |right| right.end);
        let row = |line: usize| area.top + (line / self.planes) as u32;
        Some(Area::spanning(left.start..right, row(first)..row(last) + 1))
    }
}
