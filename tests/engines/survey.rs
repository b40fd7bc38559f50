//! The survey's batch kernels against the reference.

use fastrand::Rng;
use teralife_core::{Edges, EngineKind, Rule, Soup};
use teralife_sim::{
    InitialState,
    survey::{Outcome, Survey},
};
use teralife_testing::{
    QUIETLY, factory,
    random::{self, FAMILIES},
    spec,
};

fn survey(kind: EngineKind, size: &str, edges: Edges) -> Survey {
    let spec = spec(size, "Life", edges);
    let soup = Some((Soup::new(0.4, 5), spec.bounds()));
    Survey::new(factory(kind), &InitialState { soup, ..InitialState::empty(spec) }, 37).unwrap()
}

#[test]
fn batches_give_the_verdicts_that_the_reference_gives() {
    let mut random = Rng::with_seed(1);
    for size in ["1", "2x3", "31x7", "32x9", "33x5", "64x12", "65x4", "130x3"] {
        for edges in [Edges::Dead, Edges::Wrap] {
            let families = FAMILIES[..2].iter().cycle().take(37).chain(&FAMILIES);
            let rules: Vec<_> = families.map(|&family| random::rule(&mut random, family)).collect();
            let [plain, cpu, gpu] = [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu]
                .map(|kind| survey(kind, size, edges).judge(&rules, &QUIETLY).unwrap());
            assert_eq!((&cpu, &gpu), (&plain, &plain), "{size}, {edges}");
        }
    }
}

#[test]
fn each_outcome_has_its_rule() {
    let rules = ["B/S", "B/S012345678", "B012345678/S", "B2/S"].map(|text| text.parse::<Rule>().unwrap());
    let verdicts = survey(EngineKind::Cpu, "64", Edges::Wrap).judge(&rules, &QUIETLY).unwrap();
    assert_eq!(verdicts.iter().map(|verdict| verdict.outcome()).collect::<Vec<_>>(), Outcome::ALL);
    assert_eq!((verdicts[2].period, verdicts[2].changed), (Some(2), 64 * 64));
}
