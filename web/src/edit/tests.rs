use serde_json::{Value, json};

use crate::{Handler, Refusal};

fn ask(kind: &str, question: Value) -> Result<Value, Refusal> {
    let handler = Handler {
        registry: &puzzlepipe_engine::builtin(),
        host: &(),
        memory: 1 << 28,
        searches: None,
    };
    let reply = handler.answer(json!({kind: question}).to_string().as_bytes())?;
    Ok(serde_json::from_str(&reply).unwrap())
}

/// One file, and the engine's report on it.
struct Open {
    file: Value,
    report: Value,
}

impl Open {
    fn new(file: Value) -> Self {
        let mut open = Self {
            file,
            report: Value::Null,
        };
        open.report = ask("report", json!({"input": open.input()})).unwrap();
        open
    }

    /// A game's own file is named `game.json`, and has its order and its rule given.
    fn input(&self) -> Value {
        let options = json!({"top-first": false, "rule": "ball"});
        json!({"files": [self.file], "readings": {"game.json": {"options": options}}})
    }

    fn place(&self, at: usize) -> &Value {
        &self.report["places"][0][at]
    }

    fn puzzles(&self) -> Vec<&Value> {
        let levels = self.report["puzzles"][0].as_array().unwrap();
        levels.iter().map(|level| &level["puzzle"]).collect()
    }

    fn try_edit(&self, change: Value) -> Result<Self, Refusal> {
        let path = &self.file["name"];
        let stages = json!([
            {"type": "edit", "path": path, "change": change},
            {"type": "emit", "output": path, "allow-errors": true, "force": true},
        ]);
        let mut done = ask("job", json!({"input": self.input(), "stages": stages}))?;
        assert!(done["files"][0].is_object(), "{done}");
        Ok(Self::new(done["files"][0].take()))
    }

    #[track_caller]
    fn edit(&self, change: Value) -> Self {
        let name = &self.file["name"];
        self.try_edit(change.clone())
            .unwrap_or_else(|refusal| panic!("{name}, {change}: {refusal}"))
    }

    fn draft(&self, at: usize, title: &str) -> Value {
        let level = &self.report["puzzles"][0][at];
        let question = json!({"game": level["game"], "puzzle": level["puzzle"], "states": 100_000});
        let solution = ask("position", question).unwrap()["outcome"]["solution"].take();
        json!({"game": level["game"], "puzzle": level["puzzle"], "title": title, "solution": solution})
    }

    fn text(&self) -> Value {
        ask("text", self.file.clone()).unwrap()["text"].take()
    }
}

/// The sample of each game, in each format that can hold it.
fn samples() -> Vec<Open> {
    let catalogue = ask("catalogue", json!({})).unwrap();
    let mut samples = Vec::new();
    for game in catalogue["games"].as_array().unwrap() {
        for format in catalogue["formats"].as_array().unwrap() {
            let fits = format["game"].is_null() || format["game"] == game["name"];
            if fits && format["can_read"] == true && format["can_write"] == true {
                let emit = json!({"type": "emit", "format": format["name"], "output": "out.{ext}"});
                let question = json!({"input": {"files": [game["sample"]]}, "stages": [emit]});
                samples.push(Open::new(ask("job", question).unwrap()["files"][0].take()));
            }
        }
    }
    samples
}

