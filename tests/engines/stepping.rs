//! Soups stepped by every variant that can ship.

use fastrand::Rng;
use teralife_core::{Edges, Engine, EngineKind, Rule, Size, Soup, Spec, rule::named};
use teralife_gpu::engine::{GpuOptions, KernelConfig};
use teralife_sim::check::Variant;
use teralife_testing::{
    factory, gpu,
    random::{self, FAMILIES, Family},
};

/// Around words, the groups of each halo, subgroups of groups, and the CPU's blocks.
const WIDTHS: [u64; 35] = [
    1, 2, 3, 5, 31, 32, 33, 63, 64, 65, 103, 104, 105, 111, 112, 113, 119, 120, 121, 127, 128, 129, 208, 225, 239, 240,
    241, 256, 257, 512, 719, 769, 4480, 4481, 8065,
];
/// Around passes, tiles, bands and blocks.
const HEIGHTS: [u64; 18] = [1, 2, 3, 4, 5, 11, 12, 13, 17, 24, 25, 47, 49, 63, 64, 65, 97, 130];

/// Tries so many boards under one rule and edges, which is one compilation.
fn agrees(variant: &Variant, rule: Rule, edges: Edges, boards: usize, random: &mut Rng) {
    for _ in 0..boards {
        let width = random.choice(WIDTHS).unwrap();
        let height = random.choice(HEIGHTS).unwrap();
        let spec = Spec::new(Size::new(width, height.min(40_000 / width)).unwrap(), edges, rule);
        agrees_on(variant, spec, random);
    }
}

fn agrees_on(variant: &Variant, spec: Spec, random: &mut Rng) {
    let mut engines = [variant.build(spec).unwrap(), factory(EngineKind::Reference).build(spec).unwrap()];
    let board = engines[0].spec().bounds();
    let soup = random::soup(random);
    engines.iter_mut().for_each(|engine| engine.fill(board, soup).unwrap());
    for generations in [0, 1, random.u64(2..20), random.choice([16, 33, 48, 64, 71]).unwrap()] {
        let [fast, plain] = engines.each_mut().map(|engine| {
            engine.step(generations).unwrap();
            (engine.read(board).unwrap(), engine.count(board).unwrap())
        });
        assert!(fast == plain, "{}: {spec:?}, {soup:?}, in a run of {generations}", variant.name());
    }
}

#[test]
fn twisted_and_shifted_sides_equal_the_reference_around_words_tiles_and_bands() {
    let mut random = Rng::with_seed(7);
    let shapes =
        [KernelConfig::PORTABLE, KernelConfig::default_for(&gpu())].map(|shape| Variant::cramped(&gpu(), shape));
    let sizes = ["1", "2x3", "9", "64", "65x12", "128x49", "113", "130", "241x66", "4481x6"];
    for variant in shapes.into_iter().chain(Variant::cpu_steppers()) {
        for (size, rule) in sizes.into_iter().zip(["Life", "Life", "345/2/4", "B2/S34H"].into_iter().cycle()) {
            let size = size.parse().unwrap();
            let suffixes = random::suffixes(&mut random, size);
            // Each board costs the GPU a compilation. The last suffix is a square's sphere.
            let stride = if matches!(variant, Variant::Gpu(..)) { random.usize(4..7) } else { 1 };
            for suffix in suffixes.into_iter().rev().step_by(stride) {
                agrees_on(
                    &variant,
                    Spec::new(size, random::topology_of(&suffix, size), rule.parse().unwrap()),
                    &mut random,
                );
            }
        }
    }
}

#[test]
fn every_gpu_shape_equals_the_reference_on_life_like_rules() {
    let mut random = Rng::with_seed(1);
    for variant in Variant::all_on(&gpu()) {
        for edges in [Edges::Dead, Edges::Wrap] {
            agrees(&variant, Rule::default(), edges, 8, &mut random);
            for family in [Family::LifeLike, Family::WithB0] {
                agrees(&variant, random::rule(&mut random, family), edges, 3, &mut random);
            }
        }
    }
}

#[test]
fn every_gpu_shape_equals_the_reference_in_every_family() {
    let mut random = Rng::with_seed(2);
    for variant in Variant::all_on(&gpu()) {
        for &family in &FAMILIES[2..] {
            agrees(&variant, random::rule(&mut random, family), random::edges(&mut random), 1, &mut random);
        }
    }
}

#[test]
fn gpu_shapes_equal_the_reference_with_their_own_tiles_and_no_skipping() {
    let mut random = Rng::with_seed(3);
    for config in KernelConfig::candidates(&gpu()) {
        let variant =
            Variant::Gpu(gpu(), GpuOptions { skip_quiet: false, may_be_resident: false, ..GpuOptions::new(config) });
        agrees(&variant, Rule::default(), random::edges(&mut random), 4, &mut random);
    }
}

#[test]
fn every_cpu_path_equals_the_reference_in_every_family() {
    let mut random = Rng::with_seed(4);
    for variant in Variant::all_on_cpu() {
        for family in FAMILIES.into_iter().cycle().take(60) {
            agrees(&variant, random::rule(&mut random, family), random::edges(&mut random), 1, &mut random);
        }
    }
}

#[test]
fn every_cpu_path_equals_the_reference_on_life_at_every_count_of_words() {
    let mut random = Rng::with_seed(6);
    for words in 1..=75 {
        let width = 64 * words - random.choice([0, 0, 1, 2, 37, 63]).unwrap();
        let height = if words % 8 < 2 { 230 } else { random.u64(1..12) };
        let spec = Spec::new(Size::new(width, height).unwrap(), random::edges(&mut random), Rule::default());
        let outcome = |mut engine: Box<dyn Engine>| {
            engine.fill(engine.spec().bounds(), Soup::new(0.4, words)).unwrap();
            engine.step(if height > 12 { 8 } else { 68 }).unwrap();
            engine.read(engine.spec().bounds()).unwrap()
        };
        let expected = outcome(factory(EngineKind::Reference).build(spec).unwrap());
        for variant in Variant::all_on_cpu() {
            assert!(outcome(variant.build(spec).unwrap()) == expected, "{}: {spec:?}", variant.name());
        }
    }
}

#[test]
fn every_cpu_path_equals_the_reference_on_every_named_rule() {
    let mut random = Rng::with_seed(5);
    for variant in Variant::all_on_cpu() {
        for named in named::RULES.iter().filter(|named| !named.notation.contains(',')) {
            agrees(&variant, named.notation.parse().unwrap(), random::edges(&mut random), 1, &mut random);
        }
    }
}
