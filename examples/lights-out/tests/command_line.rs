//! The new game gets all that a built-in one gets.

use std::fs;
use std::process::Command;

use serde_json::Value;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Standard output and then standard error, of a run that must end with `exit`.
    #[track_caller]
    fn run(&self, line: &str, exit: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlepipe-lights-out"));
        let output = command
            .args(line.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(exit), "{line}: {text}");
        text
    }
}

#[test]
fn the_fourth_game_is_checked_solved_repaired_and_converted() {
    let folder = Folder::new();
    folder.write(
        "pack.lights",
        "lights .*./***/.*. 1 Cross\nlights **./*.*/.** -\n",
    );
    assert!(
        folder
            .run("check pack.lights", 1)
            .contains("solution-incomplete")
    );
    let report: Value =
        serde_json::from_str(&folder.run("solve pack.lights --report json", 1)).unwrap();
    let outcome = &report["packs"][0]["levels"][1]["outcome"];
    assert_eq!(
        (&outcome["status"], &outcome["length"]),
        (&"optimal".into(), &2.into())
    );

    folder.run("fix pack.lights", 0);
    assert_eq!(
        folder.read("pack.lights"),
        "lights .*./***/.*. 5 Cross\nlights **./*.*/.** -\n"
    );
    folder.run("convert pack.lights --to json -o pack.json", 0);
    assert_eq!(
        folder.run("convert pack.json --to lights", 0),
        folder.read("pack.lights")
    );
}

#[test]
fn a_games_own_file_is_described_fixed_and_extended() {
    let folder = Folder::new();
    let text = "rooms:\n# The first\n- id: 1\n  bulbs: [0, 1, 0, 1, 1, 1, 0, 1, 0]\n  par: 0\n";
    folder.write("game.yml", text);
    assert!(
        folder
            .run("describe game.yml", 0)
            .contains("lights = \"$.bulbs\"")
    );
    folder.run("fix game.yml", 0);
    let fixed = text.replace("par: 0", "par: 1");
    assert_eq!(folder.read("game.yml"), fixed);
    folder.run(
        "generate lights-out --count 2 --seed 1 --append game.yml",
        0,
    );
    assert!(
        folder
            .read("game.yml")
            .starts_with(&format!("{fixed}- id: 2\n  bulbs: ["))
    );
    assert!(
        folder
            .run("check game.yml --solve", 0)
            .contains("3 levels, 3 optimal")
    );
}

#[test]
fn its_stage_and_its_code_work_in_a_config() {
    let folder = Folder::new();
    folder.write("pack.lights", "lights **./*.*/.** -\n");
    let stages = "stage = [{ type = 'parse', inputs = 'pack.lights' }, { type = 'need-titles' }]";
    folder.write(
        "puzzlepipe.toml",
        &format!("{stages}\n[severity]\nuntitled = 'error'\n"),
    );
    assert!(folder.run("run", 1).contains("error[untitled]"));
    assert!(
        folder
            .run("explain untitled", 0)
            .contains("Give it a title.")
    );
    assert!(folder.run("schema config", 0).contains("need-titles"));
}

#[test]
fn its_option_is_a_flag_a_key_and_a_part_of_the_cache_key() {
    let folder = Folder::new();
    folder.write("pack.lights", "lights **./*.*/.** -\n");
    assert!(
        folder
            .run("solve pack.lights --cache kept", 0)
            .contains("\n  19\n")
    );
    assert!(
        folder
            .run("solve pack.lights --cache kept --backwards", 0)
            .contains("\n  91\n")
    );
    let stages = "stage = [{ type = 'parse', inputs = 'pack.lights' }, { type = 'solve', backwards = true }]";
    folder.write("puzzlepipe.toml", stages);
    let report = folder.run("run --cache kept --report json", 0);
    assert!(
        report.contains(r#""solution":"91""#) && report.contains("1 reused"),
        "{report}"
    );

    folder.run("man manual", 0);
    for text in [
        folder.run("solve --help", 0),
        folder.run("schema config", 0),
        folder.read("manual/puzzlepipe-solve.1"),
    ] {
        assert!(text.contains("List presses from light 9"), "{text}");
    }
    assert!(folder.run("list", 0).contains("--backwards"));
}

#[test]
fn it_has_a_sample_and_a_generator() {
    let folder = Folder::new();
    assert!(folder.run("init", 0).contains("packs/sample.lights"));
    folder.run(
        "generate lights-out --presses 4 --count 5 -o packs/new.lights",
        0,
    );
    let solutions = folder.read("packs/new.lights");
    let lengths: Vec<_> = solutions
        .lines()
        .map(|line| line.split(' ').nth(2).unwrap().len())
        .collect();
    assert_eq!(lengths, [4; 5]);
    assert!(
        folder
            .run("run", 0)
            .contains("packs/new.lights (lights): 5 levels, 5 optimal; no errors")
    );
}

#[test]
fn the_walk_through_shows_this_code_and_its_commands_run() {
    let without_layout = |code: &str| code.replace(|c: char| c.is_whitespace() || c == ',', "");
    let code = [
        include_str!("../src/lib.rs"),
        include_str!("../src/main.rs"),
        include_str!("../src/game.rs"),
        include_str!("../src/layout.rs"),
        include_str!("../src/stage.rs"),
    ];
    let code = without_layout(&code.concat());
    let folder = Folder::new();
    let page = include_str!("../../../docs/guides/plugin.md");
    let mut commands = 0;
    for block in page.split("\n```").skip(1).step_by(2) {
        if let Some(shown) = block.strip_prefix("rust\n") {
            for part in shown.split("\n\n") {
                assert!(code.contains(&without_layout(part)), "{part}");
            }
        }
        for line in block
            .lines()
            .filter_map(|line| line.strip_prefix("puzzlepipe-lights-out "))
        {
            folder.run(line, 0);
            commands += 1;
        }
    }
    assert!(commands >= 3);
}

#[test]
fn the_fourth_game_is_drawn_analysed_and_compared() {
    let folder = Folder::new();
    folder.write("a.lights", "lights .*./***/.*. 5 Cross\n");
    folder.write("b.lights", "lights **./*.*/.** - Cross\n");
    assert!(folder.run("show a.lights", 0).contains("* * *"));
    assert!(
        folder
            .run("convert a.lights --to svg", 0)
            .contains(">Cross<")
    );
    assert!(
        folder
            .run("solve a.lights --after 1", 0)
            .contains("optimal in 2 moves")
    );
    assert!(
        folder
            .run("diff a.lights b.lights --solve", 1)
            .contains("1 move → optimal in 2 moves")
    );
    let report: Value =
        serde_json::from_str(&folder.run("analyse b.lights --report json", 0)).unwrap();
    let analysis = &report["packs"][0]["levels"][0]["analysis"];
    // Every pattern of nine lights can be reached, and two presses can be made in either order.
    assert_eq!(
        (&analysis["positions"], &analysis["shortest_solutions"]),
        (&512.into(), &2.into())
    );
}
