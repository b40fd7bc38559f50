//! The CPU engine's tiles against its dense stepper, which the other files hold to the reference.

use std::time::Duration;

use fastrand::Rng;
use teralife_core::{Area, Blend, Blocks, Bounds, Cell, Edges, Engine, Measure, Size, Soup, Spec};
use teralife_cpu::{CpuOptions, Simd, Skipping, TileShape};
use teralife_formats::library;
use teralife_sim::check::Variant;
use teralife_testing::{digest, random, spec};

use crate::walks::act;

fn engine(spec: Spec, skipping: Skipping, threads: usize) -> Box<dyn Engine> {
    Variant::Cpu(CpuOptions { skipping, threads: Some(threads), ..CpuOptions::default() }).build(spec).unwrap()
}

fn dense_and(skipping: Skipping, spec: Spec, threads: usize) -> [Box<dyn Engine>; 2] {
    [engine(spec, Skipping::Nothing, 1), engine(spec, skipping, threads)]
}

/// Tiles take the place of one of the two buffers, and are another size.
fn is_tiled(engine: &dyn Engine, dense: &dyn Engine) -> bool {
    engine.info().memory != dense.info().memory
}

#[test]
fn ships_cross_every_join_of_a_board_that_is_otherwise_asleep() {
    let mut random = Rng::with_seed(1);
    let glider = library::find("glider").unwrap();
    let glider = glider.bitmap(glider.bounds.unwrap(), 2).unwrap();
    // The last tiles are whole, narrower than a halo, and wider.
    let sizes = ["192", "195", "203", "211", "288x129", "97x260", "20", "11"].map(|size| size.parse::<Size>().unwrap());
    for (size, shape) in sizes.into_iter().flat_map(|size| TileShape::ALL.map(|shape| (size, shape))) {
        for suffix in random::suffixes(&mut random, size) {
            let spec = Spec::new(size, random::topology_of(&suffix, size), "Life".parse().unwrap());
            let mut engines = dense_and(Skipping::AlwaysByTiles(shape), spec, 1);
            let board = spec.bounds();
            let corners = Bounds { width: board.width - 2, height: board.height - 2, ..board };
            for _ in 0..12 {
                let cells = glider.transformed(random::transform(&mut random));
                let at = random::part(&mut random, corners, 1).corner();
                let generations = random.choice([8, 200, 203, 400]).unwrap();
                let [expected, found] = engines.each_mut().map(|engine| {
                    engine.write(at, &cells, Blend::Over).unwrap();
                    engine.step(generations).unwrap();
                    digest(&**engine)
                });
                assert_eq!(found, expected, "{size} {suffix} {shape:?}");
            }
        }
    }
}

