//! Opening and saving lose nothing, and one file has no effect on the next.

use std::fs;

use teralife::{Board, EngineKind::Cpu, Error, Result, Rule, Soup};

/// A cell is born to the east of each live one.
const TABLE: &str = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n";

#[test]
fn a_table_is_its_own_pattern_s_alone() -> Result<()> {
    let mut own = Board::from_text(&format!("x = 2, y = 1, rule = HighLife\nBo!\n@RULE HighLife\n{TABLE}"), Cpu)?;
    own.step(3)?;
    assert_eq!((own.rule().states(), own.population()?), (3, 5));
    assert_eq!("HighLife".parse::<Rule>()?.to_string(), "B36/S23");
    assert_eq!(Board::from_text("x = 1, y = 1, rule = HighLife\no!", Cpu)?.rule().states(), 2);

    let [with, without] = [tempfile::tempdir()?, tempfile::tempdir()?];
    assert!(own.save(with.path().join("a.mc")).is_err_and(|error| error.to_string().contains("means B36/S23")));
    fs::write(with.path().join("East.rule"), TABLE)?;
    for folder in [&with, &without] {
        fs::write(folder.path().join("a.rle"), "x = 1, y = 1, rule = East\nA!")?;
    }
    Board::open(with.path().join("a.rle"), Cpu)?;
    fs::write(with.path().join("HighLife.rule"), TABLE)?;
    fs::write(with.path().join("b.rle"), "x = 3, y = 1, rule = HighLife\n3B!")?;
    assert_eq!(Board::open(with.path().join("b.rle"), Cpu)?.population()?, 3);
    let second = format!("x = 1, y = 1, rule = Two\nA!\n@RULE One\n@TABLE\nn_states:9\n@RULE Two\n{TABLE}");
    assert_eq!(Board::from_text(&second, Cpu)?.rule().states(), 3);
    assert!(Board::open(without.path().join("a.rle"), Cpu).is_err() && "East".parse::<Rule>().is_err());
    Ok(())
}

#[test]
fn a_save_over_the_board_s_own_file_keeps_its_states_or_is_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("marks.rle");
    fs::write(&path, "x = 4, y = 1, rule = LifeHistory\nACED!")?;
    let mut board = Board::open(&path, Cpu)?;
    board.save(&path)?;
    let marked = fs::read_to_string(&path)?;
    assert!(marked.contains("LifeHistory\nACED!"), "{marked}");

    assert!(board.set_rule(Rule::default()).is_err());
    board.force_rule(Rule::default())?;
    assert!(matches!(board.save(&path), Err(Error::Refused(_))) && fs::read_to_string(&path)? == marked);
    board.save(folder.path().join("plain.rle"))?;
    board.force_save(&path)?;
    board.save(&path)?;
    assert!(fs::read_to_string(&path)?.ends_with("\n3o!\n"));
    Ok(())
}

#[test]
fn the_caller_gets_the_notices_and_an_error_where_the_meaning_is_in_doubt() -> Result<()> {
    assert!(Board::from_text("3o!", Cpu)?.notices().is_empty());
    assert!(Board::from_text("#CXRLE Gen=-5\nx = 3, y = 1\n3o!", Cpu)?.notices()[0].contains("-5"));
    for text in ["x = 3, y = 3\nbo$2bo", "A replicator for B36/S23:\n3o$o!"] {
        assert!(matches!(Board::from_text(text, Cpu), Err(Error::Pattern { .. })), "{text}");
    }
    Ok(())
}

#[test]
fn an_opened_board_goes_on_growing_under_a_soup() -> Result<()> {
    let mut board = Board::from_text("3o!", Cpu)?;
    let first = board.size();
    board.fill(Soup::new(0.5, 1))?;
    board.step(20)?;
    assert!(board.size().width() > first.width());
    Ok(())
}
