//! One soup under many rules, with rows that an interrupted job goes on from.

mod bookmark;

use std::path::{Path, PathBuf};

use bookmark::SurveyBookmark;
use teralife_core::text::csv_cell;
use teralife_formats::safe_file::{Bookmark, EarlierRow, ResumableRows};
use teralife_sim::{
    Conflict, Result,
    survey::{Survey, Verdict},
};

use crate::{Outcome, Rule, Setup, job_files, notice::Notice, setup::check_shard};

const HEADER: &[&str] = &["rule", "population", "density", "activity", "period", "outcome"];
/// The side of a soup that is given no size.
const SOUP_SIDE: u64 = 64;
/// The kernels count generations in 32 bits, and look a little further for a period.
pub const MOST_GENERATIONS: u32 = 1 << 31;

/// What has become of the board under one rule.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurveyRow {
    /// The rule that the board was run under.
    pub rule: Rule,
    /// The cells that are not dead.
    pub population: u64,
    /// The share of the board's cells that are not dead.
    pub density: f64,
    /// The share of the board that changes in the next generation.
    pub activity: f64,
    /// The generations until the whole board is the same again, if there are at most 60.
    pub period: Option<u32>,
    /// The verdict in a word: the board dies, freezes, oscillates or stays active.
    pub outcome: Outcome,
}

impl SurveyRow {
    fn new(rule: Rule, verdict: &Verdict, cells: u64) -> Self {
        let share = |count: u64| count as f64 / verdict.grown_to.unwrap_or(cells) as f64;
        let Verdict { population, changed, period, .. } = *verdict;
        Self {
            rule,
            population,
            density: share(population),
            activity: share(changed),
            period,
            outcome: verdict.outcome(),
        }
    }

    fn fields(&self) -> [String; 6] {
        [
            csv_cell(&self.rule.to_string()),
            self.population.to_string(),
            self.density.to_string(),
            self.activity.to_string(),
            self.period.map_or(String::new(), |period| period.to_string()),
            self.outcome.to_string(),
        ]
    }

    /// Parses a line of the file, if the line is for this rule.
    fn parse(line: &str, rule: Rule) -> Option<Self> {
        let [outcome, period, activity, density, population, name] = line.rsplitn(6, ',').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let is_for_rule = name.trim_matches('"').trim_start_matches('\'') == rule.to_string().trim_start_matches('\'');
        is_for_rule.then_some(Self {
            rule,
            population: population.parse().ok()?,
            density: density.parse().ok()?,
            activity: activity.parse().ok()?,
            period: period.parse().ok(),
            outcome: Outcome::ALL.into_iter().find(|known| known.to_string() == outcome)?,
        })
    }
}

/// All that `teralife survey` does: runs one board under each of many rules. Life-like rules on small boards are
/// stepped many at a time.
///
/// ```
/// use teralife::{Outcome, Setup, SurveyJob};
///
/// let rules = ["B/S".parse()?, "B/S012345678".parse()?, "Seeds".parse()?];
/// let rows = SurveyJob::new(Setup::soup().seed(1), rules, 100).run()?;
/// let outcomes: Vec<_> = rows.iter().map(|row| row.outcome).collect();
/// assert_eq!(outcomes, [Outcome::Dies, Outcome::Freezes, Outcome::StaysActive]);
/// # Ok::<(), teralife::Error>(())
/// ```
#[must_use]
pub struct SurveyJob {
    pub(crate) setup: Setup,
    pub(crate) rules: Vec<Rule>,
    pub(crate) generations: u32,
    pub(crate) shard: (usize, usize),
    pub(crate) output: Option<PathBuf>,
    pub(crate) force: bool,
}

impl SurveyJob {
    /// Judges the board after so many `generations`, up to 2^31. The setup's rule is ignored, and its soup is by default
    /// 64 cells square.
    pub fn new(setup: Setup, rules: impl IntoIterator<Item = Rule>, generations: u32) -> Self {
        Self { setup, rules: rules.into_iter().collect(), generations, shard: (1, 1), output: None, force: false }
    }

    /// Takes only part number `part` of `parts` equal parts of the rules. The first part is 1.
    pub fn shard(self, part: usize, parts: usize) -> Self {
        Self { shard: (part, parts), ..self }
    }

