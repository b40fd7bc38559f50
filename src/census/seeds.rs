//! A census of one soup after another, with rows that an interrupted job goes on from.

use std::{ops::RangeInclusive, path::Path, time::Duration};

use serde::{Deserialize, Serialize};
use teralife_core::{EngineKind, Progress};
use teralife_formats::safe_file::{self, Bookmark, EarlierRow, ResumableRows};
use teralife_sim::{
    Conflict, Edit, EngineFactory, InitialState, Result, Simulation,
    census::{CensusTaker, check_rule},
};

use super::{
    Census, CensusJob, Stepping,
    merge::Holdings,
    origin::Origin,
    reading::Columns,
    rows::{FIRST_COLUMNS, HEADER, Row, closed, set_origin},
    soups,
    sum::Sum,
};
use crate::{job_files, notice::Notice, setup::SOUP_SIDE};

/// Everything that decides the rows, so that only the same census can go on from an unfinished file.
#[derive(Serialize, Deserialize, PartialEq)]
struct CensusBookmark {
    seeds: RangeInclusive<u64>,
    shard: (usize, usize),
    /// The first soup's digest.
    start: String,
    rule: String,
    generations: Option<u64>,
    settle_limit: Option<u64>,
}

impl Bookmark for CensusBookmark {
    const JOB: &str = "census";
    const STAYS: bool = false;
}

/// The boards that are counted, and the file that has their rows.
struct Tally {
    sum: Sum,
    out: Option<ResumableRows>,
    /// A file that the first release began keeps its columns.
    header: &'static [&'static str],
}

impl Tally {
    /// Opens an unfinished file, and adds up the boards that the earlier attempt finished.
    fn resumed(path: &Path, origin: &Origin, bookmark: &CensusBookmark) -> Result<Self> {
        let header = if job_files::first_line(path) == FIRST_COLUMNS.join(",") { FIRST_COLUMNS } else { HEADER };
        let columns = Columns::in_order(header);
        let parse = |line: &str| {
            let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            columns.row(&reader.byte_records().next()?.ok()?).ok()
        };
        let mut soups = origin.soups.iter().peekable();
        let mut sum = Sum::default();
        let mut board = Vec::new();
        let out = ResumableRows::go_on(path, header, bookmark, |line| {
            let row = parse(line).filter(|row| row.seed.map(soups::Soup::Seed).as_ref() == soups.peek());
            let Some(row) = row.filter(|row| row.origin.options.is_empty() || row.origin.options == origin.options)
            else {
                return EarlierRow::Foreign;
            };
            let is_last = row.boards > 0;
            board.push(row);
            if !is_last {
                return EarlierRow::WithinPart;
            }
            soups.next();
            if board.drain(..).all(|row| sum.add(&row).is_ok()) { EarlierRow::EndsPart } else { EarlierRow::Foreign }
        })?;
        Ok(Self { sum, out: Some(out), header })
    }

    fn add(&mut self, rows: &[Row]) -> Result<()> {
        if let Some(out) = &mut self.out {
            rows.iter().try_for_each(|row| out.file.add(&row.fields()[..self.header.len()]))?;
            out.file.flush()?;
        }
        self.sum.add_all(rows)
    }
}

/// Gives the sum of an output that holds all of this census, or `None` if the output holds only a part of it.
fn finished_sum(path: &Path, origin: &Origin, bookmark: &CensusBookmark) -> Result<Option<Sum>> {
    let mut sum = Sum::default();
    let is_same = |old: &Holdings| old.options.iter().eq([&origin.options]) && old.jobs.keys().eq([&origin.soups]);
    if safe_file::is_unfinished(path) {
        // The first release's bookmarks tell 0 generations from none. Here both are `None`.
        let plain =
            |old: CensusBookmark| CensusBookmark { generations: old.generations.filter(|&count| count > 0), ..old };
        if CensusBookmark::left_beside(path).map(plain).as_ref() == Some(bookmark) {
            return Ok(None);
        }
    } else if let Some(old) = Holdings::read(path, &mut sum).ok().filter(is_same) {
        return Ok(old.shortfall().is_none().then_some(sum));
    }
    Err(job_files::other_job(path, CensusBookmark::JOB))
}

impl CensusJob {
    fn bookmark(&self, seeds: &RangeInclusive<u64>, initial: &InitialState) -> Result<CensusBookmark> {
        let (generations, settle_limit) = match self.stepping {
            Stepping::Generations(count) => ((count > 0).then_some(count), None),
            Stepping::Settle(limit) => (None, Some(limit)),
        };
        Ok(CensusBookmark {
            seeds: seeds.clone(),
            shard: self.shard,
            start: Simulation::new(EngineFactory::of(EngineKind::Cpu), initial.clone())?.digest(&Progress::new())?,
            rule: format!("{}{}", initial.spec.rule, initial.spec.suffix()),
            generations,
            settle_limit,
        })
    }

    pub(super) fn count_soups(mut self, seeds: RangeInclusive<u64>) -> Result<Census> {
        let initial = self.setup.initial(SOUP_SIDE)?.reseeded(*seeds.start());
        if initial.soup.is_none() {
            return Err(Conflict::SeedsNeedSoup.into());
        }
        check_rule(initial.spec.rule)?;
        let setup = &self.setup;
        let taker = CensusTaker::new(setup.threads)?;
        let origin = Origin::new(&self, &initial)?;
        let mut tally = Tally { sum: Sum::default(), out: None, header: HEADER };
        if let Some(path) = &self.output {
            let bookmark = self.bookmark(&seeds, &initial)?;
            if self.earlier_output().is_none() {
                tally.out = Some(ResumableRows::start(path, HEADER, &bookmark)?);
            } else if let Some(sum) = finished_sum(path, &origin, &bookmark)? {
                setup.tell(Notice::AlreadyDone { job: CensusBookmark::JOB });
                return Ok(Census::of(&sum, Duration::ZERO));
            } else {
                tally = Tally::resumed(path, &origin, &bookmark)?;
            }
        }
        if tally.sum.boards > 0 {
            setup.tell(Notice::Resumed(tally.sum.boards, "soups"));
        }

        let (part, parts) = self.shard;
        let mut simulation = Simulation::new(setup.config(setup.factory()), InitialState::empty(initial.spec))?;
        let mut time = Duration::ZERO;
        for seed in seeds.skip(part - 1).step_by(parts).skip(tally.sum.boards as usize) {
            setup.progress.report(tally.sum.boards, origin.soups.count())?;
            let step = setup.progress.part();
            simulation.edit(Edit::Restart(initial.reseeded(seed)), &step)?;
            let mut counted = self.count(&mut simulation, &taker, &step)?;
            set_origin(&mut counted.rows, &origin);
            tally.add(&counted.rows)?;
            time += counted.time;
        }
        if origin.soups.count() == 0 {
            // With no row, the file would be taken for one that is unfinished.
            let rule = initial.spec.rule.to_string();
            tally.add(&closed(Vec::new(), Row { rule, ..Row::default() }, 0, 0, &origin))?;
        }
        tally.out.map_or(Ok(()), ResumableRows::finish)?;
        Ok(Census::of(&tally.sum, time))
    }
}
