pub mod engine;
pub mod error;
pub mod folders;
pub mod gpu;
pub mod grid;
pub mod progress;
pub mod rule;
pub mod safe_file;
pub mod text;
pub use rule::{Rule, RuleError};
pub use engine::EngineKind; pub use grid::{Edges, Soup};
pub mod unstable { pub use crate::{engine, gpu, grid}; }
pub mod pattern; pub use error::Error;
pub mod editor; pub mod render; pub mod survey;
