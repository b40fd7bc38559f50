//! Compares batches on a device with the reference, on the user's own machine.

use std::sync::{Arc, OnceLock};

use teralife_core::{EngineKind, Progress, Rule, Size, Spec, Topology};
use teralife_gpu::{AdapterError, device::Gpu};

use super::Batch;
use crate::{Config, DeviceFailure, Devices, EngineFactory, Result};

/// Between them, these take each branch of the kernel for rules as data, and mosaics with gutters of two widths.
const CASES: [(&[&str], Topology); 2] = [
    (&["B3/S23", "B2-a/S12", "345/2/4", "B2/S|B3/S23", "R2,C0,S6-9,B7-8"], Topology::TORUS),
    (&["B3/S23"], Topology::CROSS_SURFACE),
];
const BOARDS_A_RULE: usize = 30;

/// Describes the first batch in which a device on the adapter of `gpu` gives a wrong cell, or fails.
pub fn first_failure(gpu: &Gpu) -> Option<String> {
    CASES
        .into_iter()
        .find_map(|(rules, topology)| fault_in(gpu, rules, topology).unwrap_or_else(|error| Some(error.to_string())))
}

fn fault_in(gpu: &Gpu, rules: &[&str], topology: Topology) -> Result<Option<String>> {
    let spec = Spec::new(Size::new(70, 19)?, topology, Rule::default());
    let rules = rules.iter().map(|rule| rule.parse()).collect::<Result<Vec<Rule>, _>>()?.repeat(BOARDS_A_RULE);
    let mut random = fastrand::Rng::with_seed(1);
    let before: Vec<_> = (0..spec.size().cells() * rules.len() as u64).map(|_| random.u8(..2)).collect();
    let stepped = |config| {
        let mut after = vec![0; before.len()];
        let batch = Batch { config, spec, rules: &rules, generations: 5, progress: &Progress::new() };
        batch.step(&before, &mut after).map(|()| after)
    };
    let expected = stepped(EngineFactory::of(EngineKind::Reference).into())?;

    // The CPU would stand in for a device that failed, and give the right cells.
    let failure = Arc::new(OnceLock::new());
    let noted = failure.clone();
    let note = move |failure: &DeviceFailure| _ = noted.set(failure.cause.clone());
    let original = gpu.clone();
    let devices = Devices::new(Some(gpu.clone()), move |unfit| match unfit {
        [] => Ok(original.reopened()?),
        [adapter, ..] => Err(AdapterError::NoRightKernel { adapter: adapter.name.clone() }.into()),
    });
    let factory = EngineFactory { devices, ..EngineFactory::of(EngineKind::Gpu) };
    let found = stepped(Config { report_failure: Some(Arc::new(note)), ..factory.into() })?;

    let wrong = found.iter().zip(&expected).position(|(found, expected)| found != expected);
    let describe = |cell| format!("{} with {} edges", rules[cell / spec.size().cells() as usize], topology.edges());
    Ok(failure.get().cloned().or(wrong.map(describe)))
}
