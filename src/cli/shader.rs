//! `teralife shader`.

use super::{
    Outcome,
    board_args::parse_rule,
    output::{print, print_json},
};
use crate::{
    engine::gpu::{Shape, wgsl},
    grid::{Edges, Size},
    rule::{Rule, Suffix, circuit::Circuit},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  teralife shader --rule HighLife > step.wgsl")]
pub struct Args {
    /// With a :T suffix, the kernel for wrapped edges
    #[arg(long, value_name = "R", value_parser = parse_rule)]
    rule: Option<(Rule, Option<Suffix>)>,
    /// Print the kernel and its figures, for a 65536x65536 board, as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Outcome {
    let (rule, suffix) = args.rule.unwrap_or_default();
    let circuit = Circuit::new(&rule);
    let shape = Shape::HARDWARE.fitted(rule.planes(), circuit.gates());
    let wgsl = wgsl::specialised(shape, &circuit, suffix.map_or(Edges::Dead, |suffix| suffix.edges));
    if !args.json {
        return Ok(print(wgsl.trim_end())?);
    }
    Ok(print_json(&serde_json::json!({
        "wgsl": wgsl,
        "cell_updates_per_iteration": shape.updates_per_iteration(Size::new(65536, 65536)?),
        "rule": rule.to_string(),
        "gates": circuit.gates(),
        "three_input_functions": circuit.fused().functions(),
        "generations_per_pass": shape.generations,
    }))?)
}
