//! Single steps, long runs and edits in random order, on sparse boards where most tiles sleep.

use std::time::Duration;

use fastrand::Rng;
use teralife_core::{Blend, Bounds, Cell, Coord, Edges, Engine, EngineKind, Extent, Size, Soup, Spec, Topology};
use teralife_formats::library;
use teralife_gpu::engine::KernelConfig;
use teralife_sim::check::Variant;
use teralife_testing::{QUIETLY, cells_on, digest, factory, gpu, normalised, random, spec};

/// Does one random thing, the same for the same seed.
pub fn act(engine: &mut dyn Engine, seed: u64, rules: &[&str]) {
    let random = &mut Rng::with_seed(seed);
    let board = engine.spec().bounds();
    let spec = engine.spec();
    let area = random::part(random, board, 24);
    match random.u32(..24) {
        0..5 => engine.step(1),
        5..8 => engine.step(random.u64(2..9)),
        8..13 => engine.step(random.choice([12, 16, 48, 64, 70, 128]).unwrap()),
        13 => engine.fill(area, random::soup(random).with_symmetry(random::symmetry(random))),
        14 => engine.fill(random::part(random, board, u32::MAX), Soup::new(0.0, 0)),
        15..18 => {
            let blend = if random.bool() { Blend::Over } else { Blend::Replace };
            engine.write(area.corner(), &random::cells(random, area, spec.rule.states()), blend)
        }
        18 => engine.scatter(&(area.x..area.end().x).map(|x| Coord::new(x, area.y)).collect::<Vec<_>>()).map(drop),
        19 => {
            let area = random::part(random, board, board.width.min(board.height) as u32);
            let transform = random::transform(random);
            let (width, height) = transform.extent(area.width, area.height);
            engine.transform(
                area,
                transform,
                spec.extent.coord(Cell::new(
                    random.u32(..=(board.width - width) as u32),
                    random.u32(..=(board.height - height) as u32),
                )),
                &QUIETLY,
            )
        }
        20 => {
            // A pass is left in flight, and an edit abandons it.
            let done = engine.advance(64, Duration::ZERO).unwrap();

            let corner = engine.read(Bounds::at(board.corner(), 1, 1)).unwrap();
            engine.write(board.corner(), &corner, Blend::Replace).unwrap();
            engine.step(64 - done)
        }
        21 | 22 => {
            let rule = random.choice(rules).unwrap().parse().unwrap();
            let topology = random::topology(random, spec.size());
            engine.set_spec(Spec { rule, topology, ..spec }, &QUIETLY)
        }
        _ => {
            let mut near = |side: u32| u64::from((side + random.u32(..9)).saturating_sub(4).max(1));
            let size = Size::new(near(spec.size().width()), near(spec.size().height())).unwrap();
            engine.set_spec(
                Spec::new(size, spec.topology.fitted_to(size).unwrap_or(Topology::PLANE), spec.rule),
                &QUIETLY,
            )
        }
    }
    .unwrap();
}

/// The first engine is the judge.
fn walk(mut engines: Vec<Box<dyn Engine>>, seed: u64, rules: &[&str]) {
    let mut random = Rng::with_seed(seed);
    for step in 0..70 {
        let action = random.u64(..);
        let part = engines.iter_mut().map(|engine| act(&mut **engine, action, rules)).count();
        let part = random::part(&mut Rng::with_seed(action ^ part as u64), engines[0].spec().bounds(), u32::MAX);
        let look = |engine: &dyn Engine| (digest(engine), engine.count(part).unwrap(), engine.read(part).unwrap());
        let expected = look(&*engines[0]);
        for engine in &engines[1..] {
            assert!(
                look(&**engine) == expected,
                "{}: seed {seed}, step {step}, {:?}",
                engine.info().method,
                engine.spec()
            );
        }
    }
}

