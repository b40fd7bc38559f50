//! Range rules, rule tables and marked rules, on boards that have all their states.

use fastrand::Rng;
use teralife_core::{Bitmap, Blend, Cell, Edges, EngineKind, Error as CoreError, Extent, Rule, Soup, Spec};
use teralife_formats::rule_search::split_suffix;
use teralife_gpu::engine::KernelConfig;
use teralife_sim::{Error, InitialState, Simulation, check::Variant};
use teralife_testing as common;
use teralife_testing::{QUIETLY, cells_on, factory, gpu, random};

/// Half of the cells are dead, a quarter alive, and the rest in any state.
fn mixed_cells(spec: &Spec) -> Bitmap {
    let mut random = Rng::with_seed(1);
    let area = spec.area();
    let mut cells = Bitmap::new(area.width, area.height, Bitmap::planes_for(spec.rule.states()));
    for cell in area.rows().flat_map(|row| area.columns().map(move |column| Cell::new(column, row))) {
        let any = random.u16(..spec.rule.states()) as u8;
        cells.set(cell, [0, 0, 1, any][random.usize(..4)]);
    }
    cells
}

pub fn spec_of(text: &str) -> Spec {
    let (rule, suffix) = split_suffix(text);
    let suffix = suffix.unwrap().unwrap();
    let size = teralife::Size::new(suffix.width, suffix.height).unwrap();
    Spec::new(size, suffix.topology.fitted_to(size).unwrap(), rule.unwrap())
}

pub fn mixed_board(spec: Spec) -> Simulation {
    let mut board = common::board(EngineKind::Cpu, &InitialState::empty(spec));
    board.write(spec.extent.origin, &mixed_cells(&spec), Blend::Replace).unwrap();
    board
}

fn assert_agree(text: &str, variants: &[Variant], runs: &[u64]) {
    let spec = spec_of(text);
    let cells = mixed_cells(&spec);
    let outcomes = |mut engine: Box<dyn teralife_core::Engine>| {
        engine.write(spec.extent.origin, &cells, Blend::Replace).unwrap();
        let mut after =
            |&generations: &u64| engine.step(generations).and_then(|()| engine.read(spec.bounds())).unwrap();
        runs.iter().map(&mut after).collect::<Vec<_>>()
    };
    let expected = outcomes(factory(EngineKind::Reference).build(spec).unwrap());
    assert!(expected[0] != cells && expected[0].stats().population > 0, "{text} tests nothing");
    for variant in variants {
        assert!(outcomes(variant.build(spec).unwrap()) == expected, "{}: {text}", variant.name());
    }
}

fn cpu_variants() -> Vec<Variant> {
    Variant::all_on_cpu()
}

fn all_variants(config: KernelConfig) -> Vec<Variant> {
    [Variant::cramped(&gpu(), config)].into_iter().chain(cpu_variants()).collect()
}

/// A rule for each neighbourhood, and its digest after six generations of `mixed_cells`. Golly 5.1 gives these cells.
const CONFIRMED: &[(&str, &str)] = &[
    ("R2,C0,S6-11,B7-9:T70,50", "5941466c5f0ddc5c"),
    ("R3,C0,S6-12,B7-10,NN:T70,50", "109cf006536aa85d"),
    ("R3,C4,S9-16,B10-13,NC:T70,50", "b5acedf513592b77"),
    ("R3,C0,S8-13,B9-11,N2:T70,50", "ec0968acb6339dd1"),
    ("R3,C0,S6-11,B7-9,NB:T70,50", "2b687441d63f2e33"),
    ("R3,C0,S6-11,B7-9,ND:T70,50", "de8d113ccc8255da"),
    ("R3,C0,S3-6,B4-5,N+:T70,50", "f957c6d0ae2df436"),
    ("R3,C3,S3-6,B4-5,NX:T70,50", "45c0d9776e68d30e"),
    ("R3,C0,S6-11,B7-9,N*:T70,50", "81c254ac7d5a396b"),
    ("R3,C0,S6-11,B7-9,N#:T70,50", "925b8de804bee180"),
    ("R3,C0,S10-18,B11-14,NH:T70,50", "8fccc93464d0fb33"),
    ("R3,C0,S5-9,B6-7,NA:T70,50", "f249d1f0dcf6e522"),
    ("R3,C0,S2-5,B3-4,N3:T70,50", "aedbc7effee03720"),
    ("R3,C0,S20-32,B22-28,NL:T70,50", "e31f730b95882a4a"),
    ("R3,C0,S70-120,B80-100,NG:T70,50", "e578fe10b6bbd595"),
    ("R3,C0,M1,S70..120,B80..100,NG:T70,50", "46668013cb9b9674"),
    ("R2,C0,S3-6,B4-5,N@891891:T70,50", "b755d1b57cbc3c31"),
    ("R2,C0,S3-6,B4-5,N@8a1f31L:T70,50", "e0ad4892c0419b26"),
    ("R1,C0,S2-9,B3-6,NW12a3049b1:T70,50", "8b6ede40245a00c0"),
    ("R1,C3,S4-12,B6-9,NW121202121,012:T70,50", "7012476b98694f1e"),
    ("R1,C0,S9-40,B12-30,NW0110820f00058a0203:T70,50", "12e317e76a2d5208"),
    ("2,7,9,7,12:T70,50", "5941466c5f0ddc5c"),
    ("LifeHistory:T70,50", "1a54c41d40dfd5cd"),
    ("B36/S23Super:T70,50", "af035b84c1b95896"),
    ("B2/S34HSuper:T70,50", "fc4af90376cacd66"),
    ("B13/S012VHistory:T70,50", "652e3948a13f215e"),
    ("LifeInvestigator:T70,50", "dac0b9e3d824c940"),
    ("B2/S34HInvestigator:T70,50", "ebb858fe640fc7a0"),
];

