//! Results that are published, or that must never change.

use teralife::{Board, Error};
use teralife_core::{Area, Edges, EngineKind, Size, Soup, Symmetry};
use teralife_formats::library;
use teralife_sim::{InitialState, Overrides};
use teralife_testing as common;
use teralife_testing::{digest, spec};

const KINDS: [EngineKind; 3] = [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu];

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    let initial = common::initial(library::find("r-pentomino").unwrap(), &Overrides::default()).unwrap();
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut board = common::board(kind, &initial);
        common::run(&mut board, 1103);
        assert_eq!(board.count_all().unwrap().population, 116, "{kind}");
    }
}

/// Users keep seeds, so these digests hold for ever.
#[test]
fn a_seed_gives_the_same_soup_on_every_engine_and_in_every_release() {
    let expected = [
        "66ffd517132ffb7b",
        "095640e415a1a8f4",
        "3616e08cd5e40adb",
        "fa3458061e37cdd4",
        "7984a1fd38702c41",
        "aa1d0ec5e21e157f",
        "6e192c557565ebd0",
    ];
    for kind in KINDS {
        let found = Symmetry::ALL.map(|symmetry| {
            let soup = Soup::new(0.37, 0x1234_5678_9abc).with_symmetry(symmetry);
            let spec = spec("300x200", "Life", Edges::Dead);
            let initial = InitialState::of_soup(spec, soup, spec.bounds().part(Area::new(20, 10, 171, 171)));
            digest(common::board(kind, &initial).cells())
        });
        assert_eq!(found[..expected.len()], expected, "{kind}");
    }
}

#[test]
fn a_large_wrapped_soup_settles_at_the_published_density() {
    let size = Size::new(2048, 2048).unwrap();
    let mut board = Board::new(size, Default::default(), Edges::Wrap, EngineKind::Cpu).unwrap();
    board.fill(Soup::new(0.5, 1)).and_then(|()| board.step(20_000)).unwrap();
    let density = board.population().unwrap() as f64 / size.cells() as f64;
    assert!((density - 0.0287).abs() < 0.0005, "{density}");
}

#[test]
fn the_public_board_sets_steps_saves_and_opens() {
    let folder = tempfile::tempdir().unwrap();
    for kind in KINDS {
        let mut board = Board::new("9x8".parse().unwrap(), Default::default(), Edges::Dead, kind).unwrap();
        (-1..=1).for_each(|x| board.set(x, 0, 1).unwrap());
        assert!(board.set(5, 0, 1).is_err() && board.set(0, 0, 2).is_err());
        board.step(3).and_then(|()| board.save(folder.path().join("blinker.rle"))).unwrap();
        let opened = Board::open(folder.path().join("blinker.rle"), kind).unwrap();
        assert_eq!((opened.generation(), opened.size(), opened.engine()), (3, board.size(), kind));
        assert_eq!([(0, -1), (1, 0), (99, 0)].map(|(x, y)| opened.get(x, y).unwrap()), [1, 0, 0]);
        assert_eq!(opened.bounding_box().unwrap().unwrap().to_string(), "1x3 at 0, -1");
    }
}

#[test]
fn a_board_that_cannot_fit_is_refused_with_what_it_needs() {
    for kind in KINDS {
        let outcome = Board::new("2000000".parse().unwrap(), Default::default(), Edges::Dead, kind);
        let error = outcome.err().unwrap();
        assert!(matches!(error, Error::Memory { needed, available, .. } if needed > available), "{error}");
    }
}
