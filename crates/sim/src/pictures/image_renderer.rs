//! Draws a board into an image, with no window.

use std::{io, path::Path};

use image::{ImageEncoder, RgbaImage};
use teralife_core::{Progress, SLICE, Size};
use teralife_formats::safe_file;
use teralife_gpu::{
    device::{Gpu, OnDevice},
    render::{ActivityMemory, BoardShades, Camera, Colouring, Downsampler, Pixel, Renderer, Style, begin_pass},
};

use crate::{Error, Result, Simulation};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const MOST_PIXELS: u64 = 1 << 25;

pub struct ImageRenderer {
    size: Size,
    tools: OnDevice<Tools>,
    lender: OnDevice<BoardShades>,
    /// The activity after the last picture, kept so that a film keeps its colours when the device fails.
    activity: Option<ActivityMemory>,
}

/// Everything that the renderer keeps on a device.
struct Tools {
    gpu: Gpu,
    downsampler: Downsampler,
    renderer: Renderer,
    texture: wgpu::Texture,
    buffer: wgpu::Buffer,
}

fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl ImageRenderer {
    /// A texture to draw in and copy from.
    pub fn target(gpu: &Gpu, size: Size) -> wgpu::Texture {
        let width = size.width();
        let height = size.height();
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("image"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    /// Makes a renderer for images of this size.
    pub fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let most_side = gpu.device.limits().max_texture_dimension_2d;
        if size.width().max(size.height()) > most_side || size.cells() > MOST_PIXELS {
            return Err(Error::ImageTooLarge { image: size, most_side, most_pixels: MOST_PIXELS });
        }
        Ok(Self { size, tools: OnDevice::default(), lender: OnDevice::default(), activity: None })
    }

    /// Draws the board. The camera's own size is ignored, and `revision` must change when the cells do.
    pub fn take(
        &mut self,
        simulation: &mut Simulation,
        revision: u64,
        camera: &Camera,
        style: &Style,
    ) -> Result<RgbaImage> {
        let lender = self.lender.clone();
        self.with_board(simulation, |tools, board| {
            let lender = lender.peek(|shades| shades.clone()).filter(|shades| shades.gpu.is_same(&tools.gpu));
            tools.draw(board, revision, camera, style, lender)
        })
    }

    /// Whether the last picture could show activity, which a long jump in time leaves unknown.
    pub fn knows_activity(&self) -> bool {
        self.tools.peek(|tools| !tools.downsampler.shades().activity.is_empty()).unwrap_or(false)
    }

    /// Looks at a generation that is not drawn, so that a later picture knows its activity.
    pub fn observe(&mut self, simulation: &mut Simulation, revision: u64) -> Result<()> {
        self.with_board(simulation, |tools, board| {
            tools.downsampler.overview.tracks_activity = true;
            tools.refresh(board, revision)
        })
    }

    /// Makes later pictures use the activity in `shades`, such as a window's, rather than track their own.
    pub fn borrow_activity(&mut self, shades: BoardShades) {
        self.lender.set(&shades.gpu.clone(), shades);
    }

    fn with_board<T>(
        &mut self,
        simulation: &mut Simulation,
        work: impl Fn(&mut Tools, &Simulation) -> Result<T>,
    ) -> Result<T> {
        let (outcome, activity) = simulation.inspect(&Progress::new(), |simulation| {
            let gpu = simulation.device()?;
            let new_tools = || {
                let mut tools = Tools::new(&gpu, self.size);
                tools.downsampler.overview.restore_activity(self.activity.as_ref());
                tools
            };
            let work = |tools: &mut Tools| Ok((work(tools, simulation)?, tools.downsampler.overview.saved_activity()?));
            gpu.shielded(|| self.tools.with(&gpu, new_tools, work))?
        })?;
        self.activity = activity;
        Ok(outcome)
    }
}

impl Tools {
    fn new(gpu: &Gpu, size: Size) -> Self {
        Self {
            gpu: gpu.clone(),
            downsampler: Downsampler::new(gpu),
            renderer: Renderer::new(gpu, FORMAT),
            texture: ImageRenderer::target(gpu, size),
            buffer: gpu.storage("image rows", u64::from(row_bytes(size.width())) * u64::from(size.height())),
        }
    }

    fn refresh(&mut self, board: &Simulation, revision: u64) -> Result<()> {
        while !self.downsampler.overview.shows(revision) {
            self.downsampler.overview.refresh(board.cells(), revision, board.generation(), SLICE)?;
        }
        Ok(())
    }

    fn draw(
        &mut self,
        board: &Simulation,
        revision: u64,
        camera: &Camera,
        style: &Style,
        lender: Option<BoardShades>,
    ) -> Result<RgbaImage> {
        let width = self.texture.width();
        let height = self.texture.height();
        let camera = Camera { width: width.into(), height: height.into(), ..*camera };
        self.downsampler.look(board.cells(), revision, &camera, 0.0, style.trails)?;
        self.downsampler.overview.tracks_activity = style.colouring == Colouring::Activity && lender.is_none();
        if self.downsampler.shades().close_up.is_none() || self.downsampler.overview.tracks_activity {
            self.refresh(board, revision)?;
        }
        let mut shades = self.downsampler.shades();
        if let Some(lender) = lender {
            shades.activity = lender.activity;
        }
        let picture = self.renderer.picture(&shades, &camera, Pixel::default(), style);
        self.gpu.submit(|encoder| {
            picture.draw(&mut begin_pass(encoder, &self.texture), width, height);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(width)), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
            encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        });
        let mut padded = vec![0u8; self.buffer.size() as usize];
        let mut image = RgbaImage::new(width, height);
        self.gpu.read(&self.buffer, &mut padded)?;
        for (row, padded) in image.chunks_mut(4 * width as usize).zip(padded.chunks(row_bytes(width) as usize)) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}

pub fn write_png(image: &RgbaImage, stream: &mut dyn io::Write) -> io::Result<()> {
    let encoder = image::codecs::png::PngEncoder::new(stream);
    encoder.write_image(image, image.width(), image.height(), image::ExtendedColorType::Rgba8).map_err(io::Error::other)
}

pub fn save_png(image: &RgbaImage, path: &Path) -> Result<()> {
    Ok(safe_file::write(path, |stream| Ok(write_png(image, stream)?))?)
}
