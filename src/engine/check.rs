//! Compares a fast engine with the reference, on the user's own machine.

use super::{
    Engine, EngineKind, Setup, Spec,
    cpu::{Cpu, Simd},
    gpu::{GpuEngine, Options, Shape},
    host::HostEngine,
};
use crate::{
    error::Result,
    gpu::Gpu,
    grid::{Area, Edges, Size, Soup},
    progress::Progress,
};

/// One way of stepping that can ship.
#[derive(Clone)]
pub enum Variant {
    Gpu(Gpu, Options),
    Cpu(Simd),
}

impl Variant {
    /// A shape with tiny tiles and bands, so that a small board has every kind of seam.
    pub fn cramped(gpu: &Gpu, shape: Shape) -> Self {
        Self::Gpu(gpu.clone(), Options { tiles_in_band: Some(3), ..Options::new(shape) })
    }

    /// The general kernel, and each shape that has code of its own.
    pub fn all_on(gpu: &Gpu) -> Vec<Self> {
        let mut shapes: Vec<_> = Shape::candidates(gpu).collect();
        shapes.dedup_by_key(|shape| Shape { invocations: 0, ..*shape });
        let general = Options { general_only: true, tiles_in_band: Some(3), ..Options::new(Shape::default_for(gpu)) };
        shapes.into_iter().map(|shape| Self::cramped(gpu, shape)).chain([Self::Gpu(gpu.clone(), general)]).collect()
    }

    pub fn name(&self) -> String {
        match self {
            Self::Gpu(_, options) if options.general_only => "gpu: general kernel".into(),
            Self::Gpu(_, options) => format!("gpu: {}", options.shape),
            Self::Cpu(simd) => format!("cpu: {simd}"),
        }
    }

    pub fn build(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        Ok(match self {
            Self::Gpu(gpu, options) => Box::new(GpuEngine::new(gpu, spec, *options)?),
            Self::Cpu(simd) => Box::new(HostEngine::new(spec, Cpu::new(*simd, None, true)?)?),
        })
    }
}

/// A soup and the digest that the reference gives it.
pub struct Case {
    spec: Spec,
    digest: String,
}

const GENERATIONS: u64 = 51;

fn outcome(engine: &mut dyn Engine) -> Result<String> {
    // Half is left empty, so that quiet tiles have to wake.
    let board = engine.area();
    engine.fill(Area { height: board.height / 2, ..board }, Soup::new(0.4, 1))?;
    engine.step(GENERATIONS)?;
    engine.digest(&Progress::new())
}

impl Case {
    /// Between them they have both edges, B0, a torus narrower than a word, and several planes.
    pub fn all() -> Result<Vec<Self>> {
        let case = |(rule, width, height, edges): (&str, _, _, _)| {
            let spec = Spec { size: Size::new(width, height)?, edges, rule: rule.parse()? };
            Ok(Self { spec, digest: outcome(&mut *Setup::of(EngineKind::Reference).build(spec)?)? })
        };
        [("B3/S23", 1001, 131, Edges::Wrap), ("B0137/S238", 250, 99, Edges::Dead), ("12/2-a3/4", 19, 70, Edges::Wrap)]
            .into_iter()
            .map(case)
            .collect()
    }

    /// Describes the first case that `variant` gets wrong.
    pub fn first_failure(cases: &[Self], variant: &Variant) -> Option<String> {
        cases.iter().find_map(|Self { spec, digest }| {
            let fault = match variant.build(*spec).and_then(|mut engine| outcome(&mut *engine)) {
                Ok(found) if found == *digest => return None,
                Ok(found) => format!("digest {found}, not {digest}"),
                Err(error) => error.to_string(),
            };
            Some(format!("{} on {} with {} edges: {fault}", spec.rule, spec.size, spec.edges))
        })
    }
}
