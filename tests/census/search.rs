//! The soup search's ways to a census, against each other and against apgsearch.

use std::collections::BTreeMap;

use teralife_core::{CatagolueSymmetry, EngineKind, Progress, Rule};
use teralife_formats::Pattern;
use teralife_sim::{
    EngineFactory,
    search::{Ending, Haul, News, Numbers, Search, Soups, ship_of_settling_soups},
};

use crate::boards::*;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/search");
/// The rule, the symmetry and the number of a soup of the root `k_sample`, with a row of its haul.
const REMARKABLE: [(&str, &str, u64, &str); 4] = [
    ("Life", "D4_+2", 234_542, "messless_5h"),
    ("Life", "iiD4_+4", 2432, "megasized_40h"),
    ("Life", "C1", 235_220, "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"),
    ("B368/S12578", "C1", 22, "methuselah_27k"),
];

fn soups(rule: &str, symmetry: &str, root: &str) -> Soups {
    let rule = teralife_formats::rule_search::RuleSearch::default().parse(rule).unwrap();
    Soups::new(rule, symmetry.parse().unwrap(), root).unwrap()
}

fn search(soups: &Soups, numbers: Numbers, kind: EngineKind, threads: usize) -> Search {
    let mut search = Search::new(soups.clone(), numbers);
    let factory = EngineFactory { threads: Some(threads), ..teralife_testing::factory(kind) };
    let ending = search.run(&factory, &Progress::new(), |_, news| match news {
        News::CardFailed(error) => Err(error),
        _ => Ok(()),
    });
    assert_eq!((ending.unwrap(), search.done), (Ending::Done, numbers.count));
    search
}

fn first(count: u64) -> Numbers {
    Numbers::of_shard(count, (1, 1))
}

fn counts_of(haul: &Haul) -> Counts {
    haul.finds.iter().map(|(code, find)| (code.clone(), find.count)).collect()
}

fn of_one(soups: &Soups, soup: u64, kind: EngineKind) -> Counts {
    counts_of(&search(soups, Numbers { first: soup, stride: 1, count: 1 }, kind, 1).haul)
}

fn apgsearchs_counts(name: &str) -> Counts {
    let text = std::fs::read_to_string(format!("{CASES}/{name}-k_sample.txt")).unwrap();
    let rows = text.lines().skip_while(|line| *line != "@CENSUS TABLE").skip(1).map_while(|line| line.split_once(' '));
    rows.map(|(code, count)| (code.into(), count.parse().unwrap())).collect()
}

#[test]
fn each_symmetry_gives_lifelibs_soup() {
    let text = std::fs::read_to_string(format!("{CASES}/soups-k_sample7.json")).unwrap();
    let expected: BTreeMap<String, String> = serde_json::from_str(&text).unwrap();
    assert_eq!(expected.len(), CatagolueSymmetry::all().count());
    for (name, cells) in expected {
        let own = bitmap(&Pattern::hashsoup("k_sample7", name.parse().unwrap()).unwrap(), Rule::default());
        assert!(orientations(&life(&cells)).contains(&own), "{name}");
        let on_gpu = name.replace('C', "G").replace('D', "H").replace('+', "%2B");
        let pasted =
            Pattern::from_bytes("paste", format!("https://catagolue.hatsya.com/hashsoup/{on_gpu}/k_sample7/b3s23"));
        assert!(bitmap(&pasted.unwrap(), Rule::default()) == own, "{name}");
    }
    let population = |name: &str| Pattern::hashsoup("k_sample7", name.parse().unwrap()).unwrap().population;
    assert_eq!(population("iiD2_x"), 16 * population("D2_x"));
}

#[test]
fn hauls_are_apgsearchs() {
    for rule in ["b3678s34678", "b3s2-i34q"] {
        let mut counts = counts_of(&search(&soups(rule, "C1", "k_sample"), first(3000), EngineKind::Cpu, 2).haul);
        counts.retain(|code, _| code.starts_with('x'));
        assert_eq!(counts, apgsearchs_counts(&format!("{rule}-C1")));
    }
    // apgsearch takes one boat here for a glider, as docs/search.md explains.
    let mut expected = apgsearchs_counts("b3s23-D4_x4");
    expected.entry(GLIDER.into()).and_modify(|count| *count -= 1);
    expected.entry("xs5_253".into()).and_modify(|count| *count += 1);
    assert_eq!(
        counts_of(&search(&soups("b3s23", "D4_x4", "k_sample"), first(3000), EngineKind::Cpu, 2).haul),
        expected
    );
}

#[test]
fn a_soup_in_which_apgsearch_finds_a_glider_stays_in_its_box() {
    let counts = of_one(&soups("Life", "C1", "k_sample"), 718, EngineKind::Cpu);
    assert_eq!((counts.get(GLIDER), counts["xs5_253"]), (None, 1));
    let mut board = teralife_testing::board(EngineKind::Cpu, &soups("Life", "C1", "k_sample").initial(718).unwrap());
    teralife_testing::run(&mut board, 20_000);
    assert!(board.count_all().unwrap().bounds.is_some_and(|bounds| bounds.cells() == 31 * 21));
}

