//! What cannot be run is refused, with the cause.

use teralife_core::{Edges, EngineKind};
use teralife_formats::{Notes, Pattern};
use teralife_sim::{Overrides, Simulation};
use teralife_testing as common;
use teralife_testing::{QUIETLY, gzipped};

fn load(bytes: impl Into<Vec<u8>>, overrides: &Overrides) -> Result<Simulation, String> {
    let initial =
        Pattern::from_bytes("f", bytes).map_err(Into::into).and_then(|pattern| common::initial(pattern, overrides));
    let board = initial.and_then(|initial| Simulation::load(common::factory(EngineKind::Cpu), initial, &QUIETLY));
    board.map_err(|error| error.to_string())
}

fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    load(bytes, &Overrides::default()).err().expect("it should have been refused")
}

#[test]
fn errors_give_the_file_line_column_and_what_was_expected() {
    for (text, expected) in [
        ("", "f:1:1: it is empty"),
        (" \n\n", "f:1:1: it is empty"),
        ("<!DOCTYPE html>\n<p>x = 3, y = 3", "f:1:1: it is a web page"),
        ("GIF89a\u{1}\0\n2o$!", "f:1:1: it is not text"),
        ("Dear all, see below.", "f:1:1: expected a pattern"),
        ("x = 3, y = 3\nbo$\r\n2b?o!", "f:3:3: expected a run of cells, '$' or '!', found '?'"),
        ("x = 3, y = three\no!", "f:1:12: expected a size"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "f:1:12: expected a position"),
        ("!Name: a\n.O.\n.Q.", "f:3:2: expected '.' for a dead cell"),
        ("#Life 1.06\n1 2\n3 four", "f:3:3: expected a y"),
        ("[M2]\n*$\n4 1 0 0 2", "f:3:9: expected an earlier node"),
        ("#MCell 4\n#L 2A%", "f:2:6: expected a run of cells"),
        ("x = 1, y = 1, rule = /2/3\nyP!", "f:2:2: expected a state up to"),
    ] {
        assert!(refusal(text).starts_with(expected), "{text}: {}", refusal(text));
    }
}

#[test]
fn what_is_not_supported_is_named_and_can_be_overridden() {
    let rule = Overrides { rule: Some(Default::default()), ..Overrides::default() };
    let edges = Overrides { edges: Some(Edges::Wrap), ..Overrides::default() };
    for (text, cause, overrides) in [
        ("NoSuchTable", "unknown rule name", &rule),
        ("B3/S23:K10*,10*", "one twist", &edges),
        ("B3/S23:S20,21", "sphere", &edges),
    ] {
        let file = format!("x = 1, y = 1, rule = {text}\no!");
        assert!(refusal(&*file).contains(cause), "{}", refusal(&*file));
        assert_eq!(load(file, overrides).unwrap().spec().rule, Default::default());
    }
    assert!(refusal("x = 1, y = 1, rule = B3/S23\n.C!").contains("state 3"));
}

#[test]
fn a_b0_rule_gets_wrapped_edges_and_a_notice_only_if_no_background_can_stand_for_it() {
    let plan_of = |rule: &str| {
        let pattern = Pattern::from_bytes("f", format!("x = 1, y = 1, rule = {rule}\no!")).unwrap();
        common::plan(pattern, &Overrides::default()).unwrap()
    };
    assert!(plan_of("B0/S").initial.spec.is_plane() && plan_of("B0/S").notices.is_empty());
    let plan = plan_of("B0/S|B/S8");
    let spec = plan.initial.spec;
    assert_eq!((&*spec.size().to_string(), spec.topology.edges()), ("1026x1026", Edges::Wrap));
    assert!(plan.notices[0].to_string().contains("edges wrap"));
}

#[test]
fn a_pattern_larger_than_its_board_is_refused_unless_cropped() {
    let mut overrides = Overrides { size: Some("4x9".parse().unwrap()), ..Overrides::default() };
    let error = load("10o!", &overrides).err().unwrap();
    assert!(error.contains("10x1") && error.contains("4x9"), "{error}");
    overrides.crop = true;
    assert_eq!(common::cells_on(load("10o!", &overrides).unwrap().cells()).len(), 4);
}

#[test]
fn absurd_sizes_are_refused_before_any_allocation() {
    let levels: String = (4..=60).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    for text in ["x = 1, y = 1\n10000000000000o!", "x = 1, y = 1\no10000000000000$o!", &format!("[M2]\n*$\n{levels}")] {
        let fixed = Overrides { edges: Some(Edges::Dead), ..Overrides::default() };
        let refusal = load(text, &fixed).err().expect("it should have been refused");
        assert!(refusal.contains("over the limits"), "{refusal}");
    }
    let row = load("x = 1, y = 1\n10000000000000o!", &Overrides::default()).unwrap().count_all().unwrap();
    assert_eq!(row.population, 10_000_000_000_000);
    assert!(refusal("x = 1, y = 1\n99999999999999999999999o!").contains("at most 2^61"));
}

#[test]
fn a_compressed_file_that_goes_far_past_its_cells_is_refused() {
    for (start, filler) in
        [("x = 3, y = 3\n", "b"), ("x = 3, y = 3\no!", " "), ("#C ", "a"), (".O\n", "\n"), ("#Life 1.06\n", "0 0\n")]
    {
        let bomb = [gzipped(start.as_bytes()), gzipped(filler.repeat(1 << 20).as_bytes()).repeat(4096)].concat();
        assert!(refusal(&*bomb).contains("far more than its cells can need"), "{start}: {}", refusal(bomb));
    }
}

#[test]
fn a_snapshot_with_any_byte_changed_or_lost_is_refused_or_whole() {
    let mut board = load("#N a\nx = 3, y = 3, rule = B3/S23:T9,9\nbo$2bo$3o!", &Overrides::default()).unwrap();
    let whole = common::written(&mut board, &Notes::default(), "tlife");
    let mut refused = 0;
    for index in 0..whole.len() {
        refusal(&whole[..index]);
        let mut changed = whole.clone();
        changed[index] ^= 0x10;
        // zstd's frame has a few bits that mean nothing.
        match load(changed, &Overrides::default()) {
            Ok(loaded) => assert_eq!(common::digest(loaded.cells()), common::digest(board.cells())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused + 3 >= whole.len());
    assert!(refusal([&whole[..], b"x"].concat()).contains("damaged"));
}

#[test]
fn a_picture_over_the_limit_is_not_called_damaged() {
    for interlaced in [false, true] {
        let mut info = png::Info::with_size(if interlaced { 40_000 } else { 1 << 30 }, 40_000);
        info.interlaced = interlaced;
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
        drop(writer);
        assert!(refusal(&*bytes).contains("over the limit of 512"), "{}", refusal(bytes));
    }
}
