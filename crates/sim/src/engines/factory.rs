//! Chooses an engine and builds it.

use std::{sync::Arc, time::Duration};

use teralife_core::{
    Engine, EngineKind, Error as CoreError, Rule, Size, Spec, Topology, dense::DenseEngine, mosaic::Mosaic,
};
use teralife_cpu::{Cpu, CpuOptions, PlaneOptions, Skipping, Stepper, host::HostGrid, reference::Reference};
use teralife_gpu::{
    AdapterError,
    device::{self, Gpu},
    engine::{Compiling, GpuGrid, GpuOptions, KernelConfig},
};

use super::{
    Devices,
    first_start::{self, Trial},
    plane_engine::PlaneEngine,
};
use crate::{Error, Result};

/// The user's choices of engine, from which any number of boards can be built.
#[derive(Clone)]
pub struct EngineFactory {
    pub kind: EngineKind,
    pub threads: Option<usize>,
    pub devices: Devices,
    /// Whether to step every cell, without skipping quiet regions.
    pub dense: bool,
    /// Whether the device times its own work.
    pub timed: bool,
    pub compiling: Compiling,
    /// Whether CPU threads give way to a window that wants the cores.
    pub in_background: bool,
    /// A new card's check, which is going on behind a window. Until the card has passed, the CPU stands in for it.
    pub trial: Option<Arc<Trial>>,
}

impl EngineFactory {
    pub fn of(kind: EngineKind) -> Self {
        Self {
            kind,
            threads: None,
            devices: Devices::named(None),
            dense: false,
            timed: false,
            compiling: Compiling::Blocking,
            in_background: false,
            trial: None,
        }
    }

    /// Gives the same choices for boards that a window shows, which must never keep the window waiting.
    pub fn behind_window(self, devices: Devices) -> Self {
        Self { devices, compiling: Compiling::InBackground(Duration::ZERO), in_background: true, ..self }
    }

    /// Gives the kind of engine that would be built now for a dense board, with `Auto` resolved for this machine.
    pub fn resolved(&self) -> EngineKind {
        if self.kind == EngineKind::HashLife || self.trial.as_ref().is_some_and(|trial| !trial.has_passed()) {
            return EngineKind::Cpu;
        }
        if self.kind != EngineKind::Auto {
            return self.kind;
        }
        // Opening a software adapter only to turn it down would slow every start.
        let may_have_card = self.devices.is_open() || device::has_card();
        let device = may_have_card.then(|| self.trusted_device().ok()).flatten();
        if device.is_some_and(|(gpu, _)| !gpu.is_software() && first_start::beats_cpu(&gpu)) {
            EngineKind::Gpu
        } else {
            EngineKind::Cpu
        }
    }

    /// Whether this board would get the engine of the infinite plane, and not one that stores a whole rectangle.
    pub fn builds_plane(&self, spec: &Spec) -> bool {
        spec.is_plane() && !self.dense && (self.kind == EngineKind::Auto || self.resolved() == EngineKind::Cpu)
    }

    /// Builds an engine with an empty board.
    pub fn build(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        if self.builds_plane(&spec) {
            Ok(Box::new(PlaneEngine::new(self.clone(), spec)))
        } else {
            self.dense_board(spec)
        }
    }

    pub(super) fn plane_options(&self) -> PlaneOptions {
        let stepper = match self.kind {
            EngineKind::Auto => None,
            EngineKind::HashLife => Some(Stepper::HashLife),
            _ => Some(Stepper::Tiles),
        };
        PlaneOptions { cpu: self.cpu_options(), stepper, memory: None }
    }

    fn cpu_options(&self) -> CpuOptions {
        let skipping = if self.dense { Skipping::Nothing } else { Skipping::WhatPays };
        CpuOptions { threads: self.threads, in_background: self.in_background, skipping, ..CpuOptions::default() }
    }

    pub(super) fn dense_board(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        spec.check()?;
        let engine = match self.resolved() {
            EngineKind::Reference => Box::new(DenseEngine::new(spec, |spec| HostGrid::new(spec, Reference))?),
            EngineKind::Gpu => match self.on_gpu(spec) {
                // Main memory may hold what the card's cannot.
                Err(
                    error @ Error::Core(CoreError::Memory { .. } | CoreError::TooWide { .. } | CoreError::TooIntricate),
                ) if self.kind == EngineKind::Auto => {
                    tracing::info!(%error, "the CPU takes a board that the card cannot");
                    self.on_cpu(spec).map_err(|_| error)?
                }
                built => built?,
            },
            _ => self.on_cpu(spec)?,
        };
        Ok(engine)
    }

    fn on_cpu(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        let cpu = Cpu::new(self.cpu_options())?;
        Ok(Box::new(DenseEngine::new(spec, |spec| HostGrid::new(spec, cpu))?))
    }

    /// The first device that has a right kernel, and that kernel's shape.
    pub fn trusted_device(&self) -> Result<(Gpu, KernelConfig)> {
        let mut gpu = self.devices.get()?;
        loop {
            match first_start::trusted_config(&gpu) {
                Err(error @ Error::Adapter(AdapterError::NoRightKernel { .. })) => {
                    gpu = self.devices.pass_over(&gpu).map_err(|_| error)?
                }
                config => return Ok((gpu, config?)),
            }
        }
    }

    /// Builds an engine on the GPU whose empty board is the `mosaic`.
    pub(crate) fn mosaic_on_gpu(&self, mosaic: Mosaic, rule: Rule) -> Result<Box<dyn Engine>> {
        let (gpu, config) = self.trusted_device()?;
        let [width, height] = mosaic.sides().map(u64::from);
        let spec = Spec::new(Size::new(width, height)?, Topology::PLANE, rule);
        let options = GpuOptions::for_mosaic(config, mosaic, rule.planes());
        Ok(Box::new(DenseEngine::new(spec, |spec| GpuGrid::new(&gpu, spec, options))?))
    }

    fn on_gpu(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        let (gpu, config) = self.trusted_device()?;
        let options = GpuOptions {
            skip_quiet: !self.dense,
            timed: self.timed,
            compiling: self.compiling,
            ..GpuOptions::new(config)
        };
        Ok(Box::new(DenseEngine::new(spec, |spec| GpuGrid::new(&gpu, spec, options))?))
    }
}
