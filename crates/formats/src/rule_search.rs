//! Finds the rule that a text means, where that may be the name of a `.rule` file.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use teralife_core::{Rule, RuleError, Suffix, rule::tree::is_name};

use crate::{decoding::decode, folders};

pub const MOST_BYTES: u64 = 64 << 20;

/// A rule and its suffix, parsed separately so that an option can override whichever is faulty.
pub type RuleAndSuffix = (Result<Rule, RuleError>, Result<Option<Suffix>, RuleError>);

/// Where a rule's name is looked for, in this order, before the places that are always searched.
#[derive(Clone, Debug, Default)]
pub struct RuleSearch {
    /// A table that is at hand, such as the one in a pattern's own text.
    pub own: Option<Rule>,
    /// The folder of the pattern's file.
    pub beside: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
}

/// The text of a `.rule` file.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("a rule file is at most {} MiB", MOST_BYTES >> 20)));
    }
    Ok(match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned(),
        None => decode(&bytes),
    })
}

fn file_in<'a>(folders: impl IntoIterator<Item = &'a PathBuf>, name: &str) -> Option<PathBuf> {
    let paths = folders.into_iter().map(|folder| folder.join(format!("{name}.rule")));
    paths.filter(|_| is_name(name)).find(|path| path.is_file())
}

impl RuleSearch {
    pub fn in_folders(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into(), ..Self::default() }
    }

    fn users_folders(&self) -> Vec<PathBuf> {
        self.beside.iter().chain(&self.folders).cloned().chain(folders::rules()).collect()
    }

    fn all_folders(&self) -> Vec<PathBuf> {
        [self.users_folders(), folders::gollys_rules()].concat()
    }

    /// Whether a file overrides the `known` rule called `name`. A rule in figures is overridden only by a file beside
    /// the pattern. A built-in table equals Golly's file of that name, so only the user's files override it.
    fn has_file_for(&self, name: &str, known: Rule) -> bool {
        let folders =
            if known.lookup().is_some() { self.users_folders() } else { self.beside.iter().cloned().collect() };
        file_in(&folders, name).is_some()
    }

    /// Reads the rule in `name.rule`, if any of the folders has that file.
    fn read(&self, name: &str) -> Option<Result<Rule, String>> {
        let folders = self.all_folders();
        let path = file_in(&folders, name)?;
        let place = path.display().to_string();
        let shared = name.rsplit_once('-').and_then(|(family, _)| file_in(&folders, &format!("{family}-shared")));
        let shared = shared.and_then(|path| read_text(&path).ok()).unwrap_or_default();
        let text = read_text(&path).map_err(|cause| format!("{place}: {cause}"));
        Some(text.and_then(|text| Rule::of_table(name, &text, &place, &shared)))
    }

    /// The rule in the first `end` bytes of `text`.
    fn parse_up_to(&self, text: &str, end: usize) -> Result<Rule, RuleError> {
        let error = match Rule::in_figures(text, end) {
            Ok(rule) => return Ok(rule),
            Err(error) => error,
        };
        let name = text[..end].trim();
        let own = self.own.filter(|own| own.file_text().is_some() && own.to_string().eq_ignore_ascii_case(name));
        let known = || name.parse().ok().filter(|&known| !self.has_file_for(name, known));
        if let Some(rule) = own.or_else(known) {
            return Ok(rule);
        }
        let cause = match self.read(name) {
            Some(Ok(rule)) => return Ok(rule),
            Some(Err(cause)) => cause,
            None if !Rule::looks_like_name(name) => return Err(error),
            None if !is_name(name) => "unknown rule name".into(),
            None => {
                let folders: Vec<_> = self.all_folders().iter().map(|folder| folder.display().to_string()).collect();
                format!("unknown rule name, and there is no {name}.rule in {}", folders.join(", "))
            }
        };
        Err(RuleError::of_whole(text, cause))
    }

    /// Parses a rule that has no suffix.
    pub fn parse(&self, text: &str) -> Result<Rule, RuleError> {
        self.parse_up_to(text, text.len())
    }

    pub fn split_suffix(&self, text: &str) -> RuleAndSuffix {
        (self.parse_up_to(text, text.find(':').unwrap_or(text.len())), Suffix::of_rule(text))
    }

    /// The sorted names of the installed rule files, apart from any beside a pattern.
    pub fn installed(&self) -> Vec<String> {
        let files =
            Self::in_folders(&self.folders).all_folders().into_iter().flat_map(fs::read_dir).flatten().flatten();
        let names = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".rule")?.to_owned()));
        let mut names: Vec<_> = names.filter(|name| is_name(name) && !name.ends_with("-shared")).collect();
        names.sort_by_key(|name| name.to_ascii_lowercase());
        names.dedup();
        names
    }
}

/// Parses a rule and its suffix, searching only the folders that are always searched.
pub fn split_suffix(text: &str) -> RuleAndSuffix {
    RuleSearch::default().split_suffix(text)
}

#[test]
fn a_name_with_no_file_is_told_from_faulty_figures() {
    for (text, position, cause) in [
        ("NoSuchTable", 0, "there is no NoSuchTable.rule in"),
        ("../NoSuchTable", 0, "expected a rule"),
        ("B39/S", 2, "at most 8"),
    ] {
        let error = RuleSearch::default().parse(text).unwrap_err();
        assert!(error.position() == position && error.cause().contains(cause), "{text}: {error}");
    }
}
