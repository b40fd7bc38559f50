//! Small boards under Life-like rules that are given as data, so that a new rule costs nothing. `shaders/batch/` steps
//! such boards on a GPU.

mod small_board;
mod trials;

pub use small_board::SmallBoard;
pub use trials::judge;
