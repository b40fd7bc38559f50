//! Text, rectangles, watched runs and pictures.

use std::ops::ControlFlow::{Break, Continue};

use teralife::{Board, Bounds, Edges, EngineKind, Result, Size, Soup};

const KINDS: [EngineKind; 2] = [EngineKind::Cpu, EngineKind::Gpu];

#[test]
fn a_rectangle_is_read_as_it_was_written_and_is_dead_beyond_the_board() -> Result<()> {
    for kind in KINDS {
        let mut board = Board::new(Size::new(200, 4)?, "/2/3".parse()?, Edges::Dead, kind)?;
        let corner = Bounds { x: 97, y: 0, width: 3, height: 2 };
        board.write(corner, &[1, 0, 2, 0, 2, 1])?;
        assert_eq!(board.read(Bounds { x: 98, y: 0, width: 3, height: 3 })?, [0, 2, 0, 2, 1, 0, 0, 0, 0]);
        assert!(board.write(corner, &[1; 5]).is_err() && board.write(corner, &[3; 6]).is_err());
        assert!(board.set_rule("Life".parse()?).is_err() && board.population()? == 4);
        board.force_rule("Life".parse()?)?;
        assert_eq!(board.read(corner)?, [1, 0, 0, 0, 0, 1]);
    }
    Ok(())
}

#[test]
fn a_watcher_sees_every_so_many_generations_and_can_stop_the_run() -> Result<()> {
    let mut board = Board::from_text("3o!", EngineKind::Cpu)?;
    let mut seen = Vec::new();
    let outcome = board.run(25, 10, |board| {
        seen.push(board.generation());
        Ok(Continue::<()>(()))
    })?;
    assert_eq!((outcome, seen), (Continue(()), vec![10, 20, 25]));
    assert_eq!(board.run(99, 4, |board| Ok(Break(board.generation())))?, Break(29));
    Ok(())
}

#[test]
fn a_board_is_run_until_stable_on_another_thread() -> Result<()> {
    for kind in KINDS {
        let mut diehard = Board::from_text("6bo$2o$bo3b3o!", kind)?;
        assert_eq!(diehard.run_until_stable(100)?, None);
        let stable = std::thread::spawn(move || diehard.run_until_stable(100)).join().unwrap()?.unwrap();
        assert_eq!((stable.since, stable.died), (130, true));
    }
    Ok(())
}

#[test]
fn a_picture_shows_the_cells_of_its_region() -> Result<()> {
    let mut board = Board::new(Size::new(9, 9)?, Default::default(), Edges::Dead, EngineKind::Cpu)?;
    board.set(0, 0, 1)?;
    let picture = board.picture(Bounds { x: 0, y: 0, width: 2, height: 1 }, Size::new(2, 1)?)?;
    assert!(picture.rgba()[1] > 200 && picture.rgba()[5] < 50, "{picture:?}");
    Ok(())
}

/// Only a debug build can be told to lose its device, and only as it starts.
#[cfg(debug_assertions)]
#[test]
fn a_board_outlives_two_devices() -> Result<()> {
    const CUE: &str = "TERALIFE_LOSE_DEVICE";
    if std::env::var_os(CUE).is_none() {
        let mut again = std::process::Command::new(std::env::current_exe()?);
        let output = again.arg("a_board_outlives_two_devices").env(CUE, "20,60").output()?;
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
        return Ok(());
    }
    let [plain, troubled] = KINDS.map(|kind| -> Result<_> {
        let mut board = Board::new(Size::new(300, 300)?, Default::default(), Edges::Wrap, kind)?;
        board.fill(Soup::new(0.5, 1))?;
        for x in 0..60 {
            board.step(3)?;
            board.set(x, 0, 1 - board.get(x, 0)?)?;
        }
        Ok((board.digest()?, board.engine()))
    });
    assert_eq!(troubled?, plain?);
    Ok(())
}