    /// Writes the rows to a CSV file. A job goes on from its own unfinished file, and only reads a finished one.
    pub fn output(self, path: impl AsRef<Path>) -> Self {
        Self { output: Some(path.as_ref().into()), ..self }
    }

    /// Starts afresh, whatever the output holds.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Gives a row for each rule, in the rules' order. The setup's progress follows the job.
    ///
    /// # Errors
    /// As [`Setup::build`]; if the output holds another job's results; and if a board runs out of room. The output then
    /// keeps the rows that are done, as it does when the job is cancelled.
    pub fn run(self) -> crate::Result<Vec<SurveyRow>> {
        if self.generations > MOST_GENERATIONS {
            return Err(crate::Error::Refused("a survey judges at most generation 2^31".into()));
        }
        Ok(self.rows()?)
    }

    pub(crate) fn rows(mut self) -> Result<Vec<SurveyRow>> {
        check_shard(self.shard)?;
        let (part, parts) = self.shard;
        let rules: Vec<_> = self.rules.iter().skip(part - 1).step_by(parts).map(|rule| rule.0).collect();
        self.output.iter().try_for_each(|output| self.setup.check_output(output, &[]))?;
        let mut initial = self.setup.initial(SOUP_SIDE)?;
        let setup = &self.setup;
        let has_fresh_seed = initial.soup.is_some() && setup.overrides.seed.is_none();
        if has_fresh_seed && parts > 1 {
            return Err(Conflict::ShardNeedsSeed.into());
        }
        let earlier_output = self.output.as_deref().filter(|path| !self.force && job_files::holds_results(path));
        let earlier = earlier_output.and_then(SurveyBookmark::left_beside);
        if let Some(seed) = earlier.as_ref().and_then(|earlier| earlier.seed).filter(|_| has_fresh_seed) {
            initial = initial.reseeded(seed);
        }
        // Check every option before the output is opened.
        let mut survey = Survey::new(setup.config(setup.factory()), &initial, self.generations)?;
        let bookmark = SurveyBookmark::new(&initial, self.generations, &rules)?;

        let mut rows = Vec::new();
        let mut out = match earlier_output {
            None => self.output.as_deref().map(|path| ResumableRows::start(path, HEADER, &bookmark)).transpose()?,
            Some(path) if earlier.is_some_and(|earlier| earlier.matches(&bookmark)) => {
                Some(ResumableRows::go_on(path, HEADER, &bookmark, |line| {
                    let row = rules.get(rows.len()).and_then(|&rule| SurveyRow::parse(line, Rule(rule)));
                    rows.extend(row);
                    if row.is_some() { EarlierRow::EndsPart } else { EarlierRow::Foreign }
                })?)
            }
            Some(path) => return Err(job_files::other_job(path, SurveyBookmark::JOB)),
        };
        if earlier_output.is_some() && rows.len() == rules.len() {
            setup.tell(Notice::AlreadyDone { job: SurveyBookmark::JOB });
        } else {
            if !rows.is_empty() {
                setup.tell(Notice::Resumed(rows.len() as u64, "rules"));
            }
            let engine = survey.engine();
            let cells = teralife_core::Extent::covering(initial.focus()).ok().filter(|_| initial.spec.is_plane());
            let size = cells.map_or(initial.size(), |cells| cells.size);
            setup.tell(Notice::SurveyStarts { rules: rules.len(), size, seed: initial.seed(), engine });
        }

        for batch in rules[rows.len()..].chunks(survey.batch_size()) {
            setup.progress.report(rows.len() as u64, rules.len() as u64)?;
            let done = rows.len();
            let judged = batch.iter().zip(survey.judge(batch, &setup.progress)?);
            rows.extend(judged.map(|(&rule, verdict)| SurveyRow::new(Rule(rule), &verdict, initial.bounds.cells())));
            if let Some(out) = &mut out {
                rows[done..].iter().try_for_each(|row| out.file.add(&row.fields()))?;
                out.file.flush()?;
            }
        }
        out.map_or(Ok(()), ResumableRows::finish)?;
        Ok(rows)
    }
}
