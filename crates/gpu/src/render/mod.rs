//! Turns a board into pixels, for a window or a file alike.
//!
//! On the thread that has the board, a [`Downsampler`] sums cells into blocks of about a pixel, a byte each: just the
//! blocks in view when the view is close, and the whole board once when it is far. A [`Renderer`] colours pixels from
//! the resulting [`BoardShades`] alone, on any thread and from any camera.

mod activity;
mod camera;
mod close_up;
mod colour_key;
mod downsampler;
mod exposure;
mod follow;
mod overview;
mod pipelines;
mod position;
mod pyramid;
mod renderer;
mod shades;
mod style;
mod view;

pub use activity::{ActivityMemory, LOOKS_TO_SETTLE};
pub use camera::{Camera, Pixel, Point};
pub use colour_key::{ColourKey, blend};
pub use downsampler::Downsampler;
pub use follow::{AutoFit, Flight, Track};
pub use position::Position;
pub use renderer::{Picture, Renderer, begin_pass};
pub use shades::BoardShades;
pub use style::{Colour, Colouring, Palette, Style, Theme};

#[test]
fn drawing_shaders_translate_to_hlsl_and_msl() {
    use teralife_shaders::*;
    [DRAW_GRID, EXPOSURE, REDUCE, ACTIVITY, TRAILS].into_iter().for_each(crate::device::testing::translates);
}
