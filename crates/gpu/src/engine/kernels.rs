//! Compiles a board's step kernels when first needed. While a kernel is slow to compile, a simpler kernel steps.

use std::{cell::OnceCell, sync::Arc, time::Duration};

use teralife_core::{
    Result, Spec,
    rule::{Family, table::circuit::Circuit, tree::Lookup},
};

use super::{
    KernelConfig, Utility, config::Sides, range_circuit::RangeCircuit, tiles::LIST_HEAD, uniforms, wgsl::KernelSpec,
};
use crate::device::{Background, Gpu, Pipeline};

/// The lengths of pass that have a kernel each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Whole,
    Single,
    /// Any length between a single generation and a whole pass.
    Partial,
}

#[derive(Clone)]
pub struct StepPipeline {
    pub pipeline: Pipeline,
    pub config: KernelConfig,
    /// The fewest slots that a workgroup steps.
    pub slots_in_workgroup: u32,
    /// The rule, for a kernel that takes it as data.
    pub rule_data: Option<wgpu::Buffer>,
}

impl StepPipeline {
    /// Compiles a kernel and runs it on an empty job, since some drivers put off the real compiling until first use.
    pub fn new(gpu: &Gpu, wgsl: &str, config: KernelConfig, rule_data: Option<wgpu::Buffer>) -> Self {
        let pipeline = gpu.pipeline(&format!("step: {config}"), wgsl);
        let band = uniforms::Band { pitch: 3, ..bytemuck::Zeroable::zeroed() };
        let job = gpu.uniform(&[uniforms::Pass { band, ..bytemuck::Zeroable::zeroed() }]);
        let bound = if config.sides == Sides::Resident { 1 } else { 4 };
        let scratch: Vec<_> = (0..bound).map(|_| gpu.storage("scratch", 4 * LIST_HEAD)).collect();
        let buffers: Vec<_> = [&job].into_iter().chain(&scratch).chain(&rule_data).collect();
        gpu.run([&gpu.dispatch(&pipeline, &buffers, 1)]);

        // The driver picks the subgroup size, so assume the smallest, which spends the most lanes on lending cells.
        let lenders = if config.uses_subgroups() { 2 * 64 / gpu.info.subgroup_min_size.min(64) } else { 0 };
        Self { pipeline, config, slots_in_workgroup: 64 - lenders, rule_data }
    }
}

/// The spec and the circuit from which a rule's own kernels are generated.
pub struct RuleKernel {
    pub step: KernelSpec,
    /// The rule's circuit. A rule table that is looked up has `None`, and so has a range rule.
    pub circuit: Option<Circuit>,
    /// A range rule's circuit, if it has one.
    pub range: Option<RangeCircuit>,
}

impl RuleKernel {
    pub fn new(step: KernelSpec) -> Self {
        let rule = step.spec.rule;
        let circuit = rule.circuit(step.config.logic, false);
        let range = RangeCircuit::of(rule, step.config);
        let config = match &circuit {
            Some(circuit) if step.spec.allows_long_passes() => step.config.for_circuit(circuit, rule.ages()),
            Some(circuit) => step.config.for_circuit(circuit, rule.ages()).single(rule.planes()),
            None if range.is_some() => step.config.for_range(),
            None => KernelConfig { unroll: 1, ..step.config }.single(rule.planes()),
        };
        Self { step: KernelSpec { config, ..step }, circuit, range }
    }

    fn lookup(&self) -> Option<&'static Lookup> {
        self.step.spec.rule.lookup().filter(|_| self.circuit.is_none())
    }

    /// The source of the kernel for `step`, which is `self.step` or a variant of it with a shorter pass.
    pub fn wgsl(&self, step: KernelSpec) -> Result<String> {
        match (&self.circuit, &self.range, self.lookup()) {
            (Some(circuit), ..) => step.specialised(circuit),
            (_, Some(range), _) => step.counting(range),
            (.., Some(lookup)) => step.looking_up(lookup),
            (None, None, None) => step.general(),
        }
    }

    fn compile(&self, gpu: &Gpu, length: Length) -> Result<StepPipeline> {
        let step = match length {
            Length::Whole => self.step,
            Length::Single => KernelSpec { config: self.step.config.single(self.step.spec.rule.planes()), ..self.step },
            Length::Partial => KernelSpec { is_partial: true, ..self.step },
        };
        let wgsl = self.wgsl(step)?;
        let start = std::time::Instant::now();
        let compiled = gpu.shielded(|| {
            let tree = self.lookup().map(|lookup| gpu.storage_of("rule table", lookup.entries()));
            StepPipeline::new(gpu, &wgsl, step.config, tree)
        });
        tracing::info!(rule = %step.spec.rule, config = %step.config, ?length, took = ?start.elapsed(), "compiled a kernel");
        compiled
    }
}

