//! The standard workloads, and the cells that they are known to give.

use teralife_core::{Edges, Rule, Size, Soup, Spec};
use teralife_sim::InitialState;

pub const SIDE: u64 = 16384;
pub const SEED: u64 = 1;

/// The soup that is run to ash, and its digest at the end.
pub const ASH_SIDE: u64 = 4096;
pub const ASH_GENERATIONS: u64 = 30_000;
const ASH_DIGEST: &str = "d2fdcf22bfd642dd";

/// The standard workload's digests after 1, 2, 4 and so on generations.
const DIGESTS: [&str; 19] = [
    "cf24608fc6868bd1",
    "bf6bed53df9055e8",
    "655e9d37cdc9f5fd",
    "abe9c73b82c39181",
    "eb1f906ca28caed2",
    "8ff0ab42063766a5",
    "d3757ee6d1f73e83",
    "ff2dfb751d400493",
    "c1b655981c54528c",
    "96d3d367136969eb",
    "f9c26f72390b220e",
    "4f2783464117f2cf",
    "97ef1525c5700445",
    "d01d6e8c048dbcec",
    "8351bccec1949cda",
    "8bbc12c59364454a",
    "ae2569f604cf02ae",
    "0da441f379e34acf",
    "8d13b8bd84ef160c",
];

fn standard(side: u64) -> Option<InitialState> {
    let spec = Spec::new(Size::new(side, side).ok()?, Edges::Dead, Rule::default());
    Some(InitialState::of_soup(spec, Soup::new(0.5, SEED), spec.bounds()))
}

/// The digest of a board so many generations after `initial`, if that is a standard workload.
pub fn known_digest(initial: &InitialState, generations: u64) -> Option<&'static str> {
    let (side, digest) = match generations {
        ASH_GENERATIONS => (ASH_SIDE, ASH_DIGEST),
        _ if generations.is_power_of_two() => (SIDE, *DIGESTS.get(generations.ilog2() as usize)?),
        _ => return None,
    };
    let standard = standard(side)?;
    (initial.spec == standard.spec && initial.soup == standard.soup && initial.pattern.is_none()).then_some(digest)
}

/// The later digests take long to reach. `teralife bench --skip-quiet -g N` confirms any of them.
#[test]
fn the_known_digests_up_to_generation_4096_are_what_a_run_gives() {
    use teralife_core::{EngineKind, Generation, Progress};
    use teralife_sim::{EngineFactory, Simulation};
    let initial = standard(SIDE).unwrap();
    let progress = &Progress::new();
    let mut board = Simulation::load(EngineFactory::of(EngineKind::Cpu), initial.clone(), progress).unwrap();
    for generations in (0..=12).map(|power| 1 << power) {
        board.run_until(Generation(generations), progress).unwrap();
        assert_eq!(known_digest(&initial, generations), Some(&*board.digest(progress).unwrap()), "{generations}");
    }
    assert_eq!(known_digest(&initial, 3), None);
    assert_eq!(known_digest(&InitialState::empty(initial.spec), 4), None);
}
