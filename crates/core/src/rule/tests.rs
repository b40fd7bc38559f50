use proptest::prelude::*;

use super::*;
use crate::Topology;

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let life_map = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    let cases: &[(&str, &[&str])] = &[
        (
            "B3/S23",
            &["B3/S23", "23/3", "S23/B3", "b3s23", " B3 / S 2 3 ", "B3_S32", "life", "B3/23", "23/3/2", "s23b3"],
        ),
        ("B2/S", &["B2/S", "B2", "/2", "Seeds", "b2s"]),
        ("B/S", &["B/S", "/"]),
        ("B3678/S34678", &["Day & Night", "day-and-night"]),
        ("B2-a/S12", &["B2cekin/S12", "Just Friends"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B2/S34H", &["34/2h"]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "B2S345C4", "b2/s345/g4", "g4b2s345", "Star Wars"]),
        ("/2/3", &["g3b2s", "G3B2/S"]),
        ("B2n3/S23-q", &["LeapLife", "b2n3s23-q", "B2N3/S23-Q"]),
        ("B2ce/S", &["B2CE/S"]),
        ("B2o/S2m34H", &["b2os2m34h", "2m34/2oH", "B2-mp/S2m3omp4H"]),
        ("2-p/2o/3H", &["g3b2os2omh"]),
        ("B2ae/S", &["B2a2e/S", "B2e2a2e/S"]),
        ("R2,C0,M1,S7..10,B7..8,NM", &["r2b7t8s7t10"]),
        ("R5,C3,M1,S34..58,B34..45,NM", &["g3r5b34t45s34t58"]),
        ("R2,C0,S0,2,4,6,B3,5", &["r2b000014s00002az"]),
        ("R1,C0,S3-5,B4-5,10,12,NL", &["B45XZ/S345L", "345/45xzL", "b45xzs345l"]),
        ("R1,C4,S3,B4,NL", &["3/4/4L", "B4/S3/C4L"]),
        ("R2,C0,S1-2,B2,N@011800L", &["B2/S12LE"]),
        ("MAPdbFlIkpYt5HfavHYMD5hzQHistory", &["MAPdbFlIkpYt5HfavHYMD5hzQhistory"]),
        ("/2/3V", &["/2/3v", "B2/SV/C3"]),
        (life_map, &[life_map, &format!("{life_map}==")]),
    ];
    for (canonical, spellings) in cases {
        for spelling in *spellings {
            assert_eq!(spelling.parse::<Rule>().map(|rule| rule.to_string()).as_deref(), Ok(*canonical), "{spelling}");
        }
    }
    assert_eq!(life_map.parse::<Rule>().unwrap().counts(), Rule::default().counts());
}

#[test]
fn a_bad_rule_points_at_the_character_and_names_the_cause() {
    for (text, position, cause) in [
        ("B39/S23", 2, "at most 8"),
        ("B3 / S2x", 7, "found 'x'"),
        ("B3/B3", 3, "found 'B'"),
        ("23", 2, "expected '/'"),
        ("", 0, "expected a rule"),
        ("B1k/S", 2, "no letter 'k' (it has ce)"),
        ("B2a/S2H", 2, "no letter 'a' (it has omp)"),
        ("B2o/S2", 2, "no letter 'o' (it has aceikn)"),
        ("B2e/SV", 2, "it has none"),
        ("g4b2s345/4", 8, "found '/'"),
        ("345/2/257", 6, "too many states"),
        ("345/02/4", 4, "cannot have B0"),
        ("B5/S2V", 1, "only 4 cells"),
        ("NoSuchTable", 0, "unknown rule name"),
        ("../NoSuchTable", 0, "expected a rule"),
        ("B2a2/S1", 3, "given twice"),
        ("B22a/S1", 2, "given twice"),
        ("B2-a2e/S1", 4, "given twice"),
        ("B4/S2LE", 0, "only 3 cells"),
        ("W111", 1, "even number"),
        ("/2/3History", 0, "two states"),
        ("R501,C0,M1,S34..58,B34..45,NM", 1, "from 1 to 500"),
        ("R2,C0,S9-6,B7", 7, "least first"),
        ("R2,C0,S6,B7,NQ", 13, "a neighbourhood"),
        ("MAPabc", 3, "86, 22 or 6"),
        ("B3/S23:T30,", 11, "the height"),
    ] {
        let (rule, suffix) = split_suffix(text);
        let error = rule.and(suffix).unwrap_err();
        assert!(error.position() == position && error.cause().contains(cause), "{text}: {error}");
    }
    assert!("B39/S".parse::<Rule>().unwrap_err().to_string().ends_with("\n  B39/S\n    ^"));
}

#[test]
fn a_suffix_gives_size_and_edges() {
    assert_eq!(split_suffix("Life:t100, 50").1, Ok(Some(Suffix { topology: Topology::TORUS, width: 100, height: 50 })));
    assert_eq!(split_suffix("23/3:P9").1, Ok(Some(Suffix { topology: Topology::PLANE, width: 9, height: 9 })));
}

#[test]
fn named_rules_are_listed_in_canonical_form() {
    for named in named::RULES {
        assert_eq!(named.name.parse::<Rule>().unwrap().to_string(), named.notation);
        let row = format!("| {} | `{}` | {} |", named.name, named.notation, named.density);
        assert!(include_str!("../../../../docs/rules.md").contains(&row), "the manual lacks {row}");
    }
}

#[test]
fn every_name_and_alias_stands_for_its_own_rule() {
    for (name, notation) in named::names() {
        assert_eq!(name.parse::<Rule>(), Ok(notation.parse().unwrap()), "{name}");
    }
}

#[test]
fn hexagonal_letters_tell_ortho_from_meta_and_para() {
    let clockwise = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    let arrangements: [(&str, &[usize]); 10] = [
        ("2o", &[0, 1]),
        ("2m", &[0, 2]),
        ("2p", &[0, 3]),
        ("3o", &[0, 1, 2]),
        ("3m", &[0, 1, 3]),
        ("3m", &[0, 1, 4]),
        ("3p", &[0, 2, 4]),
        ("4o", &[0, 1, 2, 3]),
        ("4m", &[0, 1, 2, 4]),
        ("4p", &[0, 1, 3, 4]),
    ];
    for (birth, _) in arrangements {
        let rule: Rule = format!("B{birth}/SH").parse().unwrap();
        for (name, places) in arrangements {
            for turn in 0..6 {
                let is_live = |x, y| places.iter().any(|place| clockwise[(place + turn) % 6] == (x, y));
                assert_eq!(
                    rule.next_state(false, |x, y| is_live(x, y).into()) == 1,
                    name == birth,
                    "{birth} and {name}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::grid::seeded_cases())]

    #[test]
    fn what_a_rule_prints_parses_to_the_same_rule(
        text in "B(1[ce]?)?(2-?[aceikn]{0,3})?(3[acjnqy]{0,2})?4?[5-8]?/S0?(2[aek]?)?3?(4-?[twz])?[5-8]?(/C[3-9][0-9]?)?"
    ) {
        let rule: Rule = text.parse().unwrap();
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }

    #[test]
    fn an_error_points_into_its_text(text in "[BSbs0-9/:,TPa-k é*+-]{0,12}") {
        let (rule, suffix) = split_suffix(&text);
        for error in rule.err().into_iter().chain(suffix.err()) {
            prop_assert!(error.position() <= text.chars().count(), "{error}");
        }
    }
}

fn split_suffix(text: &str) -> (Result<Rule, RuleError>, Result<Option<Suffix>, RuleError>) {
    (text.split(':').next().unwrap().parse(), Suffix::of_rule(text))
}
