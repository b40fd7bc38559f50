//! Draws a board into an image, with no window.

use std::{io, path::Path};

use image::{ImageEncoder, RgbaImage};

use super::{Camera, Pixel, Renderer, Style, begin_pass};
use crate::{
    engine::{Engine, SLICE},
    error::{Error, Result},
    gpu::Gpu,
    grid::Size,
    safe_file,
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const MOST_PIXELS: u64 = 1 << 25;

pub struct Photographer {
    gpu: Gpu,
    renderer: Renderer,
    texture: wgpu::Texture,
    buffer: wgpu::Buffer,
}

fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Photographer {
    /// A texture to draw in and copy from.
    pub fn target(gpu: &Gpu, size: Size) -> wgpu::Texture {
        let (width, height) = (size.width(), size.height());
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    /// For images of `image`'s size, of a board of `board`'s.
    pub fn new(gpu: &Gpu, image: Size, board: Size) -> Result<Self> {
        let (width, height, side) = (image.width(), image.height(), gpu.device.limits().max_texture_dimension_2d);
        if width.max(height) > side || image.cells() > MOST_PIXELS {
            return Err(Error::Refused(format!(
                "a {image} image is over the limits of {side} pixels a side and {MOST_PIXELS} in all"
            )));
        }
        let texture = Self::target(gpu, image);
        let buffer = gpu.storage(u64::from(row_bytes(width)) * u64::from(height));
        Ok(Self { gpu: gpu.clone(), renderer: Renderer::new(gpu, FORMAT, board), texture, buffer })
    }

    /// The camera's own size is ignored. `revision` must change when the cells do.
    pub fn take(&mut self, engine: &dyn Engine, revision: u64, camera: &Camera, style: &Style) -> Result<RgbaImage> {
        let (width, height) = (self.texture.width(), self.texture.height());
        let camera = Camera { width: width.into(), height: height.into(), ..*camera };
        self.renderer.follow(engine.spec().size);
        while self.renderer.is_far(&camera) && !self.renderer.overview.shows(revision) {
            self.renderer.overview.refresh(engine, revision, SLICE)?;
        }
        let picture = self.renderer.picture(engine, revision, &camera, Pixel::default(), style)?;
        self.gpu.submit(|encoder| {
            picture.draw(&mut begin_pass(encoder, &self.texture), width, height);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(width)), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
            encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        });
        let (mut padded, mut image) = (vec![0u8; self.buffer.size() as usize], RgbaImage::new(width, height));
        self.gpu.read(&self.buffer, &mut padded)?;
        for (row, padded) in image.chunks_mut(4 * width as usize).zip(padded.chunks(row_bytes(width) as usize)) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}

pub fn save_png(image: &RgbaImage, path: &Path) -> Result<()> {
    safe_file::write(path, |stream| {
        let encoder = image::codecs::png::PngEncoder::new(stream);
        Ok(encoder
            .write_image(image, image.width(), image.height(), image::ExtendedColorType::Rgba8)
            .map_err(io::Error::other)?)
    })
}
