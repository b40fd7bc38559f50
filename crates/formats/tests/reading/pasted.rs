//! RLE among other text: it is read rightly or refused, and text is never taken for cells.

use teralife_testing::{cells_in, normalised, read};

use crate::{odd_files::GLIDER, refusal};

#[test]
fn a_header_is_found_behind_prose_and_when_it_is_damaged() {
    for header in [
        "Try this one: x = 3, y = 3, rule = B36/S23",
        "Voil\u{e0}, I call it bob. x=3,y=3,rule=B36/S23",
        "I put it at x = 70, y = 90 first.\nx = 3, y = 3, rule = B36/S23",
        " = 3, y = 3, rule = B36/S23",
        "3, y = 3, rule = B36/S23",
        "y = 3, rule = B36/S23",
        "rule = B36/S23",
        "rule = B36/S23, x = 3, y = 3",
        "x = 3, y = 3,\nrule = B36/S23",
        "rule = B36/S23\nx = 3, y = 3",
        "x = -1, y = -1, rule = B36/S23",
        "x = 3, y = 3, gen = 7, rule = B36/S23",
    ] {
        for joint in ["\n", " "] {
            let pattern = read(format!("{header}{joint}bo$2bo$3o!\nx = 1, y = 1\no!"));
            assert_eq!(
                (cells_in(&pattern), pattern.header.rule.as_deref()),
                (GLIDER.into(), Some("B36/S23")),
                "{header}"
            );
        }
    }
}

#[test]
fn a_rule_ends_at_a_comma_a_comment_or_another_key() {
    let rules = ["B36/S23", "B36 / S23", "B36 S23", "Day & Night", "Life without Death", "23/3:T9,9", "HighLife:T9, 9"];
    for rule in rules {
        for end in ["", ",", ";", ", gen = 0", ",h=1,v=2", " gen=0", " # 2 of them", "#C mine", ", by Ann", " (2020)"] {
            let pattern = read(format!("x = 3, y = 3, rule = {rule}{end}\nbo$2bo$3o!"));
            assert_eq!((cells_in(&pattern), pattern.header.rule.as_deref()), (GLIDER.into(), Some(rule)), "{end}");
            assert_eq!((pattern.header.warnings.len(), pattern.header.notes.comments.is_empty()), (0, end.len() < 2));
        }
    }
}

#[test]
fn bare_words_after_a_rule_do_not_change_it_and_get_a_warning() {
    for (text, rule) in [("B3/S23 2020", "B3/S23"), ("B3/S23 in a tank", "B3/S23"), ("Life without Gliders", "Life")] {
        let header = read(format!("x = 1, y = 1, rule = {text}\no!")).header;
        assert!(header.rule.as_deref() == Some(rule) && header.warnings[0].contains("to be a comment"), "{text}");
    }
}

#[test]
fn prose_before_cells_with_no_header_is_a_comment() {
    for prose in ["It goes like so: ", "Gr\u{fc}\u{df}e:", "Bob\n", "Bob!\n", "BOO\n", "It cost $5 or so\n"] {
        let text = format!("{prose}bo$\n2bo$3o!");
        for pattern in [read(&*text), read(text.chars().map(|letter| letter as u8).collect::<Vec<_>>())] {
            assert_eq!(normalised(&cells_in(&pattern)), normalised(&GLIDER), "{prose}");
            assert_eq!(pattern.header.notes.comments, [prose.trim()]);
        }
    }
}

#[test]
fn text_that_cannot_be_told_from_the_cells_or_the_rule_is_refused() {
    for (text, expected) in [
        ("It goes like so bo$\n2bo$3o!", "f:1:17: expected the cells on a line of their own"),
        ("It starts 2b\no$3o!", "f:1:11: expected the cells on a line of their own"),
        ("bo$ and then\n2bo$3o!", "f:1:1: expected the cells on a line of their own"),
        ("ship = \"\"\"bo$\n2bo$3o!\"\"\"", "f:1:8: expected the cells on a line of their own"),
        ("x = 3, y = 3, rule = B3/S23 like so bo$\n2bo$3o!", "f:1:37: expected the cells on a line of their own"),
        ("x = 3, y = 3, rule = B3/S23bo$\n2bo$3o!", "f:1:22: expected a space or a new line"),
        ("x = 3, y = 3\nby bob\nbo$2bo$3o!", "f:2:1: expected cells after the header"),
        ("x = 3, y = 3, rule = /2/3\n\nOops\n.A$2.A$3A!", "f:3:1: expected cells after the header"),
        ("x = 3, y = 3, rlue = B36/S23\n3o!", "f:1:15: expected y = or rule ="),
        ("x = 3, y = 3, B36/S23\n3o!", "f:1:15: expected y = or rule ="),
        ("x = 3, y = 3, rule HighLife\n3o!", "f:1:15: expected y = or rule ="),
    ] {
        assert!(refusal(text).starts_with(expected), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_script_is_refused_even_if_it_holds_a_whole_pattern() {
    let whole = "local g = golly()\nship = [[\nx = 3, y = 3\nbo$2bo$3o!]]";
    for script in [include_str!("../../../../tests/cases/script-with-rle.lua"), whole, "import golly\n3o!"] {
        assert!(refusal(script).contains("it is a script"));
    }
    assert_eq!(cells_in(&read("#C made with g.parse(text)\nx = 3, y = 3\nbo$2bo$3o!\nlocal g = golly()")), GLIDER);
}
