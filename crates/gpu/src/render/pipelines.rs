//! `shaders/draw/grid.wgsl`, compiled for each kind of view when it is first needed.

use std::sync::OnceLock;

use super::{Camera, shades::Shades};
use crate::device::Gpu;

const SWITCHES: [&str; 6] = ["FAR", "CLOSE", "HEXAGONS", "TRAILS", "COLOURED", "METERED"];

pub struct Pipelines {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    /// The pipelines that have been compiled, indexed by a bit for each of the `SWITCHES`.
    compiled: [OnceLock<wgpu::RenderPipeline>; 1 << SWITCHES.len()],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            device: gpu.device.clone(),
            module: gpu.module("grid", teralife_shaders::DRAW_GRID),
            format,
            compiled: std::array::from_fn(|_| OnceLock::new()),
        }
    }

    pub fn for_view(&self, camera: &Camera, shades: &Shades, is_metered: bool) -> wgpu::RenderPipeline {
        let is_far = shades.blocks.level > 0;
        let is_close = !is_far && camera.scale >= 4.0;
        let is_coloured = !is_far && !shades.spec.rule.ages();
        self.with([is_far, is_close, is_close && camera.hexagonal, shades.trails.is_some(), is_coloured, is_metered])
    }

    /// Compiles the pipelines that a zoom from single cells to the whole board goes through.
    pub fn compile_the_usual(&self) {
        for [far, close, metered] in
            [[true, false, true], [false, true, false], [false, false, false], [false, false, true]]
        {
            self.with([far, close, false, false, false, metered]);
        }
    }

    fn with(&self, switches: [bool; SWITCHES.len()]) -> wgpu::RenderPipeline {
        let index = switches.iter().fold(0, |index, &on| 2 * index + usize::from(on));
        self.compiled[index].get_or_init(|| self.compile(switches)).clone()
    }

    fn compile(&self, switches: [bool; SWITCHES.len()]) -> wgpu::RenderPipeline {
        let constants: Vec<_> = SWITCHES.into_iter().zip(switches.map(f64::from)).collect();
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let module = &self.module;
        let targets = &[Some(self.format.into())];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("grid"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
            fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options(), targets }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
