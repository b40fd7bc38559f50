//! Every pattern that comes with Golly, against bgolly. These tests need its Debian package, and fail without it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use teralife_core::{EngineKind, Rule};
use teralife_formats::{Format, Pattern};
use teralife_sim::Overrides;
use teralife_testing as common;
use teralife_testing::{QUIETLY, cells_in, cells_on, normalised};

use crate::golly::{bgolly, hashing_algorithm};

const COLLECTION: &str = "/usr/share/golly/Patterns";
/// Scripts and prose, and archives, which bgolly does not open.
const OTHER_EXTENSIONS: [&str; 5] = ["zip", "lua", "py", "txt", "html"];

/// Why a file is not compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Excuse {
    /// Its rule is Nobili32 or Hutton32, which have no rule files and are not built in.
    LackedRule,
}

/// A file that is left out and is not listed here fails the test.
const EXCUSED: &[(Excuse, &str)] = &[
    (Excuse::LackedRule, "Boustrophedon-replicator.rle"),
    (Excuse::LackedRule, "Hutton-replicator.rle"),
    (Excuse::LackedRule, "N-compressed-replicator.rle"),
    (Excuse::LackedRule, "NP-mutation.rle.gz"),
    (Excuse::LackedRule, "NP-replicator.rle.gz"),
    (Excuse::LackedRule, "codon4-auto-retract.rle"),
    (Excuse::LackedRule, "codon5-auto-retract.rle"),
    (Excuse::LackedRule, "construction-arm-demo.rle"),
    (Excuse::LackedRule, "golly-constructor.rle"),
];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("Golly's patterns are needed: apt install golly");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn algorithm(pattern: &Pattern, rule: Rule) -> &'static str {
    let name = pattern.header.rule.as_deref().unwrap_or_default().split(':').next().unwrap();
    match name {
        "JvN29" => "JvN",
        _ if name.contains(',') => "Larger than Life",
        _ if Path::new(&format!("/usr/share/golly/Rules/{name}.rule")).exists() => "RuleLoader",
        _ if rule.states() > 2 || pattern.format == Format::Macrocell => hashing_algorithm(rule),
        _ => "QuickLife",
    }
}

fn compare(path: &Path) -> Result<Rule, Excuse> {
    let pattern = Pattern::open(path, &QUIETLY).unwrap();
    if pattern.header.rule.as_deref().is_some_and(|rule| ["Nobili32", "Hutton32"].contains(&rule)) {
        return Err(Excuse::LackedRule);
    }
    let initial = common::initial(pattern, &Overrides::default());
    let initial = initial.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let rule = initial.spec.rule;
    let algorithm = algorithm(initial.pattern.as_ref().unwrap(), rule);
    let mut board = common::board(EngineKind::Auto, &initial);
    // A macrocell file may have far too many cells to list, and its pattern keeps its place in one.
    let is_tree = initial.spec.is_plane() && initial.pattern.as_ref().unwrap().format == Format::Macrocell;
    for generations in [0, 100] {
        common::run(&mut board, generations);
        if is_tree {
            let theirs =
                bgolly(path, algorithm, initial.generation.0 + generations, "mc").tree(&rule, &QUIETLY).unwrap();
            assert!(
                board.cells().place_hash(&QUIETLY).unwrap() == theirs.hash(),
                "{} at {generations}",
                path.display()
            );
            continue;
        }
        let theirs = cells_in(&bgolly(path, algorithm, initial.generation.0 + generations, "rle"));
        assert!(normalised(&theirs) == normalised(&cells_on(board.cells())), "{} at {generations}", path.display());
    }
    Ok(rule)
}

#[test]
fn gollys_collection_gives_bgollys_cells_at_generations_0_and_100() {
    let is_pattern = |path: &PathBuf| !OTHER_EXTENSIONS.iter().any(|other| path.extension().unwrap() == *other);
    let paths: Vec<_> = files_in(Path::new(COLLECTION)).into_iter().filter(is_pattern).collect();
    let mut compared = Vec::new();
    let mut excused = Vec::new();
    for path in &paths {
        match compare(path) {
            Ok(rule) => compared.push(rule),
            Err(excuse) => excused.push((excuse, path.file_name().unwrap().to_str().unwrap())),
        }
    }
    excused.retain(|excused| !EXCUSED.contains(excused));
    excused.sort();
    assert_eq!(excused, []);
    let multi_state = compared.iter().filter(|rule| rule.states() > 2).count();
    println!("{} of {} files, {multi_state} of them with more than two states", compared.len(), paths.len());
    assert!(compared.len() >= 140 && multi_state >= 10);
}
