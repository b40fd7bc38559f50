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
    let side = shades.block_side();
    let corner = shades.frame.corner();
    // A small pattern on the plane is metered by itself, since the samples of a far view would all miss it.
    let seen = camera
        .visible()
        .intersect(if shades.spec.grows() { shades.frame } else { shades.spec.reach() })
        .unwrap_or(camera.visible());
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
