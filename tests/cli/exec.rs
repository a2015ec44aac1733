use serde_json::json;

use crate::harness::{Folder, Ran};

fn run(folder: &Folder, script: &str, options: &str, flags: &str) -> Ran {
    let stages = format!(
        "{{ type = 'exec', command = ['sh', 'plugin.sh'], {options} }}, {{ type = 'emit', output = 'out/{{stem}}.txt' }}"
    );
    folder
        .write("plugin.sh", script)
        .config("'in.txt'", &stages, "")
        .run(&format!("run {flags}"))
}

#[test]
fn a_plugin_reports_and_changes_a_pack() {
    let folder = Folder::new();
    folder.write("in.txt", "One;a.a;1\nTwo;b.b;1\n");
    let answer = json!({
        "protocol": 1,
        "diagnostics": [{"code": "dull", "severity": "warning", "message": "too dull", "level": 2, "field": "par"}],
        "pack": {"version": 1, "game": "vexed", "levels": [{"title": "Deux", "puzzle": "b.b", "par": 1}, {"puzzle": "c..c", "par": 2}]},
    });
    let ran = run(
        &folder,
        &format!("cat > question.json; echo '{answer}'"),
        "options = { Mood = 3 }",
        "",
    );
    ran.says(0, "warning[dull]: too dull\n --> in.txt:2:9");
    assert_eq!(folder.read("out/in.txt"), "Deux;b.b;1\nLevel 3;c..c;2\n");
    let question: serde_json::Value = serde_json::from_str(&folder.read("question.json")).unwrap();
    assert_eq!(
        (
            &question["protocol"],
            &question["options"],
            &question["pack"]["levels"][1]["puzzle"]
        ),
        (&json!(1), &json!({"Mood": 3}), &json!("b.b"))
    );
}

#[test]
fn a_plugin_is_told_what_follows_from_a_level_and_may_say_more() {
    let folder = Folder::new();
    folder.write("in.txt", "[Level]\nboard=a~~a\nsolution=aAbA\n");
    let answer = json!({
        "protocol": 1,
        "took": 3,
        "diagnostics": [{"code": "dull", "severity": "note", "message": "dull", "help": "Add a wall.", "url": ""}],
    });
    let script = format!("cat > question.json; echo thinking >&2; echo '{answer}'");
    let quiet = run(&folder, &script, "", "");
    quiet.says(0, "help: Add a wall.");
    assert!(!quiet.err.contains("thinking"));
    run(&folder, &script, "", "-v").says(0, "thinking");
    let question: serde_json::Value = serde_json::from_str(&folder.read("question.json")).unwrap();
    assert_eq!(question["name"], "in");
    assert_eq!(
        question["levels"],
        json!([{"number": 1, "par": 2, "moves": ["aA", "bA"], "cells": [["a", ".", ".", "a"]]}])
    );
}

#[test]
fn a_plugin_that_misbehaves_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("in.txt", "One;a.a;1\n");
    for (script, words) in [
        ("echo oops >&2; exit 3", "oops"),
        ("kill -9 $$", "failed"),
        ("sleep 60 & sleep 60", "timed out"),
        ("yes", "more than `max-output`"),
        ("echo hello", "no valid answer"),
        ("echo '{\"protocol\": 2, \"new\": 1}'", "speaks protocol 2"),
        (
            "echo '{\"protocol\": 1, \"pack\": {\"version\": 1}}'",
            "can't be read",
        ),
        (
            "echo '{\"protocol\": 1, \"diagnostics\": [{\"code\": \"a\", \"severity\": \"note\", \"message\": \"\", \"level\": 0}]}'",
            "named level 0",
        ),
    ] {
        let ran = run(
            &folder,
            script,
            if script.contains("sleep") {
                "timeout = '200ms'"
            } else {
                "max-output = '1MB'"
            },
            "",
        );
        ran.says(2, words);
        ran.says(2, "plugin `sh plugin.sh`");
        assert!(folder.list("out").is_empty());
    }
    run(&folder, "touch ran", "timeout = 9", "--no-exec").says(2, "`--no-exec` forbids");
    assert!(!folder.path("ran").exists());
}

#[test]
fn both_pipes_are_pumped_at_once() {
    let folder = Folder::new();
    folder.write("in.txt", "One;a.a;1\n".repeat(10_000));
    let script = "head -c 300000 /dev/zero | tr '\\0' ' ' | tee /dev/stderr; cat > /dev/null; echo '{\"protocol\": 1}'";
    run(&folder, script, "timeout = 60", "").ends(0);
}

fn answer(levels: serde_json::Value) -> String {
    format!(
        "echo '{}'",
        json!({"protocol": 1, "pack": {"version": 1, "game": "vexed", "levels": levels}})
    )
}

#[test]
fn a_wrong_solution_from_a_program_is_not_written_or_underlined_in_the_file() {
    let folder = Folder::new();
    folder
        .write("in.txt", "One;a.a;1\nTwo;b.b;1\n")
        .write("out/in.txt", "old");
    let script = answer(
        json!([{"title": "One", "puzzle": "a.a", "par": 1}, {"title": "Two", "puzzle": "b..b", "solution": "aA"}]),
    );
    let ran = run(&folder, &script, "timeout = 60", "--report json");
    assert_eq!((ran.exit, folder.read("out/in.txt").as_str()), (1, "old"));
    assert_eq!(ran.column("/index"), json!([1, 2]));
    assert_eq!(
        ran.column("/diagnostics/0/code"),
        json!([null, "solution-incomplete"])
    );
    assert_eq!(ran.column("/diagnostics/0/line"), json!([null, null]));
}

#[test]
fn a_program_is_done_when_it_exits_whatever_its_children_do() {
    let folder = Folder::new();
    folder.write("in.txt", "One;a.a;1\n");
    run(
        &folder,
        "sleep 600 & echo '{\"protocol\": 1}'",
        "timeout = 300",
        "",
    )
    .ends(0);
}

#[test]
fn a_severity_for_a_near_miss_of_our_codes_gets_a_warning() {
    let folder = Folder::new();
    folder.write("in.txt", "One;a.a;1\n");
    let script = format!(
        "echo '{}'",
        json!({"protocol": 1, "diagnostics": [{"code": "syntaxe", "severity": "note", "message": ""}]})
    );
    let ran = run(
        &folder,
        &script,
        "timeout = 60",
        "--severity par-beatble=error --severity long-title=off --severity syntaxe=off",
    );
    assert_eq!(
        ran.err,
        "warning: a severity is set for `par-beatble`, which no plugin gave; did you mean `par-beatable`?\n"
    );
}
