//! `teralife bench --tune`.

use serde::Serialize;
use teralife_core::{
    Progress,
    dense::DenseEngine,
    text::{printable, rate},
};
use teralife_gpu::{
    AdapterError,
    device::Gpu,
    engine::{GpuGrid, GpuOptions, KernelConfig},
};
use teralife_sim::{
    Error, InitialState, Result,
    check::{Case, Variant},
    timing::Timing,
    tuning::{Findings, Record},
};

use crate::cli::{
    board_args::BoardArgs,
    output::{notice, print, print_json},
    watch::watch,
};

#[derive(Serialize)]
struct Candidate {
    #[serde(rename = "shape")]
    config: String,
    /// The rate, which is measured only for a kernel that gives the right cells.
    cell_updates_per_second: Option<f64>,
    failure: Option<String>,
}

fn time(gpu: &Gpu, config: KernelConfig, initial: &InitialState, generations: Option<u64>) -> Result<f64> {
    let options = GpuOptions { skip_quiet: false, may_be_resident: false, ..GpuOptions::new(config) };
    let mut engine = DenseEngine::new(initial.spec, |spec| GpuGrid::new(gpu, spec, options))?;
    initial.load(&mut engine, &Progress::new())?;
    Ok(Timing::of_runs(&mut engine, generations, |_| Ok(()), &Progress::new())?.cell_updates_per_second())
}

pub fn main(gpu: &Gpu, board: &BoardArgs, generations: Option<u64>, json: bool) -> Result<()> {
    let initial = board.initial(if gpu.is_software() { 4096 } else { 32768 })?;
    let cases = Case::all()?;
    let configs: Vec<_> = KernelConfig::candidates(gpu).collect();
    let candidates = watch("tuning", |progress| {
        let try_out = |(index, &config): (usize, &KernelConfig)| {
            progress.report(index as u64, configs.len() as u64)?;
            let failure = Case::first_failure(&cases, Variant::cramped(gpu, config));
            let cell_updates_per_second =
                failure.is_none().then(|| time(gpu, config, &initial, generations)).transpose()?;
            Ok(Candidate { config: config.to_string(), cell_updates_per_second, failure })
        };
        configs.iter().enumerate().map(try_out).collect::<Result<Vec<_>>>()
    })?;
    let timed = configs
        .iter()
        .zip(&candidates)
        .filter_map(|(&config, candidate)| Some((config, candidate.cell_updates_per_second?)));
    let (winner, best) = timed
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .ok_or_else(|| Error::Adapter(AdapterError::NoRightKernel { adapter: gpu.info.name.clone() }))?;
    let record = Record::of(gpu);
    // The next start checks the winner and measures it against the CPU.
    let findings = Findings { tuned: Some(winner.to_string()), ..Findings::default() };
    let path = record.write(&findings)?;
    notice(format_args!("the winner is remembered in {}", printable(&path.to_string_lossy())));
    if json {
        let adapter = &gpu.info.name;
        let winner = winner.to_string();
        return print_json(
            &serde_json::json!({ "adapter": adapter, "winner": winner, "cell_updates_per_second": best, "candidates": candidates }),
        );
    }
    print(format_args!("{}, {} board, cell updates a second:", gpu.info.name, initial.spec.size()))?;
    candidates.into_iter().try_for_each(|Candidate { config, cell_updates_per_second, failure }| {
        let result = cell_updates_per_second.map_or_else(|| format!("WRONG: {}", failure.unwrap_or_default()), rate);
        print(format_args!("  {config:52} {result:>8}{}", if config == winner.to_string() { "  fastest" } else { "" }))
    })
}
