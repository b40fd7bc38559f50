//! A search that is kept in a haul, goes on from it, and adds hauls up.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use teralife_core::{
    CatagolueSymmetry, EngineKind, Error as CoreError, Symmetry,
    text::{grouped, printable},
};
use teralife_formats::{
    Error as FileError,
    rule_search::RuleSearch,
    safe_file::{self, Claim},
};
use teralife_sim::{
    Conflict, Error, Result, names,
    search::{Ending, News, Numbers, Search, Soups, fresh_root},
};

use super::{
    Haul,
    haul_file::{HaulFile, Subject},
    numbers::SoupNumbers,
};
use crate::{Setup, job_files, notice::Notice, setup::check_shard};

/// The most parts that a search can be cut into.
pub const MOST_SHARDS: usize = 1 << 20;
/// The time between two saves of the haul.
const BETWEEN_SAVES: Duration = Duration::from_secs(15);
/// Which objects are common is known for Life's asymmetric soups. Elsewhere a still life or an oscillator of period 2 is rare if it is in none of this many first soups.
const FIRST_SOUPS: u64 = 1000;

/// All that `teralife search` does: runs Catagolue's soups of a root and counts what they leave, keeps that in a haul, goes
/// on from the haul after an interruption, and adds hauls up.
///
/// ```
/// use teralife::{SearchJob, Setup};
///
/// let job = SearchJob::new(Setup::soup().rule("B3/S23")).symmetry("D2_+1".parse()?).root("k_sample");
/// let haul = job.soups(100).run()?;
/// assert_eq!(haul.objects[0].name.as_deref(), Some("block"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct SearchJob {
    pub(crate) setup: Setup,
    pub(crate) root: Option<String>,
    pub(crate) soups: Option<u64>,
    pub(crate) shard: (usize, usize),
    /// The hauls to add up, in place of running anything.
    pub(crate) merged: Option<Vec<PathBuf>>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) force: bool,
    pub(crate) keep_going: bool,
}

impl SearchJob {
    /// Searches until it is cancelled. Of the setup it takes the rule, the engine's choices, the progress and the listener,
    /// which is told of each rare find.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            root: None,
            soups: None,
            shard: (1, 1),
            merged: None,
            output: None,
            force: false,
            keep_going: false,
        }
    }

    /// Adds up earlier hauls, running nothing. They must be whole, of one root, rule and symmetry, and of different soups.
    pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { merged: Some(paths.into_iter().map(|path| path.as_ref().into()).collect()), ..Self::new(Setup::soup()) }
    }

    /// Sets the soups' symmetry, which by default is `C1`.
    pub fn symmetry(self, symmetry: CatagolueSymmetry) -> Self {
        Self { setup: self.setup.symmetry(Symmetry::Catagolue(symmetry)), ..self }
    }

    /// Sets the text that each soup's id starts with. By default it is the output's, or else a fresh one.
    pub fn root(self, root: &str) -> Self {
        Self { root: Some(root.into()), ..self }
    }

    /// Ends the search after the soups numbered from 0 to `count - 1`.
    pub fn soups(self, count: u64) -> Self {
        Self { soups: Some(count), ..self }
    }

    /// Takes only part number `part` of `parts` equal parts of the soups. The first part is 1.
    pub fn shard(self, part: usize, parts: usize) -> Self {
        Self { shard: (part, parts), ..self }
    }

    /// Keeps the haul in a file, and goes on from what the file holds.
    pub fn output(self, path: impl AsRef<Path>) -> Self {
        Self { output: Some(path.as_ref().into()), ..self }
    }

    /// Starts afresh, whatever the output holds.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Goes on with a long search even if most soups do not settle.
    pub fn keep_going(self) -> Self {
        Self { keep_going: true, ..self }
    }

    /// Does the job. Cancelling a search that has no number of soups is how it ends, and gives its haul.
    ///
    /// # Errors
    /// If the rule has no objects, or most of its soups do not settle; if the output holds something else; and if a search of
    /// so many soups is cancelled. The output keeps all that has been found.
    pub fn run(self) -> crate::Result<Haul> {
        let (haul, stop) = self.run_as_far_as_possible(|_| ())?;
        stop.map_or(Ok(haul), |error| Err(error.into()))
    }
}

fn refusal(path: &Path, cause: String) -> Error {
    FileError::Pattern { place: path.to_string_lossy().into(), cause }.into()
}

