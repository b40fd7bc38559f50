//! Odd files give the same cells as clean ones.

use std::io::Cursor;

use teralife_formats::Pattern;
use teralife_testing::{Live, cells_in, gzipped, normalised, read};

pub const GLIDER: [Live; 5] = [(0, -1, 1), (1, 0, 1), (-1, 1, 1), (0, 1, 1), (1, 1, 1)];

/// The same glider in the same place, each with its format's name.
const CLEAN: [(&str, &str); 7] = [
    ("rle", "#N Glider\n#C caf\u{e9}\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"),
    ("cells", "!Name: Glider\n!caf\u{e9}\n.O.\n..O\nOOO\n"),
    ("life105", "#Life 1.05\n#D Name: Glider\n#D caf\u{e9}\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n"),
    ("life106", "#Life 1.06\n#D Name: Glider\n#D caf\u{e9}\n0 -1\n1 0\n-1 1\n0 1\n1 1\n0 1\n"),
    ("mcell", "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D Name: Glider\n#D caf\u{e9}\n#L .A$2\n#L .A$3A\n"),
    ("macrocell", "[M2] (golly 3.3)\n#R B3/S23\n#N Glider\n#C caf\u{e9}\n$$$$$$*$.*$\n.......*$\n**$\n4 0 1 2 3\n"),
    ("macrocell", "[M2]\n#R LifeHistory\n#N Glider\n#C caf\u{e9}\n1 1 0 0 1\n1 0 1 0 0\n1 1 1 0 0\n2 0 1 2 3\n"),
];

