//! Adds up census files, and refuses any that would make the sum wrong.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use teralife_core::text::{grouped, printable};
use teralife_formats::{Error as FileError, safe_file};
use teralife_sim::{Error, Result};

use super::{
    origin::{Origin, options_beyond},
    reading::read_rows,
    rows::Row,
    soups::{Soup, Soups},
    sum::Sum,
};

/// The most soups in a merge, which checks each soup against all the others.
const MOST_SOUPS: u64 = 1 << 24;
/// This ends a merge's options if the merge includes files of the first release, which record no options.
const PARTLY_UNKNOWN: &str = "# with boards whose options and seeds may not be recorded";

/// What the rows of one file say of its boards.
#[derive(Default)]
pub struct Holdings {
    pub options: BTreeSet<String>,
    patterns: BTreeSet<String>,
    /// The soups of each job in the file, and how many of them the file has.
    pub jobs: BTreeMap<Soups, u64>,
    /// The number of rows that close a board or a merge.
    pub parts: u64,
    /// The seeds of boards that have rows of their own, where the job has more than one or is not known.
    seeds: Vec<u64>,
    /// The soups of the parts that are not listed in `seeds`.
    whole: Soups,
    /// The sum of the counts less the sum of the closing totals, which is 0 in a complete file.
    unclosed: i128,
    /// For rows with no totals: the seeds that they mention, whether they have counts, and the most boards in a part.
    mentioned: BTreeSet<u64>,
    has_bare_counts: bool,
    most_bare_boards: u64,
}

impl Holdings {
    fn note(&mut self, row: Row) {
        let Origin { options, pattern, soups } = row.origin;
        match row.total {
            Some(total) => self.unclosed += i128::from(row.count) - i128::from(total),
            None => {
                self.mentioned.extend(row.seed);
                self.has_bare_counts |= row.count > 0;
                self.most_bare_boards = self.most_bare_boards.max(row.boards);
            }
        }
        if row.boards == 0 && options.is_empty() {
            return;
        }
        self.parts += 1;
        self.options.insert(options);
        self.patterns.insert(pattern);
        if row.boards == 1 && soups.count() != 1 {
            self.seeds.extend(row.seed);
        } else {
            self.whole.extend(&soups);
        }
        let held = self.jobs.entry(soups).or_default();
        *held = held.saturating_add(row.boards);
    }

    /// Reads a file, and adds its rows to `sum`.
    pub fn read(path: &Path, sum: &mut Sum) -> Result<Self> {
        let mut holdings = Self::default();
        let has_totals = read_rows(path, |row| sum.add(&row).map(|()| holdings.note(row)))?;
        holdings.seeds.sort();
        holdings.mentioned.retain(|seed| holdings.seeds.binary_search(seed).is_err());
        // A file with a `total` column and no parts is from a job that has written its header and no soup yet.
        if has_totals && holdings.parts == 0 {
            holdings.unclosed = 1;
        }
        Ok(holdings)
    }

    /// Says why the file is not a complete census, if it is not.
    pub fn shortfall(&self) -> Option<String> {
        let is_bare_cut = self.most_bare_boards == 0 && self.has_bare_counts
            || self.most_bare_boards == 1 && !self.mentioned.is_empty();
        match self.jobs.iter().find(|&(soups, &held)| held < soups.count()) {
            Some((soups, &held)) => {
                Some(format!("it is unfinished, with {} of its {} soups", grouped(held), grouped(soups.count())))
            }
            None if self.unclosed != 0 || is_bare_cut => {
                Some("it is unfinished or cut short, or its counts have been changed".into())
            }
            None => None,
        }
    }

    /// Lists the file's soups. A merge by the first release shows only the soups that its rows mention.
    pub fn soups(&self) -> impl Iterator<Item = Soup> {
        self.seeds.iter().chain(&self.mentioned).map(|&seed| Soup::Seed(seed)).chain(self.whole.iter())
    }
}

fn name_of(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub fn merge(paths: &[PathBuf]) -> Result<(Sum, Origin)> {
    let mut sum = Sum::default();
    let mut first_options: Option<(String, &Path)> = None;
    let mut are_options_known = true;
    let mut patterns = BTreeSet::new();
    let mut jobs = Soups::default();
    let mut soups = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let refusal = |cause: String| Error::File(FileError::Pattern { place: name_of(path), cause });
        if safe_file::is_unfinished(path) {
            return Err(refusal("it is unfinished; the command that began it goes on with it".into()));
        }
        let holdings = Holdings::read(path, &mut sum)?;
        if let Some(shortfall) = holdings.shortfall() {
            return Err(refusal(shortfall));
        }
        if sum.boards > MOST_SOUPS || soups.len() as u64 + holdings.whole.count().min(MOST_SOUPS + 1) > MOST_SOUPS {
            return Err(refusal(format!("a merge has at most {} soups", grouped(MOST_SOUPS))));
        }
        soups.extend(holdings.soups().map(|soup| (soup, index)));
        holdings.jobs.keys().for_each(|job| jobs.extend(job));
        patterns.extend(holdings.patterns);
        for written in holdings.options {
            let options = written.strip_suffix(PARTLY_UNKNOWN).unwrap_or(&written).trim().to_owned();
            are_options_known &= !options.is_empty() && options == written;
            if options.is_empty() {
                continue;
            }
            let (first, first_path) = first_options.get_or_insert_with(|| (options.clone(), path));
            if *first != options {
                let own = options_beyond(&options, first);
                let other = options_beyond(first, &options);
                return Err(refusal(format!(
                    "it is of another search: it has {own}, and {} has {other}",
                    name_of(first_path)
                )));
            }
        }
    }
    soups.sort();
    if let Some(&[(soup, first), (_, second)]) = soups.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let cause = format!("{soup} would be counted twice, as {} has it too", name_of(&paths[first]));
        return Err(FileError::Pattern { place: name_of(&paths[second]), cause }.into());
    }
    let listed = Soups::of_sorted(soups.into_iter().map(|(soup, _)| soup));
    let options = first_options.map_or(String::new(), |(options, _)| options);
    let origin = Origin {
        options: if are_options_known { options } else { format!("{options} {PARTLY_UNKNOWN}").trim().into() },
        pattern: patterns.first().filter(|_| patterns.len() == 1).cloned().unwrap_or_default(),
        soups: if jobs.count() == listed.count() { listed.or_shorter(jobs) } else { listed },
    };
    Ok((sum, origin))
}
