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
        .pipe("solve -", "rule: ball\n? ? r\n? ? b\n? ? g\n-\n-\n")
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
fn assist_takes_no_command_for_a_colour_and_asks_before_one_ball_too_many() {
    let folder = Folder::empty();
    folder.write(
        "a.json",
        r#"{"tubes": [["?", "red"], ["?", "red"], ["?", "?"], []]}"#,
    );
    let ran = folder.pipe("assist a.json", "help\nred\nr\n1 3\nnew rose\nquit\n");
    ran.says(0, "begin the level again");
    assert_eq!(
        ran.out
            .matches("a whole tube of `red` has been seen")
            .count(),
        2,
        "{ran}"
    );
    assert!(
        ran.out.contains("that is not a valid answer here") && ran.out.contains("rose"),
        "{ran}"
    );
    folder
        .pipe("assist a.json", "more red\n")
        .says(0, "red  red  red");
}

#[test]
fn assist_reads_a_games_own_file_by_the_flags() {
    let folder = Folder::empty();
    let top_first =
        r#"{"jars": [["red", "?", "?"], ["blue", "?", "?"], ["rose", "?", "?"], [], []]}"#;
    let native = folder
        .write("native.json", HIDDEN)
        .pipe("assist native.json --rule ball", "quit\n");
    let own = folder
        .write("own.json", top_first)
        .pipe("assist own.json --top-first --rule ball", "quit\n");
    assert_eq!(own.ends(0), native.ends(0));
}

#[test]
fn assist_says_which_level_it_leads_through() {
    let folder = Folder::empty();
    let level =
        |number| format!("{{\"title\": \"No {number}\", \"tubes\": [\"ab\", \"ba\", \"\"]}}\n");
    folder.write("a.jsonl", (1..=12).map(level).collect::<String>());
    folder
        .run("assist a.jsonl")
        .says(0, "This is level 1 of 12, `No 1`");
    folder
        .run("assist a.jsonl --level 11")
        .says(0, "level 11 of 12, `No 11`");
    folder
        .run("assist a.jsonl --level 141")
        .says(2, "no level 141; the file has 12 levels");
    folder.run("assist --level 141").says(2, "from 1 to 8");
}

#[test]
fn assist_follows_other_moves_and_a_pour_that_took_more() {
    let folder = Folder::empty();
    folder.write("known.json", r#"{"tubes": ["ab", "ba", ""]}"#);
    let ran = folder.pipe("assist known.json", "1>2\n2>3\n1>2 1>3\n");
    ran.says(0, "`1>2` adds to tube 2, which is full");
    assert!(
        ran.out.contains("This wins in 2 moves") && ran.out.contains("The level is won"),
        "{ran}"
    );

    folder.write(
        "a.json",
        r#"{"tubes": ["??a", "??b", "??c", "", ""], "rule": "water"}"#,
    );
    insta::assert_snapshot!(folder.pipe("assist a.json", "3>5\nalong\nalong 2\nundo\nquit\n"));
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
            r#"{"rule": "ball", "topFirst": false, "tubes": [{"balls": ["a", "b"], "capacity": 2}, {"balls": ["b"], "capacity": 2}, {"balls": [], "capacity": 1}]}"#,
            2,
        ),
        ("rule: ball\ncapacity: 2 3 3\na b\nb a b\n-\n", 4),
        ("rule: ball\na a b\nb a a\na b a\n-\n", 6),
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
