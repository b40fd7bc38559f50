//! Colours pixels from a board's shades. This half of drawing needs no access to the cells.

use std::sync::Arc;

use super::{
    BoardShades, Camera, Colouring, Palette, Pixel, Point, Style, exposure, pipelines::Pipelines, pyramid,
    shades::Shades, view::View,
};
use crate::device::{Background, Gpu};

pub struct Renderer {
    gpu: Gpu,
    pipelines: Arc<Pipelines>,
    /// A placeholder that is bound in place of any buffer that a picture does not use.
    nothing: wgpu::Buffer,
}

/// The layers of a picture that is ready to be drawn, the lowest first.
#[derive(Default)]
pub struct Picture(Vec<Layer>);

struct Layer {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    /// The left, top, right and bottom of the part of the target that the layer draws.
    scissor: [u32; 4],
    /// The shades that the layer draws, held so that the pool does not reuse their buffers.
    _shades: (Shades, Option<Shades>),
}

impl Picture {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, target_width: u32, target_height: u32) {
        for layer in &self.0 {
            let [left, top, right, bottom] = layer.scissor;
            let width = right.min(target_width).saturating_sub(left);
            let height = bottom.min(target_height).saturating_sub(top);
            if width > 0 && height > 0 {
                pass.set_scissor_rect(left, top, width, height);
                pass.set_pipeline(&layer.pipeline);
                pass.set_bind_group(0, &layer.bindings, &[]);
                pass.draw(0..3, 0..1);
            }
        }
    }
}

fn whole_view(camera: &Camera) -> [f64; 4] {
    [0.0, 0.0, camera.width, camera.height]
}

/// The part of the view that `shades` can draw. Shades that reach a side of the frame also draw what lies beyond it.
fn part_of_view(shades: &Shades, camera: &Camera) -> [f64; 4] {
    let board = shades.frame;
    let Some(held) = shades.bounds() else { return [0.0; 4] };
    if board.intersect(camera.visible()).is_none_or(|seen| held.contains(seen)) {
        return whole_view(camera);
    }
    let [top_left, top_right, bottom_right, _] = Point::corners_of(held).map(|point| camera.pixel(point));
    [
        if held.x == board.x { 0.0 } else { top_left.x.max(0.0) },
        if held.y == board.y { 0.0 } else { top_right.y.max(0.0) },
        if held.end().x == board.end().x { camera.width } else { bottom_right.x.min(camera.width) },
        if held.end().y == board.end().y { camera.height } else { bottom_right.y.min(camera.height) },
    ]
}

impl Renderer {
    /// A renderer for targets of `format`, which must not be an sRGB format: colours are written gamma-encoded.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let pipelines = Arc::new(Pipelines::new(gpu, format));
        Self { gpu: gpu.clone(), pipelines, nothing: gpu.storage("nothing", 16) }
    }

    /// Starts compiling the usual pipelines on another thread, so that the first zoom does not wait for them.
    pub fn compile_in_background(&self) {
        let gpu = self.gpu.clone();
        let pipelines = self.pipelines.clone();
        // If the thread cannot start, each pipeline is compiled when it is needed.
        let _ = Background::start("compiler", move || gpu.shielded(|| pipelines.compile_the_usual()));
    }

    /// The view from `camera`, with its top-left at `corner` in the target. If the camera has moved since the close-up
    /// was made, the overview fills in what the close-up lacks.
    pub fn picture(&self, shades: &BoardShades, camera: &Camera, corner: Pixel, style: &Style) -> Picture {
        let is_too_fine = |close_up: &Shades| close_up.blocks.level + 1 < camera.level() && !shades.overview.is_empty();
        let close_up =
            shades.close_up.as_ref().filter(|close_up| shades.gpu.is_same(&self.gpu) && !is_too_fine(close_up));
        let stand_in = || {
            // The overview knows no states, so when it stands in for single cells it uses their mean colour.
            let alive = shades.mean_colour(&style.palette).filter(|_| camera.level() == 0);
            let palette = Palette { alive: alive.unwrap_or(style.palette.alive), ..style.palette };
            self.far_picture(shades, camera, corner, &Style { palette, ..*style })
        };
        let Some(close_up) = close_up else { return stand_in() };
        let part = part_of_view(close_up, camera);
        let mut picture = if part == whole_view(camera) { Picture::default() } else { stand_in() };
        picture.0.push(self.layer(close_up, &shades.activity, part, camera, corner, style));
        picture
    }

    /// Like [`Self::picture`], but from the overview however close the view.
    pub fn far_picture(&self, shades: &BoardShades, camera: &Camera, corner: Pixel, style: &Style) -> Picture {
        let level = pyramid::nearest(&shades.overview, camera.level()).filter(|_| shades.gpu.is_same(&self.gpu));
        let layer = level.map(|level| self.layer(level, &shades.activity, whole_view(camera), camera, corner, style));
        Picture(layer.into_iter().collect())
    }

    fn layer(
        &self,
        shades: &Shades,
        activity: &[Shades],
        part: [f64; 4],
        camera: &Camera,
        corner: Pixel,
        style: &Style,
    ) -> Layer {
        // Activity is drawn in blocks of about two pixels, so that the last active spot is large enough to find.
        let activity =
            pyramid::nearest(activity, camera.level() + 1).filter(|_| style.colouring == Colouring::Activity);
        let is_metered = style.remoteness(camera) > 0.0;
        let exposure = is_metered.then(|| exposure::meter(&self.gpu, shades, camera));
        let view = self.gpu.uniform(&[View::new(camera, corner, style, shades, activity)]);
        let pipeline = self.pipelines.for_view(camera, shades, is_metered);
        let buffers = [
            &view,
            &shades.bytes.buffer,
            shades.trails.as_ref().map_or(&self.nothing, |trails| &trails.buffer),
            activity.map_or(&self.nothing, |activity| &activity.bytes.buffer),
            exposure.as_ref().unwrap_or(&self.nothing),
        ];
        let bindings = self.gpu.bind("picture", &pipeline.get_bind_group_layout(0), &buffers);
        let [left, top, right, bottom] = part;
        let scissor = [corner.x + left, corner.y + top, corner.x + right, corner.y + bottom];
        Layer {
            pipeline,
            bindings,
            scissor: scissor.map(|pixels| pixels.round() as u32),
            _shades: (shades.clone(), activity.cloned()),
        }
    }
}

/// Starts a pass that clears `target`.
pub fn begin_pass(encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) -> wgpu::RenderPass<'static> {
    let view = target.create_view(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some("picture"),
        color_attachments: &[Some(attachment)],
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
