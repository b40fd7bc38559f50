//! `teralife shader`.

use serde::Serialize;
use teralife_core::{
    Rule, RuleError, Size, Spec, Suffix, Topology,
    rule::{Family, range::RangeRule, table::circuit::Circuit},
};
use teralife_formats::rule_search::split_suffix;
use teralife_gpu::{
    device::Maker,
    engine::{KernelConfig, RuleKernel, range_kernel::RangeKernel, wgsl::KernelSpec},
};
use teralife_sim::{
    Result,
    search::{Soups, card_kernels},
};

use super::{
    Failure, Outcome, choices,
    output::{print, print_json},
};
use crate::notice::Notice;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  teralife shader --rule HighLife --for nvidia > step.wgsl")]
pub struct Args {
    /// With a :T suffix, the kernel for wrapped edges
    #[arg(long, value_name = "R", value_parser = parse_rule)]
    rule: Option<(Rule, Option<Suffix>)>,
    /// The maker whose cards get this kernel untuned
    #[arg(long = "for", value_name = "MAKER", value_parser = choices::maker(), ignore_case = true, default_value = "any")]
    maker: Maker,
    /// Print this kernel of a soup search: step, review, envelope, count, release or sow
    #[arg(long, value_name = "KERNEL", conflicts_with = "json")]
    search: Option<String>,
    /// Print the kernel and its figures, for a 65536x65536 board, as one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_rule(text: &str) -> Result<(Rule, Option<Suffix>), RuleError> {
    let (rule, suffix) = split_suffix(text);
    Ok((rule?, suffix?))
}

/// Here and in [`Report`] the names are the JSON keys, which are a contract.
#[derive(Serialize)]
struct Kernel {
    wgsl: String,
    cell_updates_per_iteration: f64,
    generations_per_pass: u32,
    /// `gates` and `three_input_functions` are null for range rules, and for tables that are looked up.
    gates: Option<usize>,
    three_input_functions: Option<usize>,
}

#[derive(Serialize)]
struct Report {
    rule: String,
    planes: u32,
    #[serde(flatten)]
    kernel: Kernel,
}

fn of_step(kernel: RuleKernel, config: KernelConfig) -> Result<Kernel> {
    let size = kernel.step.spec.size();
    let (tile_rows, reach) = match &kernel.range {
        Some(range) => (config.tile_rows_for(size, range.reach), range.reach),
        None => (config.tile_rows(size), kernel.step.config.generations),
    };
    Ok(Kernel {
        wgsl: kernel.wgsl(kernel.step)?,
        cell_updates_per_iteration: kernel.step.config.updates_per_iteration(size, tile_rows, reach),
        generations_per_pass: kernel.step.config.generations,
        gates: kernel.circuit.as_ref().map(Circuit::gates),
        three_input_functions: kernel.circuit.map(|circuit| circuit.fused().functions()),
    })
}

/// Describes the counting kernel of a range rule with no circuit, which is the largest of its three kernels.
fn of_range(rule: &RangeRule, config: KernelConfig, size: Size) -> Result<Kernel> {
    let kernel = RangeKernel::new(rule, &rule.sums()[0])?;
    let rows = kernel.tile_rows(size.width() / 32, size.height(), config.invocations);
    let kept = f64::from(rows * kernel.words) / f64::from((rows + kernel.warm_up) * kernel.lanes);
    Ok(Kernel {
        wgsl: kernel.wgsl,
        cell_updates_per_iteration: 32.0 * kept,
        generations_per_pass: 1,
        gates: None,
        three_input_functions: None,
    })
}

pub fn main(args: Args) -> Outcome {
    let (rule, suffix) = args.rule.unwrap_or_default();
    let topology = suffix.map_or(Topology::PLANE, |suffix| suffix.topology);
    let size = Size::new(65536, 65536)?;
    let config = KernelConfig::for_maker(args.maker).for_board(size);

    if let Some(wanted) = args.search {
        let kernels = card_kernels(&Soups::new(rule, Default::default(), "k_")?, config.logic)?;
        let kernels = kernels.ok_or_else(|| Failure::Failed(Notice::SearchIsNotForCard.to_string()))?;
        let kernel = kernels.into_iter().find(|(name, _)| *name == wanted);
        let (_, wgsl) =
            kernel.ok_or_else(|| Failure::WrongCall("--search takes one of the names that --help lists".into()))?;
        return Ok(print(wgsl.trim_end())?);
    }
    let spec = Spec::new(size, topology, rule);
    spec.check()?;
    let own = RuleKernel::new(KernelSpec { config, spec, notes_changes: true, is_partial: false });
    let kernel = match rule.family() {
        Family::Range(rule) if own.range.is_none() => of_range(rule, config, size)?,
        _ => of_step(own, config)?,
    };
    if !args.json {
        return Ok(print(kernel.wgsl.trim_end())?);
    }
    Ok(print_json(&Report { rule: rule.to_string(), planes: rule.planes(), kernel })?)
}