#[test]
fn every_neighbourhood_and_marked_rule_gives_gollys_cells() {
    for (text, digest) in CONFIRMED {
        assert_agree(text, &cpu_variants(), &[1, 5]);
        let mut board = mixed_board(spec_of(text));
        common::run(&mut board, 6);
        assert_eq!(board.digest(&QUIETLY).unwrap(), *digest, "{text}");
    }
}

#[test]
fn the_gpu_counts_straight_slanted_listed_and_triangular_neighbourhoods_across_bands() {
    let variants = all_variants(KernelConfig::default_for(&gpu()));
    for text in [
        "R5,C0,M1,S34..58,B34..45,NM:T131,70",
        "R3,C5,S6-12,B7-10,NN:P2100,50",
        "R3,C0,S10-18,B11-14,NH:T2100,20",
        "R9,C0,S90-130,B100-115,NC:P90,67",
        "R2,C3,S8-14,B9-12,NL:T70,51",
        "R1,C3,S4-12,B6-9,NW121202121,012:T7,5",
    ] {
        assert_agree(text, &variants, &[1, 4]);
    }
    assert_agree("R2,C3,S5-9,B6-8:P250,55", &[Variant::cramped(&gpu(), KernelConfig::PORTABLE)], &[1, 4]);
}

#[test]
fn long_ranges_cross_blocks_and_overflow_no_count() {
    let [blocks, wide, square] = Variant::cpu_steppers();
    let variants = [Variant::cramped(&gpu(), KernelConfig::default_for(&gpu())), blocks, wide, square];
    assert_agree("R130,C0,S0-30000,B20000-30000:T35,20", &variants, &[1]);
    assert_agree("R40,C0,S100-190,B150-182,NN:P4600,3", &variants, &[1]);
    assert_agree("R150,C0,S200-330,B215-300,NN:P330,2", &variants, &[1]);
}

#[test]
fn marked_rules_and_tables_equal_the_reference_on_every_kind_of_edge() {
    let variants = all_variants(KernelConfig::default_for(&gpu()));
    for text in [
        "LifeHistory:T130,50",
        "B36/S23Super:P70,50",
        "WireWorld:K66*,49",
        "Langtons-Ant:S50",
        "JvN29:P130,50",
        "W30:T129,49",
    ] {
        assert_agree(text, &variants, &[1, 16]);
    }
    for text in ["B36/S23History:P4500,9", "tlifeHistory:C65,70", "B2/S34HHistory:T65,20", "Langtons-Loops:T4500+7,9"] {
        assert_agree(text, &cpu_variants(), &[1, 9, 64]);
    }
    assert_agree("Langtons-Loops:T130,50", &[Variant::cramped(&gpu(), KernelConfig::PORTABLE)], &[1, 4]);
}

#[test]
fn a_range_rule_grows_its_board_before_it_is_reached() {
    let rule: Rule = "R20,C0,S1-9,B1-9".parse().unwrap();
    let patch = teralife::Bounds { x: 0, y: 0, width: 1, height: 1 };
    let cells = |kind, size: &str, edges: Edges| {
        let spec = Spec::bounded(Extent::centred(size.parse().unwrap()), edges.into(), rule).unwrap();
        let mut board = common::board(kind, &InitialState::of_soup(spec, Soup::new(1.0, 1), patch));
        common::run(&mut board, 32);
        cells_on(board.cells())
    };
    let expected = cells(EngineKind::Cpu, "1400", Edges::Dead);
    assert_eq!(expected.iter().map(|cell| cell.0).max(), Some(640));
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        assert!(cells(kind, "30", Edges::Grow) == expected, "{kind}");
    }
}

#[test]
fn a_range_rule_is_refused_on_a_twisted_board() {
    let size = "40".parse().unwrap();
    let spec = Spec::new(size, random::topology_of(":K40*,40", size), "Bosco".parse().unwrap());
    assert!(matches!(factory(EngineKind::Cpu).build(spec), Err(Error::Core(CoreError::RangeOnTwist))));
}

/// Mesa's software driver cuts a shader's loops short, so the board is tall and most cells fit only a late transition.
#[test]
fn the_gpu_steps_the_longest_list_of_transitions_that_it_takes_and_refuses_a_longer_one() {
    let pattern = |lines: usize| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = "x = 1, y = 1, rule = Long:T130,2100\nA!\n@RULE Long\n@TABLE\nn_states:99\n".to_owned();
        text += "neighborhood:Moore\nsymmetries:rotate4reflect\n";
        let all: Vec<_> = (0..99).map(|state| state.to_string()).collect();
        let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
        text.extend(names.map(|name| format!("var {name}={{{}}}\n", all.join(","))));
        for _ in 0..lines {
            let mut cells = names;
            random.choose_multiple(0..8, 2).into_iter().for_each(|place| cells[place] = &all[random.usize(2..99)]);
            text += &format!("0,{},1\n", cells.join(","));
        }
        text + "1,a,b,c,d,e,f,g,h,2\n"
    };
    let [cpu, gpu] = [EngineKind::Cpu, EngineKind::Gpu].map(|kind| {
        let mut board = teralife::Board::from_text(&pattern(370), kind).unwrap();
        board.fill(teralife::Soup::new(0.5, 1)).and_then(|()| board.step(1)).and_then(|()| board.digest()).unwrap()
    });
    assert_eq!(cpu, gpu);
    let refusal = teralife::Board::from_text(&pattern(372), EngineKind::Gpu).err().unwrap();
    assert!(refusal.to_string().contains("too intricate for the GPU"), "{refusal}");
}
