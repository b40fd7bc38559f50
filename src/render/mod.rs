//! Turns a board into pixels, for a window or a file alike.
//!
//! The engine sums cells into blocks of about a pixel, a byte each: just those in view when it is close,
//! and the whole board once when it is far. One fragment shader colours the picture from those.

mod camera;
mod close_up;
mod film;
mod overview;
mod photographer;
mod pipelines;
mod style;
mod view;

pub use camera::{Camera, Pixel, Point};
pub use film::{Film, FilmKind};
pub use overview::Overview;
pub use photographer::{Photographer, save_png};
pub use style::{Colour, Palette, Style, Theme};

use crate::{
    engine::{Engine, Spec},
    error::Result,
    gpu::Gpu,
    grid::{Blocks, Size},
};

/// Views this close are always made straight from the cells.
const CLOSE_LEVELS: u32 = 4;

/// Blocks in a buffer, from a word on.
pub struct Shades<'a> {
    buffer: &'a wgpu::Buffer,
    blocks: Blocks,
    offset: u32,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: pipelines::Pipelines,
    close_up: close_up::CloseUp,
    pub overview: Overview,
}

/// A picture that is ready to be drawn, with no more need of the engine.
pub struct Picture {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    /// Left, top, width and height in the target.
    place: [u32; 4],
}

impl Picture {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, target_width: u32, target_height: u32) {
        let [left, top, width, height] = self.place;
        if left < target_width && top < target_height {
            pass.set_scissor_rect(left, top, width.min(target_width - left), height.min(target_height - top));
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

/// The level whose blocks are between two thirds and four thirds of a pixel.
fn level_for(camera: &Camera) -> u32 {
    (1.0 / camera.scale / 1.5).log2().ceil().clamp(0.0, 30.0) as u32
}

impl Renderer {
    /// The format must not be an sRGB one: colours are written gamma-encoded.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, size: Size) -> Self {
        let (pipelines, close_up) = (pipelines::Pipelines::new(gpu, format), close_up::CloseUp::new(gpu));
        Self { gpu: gpu.clone(), pipelines, close_up, overview: Overview::new(gpu, size) }
    }

    /// Takes up a board of another size.
    pub fn follow(&mut self, size: Size) {
        if size != self.overview.size() {
            self.overview = Overview::new(&self.gpu, size);
        }
    }

    /// Whether this view is drawn from the overview, which the caller then has to keep fresh.
    pub fn is_far(&self, camera: &Camera) -> bool {
        level_for(camera) >= self.overview.finest_level().max(CLOSE_LEVELS)
    }

    /// The view from `camera`, with its top-left at `corner` in the target.
    pub fn picture(
        &mut self,
        engine: &dyn Engine,
        revision: u64,
        camera: &Camera,
        corner: Pixel,
        style: &Style,
    ) -> Result<Picture> {
        let spec = engine.spec();
        let visible = spec.size.clip(camera.visible()).filter(|_| !self.is_far(camera));
        if let Some(visible) = visible {
            let mut levels = (level_for(camera)..).map(|level| Blocks::covering(visible, level));
            // Trails take two bytes a block, in a buffer of up to twice that.
            let blocks = levels.find(|blocks| blocks.area.cells() <= self.gpu.binding_limit() / 4);
            self.close_up.update(engine, revision, blocks.unwrap_or(Blocks::covering(visible, 30)), style.trails)?;
        }
        Ok(match self.close_up.shades().filter(|_| visible.is_some()) {
            Some(shades) => self.compose(&spec, camera, corner, style, &shades, self.close_up.trails().1),
            None => self.far_picture(&spec, camera, corner, style),
        })
    }

    /// Like [`Self::picture`], but from the overview however close the view.
    pub fn far_picture(&self, spec: &Spec, camera: &Camera, corner: Pixel, style: &Style) -> Picture {
        self.compose(spec, camera, corner, style, &self.overview.shades(level_for(camera)), false)
    }

    fn compose(
        &self,
        spec: &Spec,
        camera: &Camera,
        corner: Pixel,
        style: &Style,
        shades: &Shades,
        trails: bool,
    ) -> Picture {
        let view = self.gpu.uniform(&[view::View::new(spec, camera, corner, style, shades)]);
        let pipeline = self.pipelines.for_view(camera, shades.blocks.level, trails);
        let bindings =
            self.gpu.bind(&pipeline.get_bind_group_layout(0), &[&view, shades.buffer, self.close_up.trails().0]);
        let place = [corner.x, corner.y, camera.width, camera.height].map(|pixels| pixels.round() as u32);
        Picture { pipeline, bindings, place }
    }
}

/// Starts a pass that clears `target`.
pub fn begin_pass(encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) -> wgpu::RenderPass<'static> {
    let view = target.create_view(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
        .forget_lifetime()
}

#[test]
fn drawing_shaders_translate_to_hlsl_and_msl() {
    [pipelines::GRID_WGSL, &overview::reduce_wgsl(), &close_up::trails_wgsl()]
        .into_iter()
        .for_each(crate::gpu::testing::translates);
}
