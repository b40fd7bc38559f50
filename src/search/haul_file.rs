//! A haul in apgsearch's layout. What that has no place for goes into further lines of the header, which a finished search of
//! one part under Life does not need.

use std::{fmt::Write as _, fs::File, io::Read, path::Path};

use md5::{Digest, Md5};
use teralife_core::{CatagolueSymmetry, Rule, text::printable};
use teralife_formats::{Error as FileError, safe_file};
use teralife_sim::{
    Result,
    search::{Find, Haul, MOST_SAMPLES, Soups, is_note},
};

use super::numbers::SoupNumbers;

/// The most bytes of a haul.
const LARGEST: u64 = 256 << 20;
const TABLE: &str = "@CENSUS TABLE";
const SAMPLES: &str = "@SAMPLE_SOUPIDS";

/// What tells one search's soups from another's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    pub root: String,
    /// The rule, as Catagolue names it if it can.
    pub rule: String,
    /// A hash of the rule's table, if it has one.
    pub table: Option<String>,
    pub symmetry: CatagolueSymmetry,
}

#[derive(Default)]
pub struct HaulFile {
    pub subject: Subject,
    pub numbers: SoupNumbers,
    /// The number of soups that the search was to have, if it has not come to its end.
    pub planned: Option<u64>,
    pub haul: Haul,
}

fn catagolues_name(rule: Rule) -> String {
    let own = rule.to_string();
    let plain = match own.to_lowercase().split('/').collect::<Vec<_>>()[..] {
        [births, survivals] => format!("{births}{survivals}"),
        [births, survivals, _] if births.starts_with('b') => format!("g{}{births}{survivals}", rule.states()),
        [survivals, births, _] => format!("g{}b{births}s{survivals}", rule.states()),
        _ => return own,
    };
    if plain.parse().ok() == Some(rule) { plain } else { own }
}

impl Subject {
    pub fn of(soups: &Soups) -> Self {
        // A checkout may change the kind of line ends.
        let hash = |table: &str| format!("{:x}", Md5::digest(table.lines().collect::<Vec<_>>().join("\n")));
        let table = soups.rule.file_text().map(hash);
        Self { root: soups.root.clone(), rule: catagolues_name(soups.rule), table, symmetry: soups.symmetry }
    }

    /// The first thing in which another subject differs, as this one has it and as the other does.
    pub fn difference(&self, other: &Self) -> Option<[String; 2]> {
        let parts = |subject: &Self| {
            let Self { root, rule, table, symmetry } = subject;
            let table = table.as_ref().map_or("no table".into(), |hash| format!("the table with the hash {hash}"));
            [format!("the root {root}"), format!("the rule {rule}"), table, format!("the symmetry {symmetry}")]
        };
        parts(self).into_iter().zip(parts(other)).find(|(own, others)| own != others).map(Into::into)
    }

    /// Whether a code is a row of the census. Catagolue counts the notes on soups as objects, and has them for Life alone.
    pub fn counts(&self, code: &str) -> bool {
        self.rule == "b3s23" || !is_note(code)
    }
}

impl HaulFile {
    pub fn total(&self) -> u64 {
        let counted = self.haul.finds.iter().filter(|(code, _)| self.subject.counts(code));
        counted.fold(0, |total, (_, find)| total.saturating_add(find.count))
    }

    fn text(&self) -> String {
        let Subject { root, rule, table, symmetry } = &self.subject;
        let soups = self.numbers.count();
        let (objects, notes): (Vec<_>, _) =
            self.haul.commonest_first().into_iter().partition(|(code, _)| self.subject.counts(code));
        let samples = |find: &Find| find.soups.iter().fold(String::new(), |text, soup| text + &format!(" {soup}"));
        let header = [
            ("VERSION", Some(concat!("teralife-", env!("CARGO_PKG_VERSION")).into())),
            ("MD5", Some(format!("{:x}", Md5::digest(root)))),
            ("ROOT", Some(root.clone())),
            ("RULE", Some(rule.clone())),
            ("SYMMETRY", Some(symmetry.to_string())),
            ("NUM_SOUPS", Some(soups.to_string())),
            ("NUM_OBJECTS", Some(self.total().to_string())),
            ("RULE_TABLE", table.clone()),
            ("SOUP_NUMBERS", (self.numbers != SoupNumbers::first(soups)).then(|| self.numbers.to_string())),
            ("PLANNED_SOUPS", self.planned.map(|planned| planned.to_string())),
        ];
        let notes =
            notes.into_iter().map(|(code, find)| ("NOTE", Some(format!("{code} {}{}", find.count, samples(find)))));
        let mut text = String::new();
        header
            .into_iter()
            .chain(notes)
            .for_each(|(key, value)| text.extend(value.map(|value| format!("@{key} {value}\n"))));
        _ = write!(text, "\n{TABLE}\n");
        objects.iter().for_each(|(code, find)| _ = writeln!(text, "{code} {}", find.count));
        _ = write!(text, "\n{SAMPLES}\n");
        objects.iter().for_each(|(code, find)| _ = writeln!(text, "{code}{}", samples(find)));
        text
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        Ok(safe_file::write(path, |stream| Ok(stream.write_all(self.text().as_bytes())?))?)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| {
            let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
            decoded.take(LARGEST + 1).read_to_end(&mut bytes)
        });
        read.map_err(|cause| FileError::Io(cause).in_file("read", path))?;
        let parsed = match bytes.len() as u64 {
            ..=LARGEST => Self::parse(&String::from_utf8_lossy(&bytes)),
            _ => Err(format!("a haul is limited to {}", teralife_core::text::bytes(LARGEST))),
        };
        Ok(parsed.map_err(|cause| FileError::Pattern { place: path.to_string_lossy().into(), cause })?)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut reader = Reader::default();
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\r', '\n'])) {
            reader.read_line(line.trim()).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        reader.finish(text.ends_with(char::is_whitespace))
    }
}

