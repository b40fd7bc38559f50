//! The tests that are run once on a new card or driver: which kernel is right on it, and whether it beats the CPU.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use teralife_core::{Edges, Engine, EngineKind, Error as CoreError, Rule, Size, Soup, Spec};
use teralife_gpu::{
    AdapterError,
    device::{Background, Gpu},
    engine::{GpuOptions, KernelConfig},
};

use super::{
    EngineFactory,
    check::{Case, Variant},
    timing::{Timing, WHOLE_PASSES, generations_for},
    tuning::{Findings, Record, config_named, time_in},
};
use crate::{Error, Result};

/// How long the check of one kernel shape may take. A compiler that has not finished by then is taken to hang.
const CHECK_LIMIT: Duration = Duration::from_secs(90);
/// How long a shape is passed over after a failure that may have been the device's and not the kernel's.
const DOUBT_LASTS: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Right,
    Wrong,
    /// The device failed or hung, so no cell was seen.
    Failed,
}

/// Gives the first kernel shape that is right on this card, trying the tuned one first. Software adapters go unchecked.
pub fn trusted_config(gpu: &Gpu) -> Result<KernelConfig> {
    let record = Record::of(gpu);
    let tuned = config_named(gpu, record.read().tuned.as_deref());
    let default = KernelConfig::default_for(gpu);
    if gpu.is_software() {
        return Ok(tuned.unwrap_or(default));
    }
    let mut configs: Vec<_> = tuned.into_iter().chain([default, KernelConfig::PORTABLE, KernelConfig::PLAIN]).collect();
    configs.dedup();
    first_right_config(gpu, &record, &configs, |config| judge(gpu, config))
}

fn first_right_config(
    gpu: &Gpu,
    record: &Record,
    configs: &[KernelConfig],
    mut judge: impl FnMut(KernelConfig) -> Result<Verdict>,
) -> Result<KernelConfig> {
    let mut findings = record.read();
    if findings.conditions.is_none() {
        for &config in configs {
            let verdict = judge(config)?;
            if verdict == Verdict::Right {
                findings.checked = Some(config.to_string());
                break;
            }
            tracing::warn!(%config, ?verdict, "this kernel fails on the card, so a plainer one is tried");
            if verdict == Verdict::Failed {
                findings.expires = Some(time_in(DOUBT_LASTS));
            }
        }
        findings.conditions = Some(record.conditions.clone());
        record.keep(findings.clone());
    }
    config_named(gpu, findings.checked.as_deref())
        .ok_or_else(|| Error::Adapter(AdapterError::NoRightKernel { adapter: gpu.info.name.clone() }))
}

/// Checks a kernel shape on a device of its own, since a kernel that the driver cannot compile takes the device with
/// it. A device can also fail for no fault of the kernel's, so a second device is tried.
fn judge(gpu: &Gpu, config: KernelConfig) -> Result<Verdict> {
    let cases = Case::brief()?;
    for _ in 0..2 {
        let variants = Variant::all_of(&gpu.reopened()?, config);
        match Case::first_wrong(&cases, &variants, CHECK_LIMIT) {
            Ok(None) => return Ok(Verdict::Right),
            Ok(Some(_)) => return Ok(Verdict::Wrong),
            Err(Error::Core(CoreError::Device(_))) => {}
            Err(Error::Core(CoreError::NoAnswer { .. })) => break,
            Err(other) => return Err(other),
        }
    }
    Ok(Verdict::Failed)
}

/// Whether `auto` should step on this card. If the rates cannot be measured, the CPU is used this time.
pub fn beats_cpu(gpu: &Gpu) -> bool {
    compare_once(&Record::of(gpu), || measure(gpu, || {})).unwrap_or(false)
}

/// Whether the card beats the CPU. `measure` gives both rates, and is called only if the record has none.
fn compare_once(record: &Record, measure: impl FnOnce() -> Result<(f64, f64)>) -> Result<bool> {
    if let Findings { gpu_rate: Some(gpu_rate), cpu_rate: Some(cpu_rate), .. } = record.read() {
        return Ok(gpu_rate > cpu_rate);
    }
    let (gpu_rate, cpu_rate) = measure()?;
    tracing::info!(gpu_rate, cpu_rate, "measured the card against the CPU");
    record.keep(Findings { gpu_rate: Some(gpu_rate), cpu_rate: Some(cpu_rate), ..record.read() });
    Ok(gpu_rate > cpu_rate)
}

