//! Steps many young patterns together, each in a field of its own.
//!
//! A small soup is a few fires among ash, and a grid of tiles would cut most of them in two or four. So a field keeps a box
//! round each of its changes, and a pass steps a window that is laid over that box, wherever it is:
//!
//! ```text
//! bit 0   4   8            56  60  64
//!     |   |   |  the box    |   |   |     8 rows above the box, and 8 below
//!         |  what may change    |
//! ```
//!
//! Whatever is more than a pass's generations from every change has the same surroundings as in the pass before, and stays
//! as it is. Periods 1, 2 and 4 therefore cost nothing.

mod changes;
mod field;
mod windows;

pub use field::Field;
pub use windows::FieldStepper;

/// The generations in a pass.
pub const PASS: u32 = 4;