#[test]
fn reads_and_edits_of_a_part_find_the_newest_cells_though_the_rest_was_not_looked_at() {
    for (seed, size) in (0..48).zip(["300x200", "701x97", "130x333"].into_iter().cycle()) {
        let shape = TileShape::ALL[seed as usize / 24];
        let mut random = Rng::with_seed(seed);
        let mut engines = dense_and(Skipping::AlwaysByTiles(shape), spec(size, "Life", Edges::Wrap), 1);
        for step in 0..80 {
            let action = random.u64(..);
            let [expected, found] = engines.each_mut().map(|engine| {
                act(&mut **engine, action, &["Life", "Life", "345/2/4", "AntiLife", "B2/S34H", "LifeHistory"]);
                let part = random::part(&mut Rng::with_seed(!action), engine.spec().bounds(), 60);
                let Cell { column, row } = part.within(engine.spec().bounds()).corner();
                let blocks =
                    Blocks { level: 4, area: Area::new(column / 16, row / 16, 1, 1), measure: Measure::Density };
                match action % 4 {
                    0 => format!("{:?}", engine.count(part).unwrap()),
                    1 => format!("{:?}", engine.read(part).unwrap()),
                    2 => format!("{:?}", engine.shade(engine.frame().corner(), blocks).unwrap()),
                    _ => String::new(),
                }
            });
            assert!(found == expected, "seed {seed}, step {step}");
        }
        let [expected, found] = engines.map(|engine| (engine.fingerprint().unwrap(), engine.count_all().unwrap()));
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_pass_that_is_shared_and_interrupted_gives_the_same_cells() {
    let spec = spec("9000x8200", "Life", Edges::Wrap);
    let [mut dense, mut tiled] = dense_and(Skipping::AlwaysByTiles(TileShape::Wide), spec, 2);
    [&mut dense, &mut tiled].into_iter().for_each(|engine| engine.fill(spec.bounds(), Soup::new(0.3, 1)).unwrap());
    tiled.step(8).unwrap();
    assert_eq!(tiled.advance(16, Duration::ZERO).unwrap(), 0, "the pass is too long to finish at once");
    dense.step(8).unwrap();
    assert_eq!(digest(&*tiled), digest(&*dense), "only whole generations are seen");
    [&mut dense, &mut tiled].into_iter().for_each(|engine| engine.step(16).unwrap());
    assert_eq!(digest(&*tiled), digest(&*dense));
}

#[test]
fn tiles_take_over_as_a_soup_settles_and_give_way_to_a_new_soup_and_to_a_fire_that_spreads() {
    let spec = spec("1100", "Life", Edges::Dead);
    let mut engines = dense_and(Skipping::WhatPays, spec, 2);
    let run = |engines: &mut [Box<dyn Engine>; 2], generations| {
        engines.iter_mut().for_each(|engine| engine.step(generations).unwrap());
        assert_eq!(digest(&*engines[1]), digest(&*engines[0]));
        is_tiled(&*engines[1], &*engines[0])
    };
    for seed in 0..2 {
        engines.iter_mut().for_each(|engine| engine.fill(spec.bounds(), Soup::new(0.5, seed)).unwrap());
        assert!(!run(&mut engines, 320));
        assert!(run(&mut engines, 6000));
    }

    let spec = Spec { rule: "B34/S34".parse().unwrap(), ..spec };
    let mut engines = dense_and(Skipping::WhatPays, spec, 2);
    engines.iter_mut().for_each(|engine| engine.fill(Bounds::centred(60, 60), Soup::new(0.5, 1)).unwrap());
    assert!(run(&mut engines, 640));
    assert!(!run(&mut engines, 8000));
}

#[test]
fn ash_that_is_full_of_period_16_ends_up_asleep_in_tiles() {
    let spec = spec("1500", "Day & Night", Edges::Wrap);
    let [mut dense, mut skipping] = dense_and(Skipping::WhatPays, spec, 2);
    for engine in [&mut dense, &mut skipping] {
        engine.fill(spec.bounds(), Soup::new(0.4, 1)).unwrap();
        engine.step(16_000).unwrap();
    }
    assert_eq!(digest(&*skipping), digest(&*dense));
    assert!(is_tiled(&*skipping, &*dense));
}

#[test]
fn kernels_that_are_generated_part_way_through_a_run_change_no_cell() {
    let spec = spec("1000", "B3/S2-i34qz", Edges::Wrap);
    let portable = CpuOptions { simd: Simd::available().last().unwrap(), ..CpuOptions::default() };
    let [expected, found] = [portable, CpuOptions::default()].map(|options| {
        let mut engine = Variant::Cpu(options).build(spec).unwrap();
        for seed in 0..8 {
            engine.fill(Bounds::centred(1000, 900), Soup::new(0.5, seed)).unwrap();
            engine.step(2000).unwrap();
        }
        digest(&*engine)
    });
    assert_eq!(found, expected);
}

#[test]
fn a_ship_leaves_no_tiles_behind_it() {
    let glider = library::find("glider").unwrap();
    let cells = glider.bitmap(glider.bounds.unwrap(), 2).unwrap();
    let mut engine = engine(spec("4000", "Life", Edges::Wrap), Skipping::AlwaysByTiles(TileShape::Wide), 1);
    engine.write(engine.spec().bounds().middle(), &cells, Blend::Replace).unwrap();
    engine.step(8000).unwrap();
    let memory = engine.info().memory;
    engine.step(80_000).unwrap();
    assert!(engine.info().memory <= memory + 4096 && engine.count_all().unwrap().population == 5);
}
