//! Finds a rule table by its name.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex, OnceLock, PoisonError},
};

use super::{TreeRule, built_in};
use crate::{rule::Rule, text::decode};

pub const MOST_BYTES: u64 = 64 << 20;

/// Why a name gives no rule, fit to show.
pub enum Failure {
    Missing(String),
    Faulty(String),
}

type Found = Result<&'static TreeRule, Failure>;

/// Where a rule's name is looked for, in this order, before the places that are always searched.
#[derive(Clone, Debug, Default)]
pub struct RuleSearch {
    /// A table that is at hand, such as the one in a pattern's own text.
    pub own: Option<Rule>,
    /// A pattern's folder.
    pub beside: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
}

/// Such a name, with `.rule` after it, is a plain file's on any system and leads out of no folder.
pub fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "_-+.,()'=&~[]{}@%^".contains(c);
    (1..=250).contains(&text.len()) && text.chars().all(is_allowed) && !text.starts_with('.')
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

/// The rule that a file's text defines. `place` says where that came from, and `shared` is the text whose colours and
/// names the rule falls back on. The same name and texts always give the same copy, which lets `Rule` be `Copy`.
pub fn rule_of(name: &str, text: &str, place: &str, shared: &str) -> Found {
    static COPIES: LazyLock<Mutex<HashMap<[&str; 3], &TreeRule>>> = LazyLock::new(Mutex::default);
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    let known: &HashMap<[&str; 3], &'static TreeRule> = &copies;
    if let Some(&rule) = known.get(&[name, text, shared]) {
        return Ok(rule);
    }
    let mut rule = TreeRule::read(name, text).map_err(|error| Failure::Faulty(format!("{place}, {error}")))?;
    rule.take_looks(shared);
    let rule: &TreeRule = Box::leak(Box::new(rule));
    copies.insert([&rule.name, rule.source.as_deref().unwrap_or_default(), shared.to_owned().leak()], rule);
    Ok(rule)
}

pub fn built_in(name: &str) -> Option<&'static TreeRule> {
    static RULES: [OnceLock<Option<TreeRule>>; built_in::NAMES.len()] = [const { OnceLock::new() }; _];
    let index = built_in::NAMES.iter().position(|known| *known == name)?;
    RULES[index].get_or_init(|| built_in::make(name)).as_ref()
}

impl RuleSearch {
    pub fn in_folders(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into(), ..Self::default() }
    }

    fn users_folders(&self) -> Vec<PathBuf> {
        self.beside.iter().chain(&self.folders).cloned().chain(crate::folders::rules()).collect()
    }

    fn all_folders(&self) -> Vec<PathBuf> {
        [self.users_folders(), crate::folders::gollys_rules()].concat()
    }

    /// Whether a file stands in for a `known` rule of this name. A rule in figures gives way only to one beside the
    /// pattern. A built-in table is the same as Golly's of that name, and gives way only to the user's.
    pub(in crate::rule) fn has_file_for(&self, name: &str, known: Rule) -> bool {
        let folders =
            if known.lookup().is_some() { self.users_folders() } else { self.beside.iter().cloned().collect() };
        file_in(&folders, name).is_some()
    }

    pub(in crate::rule) fn find(&self, name: &str) -> Found {
        if !is_name(name) {
            return Err(Failure::Missing("unknown rule name".into()));
        }
        let folders = self.all_folders();
        let Some(path) = file_in(&folders, name) else {
            let folders = folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(", ");
            return Err(Failure::Missing(format!("unknown rule name, and there is no {name}.rule in {folders}")));
        };
        let place = path.display().to_string();
        let text = read_text(&path).map_err(|cause| Failure::Faulty(format!("{place}: {cause}")))?;
        let shared = name.rsplit_once('-').and_then(|(family, _)| file_in(&folders, &format!("{family}-shared")));
        rule_of(name, &text, &place, &shared.and_then(|path| read_text(&path).ok()).unwrap_or_default())
    }

    /// The names of the rule files that there are, apart from any beside a pattern.
    #[cfg(feature = "viewer")]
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
