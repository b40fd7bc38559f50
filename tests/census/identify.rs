//! What one pattern is.

use teralife_core::{Area, Bitmap, Blend, Cell, Coord, Edges, EngineKind, Error as CoreError, Progress, Rule, Soup};
use teralife_formats::library;
use teralife_sim::{
    Error,
    identify::{IDENTIFY_LIMIT, Identification, Kind, Reason, identify},
    plane::{Shape, ShapeStepper},
};
use teralife_testing::{QUIETLY, factory, spec};

use crate::boards::*;

fn under(rule: &str, text: &str) -> Identification {
    let rule = rule.parse().unwrap();
    identify(&rle(text, rule), Default::default(), rule, IDENTIFY_LIMIT, &QUIETLY).unwrap()
}

fn built_in(name: &str, limit: u64) -> Identification {
    let pattern = library::find(name).unwrap();
    let rule = pattern.known_rule().unwrap();
    identify(&bitmap(&pattern, rule), Coord::default(), rule, limit, &QUIETLY).unwrap()
}

fn objects(found: &Identification) -> Counts {
    found.objects.iter().map(|entry| (entry.species.apgcode.clone(), entry.count)).collect()
}

#[test]
fn the_small_stepper_agrees_with_the_reference_under_every_family() {
    for rule in [
        "B3/S23",
        "B2-a/S12",
        "B2/S34H",
        "B13/S012V",
        "345/2/4",
        "23/34/200",
        "B12345678/S0",
        "WireWorld",
        "JvN29",
        "R1,C3,S2-3,B3,NN",
    ] {
        let spec = spec("200x70", rule, Edges::Dead);
        let mut engine = factory(EngineKind::Reference).build(spec).unwrap();
        engine.fill(spec.bounds().part(Area::new(5, 5, 190, 60)), Soup::new(0.4, 1)).unwrap();
        let stepper = ShapeStepper::new(spec.rule).unwrap();
        for _ in 0..4 {
            let stepped = stepper
                .step_block(&Shape { corner: spec.extent.origin, cells: engine.read(spec.bounds()).unwrap() })
                .cells;
            engine.step(1).unwrap();
            assert!(stepped == engine.read(spec.bounds()).unwrap(), "{rule}");
        }
    }
}

#[test]
fn a_glider_has_all_its_figures() {
    let found = under("Life", "bo$2bo$3o!");
    assert_eq!((found.kind, found.period, found.displacement), (Kind::Spaceship, Some(4), Some(Coord::new(1, 1))));
    assert_eq!((found.population, found.heat, found.size), (Some([5, 5]), Some(4.0), Some([3, 3])));
    assert_eq!(found.to_string(), "glider: a spaceship of period 4, going south-east at c/4 diagonal (xq4_153)");
}

#[test]
fn a_pulsar_has_the_range_and_the_box_of_all_its_phases() {
    let found = built_in("pulsar", 10);
    assert_eq!((found.kind, found.population, found.size), (Kind::Oscillator, Some([48, 72]), Some([15, 15])));
    assert_eq!((found.heat, found.volatility, found.modulus), (Some(128.0 / 3.0), Some(8.0 / 11.0), Some(3)));
}