impl SearchJob {
    /// Gives the haul, and the error that stopped the search early, if one did. `watch` is shown the search often.
    pub(crate) fn run_as_far_as_possible(mut self, watch: impl FnMut(&Search)) -> Result<(Haul, Option<Error>)> {
        check_shard(self.shard)?;
        if self.shard.1 > MOST_SHARDS {
            return Err(Conflict::TooManyShards(MOST_SHARDS).into());
        }
        self.setup.read()?;
        let inputs = self.merged.as_deref().unwrap_or_default();
        self.output.iter().try_for_each(|output| self.setup.check_output(output, inputs))?;
        let _claim = self.kept_output().map(Claim::on).transpose()?;
        match &self.merged {
            Some(paths) => Ok((self.merge_hauls(paths)?, None)),
            None => self.search(watch),
        }
    }

    /// The output, if it is a file that can be read back.
    fn kept_output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !safe_file::is_stream(path))
    }

    /// The haul that the output holds, unless that is to be replaced in any case. Anything else there is refused.
    fn earlier_haul(&self) -> Result<Option<(&Path, HaulFile)>> {
        let has_contents = |path: &&Path| !self.force && path.metadata().is_ok_and(|file| file.len() > 0);
        let Some(path) = self.kept_output().filter(has_contents) else { return Ok(None) };
        if !job_files::holds_haul(path) {
            return Err(job_files::other_job(path, "search"));
        }
        Ok(Some((path, HaulFile::read(path)?)))
    }

    fn merge_hauls(&self, paths: &[PathBuf]) -> Result<Haul> {
        let start = Instant::now();
        let mut sum = HaulFile::default();
        for (number, path) in paths.iter().enumerate() {
            let file = HaulFile::read(path)?;
            if let Some(planned) = file.planned {
                let [done, planned] = [file.numbers.count(), planned].map(grouped);
                return Err(refusal(path, format!("it is unfinished, with {done} of its {planned} soups")));
            }
            if let Some([own, others]) = file.subject.difference(&sum.subject).filter(|_| number > 0) {
                let first = printable(&paths[0].to_string_lossy());
                return Err(refusal(path, format!("it has {own}, and {first} has {others}")));
            }
            let twice =
                |soup| refusal(path, format!("its soup {soup} is in an earlier haul too, and would be counted twice"));
            sum.numbers.add(&file.numbers).map_err(twice)?;
            if sum.total().checked_add(file.total()).is_none() {
                return Err(refusal(path, "its counts take the sum past 2^64".into()));
            }
            sum.haul.add(file.haul);
            sum.subject = file.subject;
        }
        if let Some((path, old)) = self.earlier_haul()?
            && (old.subject != sum.subject || old.planned.is_some() || !sum.numbers.includes(&old.numbers))
        {
            return Err(job_files::other_job(path, "merge"));
        }
        self.output.iter().try_for_each(|path| sum.write(path))?;
        if sum.numbers != SoupNumbers::first(sum.numbers.count()) {
            self.setup.tell(Notice::MergeHasGaps);
        }
        let rule = RuleSearch::in_folders(&self.setup.overrides.rule_folders).parse(&sum.subject.rule).ok();
        Ok(Haul::of(&sum, rule, None, start.elapsed()))
    }

    /// The search as the output has it, or else at its start.
    fn first_state(&self) -> Result<Search> {
        let (rule, suffix) = self.setup.overrides.rule.unwrap_or_default();
        if suffix.is_some() {
            return Err(Conflict::SearchNeedsPlane.into());
        }
        if self.shard.1 > 1 && self.root.is_none() {
            return Err(Conflict::ShardNeedsRoot.into());
        }
        let earlier = self.earlier_haul()?;
        let root =
            self.root.clone().or_else(|| Some(earlier.as_ref()?.1.subject.root.clone())).unwrap_or_else(fresh_root);
        let soups = Soups::new(rule, self.setup.hashsoup_symmetry()?, &root)?;
        let numbers = Numbers::of_shard(self.soups.unwrap_or(u64::MAX), self.shard);
        let mut search = Search { keeps_going: self.keep_going, ..Search::new(soups, numbers) };
        let Some((path, old)) = earlier else { return Ok(search) };
        search.done = old.numbers.count();
        let is_same = old.subject == Subject::of(&search.soups)
            && search.done <= numbers.count
            && old.numbers == SoupNumbers::of(Numbers { count: search.done, ..numbers });
        if !is_same {
            return Err(job_files::other_job(path, "search"));
        }
        if search.done == numbers.count {
            self.setup.tell(Notice::AlreadyDone { job: "search" });
        } else if search.done > 0 {
            self.setup.tell(Notice::Resumed(search.done, "soups"));
        }
        Ok(Search { haul: old.haul, ..search })
    }

    fn file_of(&self, search: &Search) -> HaulFile {
        HaulFile {
            subject: Subject::of(&search.soups),
            numbers: SoupNumbers::of(Numbers { count: search.done, ..search.numbers }),
            planned: Some(search.numbers.count).filter(|&count| self.soups.is_some() && search.done < count),
            haul: search.haul.clone(),
        }
    }

    /// Tells of the kinds among these new ones that are rare.
    fn tell_of_finds(&self, search: &Search, codes: &[String]) {
        let soups = &search.soups;
        for (code, &soup) in codes.iter().filter_map(|code| Some((code, search.haul.finds.get(code)?.soups.first()?))) {
            let is_plain = code.starts_with("xs") || code.starts_with("xp2_");
            let is_rare = match soups.rule == Default::default() && soups.symmetry == Default::default() {
                true => names::commonness_rank(code).is_none(),
                false => !is_plain || soup >= search.numbers.at(FIRST_SOUPS),
            };
            if is_rare {
                let name = names::of_find(code, soups.rule);
                self.setup.tell(Notice::Find { code, name, command: &self.command_for(soups, soup) });
            }
        }
    }

    /// The command that opens a soup.
    fn command_for(&self, soups: &Soups, soup: u64) -> String {
        let folders =
            self.setup.overrides.rule_folders.iter().map(|folder| ("rule-path", Some(folder.to_string_lossy().into())));
        let options = [
            ("hashsoup", Some(soups.id(soup))),
            ("symmetry", (soups.symmetry != Default::default()).then(|| soups.symmetry.to_string())),
            ("rule", self.setup.rule.clone().filter(|_| soups.rule != Default::default())),
        ];
        options.into_iter().chain(folders).fold("teralife".into(), |command, (option, value): (_, Option<String>)| {
            let Some(value) = value.map(|value| printable(&value)) else { return command };
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            format!("{command} --{option}{joint}{}", shlex::try_quote(&value).unwrap_or_default())
        })
    }

    fn search(&self, mut watch: impl FnMut(&Search)) -> Result<(Haul, Option<Error>)> {
        let start = Instant::now();
        let mut search = self.first_state()?;
        let factory = self.setup.factory();
        let mut saved_at = Instant::now();
        let ending = search.run(&factory, &self.setup.progress, |search, news| {
            match news {
                News::Progress(codes) => self.tell_of_finds(search, &codes),
                News::MostDoNotSettle => self.setup.tell(Notice::MostSoupsDoNotSettle(search.soups.rule)),
                News::NotForCard => self.setup.tell(Notice::SearchIsNotForCard),
                News::CardFailed(error) => self.setup.tell(Notice::SearchLostCard(&error)),
            }
            watch(search);
            if let Some(path) = self.kept_output().filter(|_| saved_at.elapsed() > BETWEEN_SAVES) {
                self.file_of(search).write(path)?;
                saved_at = Instant::now();
            }
            Ok(())
        });
        let file = self.file_of(&search);
        let has_news = search.done > 0 || matches!(ending, Ok(Ending::Done));
        let saved = self.output.iter().filter(|_| has_news).try_for_each(|path| file.write(path));
        let stop = match ending {
            Ok(Ending::Done) => None,
            Ok(Ending::Cancelled) => self.soups.map(|_| CoreError::Cancelled.into()),
            Ok(Ending::Hopeless) => Some(Error::SoupsDoNotSettle(search.soups.rule)),
            Err(error) if search.done == 0 => return Err(error),
            Err(error) => Some(error),
        };
        let engine = match factory.kind {
            _ if search.card_work.soups > 0 => EngineKind::Gpu,
            EngineKind::Auto | EngineKind::Gpu => EngineKind::Cpu,
            other => other,
        };
        tracing::info!(work = ?search.card_work, "a search has ended");
        Ok((Haul::of(&file, Some(search.soups.rule), Some(engine.to_string()), start.elapsed()), saved.err().or(stop)))
    }
}
