//! Pictures of a [`Board`].

use std::path::Path;

use teralife_formats::safe_file;
use teralife_gpu::render::{Camera, Colouring, Point, Style};
use teralife_sim::{Animation, ImageRenderer, Sketch, save_png, whole_view, write_png};

use super::Board;
use crate::{Bounds, Error, Result, Size};

/// The most pixels along a side of a sketch, and the most frames in an animation.
const MOST_SIDE: u32 = 4096;
const MOST_FRAMES: u64 = 10_000;

/// What a [sketch](Board::sketch) or an [animation](Board::animate) shows.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The cells to show. By default they are a bounded board whole, and on the plane all that live.
    pub region: Option<Bounds>,
    /// The most pixels across and down, up to 4096. A cell gets up to 16 each way.
    pub side: u32,
}

impl Default for View {
    fn default() -> Self {
        Self { region: None, side: 512 }
    }
}

impl View {
    fn check(&self) -> Result<()> {
        match self.region {
            _ if !(1..=MOST_SIDE).contains(&self.side) => {
                Err(Error::Refused(format!("a picture's side is from 1 to {MOST_SIDE} pixels, and not {}", self.side)))
            }
            Some(region) if !Bounds::PLANE.contains(region) => Err(no_cells_in(region)),
            _ => Ok(()),
        }
    }
}

fn no_cells_in(region: Bounds) -> Error {
    Error::Refused(format!("{region} is empty or beyond the plane, and has no cells to show"))
}

/// A picture, of four bytes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image(::image::RgbaImage);

impl Image {
    /// Red, green, blue and alpha, row by row from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.0
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> Size {
        Size::nearest(self.0.width().into(), self.0.height().into())
    }

    /// The bytes of the picture as a PNG.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Ok(write_png(&self.0, &mut bytes).map(|()| bytes)?)
    }

    /// Writes the picture as a PNG.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(save_png(&self.0, path.as_ref())?)
    }
}

/// Writes a file, such as an [animation](Board::animate), as a board is saved: a failure leaves the old file as it was.
pub fn save_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    Ok(safe_file::write(path.as_ref(), |stream| Ok(stream.write_all(bytes)?))?)
}

impl Board {
    /// Draws the cells as plain squares, or from far away as densities. It needs no adapter.
    ///
    /// ```
    /// let glider = teralife::Setup::named("glider").build()?.sketch(teralife::View::default())?;
    /// assert_eq!(glider.size().to_string(), "80x80");
    /// # Ok::<(), teralife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the view's region is empty, or its side is past the limit.
    pub fn sketch(&self, view: View) -> Result<Image> {
        view.check()?;
        let sketch = self.simulation.lock().inspect(&self.progress, |board| {
            let cells = board.cells();
            let region =
                view.region.map_or_else(|| cells.count_all().map(|live| whole_view(cells, live.bounds)), Ok)?;
            Sketch::of(cells, region, view.side)
        })?;
        Ok(Image(sketch.to_image()))
    }

    /// Runs a copy of the board for so many generations, and gives the bytes of a GIF. That has a [sketch](Self::sketch) of
    /// the start, one at intervals of `every` generations, and one of the end.
    ///
    /// # Errors
    /// As [`Self::sketch`] and [`Self::step`], and if there would be over 10,000 frames.
    pub fn animate(&self, generations: u64, every: u64, frames_a_second: f64, view: View) -> Result<Vec<u8>> {
        view.check()?;
        if generations / every.max(1) > MOST_FRAMES {
            return Err(Error::Refused(format!(
                "an animation has at most {MOST_FRAMES} frames; leave more generations between them"
            )));
        }
        if !(0.01..=50.0).contains(&frames_a_second) {
            return Err(Error::Refused(format!(
                "a GIF shows from 0.01 to 50 frames a second, and not {frames_a_second}"
            )));
        }
        let animation = Animation { generations, every, side: view.side, frames_a_second };
        Ok(animation.gif(&mut self.simulation.lock(), view.region, &self.progress)?)
    }

    /// Draws the cells of `region` as `teralife render --colour density` does, in a picture whose size is `pixels`.
    ///
    /// # Errors
    /// If the region is empty, the picture is too large, or there is no graphics adapter. A software adapter will do.
    pub fn picture(&self, region: Bounds, pixels: Size) -> Result<Image> {
        if region.width == 0 || region.height == 0 {
            return Err(no_cells_in(region));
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