/// How the rule's own kernels are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiling {
    /// Kernels are compiled on the caller's thread, however long that takes.
    Blocking,
    /// Kernels are compiled on another thread. After this long a wait, a simpler kernel steps in the meantime.
    InBackground(Duration),
    /// The rule's own kernels are not compiled, so that the general ones step. Checks ask for this, and a range
    /// rule with no circuit gets it.
    Never,
}

/// Something that is made when it is first asked for.
#[derive(Default)]
pub(super) enum Lazy<T> {
    #[default]
    Unasked,
    Coming(Background<T>),
    Ready(T),
}

impl<T: Clone + Send + 'static> Lazy<T> {
    fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    /// A copy, if it is ready.
    fn inherited(&self) -> Self {
        self.ready().cloned().map_or(Self::Unasked, Self::Ready)
    }

    /// The value, which `make` is started on if need be. Gives `None` while it is not ready, or if it is never made.
    fn get(&mut self, compiling: Compiling, make: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Option<T>> {
        let patience = match compiling {
            Compiling::Blocking => Duration::MAX,
            Compiling::InBackground(patience) => patience,
            Compiling::Never => return Ok(None),
        };
        let coming = match std::mem::take(self) {
            Self::Ready(value) => return Ok(Some(self.keep(value))),
            Self::Unasked if compiling == Compiling::Blocking => return Ok(Some(self.keep(make()?))),
            Self::Unasked => Background::start("compiler", make)?,
            Self::Coming(coming) => coming,
        };
        let arrived = coming.wait(patience)?;
        *self = arrived.clone().map_or(Self::Coming(coming), Self::Ready);
        Ok(arrived)
    }

    fn keep(&mut self, value: T) -> T {
        *self = Self::Ready(value.clone());
        value
    }
}

pub struct StepPipelines {
    gpu: Gpu,
    step: KernelSpec,
    compiling: Compiling,
    utilities: [OnceCell<Pipeline>; Utility::ALL.len()],
    general: Option<StepPipeline>,
    design: Lazy<Arc<RuleKernel>>,
    /// The rule's own kernels, indexed by [`Length`].
    pub(super) own: [Lazy<StepPipeline>; 3],
}

impl StepPipelines {
    pub fn new(gpu: &Gpu, step: KernelSpec, compiling: Compiling) -> Self {
        let compiling = match step.spec.rule.family() {
            Family::Marked(_) | Family::Tree(_) if compiling == Compiling::Never => Compiling::Blocking,
            _ => compiling,
        };
        Self {
            gpu: gpu.clone(),
            step,
            compiling,
            utilities: Default::default(),
            general: None,
            design: Lazy::Unasked,
            own: Default::default(),
        }
    }

    /// Takes over the compiled kernels of `old` if they still apply, so that a resized board need not compile again.
    pub fn inherit(&mut self, old: &Self) {
        // A resident kernel has the board's size written into it, and others may have the word at its right side.
        let fits_size = self.step.config.sides != Sides::Resident && self.step.edge_word() == old.step.edge_word();
        if fits_size && self.step.config == old.step.config && self.step.spec.steps_like(&old.step.spec) {
            self.design = old.design.inherited();
            self.own = old.own.each_ref().map(Lazy::inherited);
        }
    }

    pub fn utility(&self, utility: Utility) -> &Pipeline {
        self.utilities[utility as usize]
            .get_or_init(|| self.gpu.lasting_pipeline(&format!("{utility:?}"), &utility.wgsl(self.step.config.halo)))
    }

