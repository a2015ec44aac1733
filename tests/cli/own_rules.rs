//! Sort games under their own rules, and `require`.

use serde_json::{Value, json};

use crate::harness::Folder;

const TUBES: &str = r#""tubes": ["aabb", "bbaa", "", ""], "rule": "water""#;

fn level(rules: &str) -> String {
    format!(r#"{{{TUBES}, "rules": {rules}}}"#)
}

fn config(layout: &str, stages: &str) -> String {
    format!(
        "version = 1\nstage = [{{ type = 'parse', inputs = ['g.lvl'] }}, {stages}]\n[format.mine]\ngame = 'ballsort'\nextensions = ['lvl']\nlevels = '$[*]'\nrule = 'water'\ntop-first = false\n{layout}\n"
    )
}

/// The puzzles that a layout gives.
fn puzzles(file: &str, layout: &str) -> Vec<Value> {
    let folder = Folder::empty();
    folder.write("g.lvl", file).write(
        "puzzlepipe.toml",
        config(
            layout,
            "{ type = 'emit', format = 'json', output = 'out.json' }",
        ),
    );
    folder.run("run").says(0, "no errors\n");
    let model: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    model["levels"]
        .as_array()
        .unwrap()
        .iter()
        .map(|level| level["puzzle"].clone())
        .collect()
}

#[test]
fn each_rule_forbids_its_moves_with_a_reason() {
    for (rules, moves, words) in [
        (
            r#"{"bought": [false, false, true, false]}"#,
            "1>3",
            "uses tube 3, which has to be bought",
        ),
        (
            r#"{"opens-after": [0, 0, 1, 0]}"#,
            "1>3",
            "locked until 1 tube is finished",
        ),
        (
            r#"{"only": [null, null, "a", null]}"#,
            "1>3",
            "puts `b` into tube 3, which takes only `a`",
        ),
        (
            r#"{"covered": [3, 0, 0, 0], "whole-run": true}"#,
            "1>3 2>4 2>1",
            "pours a run of 2 into tube 1, which has room for only 1",
        ),
    ] {
        let stored = format!(r#"{{{TUBES}, "rules": {rules}, "solution": "{moves}"}}"#);
        Folder::empty().pipe("check -", &stored).says(1, words);
    }
}

#[test]
fn rules_that_fit_no_puzzle_are_errors() {
    for (rules, words) in [
        (
            r#"{"covered": [1, 2]}"#,
            "`covered` lists 2 values, but the puzzle has 4 tubes",
        ),
        (
            r#"{"bought": [true, false, false, false]}"#,
            "tube 1 is `bought`, but is not empty",
        ),
        (
            r#"{"only": [null, null, "c", null]}"#,
            "no ball has that colour",
        ),
        (r#"{"covered": 2}"#, "must be a list"),
    ] {
        Folder::empty().pipe("check -", level(rules)).says(1, words);
    }
}

#[test]
fn the_rules_go_wherever_the_puzzle_goes() {
    let folder = Folder::empty();
    let rules = json!({"covered": [3, 3, 0, 0], "bought": [false, false, true, false]});
    folder
        .write("a.json", level(&rules.to_string()))
        .write("plain.json", level("{}"));
    for format in ["ballsort", "json"] {
        let written = folder.run(&format!("convert a.json --to {format}")).ends(0);
        assert_eq!(
            folder
                .pipe("solve - --report json", &written)
                .column("/outcome/length"),
            json!([5])
        );
    }
    folder
        .run("convert a.json --to tubes")
        .says(1, "no place for");
    // One cache serves both.
    for (name, length) in [("plain", 3), ("a", 5)] {
        assert_eq!(
            folder
                .run(&format!("solve {name}.json --cache kept --report json"))
                .column("/outcome/length"),
            json!([length])
        );
    }
    assert_eq!(
        folder
            .run("solve a.json --after 1>4 --report json")
            .column("/outcome/length"),
        json!([4])
    );
    let analysed = folder.run("analyse a.json --report json");
    assert_eq!(
        analysed.column("/analysis/first_moves")[0]
            .as_array()
            .unwrap()
            .len(),
        2,
        "{analysed}"
    );
    insta::assert_snapshot!(folder.run("diff plain.json a.json"));
}

#[test]
fn a_drawing_keeps_its_size_when_a_lock_opens() {
    let locked = r#"{"tubes": ["aab", "bba", "", ""], "rule": "water", "rules": {"opens-after": [0, 0, 0, 1]}}"#;
    let steps = Folder::empty().pipe("solve - --steps", locked).ends(0);
    let numbers = steps.matches("1       2       3       4").count();
    assert_eq!(
        (numbers, steps.matches("lock 1").count()),
        (4, 2),
        "{steps}"
    );
}

#[test]
fn an_unsolvable_level_says_how_many_bought_tubes_would_solve_it() {
    let locked_in = level(r#"{"bought": [false, false, true, true]}"#);
    for command in ["check -", "solve -"] {
        Folder::empty()
            .pipe(command, &locked_in)
            .says(1, "1 bought tube would solve it");
    }
}

#[test]
fn a_layout_maps_each_way_that_games_write_their_rules() {
    let jars = r#""jars": [[1,1,2,2], [2,2,1,1], [], []]"#;
    for (beside, layout, rules) in [
        (
            r#""fog": [2, 1]"#,
            "covered = '$.fog[*]'",
            json!({"covered": [2, 1, 0, 0]}),
        ),
        (
            r#""mystery": true"#,
            "covered = '$.mystery'",
            json!({"covered": [3, 3, 0, 0]}),
        ),
        (
            r#""lockedTubes": [2]"#,
            "bought = '$.lockedTubes'",
            json!({"bought": [false, false, true, false]}),
        ),
        (
            r#""lockedTubes": [4]"#,
            "opens-after = '$.lockedTubes'\ncount-from = 1",
            json!({"opens-after": [0, 0, 0, 1]}),
        ),
        (
            r#""locks": [0, 0, 0, 2]"#,
            "opens-after = '$.locks'",
            json!({"opens-after": [0, 0, 0, 2]}),
        ),
        (
            r#""adTubes": 1"#,
            "bought = '$.adTubes'",
            json!({"bought": [false, false, false, true]}),
        ),
        (
            r#""filters": [0, -1, 2, null]"#,
            "only = '$.filters'",
            json!({"only": [null, null, "2", null]}),
        ),
        (r#""id": 1"#, "whole-run = true", json!({"whole-run": true})),
    ] {
        let found = puzzles(
            &format!("[{{{jars}, {beside}}}]"),
            &format!("tubes = '$.jars[*]'\n{layout}"),
        );
        assert_eq!(found[0]["rules"], rules, "{beside}");
    }
    let balls = r#"[{"jars": [{"b": [{"c": 1, "hidden": true}, {"c": 2}]}, {"b": [{"c": 2}, {"c": 1}]}, {"b": []}, {"b": [], "ad": 1}]}]"#;
    let found = puzzles(
        balls,
        "tubes = '$.jars[*].b'\ncolour = '$.c'\ncovered = '$.jars[*].b[*].hidden'\nbought = '$.jars[*].ad'",
    );
    assert_eq!(
        found[0]["rules"],
        json!({"covered": [1, 0, 0, 0], "bought": [false, false, false, true]})
    );
}

#[test]
fn a_mapping_that_matches_nothing_is_named() {
    let folder = Folder::empty();
    folder.write(
        "g.lvl",
        r#"[{"jars": ["ab", "ba", ""], "h": [1]}, {"jars": ["abb", "baa", ""]}]"#,
    );
    folder.write(
        "puzzlepipe.toml",
        config(
            "tubes = '$.jars[*]'\ncovered = '$.hh[*]'",
            "{ type = 'solve' }",
        ),
    );
    folder
        .run("run")
        .says(0, "no level has `$.hh[*]`, so none has the rule `covered`");
}

const OWN_KEYS: &str = r#"[{"locks": [3], "jars": [{"c": [1,1,2,2], "hideCnt": 3, "ad": false}, {"c": [2,2,1,1], "hideCnt": 3, "ad": false}, {"c": [], "hideCnt": 0, "ad": false}, {"c": [], "hideCnt": 0, "ad": false}, {"c": [], "hideCnt": 0, "ad": true}]}]"#;

#[test]
fn a_key_that_looks_like_a_rule_is_offered_and_holds_back_the_proof() {
    let folder = Folder::empty();
    folder.write("a.json", OWN_KEYS);
    insta::assert_snapshot!(folder.run("describe a.json"));
    let ran = folder.run("check a.json --solve --report json --bottom-first --rule ball");
    assert_eq!(
        (
            ran.column("/outcome/status"),
            ran.column("/outcome/solution")
        ),
        (json!(["unknown"]), json!([null]))
    );
    folder
        .run("check a.json --solve --bottom-first --rule ball --plain-keys locks,ad")
        .says(0, "`hideCnt` is set");
    folder
        .run("check a.json --solve --bottom-first --rule ball --plain-keys locks,ad,hideCnt")
        .says(0, "1 optimal; no errors\n");
}

#[test]
fn a_new_level_does_not_inherit_the_rules_of_its_neighbour() {
    let folder = Folder::empty();
    let layout = "tubes = '$.jars[*].c'\ncovered = '$.jars[*].hideCnt'\nbought = '$.jars[*].ad'\nopens-after = '$.locks'";
    folder
        .write("g.lvl", OWN_KEYS)
        .write("puzzlepipe.toml", config(layout, "{ type = 'solve' }"));
    folder.write("new.json", r#"{"tubes": ["xyxy", "yxyx", "", ""], "rule": "water", "rules": {"covered": [0, 1, 0, 0], "bought": [false, false, true, false]}}"#);
    assert_eq!(
        folder
            .run("convert new.json --like g.lvl --config puzzlepipe.toml")
            .ends(0),
        r#"[{"locks": [], "jars": [{"c": [1,2,1,2], "hideCnt": 0, "ad": false}, {"c": [2,1,2,1], "hideCnt": 1, "ad": false}, {"c": [], "hideCnt": 0, "ad": true}, {"c": [], "hideCnt": 0, "ad": false}]}]"#
    );
}

#[test]
fn require_holds_limits_against_the_results() {
    let folder = Folder::empty();
    folder.write("g.lvl", r#"[{"cap": 6, "jars": ["aabb", "bbaa", ""]}, {"cap": 13, "jars": ["abab", "baba", ""]}, {"cap": 9, "jars": ["ab", "ba", ""]}, {"jars": ["abb", "baa", ""]}]"#);
    let stages = "{ type = 'solve' }, { type = 'require', that = '2 * length <= extra.cap', code = 'three-stars', message = 'three stars are out of reach' }, { type = 'require', that = 'length >= previous.length' }";
    folder.write("puzzlepipe.toml", config("tubes = '$.jars[*]'", stages));
    insta::assert_snapshot!(folder.run("run"));

    for (stages, words) in [
        ("{ type = 'require', that = 'length > 2' }", "solve"),
        (
            "{ type = 'solve' }, { type = 'require', that = 'previous.lenght > 2' }",
            "did you mean `length`",
        ),
        (
            "{ type = 'require', that = 'par', code = 'two words' }",
            "short name",
        ),
        (
            "{ type = 'require', that = 'par', code = 'unsolvable' }",
            "has a meaning already",
        ),
    ] {
        folder
            .write("puzzlepipe.toml", config("tubes = '$.jars[*]'", stages))
            .run("run")
            .says(2, words);
    }
}
