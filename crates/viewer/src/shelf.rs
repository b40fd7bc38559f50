//! A list of patterns to browse. A separate thread finds the files, and reads each preview as it comes into view.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
};

use teralife_core::{Bitmap, Progress, Rule, Run, text::printable};
use teralife_formats::{Notes, Pattern, library};

use crate::{Result, chooser::READ, editor::short_name};

/// A folder is searched no further than this many entries.
pub const MOST_ENTRIES: usize = 100_000;
/// A file over any of the next three limits gets no preview, so that no file holds the others up.
const MOST_BYTES: u64 = 4 << 20;
const MOST_CELLS: u128 = 1 << 23;
const MOST_SIDE: u64 = 1 << 20;
const PREVIEW_SIDE: u64 = 112;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    BuiltIn(&'static str),
    File(PathBuf),
}

pub struct Item {
    pub source: Source,
    pub name: String,
    /// The group of a built-in pattern, or the folder of a file.
    pub group: String,
}

#[derive(Default)]
pub struct Preview {
    pub notes: Notes,
    pub cells: Option<Bitmap>,
    /// The rule whose colours the preview is drawn in.
    pub rule: Rule,
}

enum News {
    Listed { items: Vec<Item>, is_cut_short: bool },
    Read(Source, Preview),
}

pub struct Shelf {
    /// The folder that is listed, or `None` for the built-in patterns.
    pub folder: Option<PathBuf>,
    /// The patterns, or `None` until they have been found.
    pub items: Option<Vec<Item>>,
    pub is_cut_short: bool,
    /// The previews that have been asked for. A preview is `None` while it is being read.
    previews: HashMap<Source, Option<Preview>>,
    wanted: Sender<Source>,
    news: Receiver<News>,
}

fn built_in() -> Vec<Item> {
    let item = |entry: &library::Entry| Item {
        source: Source::BuiltIn(entry.id),
        name: entry.title().into(),
        group: entry.group.into(),
    };
    library::ENTRIES.iter().map(item).collect()
}

fn is_pattern(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    READ.contains(&&*extension) && !["rule", "txt", "png", "bmp"].contains(&&*extension)
}

fn files_in(folder: &Path) -> News {
    let is_shown = |entry: &walkdir::DirEntry| entry.depth() == 0 || !short_name(entry.path()).starts_with('.');
    let mut entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
    let item = |path: PathBuf| {
        let group = path.parent().and_then(|parent| parent.strip_prefix(folder).ok()).unwrap_or(folder);
        Item { name: short_name(&path), group: printable(&group.to_string_lossy()), source: Source::File(path) }
    };
    let paths = entries.by_ref().take(MOST_ENTRIES).map(walkdir::DirEntry::into_path);
    let items = paths.filter(|path| is_pattern(path) && path.is_file()).map(item).collect();
    News::Listed { items, is_cut_short: entries.next().is_some() }
}

/// Shrinks the pattern by a whole factor. A cell of the result is set if any cell of its block is.
fn shrunk(pattern: &Pattern, states: u16) -> Result<Option<Bitmap>> {
    let is_modest = |side: u64| side <= MOST_SIDE && pattern.population <= MOST_CELLS;
    let Some(bounds) = pattern.bounds.filter(|bounds| is_modest(bounds.width.max(bounds.height))) else {
        return Ok(None);
    };
    let factor = bounds.width.max(bounds.height).div_ceil(PREVIEW_SIDE) as u32;
    let [width, height] = [bounds.width, bounds.height].map(|side| (side as u32).div_ceil(factor));
    let mut small = Bitmap::new(width, height, Bitmap::planes_for(states));
    pattern.place(bounds, u16::from(pattern.highest_state) + 1, &Progress::new(), |at, cells| {
        for row in 0..cells.height() {
            for run in cells.runs(row).filter(|run| run.state != 0) {
                let first = (at.column + run.column) / factor;
                let last = (at.column + run.column + run.length - 1) / factor;
                let state = if u16::from(run.state) < states { run.state } else { 1 };
                small.set_run((at.row + row) / factor, Run { column: first, length: last + 1 - first, state });
            }
        }
        Ok(())
    })?;
    Ok(Some(small))
}

fn read(source: &Source) -> Result<Preview> {
    let pattern = match source {
        Source::BuiltIn(id) => library::find(id)?,
        Source::File(path) if path.metadata()?.len() > MOST_BYTES => return Ok(Preview::default()),
        Source::File(path) => Pattern::open(path, &Progress::new())?,
    };
    let rule = pattern.known_rule().unwrap_or_default();
    Ok(Preview { cells: shrunk(&pattern, rule.states())?, notes: pattern.header.notes, rule })
}

impl Shelf {
    pub fn of(folder: Option<PathBuf>) -> Self {
        let (wanted, requests) = mpsc::channel();
        let (reports, news) = mpsc::channel();
        let items = folder.is_none().then(built_in);
        let shelf = Self { folder: folder.clone(), items, is_cut_short: false, previews: HashMap::new(), wanted, news };
        std::thread::spawn(move || -> Option<()> {
            if let Some(folder) = folder {
                reports.send(files_in(&folder)).ok()?;
            }
            // The latest request is read first, since the earlier ones may have been scrolled past.
            let mut waiting = Vec::new();
            loop {
                waiting.extend(requests.try_iter());
                let source = waiting.pop().or_else(|| requests.recv().ok())?;
                // What is wrong with a file is told when it is opened.
                let preview = read(&source).unwrap_or_default();
                reports.send(News::Read(source, preview)).ok()?;
            }
        });
        shelf
    }

    /// Takes up what has been read, and returns whether more is to come.
    pub fn catch_up(&mut self) -> bool {
        for news in self.news.try_iter() {
            match news {
                News::Listed { items, is_cut_short } => {
                    self.items = Some(items);
                    self.is_cut_short = is_cut_short;
                }
                News::Read(source, preview) => drop(self.previews.insert(source, Some(preview))),
            }
        }
        self.items.is_none() || self.previews.values().any(Option::is_none)
    }

    /// Gives a preview if it has been read. The first call for a source asks the thread to read it.
    pub fn preview(&mut self, source: &Source) -> Option<&Preview> {
        let ask = || self.wanted.send(source.clone()).err().map(|_| Preview::default());
        self.previews.entry(source.clone()).or_insert_with(ask).as_ref()
    }
}
