//! Describes what a census was taken of, in the words that its file keeps.

use std::io::Write;

use sha2::{Digest, Sha256};
use teralife_core::{Suffix, Symmetry, text::printable};
use teralife_sim::{InitialState, Result};

use super::{
    CensusJob, Stepping,
    soups::{Soup, Soups},
};

#[derive(Clone, Default, PartialEq)]
pub struct Origin {
    /// The command that gives one of the census's boards, without the seed and the pattern. It is empty if unknown.
    pub options: String,
    /// The name of the pattern, if there is one.
    pub pattern: String,
    /// All the soups that the census has once it is finished.
    pub soups: Soups,
}

fn hash_of(write: impl FnOnce(&mut Sha256) -> Result<()>) -> Result<u64> {
    let mut hasher = Sha256::new();
    write(&mut hasher)?;
    Ok(hasher.finalize().iter().take(8).fold(0, |hash, &byte| hash << 8 | u64::from(byte)))
}

impl Origin {
    pub fn new(job: &CensusJob, initial: &InitialState) -> Result<Self> {
        let spec = initial.spec;
        let has_plain_edges = spec.suffix() == Suffix::new(spec.size(), spec.edges());
        let rule = if has_plain_edges { spec.rule.to_string() } else { format!("{}{}", spec.rule, spec.suffix()) };
        let quoted_rule = format!("'{}'", rule.replace('\'', r"'\''"));
        let soup = initial.soup;
        let patch = soup.map(|(_, area)| area).filter(|&area| area != spec.bounds());
        let options = [
            Some(format!("--rule {quoted_rule}")),
            (has_plain_edges && (!spec.grows() || soup.is_some())).then(|| format!("--size {}", spec.size())),
            has_plain_edges.then(|| format!("--edges {}", spec.edges())),
            soup.map(|(soup, _)| format!("--soup {}", soup.density)),
            patch.map(|area| format!("--soup-size {}x{}", area.width, area.height)),
            soup.filter(|(soup, _)| soup.symmetry != Symmetry::default())
                .map(|(soup, _)| format!("--symmetry {}", soup.symmetry.name())),
            match job.stepping {
                Stepping::Generations(count) => (count > 0).then(|| format!("--generations {count}")),
                Stepping::Settle(limit) => Some(format!("--settle --settle-limit {limit}")),
            },
        ];
        let mut options =
            options.into_iter().flatten().fold("teralife census".to_owned(), |all, option| all + " " + &option);

        let file =
            initial.pattern.as_ref().map(|pattern| hash_of(|hasher| Ok(pattern.copy_to(hasher)?))).transpose()?;
        if let Some(table) = spec.rule.file_text() {
            // Line ends are left out of the hash, as a checkout may change them.
            let lines =
                |hasher: &mut Sha256| Ok(table.lines().try_for_each(|line| hasher.write_all(line.as_bytes()))?);
            options += &format!(" # table {:016x}", hash_of(lines)?);
        }
        if let Some(file) = file.filter(|_| soup.is_some()) {
            options += &format!(" # pattern {file:016x}");
        }
        let soups = match &job.seeds {
            Some(seeds) => Soups::of_shard(seeds, job.shard),
            None => Soups::of_sorted(soup.map(|(soup, _)| Soup::Seed(soup.seed)).or(file.map(Soup::File))),
        };
        let pattern = initial.pattern.as_ref().map_or(String::new(), |pattern| printable(pattern.name()));
        Ok(Self { options, pattern, soups })
    }
}

/// Gives the options that `own` has and `other` lacks, such as `--size 64x64`.
pub fn options_beyond(own: &str, other: &str) -> String {
    let parts =
        |text: &str| text.replace(" --", "\n--").replace(" # ", "\n").lines().map(String::from).collect::<Vec<_>>();
    let others = parts(other);
    let beyond: Vec<_> = parts(own).into_iter().filter(|part| !others.contains(part)).collect();
    if beyond.is_empty() { "no such option".into() } else { beyond.join(" ") }
}
