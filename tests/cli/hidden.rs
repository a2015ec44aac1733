//! Ball Sort with hidden balls and odd tubes.

use serde_json::json;

use crate::harness::Folder;

const HIDDEN: &str =
    r#"{"tubes": [["?", "?", "red"], ["?", "?", "blue"], ["?", "?", "rose"], [], []]}"#;

#[test]
fn solve_advises_up_to_the_next_ball_to_uncover() {
    let folder = Folder::empty();
    let outcome = folder
        .pipe("solve - --report json", HIDDEN)
        .column("/outcome")[0]
        .clone();
    assert_eq!(
        (&outcome["status"], &outcome["exact"]),
        (&json!("advice"), &json!(false))
    );
    insta::assert_snapshot!(folder.pipe("solve - --steps", HIDDEN));
    folder
        .pipe("solve -", "? ? r\n? ? b\n? ? g\n-\n-\n")
        .says(0, "1 advice");
    folder
        .pipe("check -", r#"{"tubes": ["?a", "bc", "de", ""]}"#)
        .says(1, "only 1 are hidden");
}

#[test]
fn assist_asks_takes_undo_and_remembers_after_a_restart() {
    let folder = Folder::empty();
    let answers = "r\ngreen\nb\nundo\nro\nrestart\nquit\n";
    insta::assert_snapshot!(
        folder
            .write("level.json", HIDDEN)
            .pipe("assist level.json", answers)
    );
    let tight = r#"{"tubes": [["?", "?", "a"], ["?", "?", "b"], ["?", "?", "c"], []]}"#;
    folder
        .write("tight.json", tight)
        .pipe("assist tight.json", "b\nc\nb\n")
        .says(0, "This try is lost");
    folder
        .run("assist level.json --objective coins")
        .says(2, "for ballsort has no `--objective`");
}

#[test]
fn simulate_counts_tries() {
    let tally = Folder::empty()
        .run("simulate --colours 4 --count 6 --rule water --report json")
        .json();
    assert_eq!(
        (&tally["levels"], &tally["tries"]["mean"]),
        (&json!(6), &json!(1.0))
    );
}

#[test]
fn odd_tubes_are_read_solved_and_written() {
    let folder = Folder::empty();
    for (pack, length) in [
        (r#"{"tubes": ["ab", "ba", ""], "capacity": [2, 2, 1]}"#, 3),
        (
            r#"{"tubes": [{"balls": ["a", "b"], "capacity": 2}, {"balls": ["b"], "capacity": 2}, {"balls": [], "capacity": 1}]}"#,
            2,
        ),
        ("capacity: 2 3 3\na b\nb a b\n-\n", 4),
        ("a a b\nb a a\na b a\n-\n", 6),
    ] {
        for format in ["ballsort", "tubes", "json"] {
            let written = folder
                .pipe(&format!("convert - --to {format}"), pack)
                .ends(0);
            let ran = folder.pipe("solve - --report json", &written);
            assert_eq!(ran.column("/outcome/length"), json!([length]), "{written}");
        }
    }
    folder
        .pipe(
            "check -",
            r#"{"tubes": ["ab", "ba", ""], "capacity": [2, 2]}"#,
        )
        .says(1, "lists 2 heights");
    let generated = folder
        .run("generate ballsort --colours 3 --height 3 --doubled 1 --empty 1 --short 1 --solvable");
    insta::assert_snapshot!(folder.pipe("show -", generated.out));
}
