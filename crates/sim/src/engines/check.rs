//! Compares a fast engine with the reference, on the user's own machine.

use std::time::Duration;

use teralife_core::{Bounds, Engine, EngineKind, Progress, Rule, Size, Soup, Spec, Topology, dense::DenseEngine};
use teralife_cpu::{Cpu, CpuOptions, Simd, Skipping, TileShape, host::HostGrid};
use teralife_gpu::{
    device::{Background, Gpu},
    engine::{Compiling, GpuGrid, GpuOptions, KernelConfig},
};

use super::EngineFactory;
use crate::{Error, Result};

/// One way of stepping that users can get: a GPU kernel, or a CPU instruction set and stepper.
#[derive(Clone)]
pub enum Variant {
    Gpu(Gpu, GpuOptions),
    Cpu(CpuOptions),
}

fn cramped(config: KernelConfig) -> GpuOptions {
    GpuOptions { may_be_resident: false, tiles_in_band: Some(3), ..GpuOptions::new(config) }
}

/// The dense stepper, which a check is too short to leave, and the tiles in each of their shapes.
const CPU_STEPPERS: [Skipping; 3] =
    [Skipping::WhatPays, Skipping::AlwaysByTiles(TileShape::Wide), Skipping::AlwaysByTiles(TileShape::Square)];

impl Variant {
    /// Runs a kernel shape with tiny tiles and bands, so that a small board has every kind of seam.
    pub fn cramped(gpu: &Gpu, config: KernelConfig) -> Self {
        Self::Gpu(gpu.clone(), cramped(config))
    }

    /// Gives the kernels that boards get with a shape: the shape's own, the general one, and those for small boards.
    pub fn all_of(gpu: &Gpu, config: KernelConfig) -> [Self; 3] {
        let general = GpuOptions { compiling: Compiling::Never, ..cramped(config) };
        [cramped(config), general, GpuOptions::new(config)].map(|options| Self::Gpu(gpu.clone(), options))
    }

    /// Gives each kernel shape that has code of its own, and the other kernels of the default shape.
    pub fn all_on(gpu: &Gpu) -> Vec<Self> {
        let mut configs: Vec<_> = KernelConfig::candidates(gpu).collect();
        configs.dedup_by_key(|config| config.code());
        let others = Self::all_of(gpu, KernelConfig::default_for(gpu)).into_iter().skip(1);
        configs.into_iter().map(|config| Self::cramped(gpu, config)).chain(others).collect()
    }

    /// Gives each instruction set's first kernels and its generated ones, under the dense stepper and under tiles.
    pub fn all_on_cpu() -> Vec<Self> {
        let mut variants = Vec::new();
        for simd in Simd::available() {
            for generates_at_once in [false, true].into_iter().filter(|&at_once| !at_once || simd.can_generate()) {
                let options = |skipping| CpuOptions { simd, skipping, generates_at_once, ..CpuOptions::default() };
                variants.extend(CPU_STEPPERS.map(options).map(Self::Cpu));
            }
        }
        variants
    }

    /// Gives the dense stepper and the tiles, on the best instruction set.
    pub fn cpu_steppers() -> [Self; 3] {
        CPU_STEPPERS.map(|skipping| Self::Cpu(CpuOptions { skipping, ..Default::default() }))
    }

    /// Gives the same variant on a new device, if the variant's device has failed.
    fn revived(self) -> Result<Self> {
        match self {
            Self::Gpu(gpu, options) if gpu.health().is_err() => Ok(Self::Gpu(gpu.reopened()?, options)),
            healthy => Ok(healthy),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Gpu(_, options) if options.compiling == Compiling::Never => "gpu: general kernel".into(),
            Self::Gpu(_, options) if options.may_be_resident => "gpu: one workgroup, and tall tiles".into(),
            Self::Gpu(_, options) => format!("gpu: {}", options.config),
            Self::Cpu(options) => {
                let generated = if options.generates_at_once { ", generated kernels" } else { "" };
                let tiles = match options.skipping {
                    Skipping::AlwaysByTiles(TileShape::Wide) => ", wide tiles",
                    Skipping::AlwaysByTiles(TileShape::Square) => ", square tiles",
                    _ => "",
                };
                format!("cpu: {}{generated}{tiles}", options.simd)
            }
        }
    }

    pub fn build(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        Ok(Box::new(match self {
            Self::Gpu(gpu, options) => DenseEngine::new(spec, |spec| GpuGrid::new(gpu, spec, *options))?,
            Self::Cpu(options) => DenseEngine::new(spec, |spec| HostGrid::new(spec, Cpu::new(*options)?))?,
        }))
    }
}

/// A soup and the digest that the reference gives it.
#[derive(Clone)]
pub struct Case {
    spec: Spec,
    digest: String,
}

/// How long a report waits for one variant.
const REPORT_LIMIT: Duration = Duration::from_secs(120);

/// The runs' lengths, which between them take a single generation, a partial pass and whole passes of every shape.
const RUNS: [u64; 2] = [1, 55];

