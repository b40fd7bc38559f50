//! The calls that need no board.

use std::{collections::HashMap, path::PathBuf};

use numpy::{PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use teralife::{BatchJob, Result, Rule, SearchJob, Setup, SurveyJob};

use crate::{
    calls::{Progress, Report, call, exception, report},
    options::{Options, Sides, size},
};

/// Reads each different text once, since it may name a file.
fn rules_of(texts: &[String], folders: &[PathBuf], progress: &teralife::Progress) -> Result<Vec<Rule>> {
    let mut known = HashMap::new();
    let mut rules = Vec::new();
    for text in texts {
        if progress.is_cancelled() {
            return Err(teralife::Error::Cancelled);
        }
        let rule = known.get(text).copied().map_or_else(|| Rule::find(text, folders), Ok)?;
        known.insert(text, rule);
        rules.push(rule);
    }
    Ok(rules)
}

#[pyfunction]
pub fn step(
    progress: Option<&Progress>,
    options: Options,
    sides: Sides,
    rules: Vec<String>,
    generations: u64,
    before: &Bound<PyArrayDyn<u8>>,
    after: &Bound<PyArrayDyn<u8>>,
) -> PyResult<()> {
    let py = before.py();
    let in_use = |_| exception(py, "InvalidValueError", "another call is at work on batch or out");
    let before = before.try_readonly().map_err(in_use)?;
    let mut after = after.try_readwrite().map_err(in_use)?;
    let (before, after) = (before.as_slice()?, after.as_slice_mut()?);
    call(py, progress, |progress| {
        let rules = rules_of(&rules, &options.rule_path, progress)?;
        BatchJob::new(options.applied_to(Setup::empty(), progress)?, size(sides)?, rules, generations)
            .run(before, after)
    })
}

#[pyfunction]
pub fn search(
    py: Python,
    progress: Option<&Progress>,
    options: Options,
    soups: u64,
    root: Option<&str>,
    output: Option<PathBuf>,
) -> PyResult<Report> {
    call(py, progress, |progress| {
        let job = SearchJob::new(options.applied_to(Setup::soup(), progress)?).soups(soups);
        report(output.into_iter().fold(root.into_iter().fold(job, SearchJob::root), SearchJob::output).run()?)
    })
}

/// The rule, population, density, activity, period and outcome.
type SurveyRow = (String, u64, f64, f64, Option<u32>, String);

#[pyfunction]
pub fn survey(
    py: Python,
    progress: Option<&Progress>,
    options: Options,
    rules: Option<Vec<String>>,
    generations: u32,
) -> PyResult<Vec<SurveyRow>> {
    call(py, progress, |progress| {
        let rules = match rules {
            Some(texts) => rules_of(&texts, &options.rule_path, progress)?,
            None => Rule::all_life_like().collect(),
        };
        let rows = SurveyJob::new(options.applied_to(Setup::soup(), progress)?, rules, generations).run()?;
        let plain = |row: teralife::SurveyRow| {
            (row.rule.to_string(), row.population, row.density, row.activity, row.period, row.outcome.to_string())
        };
        Ok(rows.into_iter().map(plain).collect())
    })
}

/// Writes a picture as a board is saved: a failure leaves the old file, and raises the same exception.
#[pyfunction]
pub fn write_file(py: Python, path: PathBuf, data: &[u8]) -> PyResult<()> {
    call(py, None, |_| teralife::save_bytes(path, data))
}
