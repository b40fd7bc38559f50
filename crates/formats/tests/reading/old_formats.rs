//! dblife, XLife and the looser forms of Life 1.05 and MCell.

use teralife_testing::{cells_in, normalised, read};

use crate::{odd_files::GLIDER, refusal};

#[test]
fn xlife_sections_and_coordinates_under_life_105_keep_their_places() {
    for text in [
        "#Life 1.05\n#N\n0 -1\n1 0\n-1 1\n0 1\n1 1\n0 1",
        "#Life 1.05\n0 -1\n1 0\n#P -1 1\n***",
        "#N glider\n#O Guy\n#A\n0 -1\n1 0\n-1 1\n0 1\n1 1",
        "#R\n0 -1\n1 0\n-1 1\n0 1\n1 1",
        "#R -1 -1\n1 0\n2 1\n0 2\n1 2\n2 2",
        "##a remark\n#P -1 -1\n.*\n..*\n***",
        "#P -1 -1\n *\n  *\n***",
        "#R 0 -1\n0 0\n#P 1 0\n*\n#A\n-1 1\n0 1\n1 1",
        "#B spare\n#P\n*****\n#E\n#P -1 -1\n.*\n..*\n***",
    ] {
        let pattern = read(text);
        assert_eq!((cells_in(&pattern), pattern.population, pattern.header.rule), (GLIDER.into(), 5, None), "{text}");
    }
    assert_eq!(read("#U 23/36\n#P\n***").header.rule.as_deref(), Some("23/36"));
}

#[test]
fn an_xlife_file_that_includes_another_is_refused() {
    for text in ["#I glider 10 10", "#P\n**\n**\n#I :gun 5 -3 1 1 0", "#R\n0 0\n#I eater"] {
        assert!(refusal(text).contains("inclusion of other patterns"), "{}", refusal(text));
    }
}

#[test]
fn dblife_counts_and_spaces_for_dots_give_the_same_cells() {
    for text in ["! a\n.O\n2.O\n3O", "! a\n1k1h@!\n11.O\n12.O\n10.2OO\n.", " O\n  O\nOOO", "!a\n\t O\n\t  O\n\tOOO"] {
        assert_eq!(normalised(&cells_in(&read(text))), normalised(&GLIDER), "{text}");
    }
    assert_eq!(read("O  O\nOOOO").population, 6);
}

#[test]
fn digits_that_are_no_counts_are_refused() {
    for text in ["! a\n.O\n0110", "! a\n.O\n0.O", "! a\n.O\n.2", ".O\n2.O", "! a\n.O\n99999999999O"] {
        assert!(refusal(text).contains("expected"), "{text}");
    }
}

#[test]
fn mcell_vote_rules_count_the_middle_cell() {
    for (totals, rule) in [("56789", "B5678/S45678"), ("46789", "B4678/S35678"), ("13579", "B1357/S02468")] {
        let pattern = read(format!("#MCell 4\n#GAME Vote for Life\n#RULE {totals}\n#L A"));
        assert_eq!(pattern.header.rule.as_deref(), Some(rule));
    }
    assert_eq!(read("#MCell 4\n#GOLLY B36/S23\n#L A").header.rule.as_deref(), Some("B36/S23"));
}
