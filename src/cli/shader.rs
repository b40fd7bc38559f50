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
use teralife_sim::Result;

use super::{
    Outcome, choices,
    output::{print, print_json},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  teralife shader --rule HighLife --for nvidia > step.wgsl")]
pub struct Args {
    /// With a :T suffix, the kernel for wrapped edges
    #[arg(long, value_name = "R", value_parser = parse_rule)]
    rule: Option<(Rule, Option<Suffix>)>,
    /// The maker whose cards get this kernel untuned
    #[arg(long = "for", value_name = "MAKER", value_parser = choices::maker(), ignore_case = true, default_value = "any")]
    maker: Maker,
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
    /// `gates` and `three_input_functions` are null for a rule that has no circuit.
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

fn of_step(step: KernelSpec) -> Result<Kernel> {
    let size = step.spec.size();
    let kernel = RuleKernel::new(step);
    Ok(Kernel {
        wgsl: kernel.wgsl(kernel.step)?,
        cell_updates_per_iteration: kernel.step.config.updates_per_iteration(size, step.config.tile_rows(size)),
        generations_per_pass: kernel.step.config.generations,
        gates: kernel.circuit.as_ref().map(Circuit::gates),
        three_input_functions: kernel.circuit.map(|circuit| circuit.fused().functions()),
    })
}

/// Describes a range rule's counting kernel, which of its three kernels takes the time.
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

    let spec = Spec::new(size, topology, rule);
    spec.check()?;
    let kernel = match rule.family() {
        Family::Range(rule) => of_range(rule, config, size)?,
        _ => of_step(KernelSpec { config, spec, notes_changes: true, is_partial: false })?,
    };
    if !args.json {
        return Ok(print(kernel.wgsl.trim_end())?);
    }
    Ok(print_json(&Report { rule: rule.to_string(), planes: rule.planes(), kernel })?)
}
