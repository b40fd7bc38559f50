//! `teralife check`.

use teralife_core::text::fields;
use teralife_cpu::CpuOptions;
use teralife_gpu::{
    device::{self, Gpu},
    engine::KernelConfig,
};
use teralife_sim::{
    batch,
    check::{Case, Variant},
    first_start::trusted_config,
};

use super::{Failure, Outcome, output::print, system};

#[derive(clap::Args)]
pub struct Args {
    /// Part of an adapter's name, as `teralife devices` lists it
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

pub fn main(args: Args) -> Outcome {
    let adapters = device::candidates(device::adapters(&device::instance()), args.adapter.as_deref())?;
    let mut passed_over = Vec::new();
    let gpu = device::first_working(adapters, |adapter| {
        Gpu::on(adapter).inspect_err(|error| passed_over.push(error.to_string()))
    })?;
    print(fields([("teralife", Some(format!("{} on {}", env!("CARGO_PKG_VERSION"), system::operating_system())))]))?;
    passed_over.into_iter().try_for_each(|cause| print(fields([("passed over", Some(cause))])))?;
    print(super::devices::describe(&gpu.info, &gpu.device.limits(), gpu.has_subgroups()))?;
    let in_use = trusted_config(&gpu).map_or("none".into(), |config| config.to_string());
    print(fields([("kernel in use", Some(in_use))]) + "\n")?;
    let cases = Case::all()?;
    let other_families = Case::other_families()?;
    let kernels = Variant::all_on(&gpu).into_iter().chain(Variant::all_on_cpu());
    let mut trials: Vec<_> = kernels.map(|variant| (variant.name(), variant, &cases)).collect();
    let [own, general, _] = Variant::all_of(&gpu, KernelConfig::default_for(&gpu));
    trials.push(("gpu: range rules and rule tables".into(), own, &other_families));
    trials.push(("gpu: general kernels for range rules".into(), general, &other_families));
    trials.push(("cpu: range rules and rule tables".into(), Variant::Cpu(CpuOptions::default()), &other_families));
    let mut failures = 0;
    let outcomes = trials.into_iter().map(|(name, variant, cases)| (name, Case::first_failure(cases, variant)));
    let of_batches = std::iter::once_with(|| ("gpu: batches of boards".into(), batch::check::first_failure(&gpu)));
    for (name, failure) in outcomes.chain(of_batches) {
        failures += usize::from(failure.is_some());
        print(format_args!("{name:56} {}", failure.map_or("ok".into(), |failure| format!("WRONG: {failure}"))))?;
    }
    if failures > 0 {
        return Err(Failure::Failed(format!("{failures} kernels differ from the reference; please send this report")));
    }
    Ok(print("\nEvery kernel equals the reference.")?)
}
