//! Turns a board into pixels, for a window or a file alike.
//!
//! Where the board is, a [`Downsampler`] sums its cells into blocks of about a pixel, a byte each: just those in view
//! when the view is close, and the whole board once when it is far. A [`Renderer`] colours pixels from those
//! [`BoardShades`] alone, on any thread and from any camera.

mod activity;
mod camera;
mod caption;
mod close_up;
mod colour_key;
mod downsampler;
mod exposure;
mod film;
mod follow;
mod image_renderer;
mod overview;
mod pipelines;
mod pyramid;
mod renderer;
mod shades;
mod style;
mod view;

pub use activity::LOOKS_TO_SETTLE;
pub use camera::{Camera, Pixel, Point};
pub use caption::Caption;
pub use colour_key::ColourKey;
pub use downsampler::Downsampler;
pub use film::{Film, FilmKind};
pub use follow::{AutoFit, Flight, Track};
pub use image_renderer::{ImageRenderer, save_png};
pub use renderer::{Picture, Renderer, begin_pass};
pub use shades::BoardShades;
pub use style::{Colour, Colouring, Palette, Style, Theme};

#[test]
fn drawing_shaders_translate_to_hlsl_and_msl() {
    [
        pipelines::GRID_WGSL,
        exposure::EXPOSURE_WGSL,
        &pyramid::reduce_wgsl(),
        &activity::activity_wgsl(),
        &close_up::trails_wgsl(),
    ]
    .into_iter()
    .for_each(crate::gpu::testing::translates);
}
