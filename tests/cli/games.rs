//! The commands for players.

use serde_json::json;

use crate::harness::{Folder, HARD};

const CLUES: &str = "6/1 6/2 5/0 3/2 5/1 5/1 5/2 5/0 7/1 3/2";

#[test]
fn solutions_are_drawn_in_playing_order() {
    let folder = Folder::new();
    insta::assert_snapshot!(
        "vexed steps",
        folder.pipe("solve - --steps", "Drop;a../X../X.X/XaX;1")
    );
    insta::assert_snapshot!(
        "tube steps",
        folder.pipe(
            "solve - --steps --rule water",
            r#"{"tubes": [["red", "🔵", "🔵"], ["🔵", "red", "red"], []]}"#
        )
    );
    insta::assert_snapshot!("odds", folder.pipe("solve -", format!("{CLUES} 1")));
    insta::assert_snapshot!(
        "hint",
        folder.run("solve packs/vexed.ini --level 'long drop' --hint")
    );
    assert_eq!(
        folder
            .run("solve packs/vexed.ini --level 4 --hint --report json")
            .column("/outcome/hint"),
        json!(["cE"])
    );
}

#[test]
fn each_budget_gives_unknown_or_bounds() {
    let folder = Folder::new();
    let outcome = |flags: &str, text: &str| {
        folder
            .pipe(&format!("solve - --report json {flags}"), text)
            .column("/outcome")[0]
            .clone()
    };
    let (vexed, tubes) = (
        format!("Hard;{HARD};"),
        folder
            .run("generate ballsort --colours 30 --height 4 --empty 3")
            .ends(0),
    );
    for text in [&vexed, &tubes, CLUES] {
        assert_eq!(outcome("--max-states 3", text)["status"], "unknown");
        assert_eq!(outcome("--time-limit 0s", text)["stopped_by"], "time");
    }
    for text in [&vexed, &tubes, "01123-11230-12301-23011-30112"] {
        assert_eq!(outcome("--memory 8MiB", text)["stopped_by"], "memory");
    }
    assert_eq!(
        folder
            .run("solve packs/vexed.ini --max-states 1 --level 2 --report json")
            .column("/outcome/length"),
        json!([7])
    );
}

#[test]
fn the_water_rule_reaches_verify_and_pars() {
    let (folder, level) = (
        Folder::new(),
        r#"{"tubes": ["abb", "baa", ""], "solution": "1>3 2>1 2>3", "par": 3}"#,
    );
    folder
        .pipe("check - --solve --rule water", level)
        .says(0, "1 optimal; no errors");
    folder
        .pipe("check - --solve", level)
        .says(0, "1 optimal; no errors");
    folder
        .pipe("check - --solve --rule ball", level)
        .says(1, "solution-illegal-move");
    folder
        .pipe(
            "check - --solve",
            r#"{"tubes": ["abb", "baa", ""], "par": 3}"#,
        )
        .says(1, "par-unreachable");
    folder
        .pipe(
            "solve - --empty 0 --extra-tubes",
            r#"{"tubes": ["abab", "baba"]}"#,
        )
        .says(1, "1 more empty tube would give it one");
}

#[test]
fn a_seed_always_gives_the_same_pack() {
    let folder = Folder::new();
    let commands = [
        "vexed --width 5 --height 4 --colours 2 --min-par 4 --max-par 5",
        "vexed --width 16 --height 16 --colours 9",
        "ballsort --colours 3 --height 3",
        "ballsort --colours 4 --height 3 --empty 1 --rule water --min-length 8",
        "voltorb --level 8",
    ];
    let mut all = String::new();
    for command in commands {
        let generate = |jobs: u32| {
            folder
                .run(&format!(
                    "generate {command} --count 2 --seed 7 --jobs {jobs}"
                ))
                .ends(0)
        };
        assert_eq!(generate(1), generate(3));
        folder
            .pipe("check - --solve --deny warnings", generate(2))
            .ends(0);
        all += &generate(2);
    }
    insta::assert_snapshot!(all);
    folder
        .run("generate vexed --width 2 --height 1")
        .says(2, "gave up");
}

#[test]
fn simulated_play_agrees_with_the_prediction() {
    let folder = Folder::new();
    for (objective, figure) in [
        ("win", "win_rate"),
        ("eight", "reached"),
        ("coins", "coins"),
    ] {
        let tally = &folder
            .run(&format!(
                "simulate --level 1 --count 400 --seed 1 --objective {objective} --report json"
            ))
            .json()["levels"][0];
        let number = |value: &serde_json::Value| value.as_f64().unwrap();
        assert!(
            (number(&tally[figure]["low"])..=number(&tally[figure]["high"]))
                .contains(&number(&tally["predicted"])),
            "{tally}"
        );
    }
    folder
        .run("generate voltorb --level 2 --count 20 --seed 5 -o deals")
        .ends(0);
    let table = folder.run("simulate deals").ends(0);
    assert_eq!(
        table,
        folder.run("simulate --level 2 --count 20 --seed 5").out
    );
    insta::assert_snapshot!(table);
}

#[test]
fn assist_follows_a_round_to_its_win_and_on() {
    let typed = "level 1\n6/1 6/2 5/0 3/2 5/1\n5/1 5/2 5/0 7/1 4/2\ncolumn 5 3/2\nwhat\nv\nundo\n1 2 3\n2 1 2\n243\n5 4 2\nnext\nquit\n";
    insta::assert_snapshot!(Folder::new().pipe("assist --max-states 100000", typed));
}

#[test]
fn assist_goes_on_after_a_voltorb_and_takes_a_pasted_grid() {
    let folder = Folder::new();
    let said = folder
        .pipe(&format!("assist --level 1 {CLUES}"), "1 1 v\ncontinue\n")
        .ends(0);
    assert!(
        said.split_once("the round is lost")
            .unwrap()
            .1
            .contains("Advice: flip")
    );
    folder
        .pipe(
            "assist",
            folder
                .read("packs/rounds.voltorb")
                .split_once("\n\n")
                .unwrap()
                .1,
        )
        .says(0, "flip row 1, column 1 (10.0% Voltorb)");
    folder
        .pipe("assist packs/rounds.voltorb", "3 1 2\n1 2 v\nnext\n")
        .says(0, "Level 1. Type the clues");
}

#[test]
fn fix_leaves_a_hard_level_once_its_par_is_reached() {
    let folder = Folder::new();
    let hard = folder.read("bad/budget-exhausted.txt");
    let board = hard.split(';').nth(1).unwrap();
    folder.write("hard.txt", format!("Hard;{board};90\n"));
    let ran = folder.run("fix hard.txt --report json");
    assert_eq!(ran.column("/outcome/status"), serde_json::json!(["solved"]));
    assert_eq!(ran.column("/outcome/stopped_by"), serde_json::json!([null]));
}

#[test]
fn an_audit_leaves_a_hard_level_once_its_par_is_beaten() {
    let folder = Folder::new();
    let hard = folder.read("bad/budget-exhausted.txt");
    let board = hard.split(';').nth(1).unwrap();
    folder.write("hard.txt", format!("Hard;{board};90\n"));
    let ran = folder.run("check hard.txt --solve --report json");
    assert_eq!(ran.column("/outcome/status"), serde_json::json!(["solved"]));
    assert_eq!(ran.column("/outcome/stopped_by"), serde_json::json!([null]));
    let level = &ran.json()["packs"][0]["levels"][0];
    assert_eq!(level["diagnostics"].as_array().unwrap().len(), 1);
    assert_eq!(level["diagnostics"][0]["code"], "par-beatable");
}