    pub fn set_rule(&mut self, spec: Spec) {
        self.step.spec = spec;
        self.design = Lazy::Unasked;
        self.own = Default::default();
        if let Some(StepPipeline { rule_data: Some(rule_data), .. }) = &self.general {
            self.gpu.write(rule_data, 0, &[self.rule_data()]);
        }
    }

    fn rule_data(&self) -> uniforms::RuleData {
        self.step.spec.rule.table().map_or(bytemuck::Zeroable::zeroed(), uniforms::RuleData::new)
    }

    /// Whether a general kernel can step the rule. Those for range rules have other tiles, so they cannot stand in.
    fn has_general(&self) -> bool {
        match self.step.spec.rule.family() {
            Family::Table(_) | Family::Wolfram(..) => true,
            Family::Range(_) => self.compiling == Compiling::Never,
            Family::Marked(_) | Family::Tree(_) | Family::Alternating(_) => false,
        }
    }

    /// How to compile the design and the one-generation kernel. With no general kernel to stand in, they must block.
    fn compiling_simplest(&self) -> Compiling {
        if self.has_general() { self.compiling } else { Compiling::Blocking }
    }

    fn design(&mut self) -> Result<Option<Arc<RuleKernel>>> {
        let step = self.step;
        self.design.get(self.compiling_simplest(), move || Ok(Arc::new(RuleKernel::new(step))))
    }

    /// The rule's own kernel for a pass of `generations`, or `None` if the kernel is not ready.
    fn own(&mut self, generations: u32) -> Result<Option<StepPipeline>> {
        let Some(design) = self.design()? else { return Ok(None) };
        let length = self.length_of(generations);
        let compiling = if generations == 1 { self.compiling_simplest() } else { self.compiling };
        let gpu = self.gpu.clone();
        self.own[length as usize].get(compiling, move || design.compile(&gpu, length))
    }

    fn length_of(&self, generations: u32) -> Length {
        match generations {
            _ if generations == self.longest().generations => Length::Whole,
            1 => Length::Single,
            _ => Length::Partial,
        }
    }

    /// Compiles the kernels that a run of `generations` needs.
    pub fn prepare(&mut self, generations: u64) -> Result<()> {
        self.next_passes(generations)?;
        let whole = self.longest().generations;
        if generations > whole.into() {
            self.own(whole)?;
        }
        Ok(())
    }

    /// The configuration of a whole pass, or the general kernel's until the rule's own is known.
    pub fn longest(&self) -> KernelConfig {
        self.design.ready().map_or(self.general_config(), |design| design.step.config)
    }

    fn general_config(&self) -> KernelConfig {
        KernelConfig { unroll: 1, ..self.step.config }.single(self.step.spec.rule.planes())
    }

    /// The length and the number of the next passes in a run of `generations`. The remainder comes first, so that whole
    /// passes follow each other.
    pub fn next_passes(&mut self, generations: u64) -> Result<(u32, u64)> {
        self.design()?;
        let whole = self.longest().generations;
        let (length, passes) = match (generations % u64::from(whole)) as u32 {
            0 => (whole, generations / u64::from(whole)),
            rest => (rest, 1),
        };
        Ok(if self.own(length)?.is_some() { (length, passes) } else { (1, u64::from(length) * passes) })
    }

    /// The kernel for a pass of a length that [`Self::next_passes`] gave.
    pub fn of_length(&mut self, generations: u32) -> Result<StepPipeline> {
        let ready = self.own[self.length_of(generations) as usize].ready().cloned();
        let own = if self.has_general() { ready } else { self.own(generations)? };
        if let Some(kernel) = own.or_else(|| self.general.clone()) {
            return Ok(kernel);
        }
        let step = KernelSpec { config: self.general_config(), ..self.step };
        let rule_data = self.gpu.uniform(&[self.rule_data()]);
        let wgsl = step.general()?;
        let general = self.gpu.shielded(|| StepPipeline::new(&self.gpu, &wgsl, step.config, Some(rule_data)))?;
        Ok(self.general.insert(general).clone())
    }
}
