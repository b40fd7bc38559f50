//! The fast engines against the reference, and all three against what is known.

mod families;
#[cfg(target_os = "linux")]
mod golly;
#[cfg(target_os = "linux")]
mod gollys_collection;
mod gpu_lanes;
mod gpu_ranges;
mod gpu_sides;
mod known;
mod plane;
mod stepping;
mod survey;
mod tiles;
mod walks;
