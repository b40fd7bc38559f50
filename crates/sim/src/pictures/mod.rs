//! Pictures and films of a board, with no window.

mod caption;
mod film;
mod image_renderer;

pub use caption::Caption;
pub use film::{Film, FilmKind};
pub use image_renderer::{ImageRenderer, save_png};
