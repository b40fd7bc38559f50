//! The ring round an object that has been found, as the window and a screenshot both draw it.

use teralife_core::Bounds;
use teralife_gpu::render::{Camera, Colour, Palette, Pixel, Point};

/// The least radius, in pixels.
const SMALLEST: f64 = 16.0;

pub struct Ring {
    middle: Pixel,
    /// In pixels.
    pub radius: f64,
    /// The width and the colour of a dark ring, and of the bright one that is drawn on it.
    pub strokes: [(f32, Colour); 2],
}

impl Ring {
    pub fn round(object: Bounds, camera: &Camera, palette: &Palette) -> Self {
        let [middle, corner] =
            [Point::middle_of(object), Point::corners_of(object.widened(1))[0]].map(|point| camera.pixel(point));
        let radius = (middle.x - corner.x).hypot(middle.y - corner.y).max(SMALLEST);
        Self { middle, radius, strokes: [(5.0, palette.dead), (2.0, palette.born)] }
    }

    /// Draws the ring on an image of the camera's view, which has `width` pixels of four bytes in a row.
    pub fn draw(&self, image: &mut [u8], width: usize) {
        for (index, pixel) in image.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let [x, y] = [index % width, index / width].map(|place| place as f64 + 0.5);
            let off_ring = ((x - self.middle.x).hypot(y - self.middle.y) - self.radius).abs() as f32;
            for (stroke_width, colour) in self.strokes {
                let cover = (stroke_width / 2.0 + 0.5 - off_ring).clamp(0.0, 1.0);
                for (level, wanted) in pixel.iter_mut().zip(colour) {
                    *level = (f32::from(*level) * (1.0 - cover) + f32::from(wanted) * cover).round() as u8;
                }
            }
        }
    }
}