#[test]
fn fields_give_the_census_of_each_soup_under_every_family() {
    let cases = [
        ("Life", "C1", 150),
        ("Life", "D8_1", 80),
        ("Life", "1x256", 20),
        ("Life", "iC2_2", 10),
        ("Day & Night", "D4_+4", 40),
        ("tlife", "C1", 60),
        ("LifeHistory", "C1", 10),
        ("23/3/3", "C1", 40),
        ("B2/S34H", "C1", 40),
        ("B0123478/S01234678", "C1", 20),
        ("B026/S1", "C1", 6),
        ("B3/S23|B3/S238", "C1", 20),
        ("WireWorld", "C1", 5),
    ];
    for (rule, symmetry, count) in cases {
        let soups = soups(rule, symmetry, "family");
        let [in_fields, slowly] =
            [EngineKind::Cpu, EngineKind::HashLife].map(|kind| search(&soups, first(count), kind, 2).haul);
        assert_eq!(in_fields, slowly, "{rule} {symmetry}");
    }
}

#[test]
fn threads_and_shards_change_nothing() {
    let soups = soups("Life", "C1", "k_parts");
    let whole = search(&soups, first(1500), EngineKind::Cpu, 1).haul;
    let mut sum = Haul::default();
    (1..=7).for_each(|part| sum.add(search(&soups, Numbers::of_shard(1500, (part, 7)), EngineKind::Cpu, 3).haul));
    assert_eq!(sum, whole);
    assert!(whole.finds[BLOCK].soups.len() == 10 && whole.finds[BLOCK].soups.is_sorted());
}

#[test]
fn a_card_gives_the_cpus_haul_and_leaves_it_little() {
    let long_root = "r".repeat(100);
    let cases = [
        ("Life", "C1", "k_card", first(3000)),
        ("Life", "D8_4", "k_card", first(1500)),
        ("Day & Night", "1x256", "l_card", Numbers { first: 99_999_999_999_990, stride: 7, count: 300 }),
        ("B3/S23|B3/S238", "iC1", &long_root, first(100)),
        ("B0123478/S01234678", "C2_2", &long_root[..54], first(200)),
    ];
    for (rule, symmetry, root, numbers) in cases {
        let soups = soups(rule, symmetry, root);
        let [on_card, on_cpu] = [EngineKind::Gpu, EngineKind::Cpu].map(|kind| search(&soups, numbers, kind, 2));
        assert_eq!(on_card.haul, on_cpu.haul, "{rule} {symmetry}");
        let work = on_card.card_work;
        assert!(work.soups == numbers.count && 5 * work.soups_again < work.soups, "{rule} {symmetry}: {work:?}");
    }
}

#[test]
fn remarkable_soups_are_noted_on_every_engine() {
    for (rule, symmetry, soup, row) in REMARKABLE {
        let soups = soups(rule, symmetry, "k_sample");
        let on_cpu = of_one(&soups, soup, EngineKind::Cpu);
        assert_eq!(on_cpu.get(row), Some(&1), "{on_cpu:?}");
        assert_eq!(
            [EngineKind::Gpu, EngineKind::HashLife].map(|kind| of_one(&soups, soup, kind)),
            [on_cpu.clone(), on_cpu]
        );
    }
}

#[test]
fn a_soup_that_never_settles_is_recorded_as_such() {
    assert_eq!(of_one(&soups("Seeds", "C1", "k_"), 0, EngineKind::Cpu), counts(&[("zz_EXPLOSIVE", 1)]));
}

#[test]
fn a_range_rule_is_searched_too() {
    let soups = soups("Bosco", "iC1", "k_range");
    let haul = search(&soups, first(8), EngineKind::Gpu, 2).haul;
    let mut expected = Counts::new();
    for soup in 0..8 {
        let mut board = teralife_testing::board(EngineKind::Cpu, &soups.initial(soup).unwrap());
        counts_in(&settle(&mut board, 100_000).census)
            .into_iter()
            .for_each(|(code, count)| *expected.entry(code).or_default() += count);
    }
    let mut counts = counts_of(&haul);
    counts.retain(|code, _| !teralife_sim::search::is_note(code));
    assert!(counts == expected && !counts.is_empty(), "{counts:?}");
}

#[test]
fn a_trial_finds_ships_only_where_soups_settle() {
    let ship = |rule: &str| ship_of_settling_soups(rule.parse().unwrap(), &Progress::new()).unwrap();
    assert!(ship("B3/S23").is_some_and(|code| code.starts_with("xq4_")));
    assert_eq!([ship("B2/S"), ship("B/S23"), ship("B3/S012345678")], [None, None, None]);
}
