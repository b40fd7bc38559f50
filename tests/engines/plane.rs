//! Tiles and HashLife on the plane, against the reference and against what is known.

use std::time::Duration;

use fastrand::Rng;
use teralife_core::{
    Blend, Bounds, Coord, Edges, Engine, EngineKind, Error, Extent, Generation, Rule, Soup, Spec, Transform,
};
use teralife_cpu::{CpuOptions, Plane, PlaneOptions, Simd, Stepper};
use teralife_formats::library;
use teralife_testing::{
    QUIETLY, cells_on, digest, factory,
    random::{self, FAMILIES, Family},
};

const STEPPERS: [Option<Stepper>; 3] = [Some(Stepper::Tiles), Some(Stepper::HashLife), None];

fn plane_spec(rule: Rule) -> Spec {
    Spec::bounded(Extent::centred("8".parse().unwrap()), Edges::Grow.into(), rule).unwrap()
}

fn plane(rule: Rule, options: PlaneOptions) -> Box<dyn Engine> {
    Box::new(Plane::new(plane_spec(rule), options))
}

fn with(stepper: Option<Stepper>) -> PlaneOptions {
    PlaneOptions { stepper, ..PlaneOptions::default() }
}

fn opened(name: &str, options: PlaneOptions) -> Box<dyn Engine> {
    let mut engine = plane(Rule::default(), options);
    engine.write_tree(library::find(name).unwrap().tree(&Rule::default(), &QUIETLY).unwrap(), &QUIETLY).unwrap();
    engine
}

/// Makes the same random edits and runs near `middle` on every engine, and compares each with the first.
fn walk(engines: &mut [Box<dyn Engine>], random: &mut Rng, middle: Coord, longest_run: u64) {
    let rule = engines[0].spec().rule;
    let field = Bounds::centred(90, 70).shifted(middle);
    for round in 0..7 {
        let part = random::part(random, field, 40);
        let cells = random::cells(random, part, rule.states());
        let soup = random::soup(random).with_symmetry(Default::default());
        let transform = random::transform(random);
        let generations = random.u64(1..=longest_run);
        let choice = if round == 0 { 0 } else { random.u8(..6) };
        for engine in &mut *engines {
            match choice {
                0 => engine.write(part.corner(), &cells, Blend::Replace),
                1 => engine.write(part.corner(), &cells, Blend::Over),
                2 => engine.fill(part, soup),
                3 => engine.fill(part, Soup::EMPTY),
                4 => engine.transform(part, transform, middle, &QUIETLY),
                _ => engine.scatter(&[part.corner(), middle]).map(drop),
            }
            .unwrap();
            engine.step(generations).unwrap();
        }
        let expected = (cells_on(&*engines[0]), engines[0].count(part).unwrap(), digest(&*engines[0]));
        for (index, engine) in engines.iter().enumerate().skip(1) {
            let found = (cells_on(&**engine), engine.count(part).unwrap(), digest(&**engine));
            assert!(found == expected, "{rule} on engine {index} in round {round}");
        }
    }
}

/// A reference engine whose first frame is just large enough for the walk, since it is slow on a grown one.
fn reference(rule: Rule, middle: Coord, reach: u64) -> Box<dyn Engine> {
    let extent = Extent::covering(Bounds::centred(0, 0).shifted(middle).widened(90 + reach)).unwrap();
    factory(EngineKind::Reference).build(Spec { extent, ..plane_spec(rule) }).unwrap()
}

fn compare_with_reference(rule: Rule, random: &mut Rng, longest_run: u64) {
    let far = Coord::MAX - 10_000;
    let middle = [Coord::default(), Coord::new(far, -far), Coord::new(-1_000_003, 77)][random.usize(..3)];
    let simd = random.choice(Simd::available().collect::<Vec<_>>()).unwrap();
    let cpu = CpuOptions { simd, generates_at_once: random.bool(), ..CpuOptions::default() };
    let mut engines = vec![reference(rule, middle, 8 * longest_run * u64::from(rule.range()))];
    engines.extend(STEPPERS.map(|stepper| plane(rule, PlaneOptions { cpu, ..with(stepper) })));
    walk(&mut engines, random, middle, longest_run);
}

