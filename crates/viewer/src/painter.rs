//! Draws egui's shapes, and the board's pictures in their places among them.

use egui::{ClippedPrimitive, PaintCallbackInfo, Rect, Shape, TexturesDelta};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait, RendererOptions, ScreenDescriptor};
use teralife_gpu::{
    device::{Gpu, Submission},
    render::{Picture, begin_pass},
};

/// The pictures of the board. They are made after the panels have been laid out and have moved the camera.
#[derive(Clone, Copy)]
pub enum Slot {
    Board,
    Minimap,
}

#[derive(Default)]
struct Pictures([Option<Picture>; 2]);

impl Slot {
    pub fn shape(self, rect: Rect) -> Shape {
        Callback::new_paint_callback(rect, self).into()
    }
}

impl CallbackTrait for Slot {
    fn paint(&self, info: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        if let Some(picture) = resources.get::<Pictures>().and_then(|pictures| pictures.0[*self as usize].as_ref()) {
            picture.draw(pass, info.screen_size_px[0], info.screen_size_px[1]);
        }
    }
}

pub struct Painter {
    gpu: Gpu,
    egui: egui_wgpu::Renderer,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = RendererOptions { dithering: false, ..Default::default() };
        Self { gpu: gpu.clone(), egui: egui_wgpu::Renderer::new(&gpu.device, format, options) }
    }

    pub fn set(&mut self, slot: Slot, picture: Picture) {
        self.egui.callback_resources.entry().or_insert_with(Pictures::default).0[slot as usize] = Some(picture);
    }

    /// Applies egui's changes to textures. This must be called for every frame, even one that is not painted.
    pub fn update(&mut self, mut textures: TexturesDelta) {
        let set = std::mem::take(&mut textures.set);
        let free = std::mem::take(&mut textures.free);
        let _ = self.gpu.shielded(|| {
            for (id, deltas) in set {
                deltas.iter().for_each(|delta| self.egui.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
            }
            free.iter().for_each(|id| self.egui.free_texture(id));
        });
    }

    pub fn paint(
        &mut self,
        shapes: &[ClippedPrimitive],
        pixels_per_point: f32,
        target: &wgpu::Texture,
    ) -> Option<Submission> {
        let screen = ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        self.gpu.submit(|encoder| {
            self.egui.update_buffers(&self.gpu.device, &self.gpu.queue, encoder, shapes, &screen);
            self.egui.render(&mut begin_pass(encoder, target), shapes, &screen);
        })
    }
}