/// Measures the card's rate and the CPU's. `before_timing` is called once everything has been compiled.
fn measure(gpu: &Gpu, before_timing: impl FnOnce()) -> Result<(f64, f64)> {
    let spec = Spec::new(Size::new(8192, 8192)?, Edges::Dead, Rule::default());
    let options = GpuOptions { skip_quiet: false, ..GpuOptions::new(trusted_config(gpu)?) };
    let mut on_gpu = Variant::Gpu(gpu.reopened()?, options).build(spec)?;
    let mut on_cpu = EngineFactory { dense: true, ..EngineFactory::of(EngineKind::Cpu) }.build(spec)?;
    for engine in [&mut on_gpu, &mut on_cpu] {
        engine.fill(spec.bounds(), Soup::new(0.5, 1))?;
        engine.prepare(WHOLE_PASSES)?;
    }
    before_timing();
    Ok((rate(&mut *on_gpu)?, rate(&mut *on_cpu)?))
}

fn rate(engine: &mut dyn Engine) -> Result<f64> {
    let generations = generations_for(engine, Duration::from_millis(60))?;
    let mut timing = Timing::new(engine, generations);
    (0..3).try_for_each(|_| timing.run(engine))?;
    Ok(timing.cell_updates_per_second())
}

/// Runs a new card's tests on a thread of their own, for a front end that has something to show meanwhile.
#[derive(Default)]
pub struct Trial {
    is_timing: AtomicBool,
    /// Once the trial is over, this holds the objection to the card, or `None` if the card has passed.
    outcome: OnceLock<Option<String>>,
}

impl Trial {
    /// Starts a trial, unless the record already has all that an engine of this kind needs.
    pub fn start_if_due(gpu: &Gpu, kind: EngineKind) -> Result<Option<Arc<Self>>> {
        let findings = Record::of(gpu).read();
        let is_known = match kind {
            EngineKind::Auto => findings.checked.is_some() && findings.gpu_rate.is_some(),
            EngineKind::Gpu => findings.checked.is_some(),
            _ => true,
        };
        if is_known || gpu.is_software() {
            return Ok(None);
        }
        let trial = Arc::new(Self::default());
        let shared = trial.clone();
        let gpu = gpu.clone();
        Background::start("card check", move || {
            // Someone may be waiting for the outcome, so even a panic has to give one.
            let tried = catch_unwind(AssertUnwindSafe(|| shared.objection(&gpu, kind)));
            let objection =
                tried.unwrap_or(Err(CoreError::Panic.into())).unwrap_or_else(|error| Some(error.to_string()));
            shared.is_timing.store(false, Relaxed);
            Ok(shared.outcome.set(objection).is_ok())
        })?;
        Ok(Some(trial))
    }

    fn objection(&self, gpu: &Gpu, kind: EngineKind) -> Result<Option<String>> {
        trusted_config(gpu)?;
        let measure = || measure(gpu, || self.is_timing.store(true, Relaxed));
        let is_wanted = kind == EngineKind::Gpu || compare_once(&Record::of(gpu), measure)?;
        Ok((!is_wanted).then(|| format!("{} is slower than the CPU", gpu.info.name)))
    }

    /// Whether the card is being timed against the CPU, which other work would falsify.
    pub fn is_timing(&self) -> bool {
        self.is_timing.load(Relaxed)
    }

    /// Gives `None` while the trial runs, and then the objection to the card, if there is one.
    pub fn outcome(&self) -> Option<&Option<String>> {
        self.outcome.get()
    }

    pub fn has_passed(&self) -> bool {
        self.outcome() == Some(&None)
    }