#[test]
fn random_rules_and_edits_give_the_references_cells() {
    let mut random = Rng::with_seed(1);
    for family in FAMILIES.into_iter().cycle().take(30) {
        compare_with_reference(random::rule(&mut random, family), &mut random, 19);
    }
}

#[test]
fn marked_rules_tables_and_rules_that_alternate_give_the_references_cells() {
    let mut random = Rng::with_seed(2);
    let named =
        ["Life", "Life", "Life", "LifeHistory", "LifeSuper", "B36/S23Investigator", "WireWorld", "JvN29", "W110"];
    let loaded = ["Codd", "Langtons-Loops"]
        .map(|name| teralife_formats::rule_search::RuleSearch::default().parse(name).unwrap());
    for rule in named.map(|text| text.parse().unwrap()).into_iter().chain(loaded) {
        compare_with_reference(rule, &mut random, 17);
    }
    let families = [Family::LifeLike, Family::WithB0, Family::Hensel, Family::Hexagonal];
    for _ in 0..10 {
        let [even, odd] =
            [(); 2].map(|()| random.choice(families).map(|family| random::notation(&mut random, family)).unwrap());
        let rule: Rule = format!("{even}|{odd}").parse().unwrap();
        if !rule.needs_bounds() {
            compare_with_reference(rule, &mut random, 19);
        }
    }
}

#[test]
fn range_rules_give_the_references_cells() {
    let mut random = Rng::with_seed(3);
    for rule in [
        "R2,C2,S6-9,B7-8",
        "R2,C4,S3-7,B4-5,NN",
        "R1,C2,S3-5,B4,NL",
        "R2,C2,S6-9,B0-2,7",
        "R2,C2,S5-24,B0-11",
        "R2,C2,S6-9,B7-8|R1,C2,S2-3,B3",
    ] {
        compare_with_reference(rule.parse().unwrap(), &mut random, 4);
    }
}

