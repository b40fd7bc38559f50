//! Meters a view, so that its contrast suits what is in it.

use super::{Camera, shades::Shades};
use crate::device::{Gpu, Pipeline};

pub fn pipeline(gpu: &Gpu) -> Pipeline {
    gpu.lasting_pipeline("exposure", teralife_shaders::EXPOSURE)
}

/// Starts metering a view, and gives the buffer that will hold the exposure by the time that the view is drawn.
pub fn meter(gpu: &Gpu, shades: &Shades, camera: &Camera) -> wgpu::Buffer {
    let level = shades.blocks.level;
    let area = shades.blocks.area;
    let side = f64::from(1u32 << level);
    let corner = shades.frame.origin;
    let seen = camera.visible().intersect(shades.spec.reach()).unwrap_or(camera.visible());
    let view = [
        (seen.x - corner.x) as f64 / side - f64::from(area.left),
        (seen.y - corner.y) as f64 / side - f64::from(area.top),
        seen.width as f64 / side,
        seen.height as f64 / side,
    ];
    let view = view.map(|blocks| (blocks as f32).to_bits());
    let samples = gpu.uniform(&[view, [area.width, area.height, shades.offset, level]]);
    let exposure = gpu.storage("exposure", 16);
    gpu.run([&gpu.dispatch(&pipeline(gpu), &[&samples, &shades.bytes.buffer, &exposure], 64)]);
    exposure
}
