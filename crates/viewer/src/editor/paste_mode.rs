//! How a paste meets the cells under it.

use teralife_core::Bitmap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// The paste's live cells are added to the board's.
    #[default]
    Or,
    /// The paste replaces all that is under its box.
    Copy,
    /// The paste's cells are added, but a cell that both the paste and the board have dies.
    Xor,
    /// Only the board's cells that lie under the paste's live cells stay.
    And,
}

impl PasteMode {
    pub const ALL: [Self; 4] = [Self::Or, Self::Copy, Self::Xor, Self::And];

    pub fn name(self) -> &'static str {
        ["Or", "Copy", "Xor", "And"][self as usize]
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// Combines the paste with the board's cells. The two bitmaps must have the same size and planes.
    pub(super) fn combine(self, mut board: Bitmap, paste: &Bitmap) -> Bitmap {
        for row in 0..board.height() {
            for index in 0..board.stride() {
                let on_board = board.occupied(row, 64 * index as i64);
                let in_paste = paste.occupied(row, 64 * index as i64);
                let (kept, taken) = match self {
                    Self::Or => (!in_paste, in_paste),
                    Self::Copy => (0, in_paste),
                    Self::Xor => (!in_paste, !on_board),
                    Self::And => (in_paste, 0),
                };
                for plane in 0..board.planes() {
                    let word = &mut board.row_mut(row, plane)[index];
                    *word = *word & kept | paste.row(row, plane)[index] & taken;
                }
            }
        }
        board
    }
}