#[test]
fn threads_that_share_a_range_rules_tiles_give_the_cells_of_one() {
    let digests = [1, 3].map(|threads| {
        let cpu = CpuOptions { threads: Some(threads), ..CpuOptions::default() };
        let mut engine = plane("R2,C2,S6-9,B7-8".parse().unwrap(), PlaneOptions { cpu, ..with(None) });
        engine.fill(Bounds::centred(700, 600), Soup::new(0.5, 1)).unwrap();
        engine.step(5).unwrap();
        assert_eq!(
            engine.info().method,
            format!("{}, {threads} thread{}", cpu.simd, if threads > 1 { "s" } else { "" })
        );
        digest(&*engine)
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn threads_that_share_a_leap_give_the_cells_of_tiles() {
    for (text, generations) in
        [("Life", 3000), ("Star Wars", 300), ("B017/S01", 301), ("WireWorld", 500), ("Ed-rep", 201)]
    {
        let rule = teralife_formats::rule_search::RuleSearch::default().parse(text).unwrap();
        let digest_with = |options| {
            let mut engine = plane(rule, options);
            engine.fill(Bounds::centred(300, 300), Soup::new(0.4, 1)).and_then(|()| engine.step(generations)).unwrap();
            (digest(&*engine), engine.info().method)
        };
        let (expected, _) = digest_with(with(Some(Stepper::Tiles)));
        // With little memory the tree is collected often, and the threads' unused numbers are met again.
        for (threads, memory) in [(2, None), (5, Some(8_000_000))] {
            let cpu = CpuOptions { threads: Some(threads), ..CpuOptions::default() };
            let (found, method) = digest_with(PlaneOptions { cpu, stepper: Some(Stepper::HashLife), memory });
            assert!(found == expected && method.ends_with(&format!("{threads} threads")), "{text} by {method}");
        }
    }
}

#[test]
fn a_b0_rule_stores_what_differs_from_the_true_background() {
    let mut random = Rng::with_seed(4);
    let tables = [(); 6].map(|()| random::notation(&mut random, Family::WithB0));
    let others = [
        "R2,C2,S6-9,B0-2,7",
        "R2,C2,S5-24,B0-11",
        "R1,C2,S2-3,B0,3,NW123405671,12",
        "B03/S23|B3/S238",
        "B3/S23|B03/S238",
    ];
    for text in tables.iter().map(String::as_str).chain(others) {
        let rule: Rule = text.parse().unwrap();
        if rule.needs_bounds() {
            assert!(text.contains('|'), "{text}");
            continue;
        }
        let torus = Spec::new("96".parse().unwrap(), Edges::Wrap, rule);
        let mut true_states = factory(EngineKind::Reference).build(torus).unwrap();
        let mut differences = plane(rule, with(None));
        differences.fill(Bounds::centred(12, 12), Soup::new(0.4, 1)).unwrap();
        let against_background = |engine: &dyn Engine, generation| {
            let cells = engine.read(torus.bounds()).unwrap();
            if rule.has_live_background(Generation(generation)) { cells.inverted() } else { cells }
        };
        true_states.write(torus.extent.origin, &against_background(&*differences, 0), Blend::Replace).unwrap();
        for generation in 1..12 {
            [&mut true_states, &mut differences].into_iter().for_each(|engine| engine.step(1).unwrap());
            assert!(
                true_states.read(torus.bounds()).unwrap() == against_background(&*differences, generation),
                "{text}"
            );
        }
    }
}

#[test]
fn the_gpu_and_the_dense_cpu_engine_take_turns_as_the_reference_does() {
    let mut random = Rng::with_seed(5);
    for text in ["B3/S23|B36/S125", "B017/S01", "R2,C2,S6-9,B0-2,7"] {
        let rule: Rule = text.parse().unwrap();
        for spec in
            [reference(rule, Coord::default(), 80).spec(), Spec::new("200x150".parse().unwrap(), Edges::Wrap, rule)]
        {
            let kinds = [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu];
            let dense = |kind| teralife_sim::EngineFactory { dense: kind == EngineKind::Cpu, ..factory(kind) };
            walk(&mut kinds.map(|kind| dense(kind).build(spec).unwrap()), &mut random, Coord::default(), 3);
        }
    }
}

#[test]
fn long_runs_agree_however_they_are_split_and_in_very_little_memory() {
    let mut tiles = opened("acorn", with(Some(Stepper::Tiles)));
    tiles.step(60_000).unwrap();
    assert_eq!(tiles.count_all().unwrap().population, 633);
    let mut random = Rng::with_seed(6);
    let [hashlife, little] = [(Some(Stepper::HashLife), None), (Some(Stepper::HashLife), Some(200_000))];
    for (in_background, (stepper, memory)) in [(false, hashlife), (false, little), (true, little), (true, (None, None))]
    {
        let cpu = CpuOptions { in_background, ..CpuOptions::default() };
        let mut engine = opened("acorn", PlaneOptions { cpu, stepper, memory });
        let mut left = 60_000;
        while left > 0 {
            // With no time at all, a leap stops at its first look at the clock.
            left -= engine.advance(random.u64(1..=left.min(5000)), Duration::ZERO).unwrap();
            assert!(memory.is_none_or(|most| engine.info().memory < 2 * most));
        }
        assert_eq!(digest(&*engine), digest(&*tiles));
    }
}

#[test]
fn a_gun_has_five_more_cells_for_every_thirty_of_a_quintillion_generations() {
    let mut gun = opened("gosper", with(None));
    gun.step(30 << 55).unwrap();
    assert_eq!(gun.count_all().unwrap().population, 36 + (5 << 55));
}

#[test]
fn a_glider_stops_whole_at_the_end_of_the_coordinates_and_a_blinker_never_does() {
    let mut glider = opened("glider", with(Some(Stepper::HashLife)));
    assert!(matches!(glider.step(u64::MAX), Err(Error::EndOfPlane)));
    let live = glider.count_all().unwrap();
    assert_eq!((live.population, live.bounds.unwrap().end().y.max(live.bounds.unwrap().end().x)), (5, Coord::MAX + 1));
    for stepper in STEPPERS {
        let mut blinker = opened("blinker", with(stepper));
        blinker.step(u64::MAX).unwrap();
        assert_eq!(blinker.count_all().unwrap().bounds, Some(Bounds::centred(1, 3)));
    }
}

#[test]
fn an_explosion_stops_at_the_end_of_memory_with_its_last_generation_right() {
    let seeds: Rule = "Seeds".parse().unwrap();
    for stepper in STEPPERS {
        let [mut short, mut ample] = [Some(300_000), None]
            .map(|memory| plane(seeds, PlaneOptions { memory, ..with(stepper.filter(|_| memory.is_some())) }));
        [&mut short, &mut ample]
            .into_iter()
            .for_each(|engine| engine.fill(Bounds::centred(9, 9), Soup::new(0.5, 1)).unwrap());
        let mut done = 0;
        let error = loop {
            match short.advance(1 << 40, Duration::ZERO) {
                Ok(generations) => done += generations,
                Err(error) => break error,
            }
        };
        assert!(matches!(error, Error::CannotGrow(_)) && done > 100, "{error} after {done}");
        ample.step(done).unwrap();
        assert_eq!(digest(&*short), digest(&*ample));
    }
}

#[test]
fn a_pattern_that_burns_everywhere_moves_to_a_dense_board_and_back() {
    let rule: Rule = "B36/S125|B3678/S34678".parse().unwrap();
    for rule in [rule, "Seeds".parse().unwrap()] {
        let [mut moving, mut staying] =
            [factory(EngineKind::Cpu).build(plane_spec(rule)).unwrap(), plane(rule, with(Some(Stepper::Tiles)))];
        moving.fill(Bounds::centred(1200, 1200), Soup::new(0.5, 1)).unwrap();
        let mut done = 0;
        while moving.tree_nodes().is_some() {
            done += moving.advance(3, Duration::ZERO).unwrap();
            assert!(done < 20_000, "{rule} is still in tiles");
        }
        moving.step(5).unwrap();
        let far = [Coord::new(1 << 40, 0)];
        let dot = teralife_core::Bitmap::from_states(1, 1, &[1]);
        moving.write(far[0], &dot, Blend::Over).and_then(|()| moving.step(3)).unwrap();
        assert!(moving.tree_nodes().is_some());
        staying.fill(Bounds::centred(1200, 1200), Soup::new(0.5, 1)).and_then(|()| staying.step(done + 5)).unwrap();
        staying.scatter(&far).and_then(|_| staying.step(3)).unwrap();
        assert_eq!(digest(&*moving), digest(&*staying));
    }
}

#[test]
fn a_selection_as_large_as_the_plane_is_turned() {
    let mut engine = plane(Rule::default(), with(None));
    engine.scatter(&[Coord::new(-(1 << 60), 3), Coord::new(7, 1 << 59)]).unwrap();
    let all = Bounds::centred((1 << 61) + 1, (1 << 61) + 1);
    engine.transform(all, Transform::Clockwise, all.corner(), &QUIETLY).unwrap();
    let is_alive = |x, y| engine.count(Bounds::at(Coord::new(x, y), 1, 1)).unwrap().population == 1;
    assert!(is_alive(-3, -(1 << 60)) && is_alive(-(1 << 59), 7) && engine.count_all().unwrap().population == 2);
}
