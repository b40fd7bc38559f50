//! The board that a file gets.

use teralife_core::Edges;
use teralife_sim::Overrides;
use teralife_testing::{self as common, cells_in, normalised, read};

#[test]
fn mcell_gives_its_generations_rule_board_and_edges() {
    let pattern = read("#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#BOARD 30x20\n#WRAP 1\n#L A2C\n");
    assert_eq!(normalised(&cells_in(&pattern)), [(0, 0, 1), (1, 0, 3), (2, 0, 3)]);
    assert_eq!(
        common::initial(pattern, &Overrides::default()).unwrap().spec,
        common::spec("30x20", "Star Wars", Edges::Wrap)
    );
}

#[test]
fn a_pattern_with_no_size_is_on_the_plane_with_no_limit() {
    let spec = common::initial(read("#CXRLE Pos=1000,-20\nx = 3, y = 1\n3o!"), &Overrides::default()).unwrap().spec;
    assert!(spec.is_plane() && spec.limit.is_none());
}

#[test]
fn a_rule_that_only_the_text_mentions_is_in_doubt() {
    for text in ["This runs in B36/S23.\n3o!", "#C x = 3, y = 1, rule = b36s23\n3o!"] {
        let refusal = common::initial(read(text), &Default::default()).err().unwrap();
        assert!(refusal.to_string().contains("no header gives its rule"), "{text}");
    }
}

#[test]
fn a_vote_rule_that_is_no_list_of_totals_is_refused() {
    let pattern = read("#MCell 4\n#GAME Vote for Life\n#RULE 23/3\n#L A");
    assert!(
        common::initial(pattern, &Overrides::default()).err().unwrap().to_string().contains("its rule cannot be run")
    );
}
