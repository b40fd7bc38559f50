//! Range rules on the GPU: their own bit-sliced kernels, the general kernels, and the skipping of quiet tiles.

use fastrand::Rng;
use teralife_core::{Area, Blend, Bounds, Engine, EngineKind, SLICE, Soup, Spec, dense::Grid};
use teralife_gpu::{
    device::Maker,
    engine::{GpuGrid, GpuOptions, KernelConfig},
};
use teralife_sim::{EngineFactory, check::Variant};
use teralife_testing::{factory, gpu, random};

use crate::families::spec_of;

const OWN: &str = "bit-sliced running sums";
const GENERAL: &str = "running sums";

/// The kernels with no halo and three-input logic, and those with a halo and plain gates.
fn shapes() -> [Variant; 2] {
    [Maker::Nvidia, Maker::Amd].map(|maker| Variant::cramped(&gpu(), KernelConfig::for_maker(maker)))
}

fn general() -> Variant {
    let [_, general, _] = Variant::all_of(&gpu(), KernelConfig::default_for(&gpu()));
    general
}

/// Compares each variant, which has to step by `method`, with the `judge` on a board that has all the rule's states.
fn assert_agree(text: &str, judge: EngineKind, variants: &[Variant], method: &str) {
    let spec = spec_of(text);
    let cells = random::cells(&mut Rng::with_seed(1), spec.bounds(), spec.rule.states());
    let outcomes = |mut engine: Box<dyn Engine>| {
        engine.write(spec.extent.origin, &cells, Blend::Replace).unwrap();
        [1, 2].map(|generations| engine.step(generations).and_then(|()| engine.read(spec.bounds())).unwrap())
    };
    let expected = outcomes(factory(judge).build(spec).unwrap());
    let live = expected[0].stats().population;
    assert!(expected[0] != cells && live > 0 && live < spec.size().cells(), "{text} tests nothing");
    for variant in variants {
        let engine = variant.build(spec).unwrap();
        assert_eq!(engine.info().method, method, "{text}");
        assert!(outcomes(engine) == expected, "{}: {text}", variant.name());
    }
}

/// A square of this range on `board`, with births and survivals on either side of a random board's mean count.
fn square(range: u32, board: &str) -> String {
    let mean = (2 * range + 1).pow(2) * 3 / 8;
    format!("R{range},C0,S{}-{mean},B{mean}-{}:{board}", mean / 2, mean + range)
}

#[test]
fn every_neighbourhood_but_triangles_has_a_circuit_that_equals_the_reference() {
    for text in [
        "R5,C0,M1,S34..58,B34..45,NM:P257,37",
        "R3,C5,S6-12,B7-10,NN:T131,23",
        "R3,C4,S9-16,B10-13,NC:P131,23",
        "R3,C0,S8-13,B9-11,N2:T112,23",
        "R3,C0,S6-11,B7-9,NB:T128,23",
        "R3,C0,S6-11,B7-9,ND:P113,23",
        "R10,C0,S9-16,B12-15,N+:T131,43",
        "R3,C3,S3-6,B4-5,NX:P128,23",
        "R3,C0,S6-11,B7-9,N*:T131,23",
        "R3,C0,S6-11,B7-9,N#:T131,23",
        "R3,C0,S10-18,B11-14,NH:T131,23",
        "R3,C0,S5-9,B6-7,NA:P131,23",
        "R3,C0,S2-5,B3-4,N3:T131,23",
        "R2,C0,M1,S20..40,B25..35,NG:T131,23",
        "R2,C0,S3-6,B4-5,N@891891:T131,23",
    ] {
        assert_agree(text, EngineKind::Reference, &shapes(), OWN);
    }
}

#[test]
fn circuits_take_weights_many_states_many_ranges_and_births_from_nothing() {
    for text in [
        "R1,C0,S2-9,B3-6,NW12a3049b1:T131,23",
        "R1,C0,S9-40,B12-30,NW0110820f00058a0203:P131,23",
        "R1,C3,S4-12,B6-9,NW121202121,012:T131,23",
        "R1,C3,S12-18,B14-17,NW121202121,210:P131,23",
        "R2,C255,S5-9,B6-8:P131,23",
        "R2,C0,S2,4,6,8,10,12,14,B3,5,7,9,11,13:T131,23",
        "R2,C0,S5-24,B0-7:P131,23",
    ] {
        assert_agree(text, EngineKind::Reference, &shapes(), OWN);
    }
}

#[test]
fn a_circuit_sees_round_a_torus_smaller_than_its_range() {
    for text in [square(5, "T7,3"), square(5, "T3,30"), square(12, "T130,5"), square(12, "P20,20")] {
        assert_agree(&text, EngineKind::Reference, &shapes(), OWN);
    }
}

/// The ranges are round those at which doubling starts, takes another word, and reaches the end of the next group.
#[test]
fn long_spans_are_added_up_by_doubling() {
    for range in [8, 9, 10, 16, 33] {
        assert_agree(&square(range, "T141,45"), EngineKind::Reference, &shapes(), OWN);
    }
    // The reference takes too long at these ranges.
    for (range, board) in [(50, "P391,230"), (67, "T391,290"), (69, "T257,290"), (112, "T450,460")] {
        assert_agree(&square(range, board), EngineKind::Cpu, &shapes(), OWN);
    }
    let [no_halo, halo] = shapes();
    assert_agree(&square(128, "T385,520"), EngineKind::Cpu, &[no_halo], OWN);
    assert_agree(&square(113, "T385,240"), EngineKind::Cpu, &[halo], GENERAL);
}

