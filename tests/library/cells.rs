//! Batches, clippings, copies and sketches. The Python package's tests go through the same calls in many more ways.

use teralife::{
    BatchJob, Blend, Bounds, Clipping, Edges, EngineKind, Error, LiveCell, Result, Setup, Size, Transform, View,
};

#[test]
fn a_batch_gives_what_each_board_gives_alone_on_every_engine() -> Result<()> {
    let size = Size::new(70, 19)?;
    let rules = ["Life", "B0127/S58", "Day & Night", "Seeds", "B/S"];
    let soup =
        |rule| Setup::soup().size(size).edges(Edges::Wrap).seed(1).rule(rule).engine(EngineKind::Reference).build();
    let [mut before, mut expected] = [Vec::new(), Vec::new()];
    for rule in rules {
        let mut board = soup(rule)?;
        before.extend(board.read(board.bounds()?)?);
        board.step(9)?;
        expected.extend(board.read(board.bounds()?)?);
    }
    for engine in [EngineKind::Cpu, EngineKind::Gpu, EngineKind::Reference] {
        let mut after = vec![0; before.len()];
        let setup = Setup::empty().edges(Edges::Wrap).engine(engine);
        BatchJob::new(setup, size, rules.map(|rule| rule.parse().unwrap()), 9).run(&before, &mut after)?;
        assert!(after == expected, "{engine}");
    }
    Ok(())
}

#[test]
fn a_batch_of_broken_boards_or_too_few_rules_is_refused() -> Result<()> {
    for (rules, from, to) in [(1, 5, 5), (1, 8, 4), (3, 8, 8), (0, 8, 8)] {
        let job = BatchJob::new(Setup::empty(), Size::new(2, 2)?, vec![Default::default(); rules], 1);
        assert!(matches!(job.run(&vec![0; from], &mut vec![0; to]), Err(Error::Refused(_))));
    }
    Ok(())
}

#[test]
fn a_turned_clipping_lands_on_a_copy_and_not_on_its_original() -> Result<()> {
    let original = Setup::empty().size("16".parse()?).rule("Brian's Brain").build()?;
    let mut copy = original.try_clone()?;
    let clipping = Clipping::from_states(Size::new(3, 1)?, &[1, 0, 2])?.transformed(Transform::Anticlockwise);
    copy.paste(&clipping, 4, -8, Blend::Replace)?;
    assert_eq!(copy.live_cells()?, [LiveCell { x: 4, y: -8, state: 2 }, LiveCell { x: 4, y: -6, state: 1 }]);
    assert_eq!((original.population()?, original.seed()), (0, None));
    Ok(())
}

#[test]
fn a_sketch_is_the_same_wherever_the_cells_are_held() -> Result<()> {
    let region = Some(Bounds { x: -40, y: -7, width: 70, height: 50 });
    let sketch = |engine, edges| {
        Setup::soup()
            .size("64".parse()?)
            .seed(1)
            .edges(edges)
            .engine(engine)
            .build()?
            .sketch(View { region, side: 400 })
    };
    let expected = sketch(EngineKind::Reference, Edges::Dead)?;
    assert!(
        expected == sketch(EngineKind::Gpu, Edges::Wrap)? && expected == sketch(EngineKind::HashLife, Edges::Grow)?
    );
    assert_eq!(expected.size(), Size::new(350, 250)?);
    Ok(())
}
