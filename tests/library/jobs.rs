//! The library does what the commands do.

use std::{fs, process::Command, sync::mpsc};

use teralife::{Bounds, CensusJob, Edges, EngineKind, Error, Kind, Progress, Result, Rule, Setup, SurveyJob};

fn command_json(arguments: &str) -> serde_json::Value {
    let output = Command::new(env!("CARGO_BIN_EXE_teralife")).args(arguments.split(' ')).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn soup() -> Setup {
    Setup::soup().size("48".parse().unwrap()).edges(Edges::Wrap).engine(EngineKind::Cpu)
}

#[test]
fn a_board_s_census_and_identification_are_the_commands() -> Result<()> {
    let mut census = serde_json::json!(soup().seed(3).build()?.settle(100_000)?);
    let expected = command_json("census --size 48 --edges wrap --seed 3 --settle --engine cpu --json");
    census["seconds"] = expected["seconds"].clone();
    assert!(census == expected && census["total"].as_u64() > Some(0), "{census}");
    let found = Setup::named("gosper").build()?.identify(100_000)?;
    assert_eq!((found.kind, found.period), (Kind::Gun, Some(30)));
    assert_eq!(serde_json::json!(found), command_json("identify --pattern gosper --json"));
    Ok(())
}

#[test]
fn a_cancelled_census_goes_on_and_its_shards_add_up_to_the_whole() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let paths = ["1.csv", "2.csv"].map(|name| folder.path().join(name));
    let job = |setup| CensusJob::new(setup).settle(100_000).seeds(1..=6);
    let cancelled = Progress::new();
    cancelled.cancel();
    assert!(matches!(job(soup().progress(&cancelled)).shard(1, 2).output(&paths[0]).run(), Err(Error::Cancelled)));
    assert!(CensusJob::merge(&paths[..1]).run().is_err());
    job(soup()).shard(1, 2).output(&paths[0]).run()?;
    job(soup()).shard(2, 2).output(&paths[1]).run()?;
    assert_eq!(CensusJob::merge(&paths).run()?.objects, job(soup()).run()?.objects);

    let (tell, told) = mpsc::channel();
    let listening = soup().on_notice(move |notice| tell.send(notice.to_owned()).unwrap());
    assert_eq!(job(listening).shard(2, 2).output(&paths[1]).run()?.boards, 3);
    assert_eq!(told.try_iter().collect::<Vec<_>>(), ["this census is done already"]);
    assert!(job(soup()).output(&paths[1]).run().is_err() && job(soup()).shard(0, 2).run().is_err());
    assert!(CensusJob::merge(&paths).output(&paths[0]).force().run().is_err());
    assert_eq!(job(soup()).output(&paths[1]).force().run()?.boards, 6);
    Ok(())
}

#[test]
fn a_survey_that_goes_on_from_its_file_gives_all_its_rows() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("s.csv");
    let job = || SurveyJob::new(soup().seed(1), Rule::all_life_like().step_by(20_011), 40);
    let rows = job().output(&path).run()?;
    let whole = fs::read_to_string(&path)?;
    assert_eq!((rows.len(), whole.lines().count()), (14, 15));
    fs::write(&path, &whole[..whole.len() / 2])?;
    assert_eq!((job().output(&path).run()?, fs::read_to_string(&path)?), (rows.clone(), whole));
    assert_eq!(job().shard(2, 7).run()?, [rows[1], rows[8]]);
    Ok(())
}

#[test]
fn packed_rows_hold_the_same_cells_as_bytes_and_threads_can_share_a_board() -> Result<()> {
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        let setup = || Setup::soup().size("150x9".parse().unwrap()).rule("345/2/5").engine(kind);
        let mut board = setup().seed(1).build()?;
        board.step(4)?;
        let around = Bounds { x: -80, y: -5, width: 170, height: 11 };
        let (words, states) = std::thread::scope(|scope| {
            let words = scope.spawn(|| board.read_packed(around).unwrap());
            (words.join().unwrap(), board.read(around).unwrap())
        });
        let state = |x: usize, y: usize| {
            (0..3).map(|bit| ((words[(3 * y + bit) * 3 + x / 64] >> (x % 64) & 1) as u8) << bit).sum::<u8>()
        };
        assert!((0..states.len()).all(|index| state(index % 170, index / 170) == states[index]) && states.contains(&4));

        let whole = Bounds { x: -75, y: -4, width: 150, height: 9 };
        let mut copies = [setup().build()?, setup().build()?];
        copies[0].write_packed(whole, &board.read_packed(whole)?)?;
        copies[1].write(whole, &board.read(whole)?)?;
        assert_eq!([copies[0].digest()?, copies[1].digest()?], [board.digest()?, board.digest()?]);
        let cell = Bounds { width: 1, height: 1, ..whole };
        assert!(board.write_packed(cell, &[1, 0, 1]).is_err() && board.write_packed(cell, &[1]).is_err());
        assert!(board.write_packed(around, &words).is_err() && board.write_packed(cell, &[!0, 0, 0]).is_ok());
    }
    Ok(())
}

#[test]
fn a_cancelled_run_stops_at_a_whole_generation_and_goes_on() -> Result<()> {
    let setup = || soup().rule("Seeds").seed(1);
    let progress = Progress::new();
    let mut board = setup().progress(&progress).build()?;
    let outcome = board.run(100, 7, |_| {
        progress.cancel();
        Ok(std::ops::ControlFlow::<()>::Continue(()))
    });
    assert!(matches!(outcome, Err(Error::Cancelled)) && board.generation() == 7);
    board.set_progress(&Progress::new());
    board.step(3)?;
    let mut unbroken = setup().build()?;
    unbroken.step(10)?;
    assert_eq!(board.digest()?, unbroken.digest()?);
    Ok(())
}
