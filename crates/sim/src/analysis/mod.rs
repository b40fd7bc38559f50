//! Questions about what a board does.

pub mod activity;
pub mod apgcode;
pub mod census;
pub mod identify;
pub mod motion;
pub mod names;
pub mod plane;
pub mod stability;
pub mod survey;
