//! A census's file is never lost to another job, never merged into a wrong sum, and survives a spreadsheet.

use crate::command_line::{Folder, SOUPS};

/// With 1.csv and 2.csv, the two shards of the seeds 1 to 5.
fn with_shards() -> Folder {
    let folder = Folder::new();
    (1..=2).for_each(|part| _ = folder.text(&format!("{SOUPS} --seeds 1..5 --shard {part}/2 -o {part}.csv")));
    folder
}

/// The rows of a file, each changed by `change`.
fn with_rows(file: &str, change: impl Fn(Vec<&str>) -> String) -> String {
    file.lines().map(|line| change(line.split(',').collect())).collect()
}

#[test]
fn a_finished_shard_is_done_and_no_other_job_replaces_it() {
    let folder = with_shards();
    let shard = format!("{SOUPS} --seeds 1..5 --shard 1/2 -o 1.csv");
    let rows = folder.read("1.csv");
    assert_eq!(folder.json(&shard), folder.json("census --merge 1.csv"));
    folder.fails(&shard, 0, "done already");
    let others = [shard.replace("1/2", "2/2"), shard.replace("96", "64"), format!("{SOUPS} --seed 1 -o 1.csv")];
    for other in others.iter().map(String::as_str).chain(["census --merge 2.csv -o 1.csv"]) {
        folder.fails(other, 1, "--force");
    }
    assert_eq!(folder.read("1.csv"), rows);

    folder.write("1.csv", &rows[..=rows[..rows.len() / 2].rfind('\n').unwrap()]);
    folder.fails(&others[2], 1, "--force");
    folder.text(&shard);
    assert_eq!(folder.read("1.csv"), rows);
    folder.text(&format!("{} --force", others[2]));
    folder.text(&others[2]);
    assert_eq!(folder.json("census --merge 1.csv")["boards"], 1);
}

#[test]
fn the_options_in_a_file_reproduce_it() {
    let folder = Folder::new();
    let rows = folder.text(
        "census --size 80x60 --rule HighLife --edges klein --soup 0.3 --soup-size 30 --symmetry mirror-x -g 99 -o -",
    );
    let last: Vec<_> = rows.lines().last().unwrap().split(',').collect();
    let command = last[10].strip_prefix("teralife ").unwrap().replace('\'', "");
    assert_eq!(folder.text(&format!("{command} --seed {} -o -", last[12])), rows);
}

