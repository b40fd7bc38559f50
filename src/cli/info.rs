//! `teralife info`.

use std::{iter, path::PathBuf};

use serde::Serialize;
use teralife_core::{
    Rule, Suffix,
    text::{fields, printable},
};
use teralife_sim::Misfit;

use super::{
    Outcome,
    file_args::{FileArgs, read_pattern},
    output::{JsonBox, json_box, notice, print, print_json},
    watch::watch,
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  teralife info gun.rle.gz --json")]
pub struct Args {
    /// A pattern file, or - for standard input
    file: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: FileArgs,
}

#[derive(Serialize)]
struct Info<'a> {
    format: String,
    name: &'a Option<String>,
    author: &'a Option<String>,
    comments: &'a [String],
    /// The rule in its canonical form if it is supported, and otherwise as written.
    rule: String,
    /// Why `run` would refuse the pattern's rule or surface.
    unsupported: Option<String>,
    /// The width, the height and the edges come from the rule's suffix.
    width: Option<u64>,
    height: Option<u64>,
    edges: Option<String>,
    generation: u64,
    population: u128,
    bounding_box: Option<JsonBox>,
}

pub fn main(args: Args) -> Outcome {
    let pattern = read_pattern(&args.file)?;
    watch("checking", |progress| pattern.verify(progress))?;
    let header = &pattern.header;
    let written = pattern.header.rule.clone().unwrap_or(Rule::default().to_string());
    header.warnings.iter().for_each(|warning| notice(format_args!("{}: {warning}", printable(pattern.name()))));
    let (rule, suffix) = pattern.rule_search(&written, &args.reading.rule_path)?.split_suffix(&written);
    let doubt = header.mentioned_rule.as_deref().map(|rule| Misfit::RuleInDoubt(printable(rule)).to_string());
    let unsupported = rule.as_ref().err().or(suffix.as_ref().err()).map(|error| error.cause().to_owned()).or(doubt);
    let fitted = |suffix: Suffix| {
        rule.as_ref().ok().filter(|_| !header.is_endless).map_or(suffix, |rule| suffix.fitted_to(rule))
    };
    let suffix = suffix.ok().flatten().map(fitted);
    let info = Info {
        format: pattern.format.to_string(),
        name: &header.notes.name,
        author: &header.notes.author,
        comments: &header.notes.comments,
        rule: rule.ok().filter(|_| unsupported.is_none()).map_or(printable(&written), |rule| rule.to_string()),
        unsupported,
        width: suffix.map(|suffix| suffix.width),
        height: suffix.map(|suffix| suffix.height),
        edges: suffix.map(|suffix| suffix.topology.edges().to_string()),
        generation: header.generation.0,
        population: pattern.population,
        bounding_box: pattern.bounds.map(json_box),
    };
    if args.json {
        return Ok(print_json(&info)?);
    }
    let board = suffix.map(|suffix| format!("{}x{}, {} edges", suffix.width, suffix.height, suffix.topology.edges()));
    let described = [
        ("format", Some(info.format)),
        ("name", info.name.clone()),
        ("author", info.author.clone()),
        ("rule", Some(info.rule)),
        ("cannot run", info.unsupported),
        ("board", board),
        ("generation", Some(info.generation.to_string())),
        ("population", Some(info.population.to_string())),
        ("bounding box", pattern.bounds.map(|bounds| bounds.to_string())),
    ];
    let labels = iter::once("comments").chain(iter::repeat(""));
    let comments = labels.zip(info.comments.iter().cloned().map(Some));
    Ok(print(fields(described.into_iter().chain(comments)))?)
}
