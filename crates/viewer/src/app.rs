//! Makes frames: input and panels, then pictures from the worker's latest shades. It needs a device but no window.

use std::time::{Duration, Instant};

use egui::{ClippedPrimitive, Context, PlatformOutput, RawInput, ViewportId};
use teralife_gpu::{
    device::Gpu,
    render::{Renderer, Style},
};

use crate::{
    Session,
    editor::Command,
    painter::{Painter, Slot},
};

/// No command waits longer than this for stepping to make way.
const LONGEST_BUDGET: Duration = Duration::from_millis(50);

pub struct Frame {
    pub platform: PlatformOutput,
    /// How long until the next frame is wanted, if no input or report comes first.
    pub next: Option<Duration>,
    shapes: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

pub struct App {
    pub session: Session,
    pub context: Context,
    /// The time between the display's refreshes.
    pub interval: Duration,
    gpu: Gpu,
    renderer: Renderer,
    painter: Painter,
    /// The time that drawing a frame has taken lately.
    drawing: Duration,
}

impl App {
    pub fn new(mut session: Session, gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        gpu.share_with_window();
        session.adapter = Some(gpu.info.clone());
        let context = Context::default();
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let renderer = Renderer::new(gpu, format);
        renderer.compile_in_background();
        Self {
            session,
            context,
            interval: Duration::from_secs(1) / 60,
            gpu: gpu.clone(),
            renderer,
            painter: Painter::new(gpu, format),
            drawing: Duration::ZERO,
        }
    }

    /// Gives the worker's time for stepping and shading: what drawing leaves of a refresh, but at least two fifths of a
    /// frame that is slow anyway.
    fn budget(&self) -> Duration {
        (self.interval * 7 / 8).saturating_sub(self.drawing).max(self.drawing * 2 / 3).min(LONGEST_BUDGET)
    }

    pub fn frame(&mut self, input: RawInput) -> Frame {
        self.session.budget = self.budget();
        let output = self.session.interact(&self.context, input);
        self.session.meters.add_frame(Instant::now(), self.session.status.stepped);
        self.painter.update(output.textures_delta);
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        // The window finds out by itself if the device has failed.
        let _ = self.gpu.clone().shielded(|| self.take_pictures());
        let wanted = output.viewport_output.get(&ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let next = wanted.filter(|&delay| delay != Duration::MAX);
        Frame { platform: output.platform_output, next, shapes, pixels_per_point: output.pixels_per_point }
    }

    fn take_pictures(&mut self) {
        let Session { shades: Some(shades), panels, settings, .. } = &self.session else { return };
        let canvas = &panels.canvas;
        self.painter.set(Slot::Board, self.renderer.picture(shades, &canvas.camera, canvas.corner, &settings.style));
        let plain = Style { grid_lines: false, round_cells: false, ..settings.style };
        let minimap = panels.minimap.map(|(camera, corner)| self.renderer.far_picture(shades, &camera, corner, &plain));
        self.painter.set(Slot::Minimap, minimap.unwrap_or_default());
    }

    pub fn paint(&mut self, frame: &Frame, target: &wgpu::Texture) {
        let start = Instant::now();
        let submission = self.painter.paint(&frame.shapes, frame.pixels_per_point, target);
        // A software adapter draws with the cores that step, so its time counts.
        if let Some(submission) = submission.filter(|_| self.gpu.is_software()) {
            let _ = self.gpu.wait_for(submission);
        }
        // The estimate grows slowly, since a frame that has waited behind a slice must not lengthen the next slice.
        self.drawing = start.elapsed().min(self.drawing + self.drawing / 64 + Duration::from_micros(100));
    }

    /// Drops everything on the failed device, and has the worker do the same.
    pub fn leave_device(self) -> Session {
        let Self { mut session, gpu, renderer, painter, .. } = self;
        let shades = session.shades.take();
        let _ = teralife_gpu::device::quietly(|| drop((shades, painter, renderer, gpu)));
        session.worker.send(Command::LeaveFailedDevice);
        session
    }
}