#[test]
fn the_general_kernels_count_straight_slanted_listed_and_weighted_neighbourhoods_across_bands() {
    for text in [
        "R5,C0,M1,S34..58,B34..45,NM:T131,70",
        "R3,C5,S6-12,B7-10,NN:P2100,50",
        "R3,C0,S10-18,B11-14,NH:T2100,20",
        "R9,C0,S90-130,B100-115,NC:P90,67",
        "R1,C3,S4-12,B6-9,NW121202121,012:T7,5",
    ] {
        assert_agree(text, EngineKind::Reference, &[general()], GENERAL);
    }
    let [_, with_halo, _] = Variant::all_of(&gpu(), KernelConfig::PORTABLE);
    assert_agree("R2,C3,S5-9,B6-8:P250,55", EngineKind::Reference, &[with_halo], GENERAL);
}

/// Takes the variant and the dense CPU engine through the same small soups and runs, on an otherwise empty board.
fn assert_skipping_is_exact(variant: &Variant, spec: Spec) {
    let dense = EngineFactory { dense: true, ..factory(EngineKind::Cpu) };
    let mut engines = [variant.build(spec).unwrap(), dense.build(spec).unwrap()];
    let mut random = Rng::with_seed(2);
    let mut changes = 0;
    for round in 0..12 {
        let patch = random::part(&mut random, spec.bounds(), 30);
        let generations = random.u64(1..7);
        let [fast, plain] = engines.each_mut().map(|engine| {
            if round % 3 == 0 {
                engine.fill(spec.bounds(), Soup::new(0.0, 0)).and_then(|()| engine.step(3)).unwrap();
            }
            engine.fill(patch, Soup::new(0.5, round)).and_then(|()| engine.step(generations)).unwrap();
            (engine.read(spec.bounds()).unwrap(), engine.count(spec.bounds()).unwrap())
        });
        assert!(fast == plain, "{}: {spec:?}, round {round}", variant.name());
        changes += usize::from(plain.0.stats().population > 0);
    }
    assert!(changes > 6, "{spec:?} tests nothing");
}

#[test]
fn changes_wake_tiles_as_far_as_the_rule_reaches() {
    // The first two rules spread by their whole range in each generation. The tori end in thin tiles.
    for text in ["R7,C0,S0-9,B1-9:T675,113", "R40,C3,S0-9,B1-9:P900,330", "R5,C0,S9-58,B9-45:T641,101"] {
        shapes().iter().for_each(|variant| assert_skipping_is_exact(variant, spec_of(text)));
    }
}

#[test]
fn still_regions_of_a_range_rule_go_to_sleep() {
    let mut engine = factory(EngineKind::Gpu).build(spec_of("R5,C0,M1,S34..58,B34..45,NM:P1024,1024")).unwrap();
    let block = Bounds { x: -3, y: -3, width: 6, height: 6 };
    engine.fill(block, Soup::new(1.0, 0)).unwrap();
    assert_ne!(engine.awake().unwrap(), []);
    engine.step(3).unwrap();
    assert_eq!((engine.awake().unwrap(), engine.count_all().unwrap().bounds), (vec![], Some(block)));
}

#[test]
fn changes_wake_the_general_kernels_strips_as_far_as_the_rule_reaches() {
    // With tall tiles, a running sum passes through skipped strips on its way from one patch to the next.
    let Variant::Gpu(gpu, cramped) = general() else { panic!("it is a GPU's variant") };
    let config = KernelConfig { invocations: 1, ..cramped.config };
    let tall = Variant::Gpu(gpu, GpuOptions { tiles_in_band: None, config, ..cramped });
    for text in ["R40,C3,S0-9,B1-9:T100,1089", "R33,C0,S0-9,B1-9,NN:P100,1200", "R3,C0,S0-9,B1-9,NL:T70,514"] {
        assert_skipping_is_exact(&tall, spec_of(text));
    }
    assert_skipping_is_exact(&general(), spec_of("R7,C0,S0-9,B1-9:T70,353"));
}

#[test]
fn the_general_kernels_step_only_the_strips_near_a_change() {
    let stepped_slots = |skip_quiet| {
        let options = GpuOptions { skip_quiet, ..GpuOptions::new(KernelConfig::default_for(&gpu())) };
        let mut grid = GpuGrid::new(&gpu(), spec_of("R2,C0,S0-9,B1-9,NL:P100,4096"), options).unwrap();
        let patch = Area::new(40, 2000, 9, 9);
        grid.fill_part(patch, patch, Soup::new(0.5, 1)).unwrap();
        let mut left = 20;
        while left > 0 {
            left -= grid.advance(left, SLICE).unwrap();
        }
        assert_eq!(grid.info().method, GENERAL);
        grid.stepped_slots()
    };
    let [skipping, dense] = [true, false].map(stepped_slots);
    assert!(skipping > dense / 20 && skipping < dense / 6, "{skipping} of {dense}");
}