#[derive(Default, PartialEq)]
enum Section {
    #[default]
    Header,
    Table,
    Samples,
}

#[derive(Default)]
struct Reader {
    section: Section,
    header: std::collections::BTreeMap<String, String>,
    haul: Haul,
    last_code: String,
}

fn whole_number(word: &str) -> Result<u64, String> {
    word.parse().map_err(|_| {
        format!("expected a whole number, and found '{}'", printable(&word[..word.floor_char_boundary(40)]))
    })
}

impl Reader {
    /// Reads a code, its count unless the line is one of samples, and any samples.
    fn read_find(&mut self, line: &str, has_count: bool) -> Result<(), String> {
        let mut words = line.split_whitespace();
        let code = words.next().filter(|code| code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
        let code = code.ok_or("expected an apgcode")?;
        code.clone_into(&mut self.last_code);
        let count = if has_count { whole_number(words.next().unwrap_or_default())? } else { 0 };
        match (self.haul.finds.contains_key(code), has_count) {
            (true, true) => return Err(format!("{code} is counted twice")),
            (false, false) => return Err(format!("{code} has samples and no count")),
            _ => self
                .haul
                .add_find(code.into(), Find { count, soups: words.map(whole_number).collect::<Result<_, _>>()? }),
        }
        Ok(())
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let (key, value) = line.split_once(char::is_whitespace).map_or((line, ""), |(key, value)| (key, value.trim()));
        match (&self.section, key) {
            (_, "") => {}
            (Section::Header, "@CENSUS") => self.section = Section::Table,
            (Section::Table, SAMPLES) => self.section = Section::Samples,
            (Section::Header, "@NOTE") => self.read_find(value, true)?,
            (Section::Header, _) if key.starts_with('@') => {
                if self.header.insert(key.into(), printable(value)).is_some() {
                    return Err(format!("{} comes twice", printable(key)));
                }
            }
            // apgsearch's logs start with a line for Catagolue's server.
            (Section::Header, _) => {}
            _ if key.starts_with('@') => return Err("another haul starts here; give each as a file of its own".into()),
            (section, _) => self.read_find(line, *section == Section::Table)?,
        }
        Ok(())
    }

    fn finish(self, is_ended: bool) -> Result<HaulFile, String> {
        let optional = |key: &str| self.header.get(key).map(String::as_str);
        let needed =
            |key: &str| optional(key).ok_or_else(|| format!("it has no {key} line, so it is no haul or is cut short"));
        let root = needed("@ROOT")?.into();
        let rule = needed("@RULE")?;
        let table = optional("@RULE_TABLE").map(String::from);
        let subject = Subject {
            root,
            rule: rule.parse().ok().filter(|_| table.is_none()).map_or(rule.into(), catagolues_name),
            table,
            symmetry: needed("@SYMMETRY")?.parse::<CatagolueSymmetry>().map_err(|cause| cause.to_string())?,
        };
        let soups = whole_number(needed("@NUM_SOUPS")?)?;
        let total = whole_number(needed("@NUM_OBJECTS")?)?;
        let numbers = optional("@SOUP_NUMBERS").map_or(Ok(SoupNumbers::first(soups)), str::parse).ok();
        let numbers =
            numbers.filter(|numbers| numbers.count() == soups).ok_or("its @SOUP_NUMBERS are not its @NUM_SOUPS")?;
        let planned = optional("@PLANNED_SOUPS").map(whole_number).transpose()?;
        let file = HaulFile { subject, numbers, planned, haul: self.haul };
        let finds = file.haul.finds.values();
        if self.section != Section::Samples || finds.clone().any(|find| find.soups.is_empty()) {
            return Err("it is cut short: some of its objects have no sample soups".into());
        }
        // A last line with no end is whole if it has a sample for each object, and no soup's number could go on from its last.
        let is_whole = |find: &Find| {
            let could_go_on = |soup: &u64| {
                (0..10)
                    .any(|digit| soup.checked_mul(10).is_some_and(|tens| file.numbers.has(tens.saturating_add(digit))))
            };
            find.soups.len() as u64 == find.count.min(MOST_SAMPLES as u64)
                && !find.soups.last().is_some_and(could_go_on)
        };
        if !is_ended && file.haul.finds.get(&self.last_code).is_some_and(|find| !is_whole(find)) {
            return Err("its last line has no end, so it may be cut short; if the line is whole, add the end".into());
        }
        if file.total() != total {
            return Err(format!("its counts add up to {}, and its @NUM_OBJECTS is {total}", file.total()));
        }
        let foreign = finds.flat_map(|find| &find.soups).find(|&&soup| !file.numbers.has(soup)).copied();
        foreign.map_or(Ok(file), |soup| Err(format!("its sample {soup} is not one of its soups")))
    }
}
