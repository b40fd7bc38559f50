//! Single steps, long runs and edits in random order, on sparse boards where most tiles sleep.

use std::time::Duration;

use fastrand::Rng;
use teralife_core::{
    engine::{Engine, EngineKind, Spec},
    grid::{Area, Blend, Cell, Edges, Size, Soup, Topology},
};
use teralife_cpu::dense::Simd;
use teralife_formats::pattern::library;
use teralife_gpu::engine::KernelConfig;
use teralife_sim::engines::check::Variant;
use teralife_testing::{QUIETLY, cells_on, digest, factory, gpu, normalised, random, spec};

/// Does one random thing, the same for the same seed.
fn act(engine: &mut Box<dyn Engine>, seed: u64, rules: &[&str]) {
    let random = &mut Rng::with_seed(seed);
    let board = engine.area();
    let spec = engine.spec();
    let area = random::area(random, board, 24);
    match random.u32(..24) {
        0..5 => engine.step(1),
        5..8 => engine.step(random.u64(2..9)),
        8..13 => engine.step(random.choice([12, 16, 48, 64, 70, 128]).unwrap()),
        13 => engine.fill(area, random::soup(random).with_symmetry(random::symmetry(random))),
        14 => engine.fill(random::area(random, board, u32::MAX), Soup::new(0.0, 0)),
        15..18 => {
            let blend = if random.bool() { Blend::Over } else { Blend::Replace };
            engine.write(area.corner(), &random::cells(random, area, spec.rule.states()), blend)
        }
        18 => engine.scatter(&area.columns().map(|column| Cell::new(column, area.top)).collect::<Vec<_>>()).map(drop),
        19 => {
            let area = random::area(random, board, board.width.min(board.height));
            let transform = random::transform(random);
            let (width, height) = transform.extent(area.width, area.height);
            engine.transform(
                area,
                transform,
                Cell::new(random.u32(..=board.width - width), random.u32(..=board.height - height)),
                &QUIETLY,
            )
        }
        20 => {
            // A pass is left in flight, and an edit abandons it.
            let done = engine.advance(64, Duration::ZERO).unwrap();

            let corner = engine.read(Area::new(0, 0, 1, 1)).unwrap();
            engine.write(Cell::default(), &corner, Blend::Replace).unwrap();
            engine.step(64 - done)
        }
        21 | 22 => {
            let rule = random.choice(rules).unwrap().parse().unwrap();
            let topology = random::topology(random, spec.size());
            match (Spec { rule, topology, ..spec }) {
                new if rule.states() == spec.rule.states() => engine.set_spec(new),
                new => engine.copied(new, &QUIETLY).map(|new| *engine = new),
            }
        }
        _ => {
            let mut near = |side: u32| u64::from((side + random.u32(..9)).saturating_sub(4).max(1));
            let size = Size::new(near(board.width), near(board.height)).unwrap();
            engine
                .copied(Spec::new(size, spec.topology.fitted_to(size).unwrap_or(Topology::PLANE), spec.rule), &QUIETLY)
                .map(|new| *engine = new)
        }
    }
    .unwrap();
}

/// The first engine is the judge.
fn walk(mut engines: Vec<Box<dyn Engine>>, seed: u64, rules: &[&str]) {
    let mut random = Rng::with_seed(seed);
    for step in 0..70 {
        let action = random.u64(..);
        let part = engines.iter_mut().map(|engine| act(engine, action, rules)).count();
        let part = random::area(&mut Rng::with_seed(action ^ part as u64), engines[0].area(), u32::MAX);
        let look = |engine: &dyn Engine| (digest(engine), engine.stats(part).unwrap(), engine.read(part).unwrap());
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
        let fast = shapes.into_iter().chain([Variant::Cpu(Simd::best())]).map(|variant| variant.build(spec).unwrap());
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
    for variant in Variant::all_on(&gpu()).into_iter().chain(Simd::available().map(Variant::Cpu)) {
        let mut engine = variant.build(spec("363x121", "Life", Edges::Wrap)).unwrap();
        engine.write(Cell::new(355, 3), &cells, Blend::Replace).unwrap();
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
        engine.fill(Area::new(100, 100, 3, 1), Soup::new(1.0, 0)).unwrap();
        engine.fill(Area::new(1000, 1500, 2, 2), Soup::new(1.0, 0)).unwrap();
        assert_ne!(engine.awake().unwrap(), []);
        engine.step(192).unwrap();
        assert_eq!(engine.awake().unwrap(), [], "{kind}");
    }
}
