//! Plain pictures and animations that need no adapter. Cells are squares, or from far away blocks of cells are pixels.

use std::io;

use image::{Rgba, RgbaImage};
use teralife_core::{
    Blocks, Bounds, Cells, Coord, Progress,
    quadtree::{BLOCK_LEVEL, Square},
};
use teralife_gpu::render::{Colour, Theme, blend};

use super::film::gif_delay;
use crate::{Next, Result, Simulation};

/// The most pixels that a cell's side gets.
const LARGEST_CELL: u64 = 16;
/// Cells of at least so many pixels a side have a gap between them.
const GAPS_FROM: u32 = 5;
/// The highest level at which a GPU's count of a block's cells is sure to fit its word.
const TOP_DENSE_LEVEL: u32 = 12;

pub struct Sketch {
    width: u32,
    height: u32,
    /// Each pixel's place in the palette, row by row.
    pixels: Vec<u8>,
    palette: Vec<Colour>,
}

/// The rectangle that shows a whole board: along an axis that grows, the `cells` with a margin.
pub fn whole_view(board: &dyn Cells, cells: Option<Bounds>) -> Bounds {
    board.spec().reported(Some(cells.unwrap_or(Bounds::centred(1, 1)).widened(1)))
}

impl Sketch {
    /// Draws a region that is not empty, in at most `side` pixels each way.
    pub fn of(board: &dyn Cells, region: Bounds, side: u32) -> Result<Self> {
        let longest = region.width.max(region.height);
        let level = longest.div_ceil(side.into()).next_power_of_two().ilog2();
        let zoom = (u64::from(side) / longest).clamp(1, LARGEST_CELL) as u32;
        let [across, down] = [region.width, region.height].map(|cells| cells.div_ceil(1 << level) as u32);
        let width = across * zoom;
        let height = down * zoom;
        let mut sketch =
            Self { width, height, pixels: vec![0; width as usize * height as usize], palette: palette(board, level) };
        let Some(shown) = region.intersect(board.frame()) else { return Ok(sketch) };
        let is_tree = board.tree_nodes().is_some();
        // Larger blocks than these are merged, so that a pixel shows the densest of them.
        let frame_level = board.frame().width.max(board.frame().height).ilog2().saturating_sub(1);
        let block_level = level.min(frame_level).min(if is_tree { Blocks::TOP_LEVEL } else { TOP_DENSE_LEVEL });
        let frame = if is_tree { Square::round_out(shown, block_level.max(BLOCK_LEVEL)) } else { board.frame() };
        let blocks = Blocks::covering(shown, frame, block_level);
        let shades = board.shade(frame.corner(), blocks)?;
        let first = blocks.bounds(frame.corner()).corner();
        for (row, shades) in (0..).zip(shades.chunks(blocks.area.width as usize)) {
            for (column, &shade) in (0..).zip(shades).filter(|&(_, &shade)| shade > 0) {
                let corner = first.plus(Coord::new(column << block_level, row << block_level));
                if let Some(part) = Bounds::at(corner, 1 << block_level, 1 << block_level).intersect(region) {
                    let offset = part.middle().minus(region.corner());
                    // A single cell's shade is its state, and a far view's palette is of densities.
                    let shade = if block_level == 0 && level > 0 { u8::MAX } else { shade };
                    sketch.paint((offset.x >> level) as u32, (offset.y >> level) as u32, zoom, shade);
                }
            }
        }
        Ok(sketch)
    }

    fn paint(&mut self, column: u32, row: u32, zoom: u32, shade: u8) {
        let side = zoom - u32::from(zoom >= GAPS_FROM);
        for line in row * zoom..row * zoom + side {
            let start = line as usize * self.width as usize + (column * zoom) as usize;
            self.pixels[start..][..side as usize].iter_mut().for_each(|pixel| *pixel = shade.max(*pixel));
        }
    }

    pub fn to_image(&self) -> RgbaImage {
        RgbaImage::from_fn(self.width, self.height, |x, y| {
            let [red, green, blue] =
                self.palette[usize::from(self.pixels[y as usize * self.width as usize + x as usize])];
            Rgba([red, green, blue, 255])
        })
    }
}

/// The colour of each state or, above level 0, of each density.
fn palette(board: &dyn Cells, level: u32) -> Vec<Colour> {
    let colours = Theme::Dark.palette();
    let rule = board.spec().rule;
    if level == 0 {
        return (0..rule.states()).map(|state| colours.of_state(state as u8, &rule)).collect();
    }
    // Even one cell in a block has to show.
    let brightness = |shade: u8| if shade == 0 { 0.0 } else { 0.3 + 0.7 * (f32::from(shade) / 255.0).sqrt() };
    (0..=255).map(|shade| blend(colours.dead, colours.alive, brightness(shade))).collect()
}

/// A run that is shown as a GIF.
pub struct Animation {
    pub generations: u64,
    /// The generations from a frame to the next.
    pub every: u64,
    /// The most pixels each way.
    pub side: u32,
    pub frames_a_second: f64,
}

impl Animation {
    /// Runs a copy of the board, and calls `visit` for each frame.
    fn for_frames(
        &self,
        board: &mut Simulation,
        progress: &Progress,
        mut visit: impl FnMut(&dyn Cells) -> Result<()>,
    ) -> Result<()> {
        let mut copy = board.copy(progress)?;
        copy.run_with_pauses(copy.generation().plus(self.generations), progress, |copy| {
            copy.inspect(progress, |copy| visit(copy.cells())).map(|()| Next::After(self.every))
        })
    }

    /// Films a copy of the board. By default the `region` holds every cell of every frame.
    pub fn gif(&self, board: &mut Simulation, region: Option<Bounds>, progress: &Progress) -> Result<Vec<u8>> {
        let mut reached = None;
        if region.is_none() && board.spec().grows() {
            self.for_frames(board, progress, |cells| {
                reached = cells.count_all()?.bounds.into_iter().chain(reached).reduce(Bounds::union);
                Ok(())
            })?;
        }
        let region = region.unwrap_or_else(|| whole_view(board.cells(), reached));
        let first = board.inspect(progress, |board| Sketch::of(board.cells(), region, self.side))?;
        let [width, height] = [first.width, first.height].map(|side| side as u16);
        let failure = |cause| teralife_formats::Error::Io(io::Error::other(cause));
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, first.palette.as_flattened()).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        let mut frames = 0;
        self.for_frames(board, progress, |cells| {
            let buffer = Sketch::of(cells, region, self.side)?.pixels.into();
            frames += 1;
            let delay = gif_delay(frames, self.frames_a_second);
            Ok(encoder
                .write_frame(&gif::Frame { width, height, delay, buffer, ..Default::default() })
                .map_err(failure)?)
        })?;
        Ok(encoder.into_inner().map_err(failure)?)
    }
}