fn outcome(engine: &mut dyn Engine) -> Result<String> {
    // Half the board is left empty, so that quiet tiles have to wake.
    let board = engine.spec().bounds();
    engine.fill(Bounds { height: board.height / 2, ..board }, Soup::new(0.4, 1))?;
    RUNS.into_iter().try_for_each(|generations| engine.step(generations))?;
    Ok(engine.digest(&Progress::new())?)
}

/// Makes a rule table that is too large for a tree, since each transition asks for two states at two places.
fn table_with_no_tree() -> Result<Rule> {
    let mut text = "@TABLE\nn_states:24\nneighborhood:Moore\nsymmetries:rotate4reflect\n".to_owned();
    let all_states = (0..24).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    text.extend(names.map(|name| format!("var {name}={{{all_states}}}\n")));
    for index in 0..23 {
        let mut cells = names.map(String::from);
        cells[index % 2] = (index + 1).to_string();
        cells[2 + index % 5] = (7 * index % 24).to_string();
        text += &format!("0,{},{}\n", cells.join(","), (index + 2) % 24);
    }
    text += "1,a,b,c,d,e,f,g,h,0\n";
    Rule::of_file_text(Some("Pairs"), &text, "the table")
        .map_err(|cause| Error::Unsuited { subject: "check".into(), cause })
}

impl Case {
    fn new(rule: &str, width: u64, height: u64, topology: Topology) -> Result<Self> {
        Self::of(Spec::new(Size::new(width, height)?, topology, rule.parse()?))
    }

    fn of(spec: Spec) -> Result<Self> {
        Ok(Self { spec, digest: outcome(&mut *EngineFactory::of(EngineKind::Reference).build(spec)?)? })
    }

    /// Gives Life with wrapped and with dead edges. A row of tiles on the first board is longer than any subgroup.
    pub fn brief() -> Result<Vec<Self>> {
        Ok(vec![Self::new("B3/S23", 8300, 67, Topology::TORUS)?, Self::new("B3/S23", 250, 99, Topology::PLANE)?])
    }

    /// Gives cases that between them have wrapped and dead edges, rows longer than any subgroup, B0, a torus narrower
    /// than a word, and several planes.
    pub fn all() -> Result<Vec<Self>> {
        Ok(vec![
            Self::new("B3/S23", 8300, 67, Topology::TORUS)?,
            Self::new("B0137/S238", 250, 99, Topology::PLANE)?,
            Self::new("12/2-a3/4", 19, 70, Topology::TORUS)?,
        ])
    }

    /// Gives cases for the rules that have kernels of their own: a tree, masks, running sums straight and slanted, and
    /// spans written out and listed.
    pub fn other_families() -> Result<Vec<Self>> {
        Ok(vec![
            Self::new("Langtons-Ant", 150, 60, Topology::TORUS)?,
            Self::of(Spec::new(Size::new(150, 60)?, Topology::TORUS, table_with_no_tree()?))?,
            Self::new("R2,C3,S5-9,B6-8,NM", 150, 60, Topology::PLANE)?,
            Self::new("R3,C0,S5-11,B7-9,NN", 150, 60, Topology::TORUS)?,
            Self::new("R4,C0,S9-19,B12-16,NN", 150, 60, Topology::TORUS)?,
            Self::new("R2,C0,S2,4,6,8,10,12,14,B3,5,7,9,11,13,NC", 150, 60, Topology::TORUS)?,
        ])
    }

    /// Describes the fault, if `variant` gives a wrong cell.
    fn fault_of(&self, variant: &Variant) -> Result<Option<String>> {
        let Self { spec, digest } = self;
        let found = outcome(&mut *variant.build(*spec)?)?;
        let board = format!("{} on {} with {} edges", spec.rule, spec.size(), spec.topology.edges());
        Ok((found != *digest).then(|| format!("{board}: digest {found}, not {digest}")))
    }

    /// Describes the first case in which a variant gives a wrong cell. It gives up on a driver after `limit`.
    pub fn first_wrong(cases: &[Self], variants: &[Variant], limit: Duration) -> Result<Option<String>> {
        let cases = cases.to_vec();
        let variants = variants.to_vec();
        let search = move || {
            let mut trials = variants.iter().flat_map(|variant| cases.iter().map(move |case| (case, variant)));
            Ok(trials.find_map(|(case, variant)| case.fault_of(variant).transpose()).transpose())
        };
        Background::start("check", search)?.finish(limit)?
    }

    /// Like [`Self::first_wrong`], for a report: an error counts as a failure too, and spoils no later variant.
    pub fn first_failure(cases: &[Self], variant: Variant) -> Option<String> {
        let wrong = variant.revived().and_then(|variant| Self::first_wrong(cases, &[variant], REPORT_LIMIT));
        wrong.unwrap_or_else(|error| Some(error.to_string()))
    }
}

#[test]
fn the_table_that_checks_the_masks_is_held_as_masks() {
    assert!(matches!(table_with_no_tree().unwrap().lookup(), Some(teralife_core::rule::tree::Lookup::Masks(_))));
}