#[test]
fn skipping_is_exact_under_edits_and_changes_of_rule() {
    let rules: [&[&str]; 3] = [&["Life"], &["Life", "AntiLife", "B01/S"], &["Life", "345/2/4", "23/3/5"]];
    for (seed, (size, rules)) in (0..).zip(["363x75", "250x101", "130x90"].into_iter().zip(rules)) {
        let spec = spec(size, "Life", Edges::Wrap);
        let shapes =
            [KernelConfig::PORTABLE, KernelConfig::default_for(&gpu())].map(|shape| Variant::cramped(&gpu(), shape));
        let fast = shapes.into_iter().chain(Variant::cpu_steppers()).map(|variant| variant.build(spec).unwrap());
        walk([factory(EngineKind::Reference).build(spec).unwrap()].into_iter().chain(fast).collect(), seed, rules);
    }
}

#[test]
fn skipping_equals_dense_stepping_on_boards_of_many_blocks() {
    for (seed, size) in (10..).zip(["9000x400", "4481x333", "1000x1030", "13500x130"]) {
        let spec = spec(size, "Life", Edges::Wrap);
        let mut dense = factory(EngineKind::Cpu);
        dense.dense = true;
        dense.threads = Some(1);
        let engines =
            [dense, factory(EngineKind::Cpu), factory(EngineKind::Gpu)].map(|factory| factory.build(spec).unwrap());
        walk(engines.into(), seed, &["Life", "Life", "AntiLife"]);
    }
}

#[test]
fn a_glider_wakes_tiles_across_seams_and_wrapped_edges() {
    let glider = library::find("glider").unwrap();
    let cells = glider.bitmap(glider.bounds.unwrap(), 2).unwrap();
    for variant in Variant::all_on(&gpu()).into_iter().chain(Variant::all_on_cpu()) {
        let mut engine = variant.build(spec("363x121", "Life", Edges::Wrap)).unwrap();
        engine.write(Coord::new(174, -57), &cells, Blend::Replace).unwrap();
        let start = cells_on(&*engine);
        engine.step(4 * 100).unwrap();
        assert_eq!(normalised(&cells_on(&*engine)), normalised(&start), "{}", variant.name());
        engine.step(4 * 263).unwrap();
        assert_eq!(cells_on(&*engine), start, "{}", variant.name());
    }
}

#[test]
fn still_and_blinking_regions_go_to_sleep() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut engine = factory(kind).build(spec("2048", "Life", Edges::Dead)).unwrap();
        engine.fill(Bounds { x: -924, y: -924, width: 3, height: 1 }, Soup::new(1.0, 0)).unwrap();
        engine.fill(Bounds { x: -24, y: 476, width: 2, height: 2 }, Soup::new(1.0, 0)).unwrap();
        assert_ne!(engine.awake().unwrap(), []);
        engine.step(192).unwrap();
        assert_eq!(engine.awake().unwrap(), [], "{kind}");
    }
}

#[test]
fn a_growing_engine_takes_edits_anywhere_and_equals_a_board_that_was_large_from_the_start() {
    let large = spec("4000", "Life", Edges::Dead);
    let growing = Spec::bounded(Extent::centred(Size::new(9, 9).unwrap()), Edges::Grow.into(), large.rule).unwrap();
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut engines = [factory(kind).build(growing).unwrap(), factory(EngineKind::Cpu).build(large).unwrap()];
        for seed in 0..24 {
            let [grown, expected] = engines.each_mut().map(|engine| {
                let random = &mut Rng::with_seed(seed);
                let part = random::part(random, Bounds::centred(100 * seed + 40, 50 * seed + 40), 40);
                match seed % 4 {
                    0 => engine.fill(part, random::soup(random)),
                    1 => engine.write(part.corner(), &random::cells(random, part, 2), Blend::Over),
                    2 => engine.scatter(&[part.corner(), part.end()]).map(drop),
                    _ => engine.transform(Bounds::centred(60, 70), random::transform(random), part.corner(), &QUIETLY),
                }
                .unwrap();
                engine.step(random.u64(..40)).unwrap();
                (cells_on(&**engine), engine.read(part.widened(300)).unwrap(), engine.count(part).unwrap())
            });
            assert!(grown == expected, "{kind}, seed {seed}");
        }
        assert_eq!(engines[0].spec(), growing);
    }
}
