//! All that Teralife does with wgpu below the window: opening a device and noticing when it fails, the engine that
//! steps cells on it, and the renderer that draws any engine's cells.

pub mod batch;
pub mod device;
pub mod engine;
mod error;
pub mod render;
pub mod search;

pub use error::AdapterError;
