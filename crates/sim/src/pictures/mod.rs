//! Pictures and films of a board, with no window.

mod caption;
mod film;
mod image_renderer;
mod sketch;

pub use caption::Caption;
pub use film::{Film, FilmKind};
pub use image_renderer::{ImageRenderer, save_png, write_png};
pub use sketch::{Animation, Sketch, whole_view};