    pub fn wait(&self) {
        self.outcome.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kernel shape that gives wrong cells, because its halo is used up halfway through a pass.
    const WRONG: KernelConfig = KernelConfig { generations: 8, ..KernelConfig::PLAIN };
    /// A kernel shape that does not compile, because its arrays have no length, which WGSL forbids.
    const INVALID: KernelConfig = KernelConfig { generations: 1, unroll: 0, ..KernelConfig::PLAIN };
    const SHAPES: [KernelConfig; 2] = [KernelConfig::PORTABLE, KernelConfig::PLAIN];

    fn new_card() -> (Gpu, Record, tempfile::TempDir) {
        let gpu = Gpu::open(None).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let record = Record::in_file(Some(folder.path().join("tuning.json")), &gpu);
        (gpu, record, folder)
    }

    fn unasked(_: KernelConfig) -> Result<Verdict> {
        panic!("the card was checked again")
    }

    #[test]
    fn a_kernel_that_gives_a_wrong_cell_is_passed_over_for_good() {
        let (gpu, record, _folder) = new_card();
        let checked = first_right_config(&gpu, &record, &[WRONG, KernelConfig::PLAIN], |config| judge(&gpu, config));
        assert_eq!((checked.unwrap(), record.read().expires), (KernelConfig::PLAIN, None));
        assert_eq!(first_right_config(&gpu, &record, &SHAPES, unasked).unwrap(), KernelConfig::PLAIN);
    }

    #[test]
    fn a_card_with_no_right_kernel_is_refused() {
        let (gpu, record, _folder) = new_card();
        let first = first_right_config(&gpu, &record, &SHAPES, |_| Ok(Verdict::Wrong));
        for refusal in [first, first_right_config(&gpu, &record, &SHAPES, unasked)] {
            assert!(matches!(refusal, Err(Error::Adapter(AdapterError::NoRightKernel { .. }))), "{refusal:?}");
        }
    }

    #[test]
    fn a_kernel_that_does_not_compile_leaves_the_device_healthy() {
        let gpu = Gpu::open(None).unwrap();
        assert_eq!(judge(&gpu, INVALID).unwrap(), Verdict::Failed);
        gpu.health().unwrap();
    }

    #[test]
    fn a_failure_of_the_device_is_remembered_only_for_a_while() {
        let (gpu, record, _folder) = new_card();
        let mut verdicts = [Verdict::Failed, Verdict::Right].into_iter();
        let checked = first_right_config(&gpu, &record, &SHAPES, |_| Ok(verdicts.next().unwrap()));
        assert_eq!(checked.unwrap(), KernelConfig::PLAIN);
        compare_once(&record, || Ok((1.0, 2.0))).unwrap();

        let findings = record.read();
        record.keep(Findings { expires: Some(findings.expires.unwrap() - DOUBT_LASTS.as_secs()), ..findings });
        assert_eq!(first_right_config(&gpu, &record, &SHAPES, |_| Ok(Verdict::Right)).unwrap(), KernelConfig::PORTABLE);
        assert_eq!((record.read().expires, record.read().gpu_rate), (None, None));
    }

    #[test]
    fn an_update_of_the_system_or_the_kernels_has_the_card_checked_again_and_keeps_its_tuning() {
        let (gpu, mut record, _folder) = new_card();
        record.keep(Findings { tuned: Some("a shape".into()), ..Findings::default() });
        first_right_config(&gpu, &record, &SHAPES, |_| Ok(Verdict::Right)).unwrap();
        record.conditions += ", updated";
        assert!(first_right_config(&gpu, &record, &SHAPES, |_| Ok(Verdict::Wrong)).is_err());
        assert_eq!(record.read().tuned.unwrap(), "a shape");
    }

    #[test]
    fn a_card_is_measured_against_the_cpu_once() {
        for (rates, expected) in [((4e10, 9e10), false), ((2e12, 9e10), true)] {
            let (gpu, record, _folder) = new_card();
            first_right_config(&gpu, &record, &SHAPES, |_| Ok(Verdict::Right)).unwrap();
            assert!(compare_once(&record, || Err(Error::Core(CoreError::Cancelled))).is_err());
            assert_eq!(compare_once(&record, || Ok(rates)).unwrap(), expected);
            assert_eq!(compare_once(&record, || panic!("it was measured again")).unwrap(), expected);
        }
    }
}
