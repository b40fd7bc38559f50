//! Dead sides in the kernel for NVIDIA's cards, which masks only the word that holds the column beyond the board.

use teralife_core::{Edges, Engine, EngineKind, Join, Side, Soup, Spec, Topology};
use teralife_gpu::{device::Maker, engine::KernelConfig};
use teralife_sim::check::Variant;
use teralife_testing::{QUIETLY, factory, gpu, spec};

/// A live cell gives births all round it, so any cell that leaks through a side soon comes back.
const SPREADING: &str = "B13/S023";

/// An engine with the card's kernel and the reference engine, on the same soup.
fn engines(spec: Spec) -> [Box<dyn Engine>; 2] {
    let card = Variant::cramped(&gpu(), KernelConfig::for_maker(Maker::Nvidia));
    [card.build(spec).unwrap(), factory(EngineKind::Reference).build(spec).unwrap()].map(|mut engine| {
        engine.fill(spec.bounds(), Soup::new(0.4, 1)).unwrap();
        engine
    })
}

fn assert_agree(engines: &mut [Box<dyn Engine>; 2], generations: u64) {
    let [fast, plain] = engines.each_mut().map(|engine| {
        engine.step(generations).unwrap();
        engine.read(engine.spec().bounds()).unwrap()
    });
    assert!(fast == plain, "{:?}, in a run of {generations}", engines[0].spec());
}

#[test]
fn no_cell_crosses_a_dead_side_in_any_word_of_a_group() {
    for width in [1, 2, 3, 4, 125, 126, 127, 128, 129, 250, 256, 899] {
        assert_agree(&mut engines(spec(&format!("{width}x53"), SPREADING, Edges::Dead)), 48);
    }
}

#[test]
fn no_cell_crosses_a_dead_side_in_passes_of_any_length_or_beside_joined_sides() {
    let joined = |side, other| Topology::PLANE.joined(side, Join::straight(other));
    for topology in [Topology::PLANE, joined(Side::Left, Side::Right), joined(Side::Top, Side::Bottom)] {
        let engines = &mut engines(Spec::new("131x101".parse().unwrap(), topology, SPREADING.parse().unwrap()));
        [1, 7, 32].into_iter().for_each(|generations| assert_agree(engines, generations));
    }
}

#[test]
fn no_cell_crosses_a_dead_side_with_several_planes_or_births_from_nothing() {
    for rule in ["023/13/4", "B013/S238"] {
        assert_agree(&mut engines(spec("133x53", rule, Edges::Dead)), 80);
    }
}

#[test]
fn a_resized_board_masks_its_new_side() {
    let mut engines = engines(spec("130x40", SPREADING, Edges::Dead));
    for size in ["131x40", "195x41", "128x40"] {
        assert_agree(&mut engines, 16);
        engines.iter_mut().for_each(|engine| engine.set_spec(spec(size, SPREADING, Edges::Dead), &QUIETLY).unwrap());
    }
    assert_agree(&mut engines, 16);
}
