//! The new game gets every command.

use std::fs;
use std::process::Command;

#[test]
fn the_fourth_game_is_checked_solved_mended_and_converted() {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("pack.lights");
    fs::write(&pack, "lights .*./***/.*. 1 Cross\nlights **./*.*/.** -\n").unwrap();
    let run = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlepipe-lights-out"));
        let output = command.args(line.split(' ')).current_dir(&folder).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };

    let (exit, text) = run("check pack.lights");
    assert!(exit == 1 && text.contains("solution-incomplete"), "{text}");
    let report: serde_json::Value = serde_json::from_str(&run("solve pack.lights --report json").1).unwrap();
    let outcome = &report["packs"][0]["levels"][1]["outcome"];
    assert_eq!((&outcome["status"], &outcome["length"]), (&"optimal".into(), &2.into()));

    assert_eq!(run("fix pack.lights").0, 0);
    assert_eq!(fs::read_to_string(&pack).unwrap(), "lights .*./***/.*. 5 Cross\nlights **./*.*/.** -\n");
    assert_eq!(run("convert pack.lights --to json -o pack.json").0, 0);
    assert_eq!(run("convert pack.json --to lights").1, fs::read_to_string(&pack).unwrap());

    let config = "[[stage]]\ntype = 'parse'\ninputs = ['pack.lights']\n[[stage]]\ntype = 'need-titles'\n[severity]\nuntitled = 'error'\n";
    fs::write(folder.path().join("puzzlepipe.toml"), config).unwrap();
    assert_eq!(run("run").0, 1);
    assert!(run("explain untitled").1.contains("Give it a title."));
    assert!(run("schema config").1.contains("need-titles") && run("list").1.contains("lights-out"));
}
