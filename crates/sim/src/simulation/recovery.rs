//! What every front end does when a graphics device fails: go on with a new one, and after that with the CPU.

use std::{fmt, sync::Arc};

use teralife_core::{Engine, EngineKind, Error as CoreError, Generation};
use teralife_gpu::{device::Gpu, engine::on_device};

use super::{Config, Held, InitialState, Simulation};
use crate::{Error, Result, lost::LostEngine};

/// Work is given up after this many recoveries from device failures. Only drawing can fail more than twice.
const MOST_FAILURES: u32 = 4;

/// A device's failure, and what is done about it.
#[derive(Clone, Debug)]
pub struct DeviceFailure {
    pub cause: String,
    /// The generation that the board is rebuilt from, or `None` if the board was not on the device.
    pub rebuilt_from: Option<Generation>,
    pub falls_back_to_cpu: bool,
}

pub type FailureReporter = Arc<dyn Fn(&DeviceFailure) + Send + Sync>;

impl fmt::Display for DeviceFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failure = CoreError::Device(self.cause.clone());
        let place = if self.falls_back_to_cpu { "the CPU" } else { "a new device" };
        match self.rebuilt_from {
            Some(generation) => write!(f, "{failure}. The board is rebuilt from generation {generation} on {place}"),
            None => write!(f, "{failure}. Drawing goes on with {place}"),
        }
    }
}

impl DeviceFailure {
    pub(crate) fn report(self, config: &Config) {
        tracing::warn!("{self}");
        if let Some(report) = &config.report_failure {
            report(&self);
        }
    }
}

/// Builds an empty engine for `initial` in place of a failed one: on a new device the first time, then on the CPU.
pub fn replacement(
    config: &mut Config,
    failures: &mut u32,
    cause: String,
    initial: &InitialState,
) -> Result<Box<dyn Engine>> {
    *failures += 1;
    let on_new_device = (*failures == 1).then(|| config.factory.build(initial.spec).ok()).flatten();
    let engine = match on_new_device {
        Some(engine) => engine,
        None => {
            config.factory.kind = EngineKind::Cpu;
            config.factory.build(initial.spec)?
        }
    };
    DeviceFailure { cause, rebuilt_from: Some(initial.generation), falls_back_to_cpu: on_device(&*engine).is_none() }
        .report(config);
    Ok(engine)
}

impl Simulation {
    /// Does the work, and repeats it whenever a device fails. On a repeat the cells may be behind.
    pub(super) fn surviving<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let mut failures = 0;
        loop {
            let health = self.gpu().map_or(Ok(()), Gpu::health);
            match health.map_err(Error::from).and_then(|()| work(self)) {
                Err(Error::Core(CoreError::Device(cause))) if failures < MOST_FAILURES => self.recover(cause)?,
                outcome => return outcome,
            }
            failures += 1;
        }
    }

    /// Moves to a new device now if the board's device has failed, rather than at the next use of the cells.
    pub fn leave_failed_device(&mut self) -> Result<()> {
        self.surviving(|_| Ok(()))
    }

    fn recover(&mut self, cause: String) -> Result<()> {
        if self.engine.info().kind != EngineKind::Gpu {
            DeviceFailure { cause, rebuilt_from: None, falls_back_to_cpu: false }.report(&self.config);
            return Ok(());
        }
        // The new board needs the old board's memory.
        let copy = self.way_back.as_mut().and_then(|way_back| way_back.copy.take());
        copy.iter().chain([&self.engine]).filter_map(|engine| on_device(&**engine)).for_each(|cells| cells.release());
        drop(copy);
        self.engine = Box::new(LostEngine::in_place_of(&*self.engine));
        self.held = Held::Spoilt;
        let initial = self.timeline.initial_state_at(self.timeline.nearest(self.timeline.now));
        self.engine = replacement(&mut self.config, &mut self.failures, cause, &initial)?;
        self.held = Held::Nothing;
        Ok(())
    }
}