#[test]
fn line_ends_encodings_indentation_and_compression_change_nothing() {
    for (format, text) in CLEAN {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let variants = [
            text.into(),
            text.trim_end().into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("{text}\u{1a}").into(),
            format!("{}\u{1a}\u{1a}\0\0", text.trim_end()).into(),
            format!("\u{feff}{text}").into(),
            format!("\n\n  {}", text.replace('\n', " \n\t ")).into(),
            text.chars().map(|letter| letter as u8).collect(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            gzipped(text.as_bytes()),
        ];
        for (index, pattern) in variants.map(read).into_iter().enumerate() {
            let notes = &pattern.header.notes;
            assert_eq!(cells_in(&pattern), GLIDER, "{format}, variant {index}");
            assert_eq!((&*pattern.format.to_string(), notes.name.as_deref()), (format, Some("Glider")));
            assert_eq!(notes.comments, ["caf\u{e9}"], "{format}, variant {index}");
        }
    }
}

#[test]
fn sloppy_rle_gives_the_cells_of_clean_rle() {
    for text in [
        "bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "> #N Glider\n> x = 3, y = 3\n> bo$2bo$\n> 3o!",
        "```\n.O.\n..O\nOOO\n```",
        "X=3,Y=3,RULE=b3/s23\nBO$2BO$3O!",
        "x = 3, y = 3, rule = B3 / S23\n\nb o $ 2\nb o $ 3 o !",
        "x = 1, y = 1\nbo$2bo$3o!",
        "Look what I found, x marks it:\nx = 3, y = 3\nbo$2bo$3o! Nice, no?\n3o!",
        "x = 3, y = 3\nbx$2by$3o!",
        "#r 23/3\n#P 7 7\nx = 3, y = 3\nbo$\n#C a remark\n2bo$3o!",
    ] {
        let pattern = read(text);
        assert_eq!((cells_in(&pattern), pattern.header.warnings.len()), (GLIDER.into(), 0), "{text}");
        assert_eq!((pattern.known_rule(), pattern.header.mentioned_rule), (Some(Default::default()), None));
    }
    assert_eq!(normalised(&cells_in(&read("x = 90, y = 70\nbo$2bo$3o!"))), normalised(&GLIDER));
    assert_eq!(read("x = 12, y = 1\n1\n2o!").population, 12);
}

#[test]
fn a_header_behind_a_forums_marks_still_gives_the_rule() {
    for mark in ["[code]", "CODE: SELECT ALL ", "> > ", "```"] {
        let pattern = read(format!("{mark}x = 3, y = 3, rule = B36/S23\nbo$2bo$3o![/code]"));
        assert_eq!((cells_in(&pattern), pattern.header.rule.as_deref()), (GLIDER.into(), Some("B36/S23")));
    }
}

#[test]
fn history_keeps_its_states_in_rle_and_macrocell() {
    for text in ["x = 2, y = 2, rule = LifeHistory\nAB$DC!", "[M2]\n#R LifeHistory\n1 1 2 4 3\n"] {
        assert_eq!(normalised(&cells_in(&read(text))), [(0, 0, 1), (1, 0, 2), (0, 1, 4), (1, 1, 3)], "{text}");
    }
}

#[test]
fn a_missing_end_mark_after_the_last_row_gets_a_warning() {
    let pattern = read("x = 3, y = 3\nbo$2bo$3o");
    assert_eq!(cells_in(&pattern), GLIDER);
    assert!(pattern.header.warnings[0].contains("no final"));
}

#[test]
fn rle_keeps_its_position_generation_and_states() {
    let pattern = read("#CXRLE Pos=-7,5 Gen=1,234\nx = 4, y = 1, rule = /2/256\nA.pAyO!");
    assert_eq!((cells_in(&pattern), pattern.header.generation.0), (vec![(-7, 5, 1), (-5, 5, 25), (-4, 5, 255)], 1234));
}

#[test]
fn dark_pixels_of_a_picture_are_alive() {
    let dark = |x, y| GLIDER.contains(&(i64::from(x) - 1, i64::from(y) - 1, 1));
    let picture = image::RgbImage::from_fn(3, 3, |x, y| image::Rgb(if dark(x, y) { [20, 0, 90] } else { [250; 3] }));
    for format in [image::ImageFormat::Png, image::ImageFormat::Bmp] {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        assert_eq!(cells_in(&read(bytes.into_inner())), GLIDER);
    }
}

#[test]
fn a_macrocell_too_large_to_run_is_still_counted() {
    let levels: String = (4..=60).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    assert_eq!(read(format!("[M2]\n*$\n{levels}")).population, 1 << 114);
}

#[test]
fn a_macrocell_cut_at_a_line_is_refused() {
    let lines = ["[M2]\n*$\n4 1 0 0 0\n", "**$\n", "4 3 0 0 0\n", "5 2 4 0 0\n"];
    for kept in [2, 3] {
        assert!(
            Pattern::from_bytes("test", lines[..kept].concat())
                .is_err_and(|error| error.to_string().contains("cut short"))
        );
    }
    assert!(read(lines.concat()).header.warnings.is_empty());
}

#[test]
fn on_a_bounded_grid_the_header_places_the_cells_as_in_golly() {
    for (header, corner) in [
        ("x = 3, y = 3, rule = B3/S23:T16,12", (-1, -1)),
        ("x = 1, y = 1, rule = B3/S23:T16,12", (0, 0)),
        ("x = 16, y = 8, rule = B3/S23:P16,12", (-8, -4)),
        ("x = 3, y = 13, rule = B3/S23:T16,12", (-8, -6)),
        ("x = 0, y = 0, rule = B3/S23:P15,11", (-7, -5)),
        ("x = -1, y = -1, rule = B3/S23:P16,12", (-8, -6)),
        ("x = 40, y = 3, rule = B3/S23:T0,12", (-20, -1)),
        ("x = 40, y = 40, rule = B3/S23:T0,12", (0, -6)),
        ("#CXRLE Pos=2,1\nx = 40, y = 40, rule = B3/S23:T16,12", (2, 1)),
    ] {
        let bounds = read(format!("{header}\nbo$2bo$3o!")).bounds.unwrap();
        assert_eq!((bounds.x, bounds.y), corner, "{header}");
    }
}

#[test]
fn a_negative_generation_counts_from_0_with_a_warning() {
    for text in ["#CXRLE Gen=-8\nx = 1, y = 1\no!", "[M2]\n#G -8\n*$"] {
        let header = read(text).header;
        assert!(header.generation.0 == 0 && header.warnings[0].contains("-8"), "{text}");
    }
}

#[test]
fn centring_does_not_turn_a_triangular_grids_cells_over() {
    let first_cell = |rule| cells_in(&read(format!("x = 3, y = 1, rule = {rule}\n3o!")))[0];
    assert_eq!(first_cell("R1,C0,S2-3,B3,NL"), (-2, 0, 1));
    assert_eq!(first_cell("R1,C0,S2-3,B3"), (-1, 0, 1));
}

#[test]
fn a_comment_that_is_not_unicode_is_windows_1252() {
    assert_eq!(read(&b"#C \x93Gr\xfc\xdfe\x94 \x96 5 \x80\n3o!"[..]).header.notes.comments, ["“Grüße” – 5 €"]);
}