#[test]
fn a_merge_among_its_parts_is_refused_and_a_larger_one_may_replace_it() {
    let folder = with_shards();
    folder.text("census --merge 1.csv -o all.csv");
    folder.text("census --merge 1.csv 2.csv -o all.csv");
    assert!(folder.read("all.csv").contains(",1..5,"));
    folder.fails(
        "census --merge 2.csv all.csv",
        1,
        "all.csv: the soup of seed 2 would be counted twice, as 2.csv has it",
    );
    folder.fails("census --merge 1.csv -o all.csv", 1, "--force");
    folder.text("census --pattern acorn -g 9 -o a.csv");
    folder.text("census --pattern glider -g 9 -o g.csv");
    folder.text("census --merge a.csv g.csv -o both.csv");
    folder.fails("census --merge both.csv g.csv", 1, "counted twice");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_and_an_empty_shard_is_not() {
    let folder = with_shards();
    let rows = folder.read("2.csv");
    let line_ends = rows.match_indices('\n').map(|(index, _)| index + 1);
    for end in line_ends.chain(rows.len() - 40..rows.len() - 1).filter(|&end| end < rows.len()) {
        folder.write("cut.csv", &rows[..end]);
        folder.fails("census --merge 1.csv cut.csv", 1, "cut.csv");
    }
    folder.text(&format!("{SOUPS} --seeds 1..5 --shard 6/6 -o 6.csv"));
    assert_eq!(folder.json("census --merge 6.csv 2.csv"), folder.json("census --merge 2.csv"));
}

#[test]
fn searches_that_differ_are_not_added_up_and_no_option_is_ignored() {
    let folder = with_shards();
    for (options, named) in [
        ("--size 64 --edges wrap --settle", "--size 64x64"),
        ("--size 96 --settle", "--edges dead"),
        ("--size 96 --edges wrap --settle --soup 0.4", "--soup 0.4"),
        ("--size 96 --edges wrap --settle --symmetry full", "--symmetry full"),
        ("--size 96 --edges wrap -g 9", "--generations 9"),
    ] {
        folder.text(&format!("census {options} --seed 9 --engine cpu -o other.csv --force"));
        folder.fails("census --merge 1.csv other.csv", 1, &format!("it has {named}"));
    }
    for option in ["--symmetry full", "--soup-size 9", "--max-size 9", "--crop", "--engine cpu", "--shard 1/2"] {
        folder.fails(&format!("census {option} --merge 1.csv"), 2, "cannot be used with");
    }
}

#[test]
fn a_census_that_has_been_through_a_spreadsheet_gives_the_same_sum() {
    let folder = with_shards();
    let rows = folder.read("1.csv");
    let (header, body) = rows.split_once('\n').unwrap();
    let mut sorted: Vec<_> = body.lines().collect();
    sorted.sort();
    for saved in [
        format!("\u{feff}{}\n{body}", header.to_uppercase().replace(',', " , ")),
        format!("{header}\n{}", sorted.join("\n")),
        with_rows(&rows, |cells| cells.join(";") + "\r\n;;;\r\n\r\n"),
        with_rows(&rows, |cells| format!("note\t{}\n", cells.into_iter().rev().collect::<Vec<_>>().join("\t"))),
    ] {
        folder.write("saved.csv", &saved);
        assert_eq!(folder.json("census --merge saved.csv"), folder.json("census --merge 1.csv"), "{saved}");
    }
    folder.write("saved.csv", &rows.replacen(",B3/S23,0,", ",B3/S23,none,", 1));
    folder.fails("census --merge saved.csv", 1, "saved.csv:2: in the column 'boards'");
}

#[test]
fn a_merge_writes_no_formula_and_no_escape() {
    let folder = with_shards();
    folder.write("1.csv", &folder.read("1.csv").replace(",block,", ",=HYPERLINK(\u{1b}[2J),"));
    let merged = folder.text("census --merge 1.csv -o -");
    assert!(merged.contains(",'=HYPERLINK(") && !merged.contains('\u{1b}'), "{merged}");
    folder.write("2.csv", &folder.read("2.csv").replace("xs4_33", "=1+1"));
    folder.fails("census --merge 2.csv", 1, "expected an apgcode");
}

#[test]
fn the_first_release_s_files_merge_and_go_on() {
    let folder = with_shards();
    let shard = include_str!("../stored/census-v1.csv");
    folder.write("old.csv", shard);
    folder.write("old-sum.csv", include_str!("../stored/census-merged-v1.csv"));
    // That release called a soup settled at other generations.
    let merged = |files: &str| {
        let mut report = folder.json(&format!("census --merge {files}"));
        assert!(report["generation"].take().is_u64());
        report
    };
    let whole = merged("1.csv 2.csv");
    assert_eq!(merged("old.csv 2.csv -o mixed.csv"), whole);
    assert_eq!(merged("mixed.csv"), whole);
    assert_eq!(merged("old-sum.csv"), whole);
    folder.fails("census --merge old-sum.csv old.csv", 1, "counted twice");
    folder.fails("census --merge mixed.csv 1.csv", 1, "counted twice");
    folder.fails("census --merge old.csv 2.csv -o old-sum.csv", 1, "--force");
    folder.text("census --size 32 --seed 9 -o small.csv");
    folder.fails("census --merge mixed.csv small.csv", 1, "another search");

    folder.write("old.csv", &shard[..=shard.trim_end().rfind('\n').unwrap()]);
    folder.fails("census --merge old.csv", 1, "cut short");
    folder.write("old.csv.resume", include_str!("../stored/census-v1.csv.resume"));
    folder.text(&format!("{SOUPS} --seeds 1..5 --shard 1/2 -o old.csv"));
    let without_generations = |text: &str| {
        let fields = text.lines().flat_map(|line| line.split(',').enumerate());
        fields.filter(|&(column, _)| column != 6).map(|(_, field)| field.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(without_generations(&folder.read("old.csv")), without_generations(shard));
}
