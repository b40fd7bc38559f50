//! The standard workload, and the cells that it is known to give.

use crate::{
    engine::Spec,
    grid::{Edges, Size, Soup},
    rule::Rule,
    simulation::InitialState,
};

pub const SIDE: u64 = 16384;
pub const SEED: u64 = 1;

/// After 1, 2, 4 and so on generations.
const DIGESTS: [&str; 0] = [];

fn standard() -> Option<InitialState> {
    let spec = Spec::new(Size::new(SIDE, SIDE).ok()?, Edges::Dead, Rule::default());
    Some(InitialState::of_soup(spec, Soup::new(0.5, SEED), spec.area()))
}

/// The digest of a board so many generations after `initial`, if that is the standard workload.
pub fn known_digest(initial: &InitialState, generations: u64) -> Option<&'static str> {
    let standard = standard()?;
    let is_standard = initial.spec == standard.spec && initial.soup == standard.soup && initial.pattern.is_none();
    DIGESTS.get(generations.checked_ilog2()? as usize).copied().filter(|_| is_standard && generations.is_power_of_two())
}

#[test]
fn every_known_digest_is_what_a_run_gives() {
    use crate::{
        engine::{EngineFactory, EngineKind},
        grid::Generation,
        progress::Progress,
        simulation::Simulation,
    };
    let initial = standard().unwrap();
    let progress = &Progress::new();
    let mut board = Simulation::load(EngineFactory::of(EngineKind::Cpu), initial.clone(), progress).unwrap();
    for generations in (0..DIGESTS.len()).map(|power| 1 << power) {
        board.run_until(Generation(generations), progress).unwrap();
        assert_eq!(known_digest(&initial, generations), Some(&*board.digest(progress).unwrap()), "{generations}");
    }
    assert_eq!(known_digest(&initial, 3), None);
    assert_eq!(known_digest(&InitialState::empty(initial.spec), 4), None);
}
