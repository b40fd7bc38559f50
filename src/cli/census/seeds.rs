//! `teralife census --seeds`: one soup after another, with rows that an interrupted run goes on from.

use std::{ops::RangeInclusive, path::Path, time::Duration};

use serde::{Deserialize, Serialize};
use teralife_core::{
    Error as CoreError,
    engine::EngineKind,
    grid::{Size, Soup},
    progress::Progress,
    text::{grouped, parse_count},
};
use teralife_formats::{
    Error as FileError,
    safe_file::{self, Bookmark, EarlierRow, ResumableRows},
};
use teralife_sim::{
    Error, Result,
    analysis::census::{CensusTaker, check_rule},
    engines::EngineFactory,
    simulation::{Edit, InitialState, Overrides, Simulation},
};

use super::{
    Args, Report, SOUP_SIDE,
    merge::Holdings,
    origin::Origin,
    reading::Columns,
    rows::{FIRST_COLUMNS, HEADER, Row, closed},
    soups,
    sum::Sum,
    tell_if_unsettled,
};
use crate::cli::{
    Failure, Outcome,
    board_args::{config, plan},
    job_files,
    output::notice,
    watch::{catch_interrupts, watch},
};

pub fn parse(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    const EXPECTED: &str = "expected A..B with A at most B, such as 1..1000";
    let (first, last) = text.split_once("..").ok_or(EXPECTED)?;
    let seeds = parse_count(first)?..=parse_count(last.trim_start_matches('='))?;
    if seeds.is_empty() { Err(EXPECTED) } else { Ok(seeds) }
}

/// All that decides the rows, so that only the same census goes on with them.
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
    /// With the boards that an earlier attempt finished.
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

    fn add(&mut self, rows: Vec<Row>) -> Outcome {
        if let Some(out) = &mut self.out {
            rows.iter().try_for_each(|row| out.file.add(&row.fields()[..self.header.len()]))?;
            out.file.flush()?;
        }
        rows.iter().try_for_each(|row| self.sum.add(row)).map_err(Failure::Failed)
    }
}

/// What the output holds of this census.
enum EarlierWork {
    Nothing,
    Part,
    Whole(Sum),
}

fn earlier_work(args: &Args, path: &Path, origin: &Origin, bookmark: &CensusBookmark) -> Result<EarlierWork> {
    if args.force || !job_files::holds_results(path) {
        return Ok(EarlierWork::Nothing);
    }
    let mut sum = Sum::default();
    let is_same = |old: &Holdings| old.options.iter().eq([&origin.options]) && old.jobs.keys().eq([&origin.soups]);
    if safe_file::is_unfinished(path) {
        if CensusBookmark::left_beside(path).as_ref() == Some(bookmark) {
            return Ok(EarlierWork::Part);
        }
    } else if let Some(old) = Holdings::read(path, &mut sum).ok().filter(is_same) {
        return Ok(if old.shortfall().is_none() { EarlierWork::Whole(sum) } else { EarlierWork::Part });
    }
    Err(Error::File(FileError::OtherJob { path: path.into(), job: CensusBookmark::JOB }))
}

fn reseeded(initial: &InitialState, seed: u64) -> InitialState {
    InitialState { soup: initial.soup.map(|(soup, area)| (Soup { seed, ..soup }, area)), ..initial.clone() }
}

fn bookmark(args: &Args, seeds: &RangeInclusive<u64>, initial: &InitialState) -> Result<CensusBookmark> {
    Ok(CensusBookmark {
        seeds: seeds.clone(),
        shard: args.shard,
        start: Simulation::new(EngineFactory::of(EngineKind::Cpu), initial.clone())?.digest(&Progress::new())?,
        rule: format!("{}{}", initial.spec.rule, initial.spec.suffix()),
        generations: args.generations,
        settle_limit: args.settle.then_some(args.settle_limit),
    })
}

pub fn run(args: &Args, seeds: &RangeInclusive<u64>) -> Outcome<Report> {
    let pattern = args.board.open()?;
    let overrides = Overrides { seed: Some(*seeds.start()), ..args.board.overrides(pattern.as_ref())? };
    let initial = plan(pattern, &overrides, Size::new(SOUP_SIDE, SOUP_SIDE)?)?;
    if initial.soup.is_none() {
        return Err(Failure::WrongCall("--seeds needs a soup; --soup puts one under a pattern".into()));
    }
    check_rule(initial.spec.rule)?;
    let factory = args.board.factory();
    let taker = CensusTaker::new(factory.threads)?;
    let origin = Origin::new(args, &initial)?;
    let mut tally = Tally { sum: Sum::default(), out: None, header: HEADER };
    if let Some(path) = &args.output {
        let bookmark = bookmark(args, seeds, &initial)?;
        match earlier_work(args, path, &origin, &bookmark)? {
            EarlierWork::Nothing => tally.out = Some(ResumableRows::start(path, HEADER, &bookmark)?),
            EarlierWork::Part => tally = Tally::resumed(path, &origin, &bookmark)?,
            EarlierWork::Whole(sum) => {
                notice("this census is done already; --force runs it again");
                return Ok(Report::of(&sum, Duration::ZERO));
            }
        }
    }
    if tally.sum.boards > 0 {
        notice(format_args!("going on after the {} soups that are done", grouped(tally.sum.boards)));
    }
    if args.output.as_deref().is_some_and(|path| !safe_file::is_stream(path)) {
        catch_interrupts();
    }

    let (part, parts) = args.shard;
    let total = origin.soups.count();
    let mut simulation = Simulation::new(config(factory), InitialState::empty(initial.spec))?;
    let mut time = Duration::ZERO;
    let counted = watch("counting", |progress| {
        for seed in seeds.clone().skip(part - 1).step_by(parts).skip(tally.sum.boards as usize) {
            progress.report(tally.sum.boards, total)?;
            let step = progress.part();
            simulation.edit(Edit::Restart(reseeded(&initial, seed)), &step)?;
            let counted = args.count(&mut simulation, &taker, &step)?;
            tell_if_unsettled(counted.ending, &simulation, &format!("the soup of seed {seed}"));
            tally.add(Row::all_of(&counted.census, &simulation, Some(seed), &origin))?;
            time += counted.time;
        }
        Ok(())
    });
    if let Err(Failure::Error(Error::Core(CoreError::Cancelled))) = counted {
        return Err(Failure::Failed("interrupted; the same command goes on from here".into()));
    }
    counted?;
    if origin.soups.count() == 0 {
        // With no row, the file would be taken for one that is unfinished.
        let rule = initial.spec.rule.to_string();
        tally.add(closed(Vec::new(), Row { rule, ..Row::default() }, 0, 0, &origin))?;
    }
    tally.out.map_or(Ok(()), ResumableRows::finish)?;
    Ok(Report::of(&tally.sum, time))
}
