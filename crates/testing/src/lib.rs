//! What the tests of several crates share. It is never published.

#[cfg(feature = "boards")]
mod boards;
mod patterns;
pub mod random;

#[cfg(feature = "boards")]
pub use boards::*;
pub use patterns::*;