#[test]
fn a_level_is_moved_removed_replaced_and_added_in_every_format() {
    let samples = samples();
    assert_eq!(samples.len(), 12);
    for pack in samples {
        let name = &pack.file["name"];
        let puzzles = pack.puzzles();
        let moved = pack.edit(json!({"move": [pack.place(0), 2]}));
        assert_eq!(moved.puzzles()[..2], [puzzles[1], puzzles[0]], "{name}");
        // The place is stale, and still names that level.
        assert_eq!(
            moved.edit(json!({"move": [pack.place(0), 1]})).file,
            pack.file,
            "{name}"
        );

        let removed = pack.edit(json!({"remove": pack.place(0)}));
        assert_eq!(removed.puzzles(), puzzles[1..], "{name}");
        assert!(
            removed.try_edit(json!({"remove": pack.place(0)})).is_err(),
            "{name}"
        );

        let replaced = pack.edit(json!({"replace": [pack.place(0), pack.draft(1, "New")]}));
        let added = pack.edit(json!({"add": pack.draft(1, "New")}));
        for (edited, at) in [(replaced, 0), (added, puzzles.len())] {
            let view = &edited.report["view"]["packs"][0];
            // A level that stated its rule still states it.
            let spelled = |puzzle: &Value| puzzle.to_string().replace(r#","rule":"ball""#, "");
            assert_eq!(spelled(edited.puzzles()[at]), spelled(puzzles[1]), "{name}");
            assert_eq!(view["levels"][at]["title"], "New", "{name}");
            assert_eq!(
                view["summary"]["errors"], 0,
                "{name}: {}",
                view["levels"][at]["diagnostics"]
            );
        }
    }
}

#[test]
fn a_games_own_file_keeps_its_shape_when_the_page_spells_out_the_rule_and_the_height() {
    let text = "{ \"stages\": [\r\n  {\"id\": 7, \"jars\": [[1,2], [2,1], []]} // first\r\n] }";
    let pack = Open::new(json!({"name": "game.json", "text": text}));
    let puzzle =
        json!({"tubes": [["2", "2"], ["1"], ["1"]], "capacity": 2, "rule": "ball", "rules": {}});
    let draft = json!({"game": "ballsort", "puzzle": puzzle, "title": "", "solution": "2>3"});
    let edited = pack.edit(json!({"replace": [pack.place(0), draft]}));
    assert_eq!(
        edited.text(),
        text.replace("[[1,2], [2,1], []]", "[[2,2], [1], [1]]")
    );
}

#[test]
fn a_result_reaches_only_the_level_that_it_is_about() {
    let input = |text: &str| json!({"files": [{"name": "a.txt", "text": text}]});
    let question = json!({"input": input("Near;a.a;1"), "analyse": false, "places": [0]});
    let results = ask("work", question).unwrap()["results"].take();
    let report = ask(
        "report",
        json!({"input": input("Far;a..a;2\nRenamed;a.a;1"), "results": results}),
    )
    .unwrap();
    let levels = &report["view"]["packs"][0]["levels"];
    assert_eq!(
        [&levels[0]["status"], &levels[1]["status"]],
        [&Value::Null, &json!("optimal")]
    );
}

#[test]
fn each_meaning_of_an_ambiguous_file_makes_it_readable() {
    for (name, text) in [
        ("a.json", "[[1,2],[2,1]]"),
        (
            "a.json",
            r#"{"jars": [[1,1,2,2],[2,2,1,1],[1,2,1,2],[2,1,2,1],[],[]]}"#,
        ),
        (
            "a.json",
            r#"[{"one": [[1,2],[2,1],[]], "other": [[1,2],[1,2],[]]}, {"one": [[1],[2,1],[2]], "other": [[1,2],[1],[2]]}]"#,
        ),
        ("a.txt", "w....w\nwa..aw\nwwwwww"),
    ] {
        // Each question is answered in turn, once with its first meaning and once with its last.
        for pick in [<[Value]>::first, <[Value]>::last] {
            let mut reading = json!({"options": {}});
            let answered = (0..5).any(|asked| {
                let input =
                    json!({"files": [{"name": name, "text": text}], "readings": {name: reading}});
                let report = ask("report", json!({"input": input})).unwrap();
                let view = &report["view"]["packs"][0];
                let places = [
                    &view["diagnostics"][0],
                    &view["levels"][0]["diagnostics"][0],
                ];
                let Some(meanings) = places.iter().find_map(|found| found["meanings"].as_array())
                else {
                    assert!(
                        asked > 0 && report["puzzles"][0][0].is_object(),
                        "{text}: {view}"
                    );
                    return true;
                };
                if asked == 0 {
                    reading["from"] = view["format"].clone();
                }
                for (key, value) in pick(meanings).unwrap()["options"].as_object().unwrap() {
                    reading["options"][key] = value.clone();
                }
                false
            });
            assert!(answered, "{text}: {reading}");
        }
    }
}