#[test]
fn an_object_does_the_same_in_its_least_and_greatest_rule_and_not_with_a_letter_fewer() {
    for (rule, text) in [
        ("Life", "3o!"),
        ("Life", "bo2bo$o$o3bo$4o!"),
        ("B2o/S2m34H", "xp8_5f"),
        ("345/2/4", "xp12_05e4_6_2"),
        ("B026/S1", "o!"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        let cells = if text.starts_with('x') {
            teralife_sim::apgcode::phases(text, rule).unwrap().remove(0)
        } else {
            rle(text, rule)
        };
        let under = |rule: Rule| identify(&cells, Coord::default(), rule, 200, &QUIETLY).unwrap();
        let found = under(rule);
        for other in found.rules.unwrap() {
            assert_eq!((under(other).apgcode, under(other).rules), (found.apgcode.clone(), found.rules), "{other}");
        }
    }
    let blinker = under("Life", "3o!");
    assert_eq!((blinker.rules.unwrap()[0].to_string(), blinker.modulus), ("B3i/S2i".into(), Some(1)));
    assert_eq!(under("W110", "o!").rules, None);
}

#[test]
fn speeds_are_in_lowest_terms() {
    assert_eq!(under("B2-a/S12", "2bo$2b3o$o$b2o!").speed().unwrap(), "c/6 diagonal");
    assert_eq!(built_in("lwss", 10).speed().unwrap(), "c/2 orthogonal");
    assert_eq!(built_in("weekender", 10).speed().unwrap(), "2c/7 orthogonal");
    assert_eq!(under("/2/3", "2A$2B!").speed().unwrap(), "c orthogonal");
    let knight = Identification { period: Some(12), displacement: Some(Coord::new(-2, 4)), ..Default::default() };
    assert_eq!(knight.speed().unwrap(), "(2,1)c/6 oblique");
}

#[test]
fn methuselahs_say_when_they_settle_and_into_what() {
    let found = built_in("r-pentomino", IDENTIFY_LIMIT);
    assert_eq!((found.kind, found.settles_at, found.name), (Kind::Settles, Some(1103), Some("R-pentomino")));
    let ash = [(BLOCK, 8), (GLIDER, 6), (BLINKER, 4), ("xs6_696", 4), ("xs5_253", 1), ("xs6_356", 1), ("xs7_2596", 1)];
    assert_eq!(objects(&found), counts(&ash));
    let settles_at = |name| built_in(name, IDENTIFY_LIMIT).settles_at.unwrap();
    assert_eq!(["b-heptomino", "pi-heptomino", "acorn", "diehard"].map(settles_at), [148, 173, 5206, 130]);
}

#[test]
fn what_becomes_one_object_is_that_object_from_then_on() {
    let found = under("Life", "2o$o!");
    assert_eq!((found.kind, found.settles_at, found.name), (Kind::StillLife, Some(1), Some("block")));
    let found = under("Life", "3o$bo!");
    assert_eq!((found.kind, found.settles_at, objects(&found)), (Kind::Settles, Some(9), counts(&[(BLINKER, 4)])));
}

#[test]
fn objects_that_will_collide_have_not_settled() {
    let mut cells = Bitmap::new(400, 400, 1);
    for (part, at) in [(life("bo$2bo$3o!"), 0), (life("2o$2o!"), 390)] {
        cells.copy_from(&part, part.area(), Cell::new(at, at), Blend::Over);
    }
    let too_soon = identify(&cells, Default::default(), Rule::default(), 1000, &QUIETLY).unwrap();
    assert_eq!((too_soon.kind, too_soon.reason), (Kind::Unknown, Some(Reason::ShipsWillCollide)));
    assert!(
        identify(&cells, Default::default(), Rule::default(), IDENTIFY_LIMIT, &QUIETLY).unwrap().settles_at
            > Some(1500)
    );
}

#[test]
fn guns_give_their_period_and_a_switch_engine_its_speed_too() {
    for (name, period) in [("gosper", 30), ("simkin", 120)] {
        let found = built_in(name, IDENTIFY_LIMIT);
        assert_eq!((found.kind, found.period), (Kind::Gun, Some(period)));
    }
    let engine = under("Life", crate::growing::BECOMES_A_SWITCH_ENGINE);
    assert_eq!(
        (engine.kind, engine.period, engine.speed().as_deref()),
        (Kind::Growing, Some(288), Some("c/12 diagonal"))
    );
}

#[test]
fn at_the_limit_it_is_unknown() {
    let found = built_in("r-pentomino", 1000);
    assert_eq!((found.kind, found.settles_at, found.generations), (Kind::Unknown, None, 1000));
    assert_eq!(built_in("r-pentomino", 1103).settles_at, Some(1103));
}

#[test]
fn every_built_in_pattern_has_a_name() {
    for entry in library::ENTRIES {
        assert!(built_in(entry.id, 40).name.is_some(), "{}", entry.id);
    }
}

#[test]
fn under_a_rule_that_gives_birth_from_nothing_a_pattern_is_what_differs_from_the_background() {
    // Every cell is the opposite of what it was.
    let found = under("B012345678/S", "2o$o!");
    assert_eq!((found.kind, found.period, found.settles_at), (Kind::Oscillator, Some(2), Some(0)));
}

#[test]
fn it_can_be_cancelled_and_refuses_a_vast_box() {
    let progress = Progress::new();
    progress.cancel();
    assert!(matches!(
        identify(&life("3o!"), Default::default(), Rule::default(), 10, &progress),
        Err(Error::Core(CoreError::Cancelled))
    ));
    let error =
        identify(&Bitmap::new(20_000, 20_000, 1), Default::default(), Rule::default(), 10, &QUIETLY).unwrap_err();
    assert!(error.to_string().contains("16384x16384"), "{error}");
}

#[test]
fn range_rules_tables_and_history_have_objects_too() {
    let bug = under("Bosco", "4b2o$3b4o$2b6o$b8o$10o$5o2b3o$4o3b3o$b3o3b2o$2b6o$3b4o$4b2o!");
    assert_ne!(bug.kind, Kind::Unknown);
    let ring = under("WireWorld", ".BA2C$C4.C$.4C!");
    assert_eq!((ring.kind, ring.period), (Kind::Oscillator, Some(10)));
    let glider = under("LifeSuper", "BI$2BA$3M!");
    assert_eq!((glider.name, glider.apgcode.as_deref()), (Some("glider"), Some(GLIDER)));
}
