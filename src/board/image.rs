//! Pictures of a [`Board`].

use std::path::Path;

use teralife_gpu::render::{Camera, Colouring, Point, Style};
use teralife_sim::{ImageRenderer, save_png};

use super::Board;
use crate::{Bounds, Error, Result, Size};

/// A picture, of four bytes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image(::image::RgbaImage);

impl Image {
    /// Red, green, blue and alpha, row by row from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.0
    }

    /// Writes the picture as a PNG.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(save_png(&self.0, path.as_ref())?)
    }
}

impl Board {
    /// Draws the cells of `region` as `teralife render --colour density` does, in a picture whose size is `pixels`.
    ///
    /// # Errors
    /// If the region is empty, the picture is too large, or there is no graphics adapter. A software adapter will do.
    pub fn picture(&self, region: Bounds, pixels: Size) -> Result<Image> {
        if region.width == 0 || region.height == 0 {
            return Err(Error::Refused(format!("{region} has no cells to show")));
        }
        let style = Style { colouring: Colouring::Density, bold_lines: false, ..Style::default() };
        let mut camera = Camera::new(pixels.width().into(), pixels.height().into());
        camera.hexagonal = style.draws_hexagons(&self.spec().rule);
        camera.centre = Point::middle_of(region);
        camera.scale = camera.scale_to_fit(region);
        let mut simulation = self.simulation.lock();
        Ok(Image(ImageRenderer::new(&simulation.device()?, pixels)?.take(&mut simulation, 0, &camera, &style)?))
    }
}
