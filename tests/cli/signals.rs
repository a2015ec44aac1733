//! Ctrl-C, and edits that are saved while a command is at work.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};

use serde_json::Value;

use crate::harness::{Folder, HARD, Ran, Start};

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

/// Runs `line`, and does something once its first search has ended.
fn while_searching(folder: &Folder, line: &str, act: impl FnOnce(&Child)) -> Ran {
    let mut child = folder.command(&format!("{line} --jobs 1 -v")).start();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.by_ref().any(|line| line.unwrap().contains("searched")));
    act(&child);
    let rest = std::thread::spawn(move || log.map(|line| line.unwrap() + "\n").collect());
    let ran = child.finish();
    Ran {
        err: rest.join().unwrap(),
        ..ran
    }
}

fn slow_pack() -> String {
    format!("Low;a..a;1\n{}", format!("Hard;{HARD};30\n").repeat(500))
}

#[test]
fn a_signal_reports_what_is_finished_and_writes_no_pack() {
    let folder = Folder::new();
    let report = "[[report]]\nformat = 'junit'\noutput = 'junit.xml'";
    folder.write("in.txt", slow_pack());
    folder.config(
        "'in.txt'",
        "{ type = 'solve' }, { type = 'emit', output = 'out/{stem}.txt' }",
        report,
    );
    for signal in ["INT", "TERM"] {
        let ran = while_searching(&folder, "run --report json", |child| send(signal, child));
        assert_eq!(
            (ran.exit, &ran.json()["summary"]["interrupted"]),
            (130, &true.into())
        );
        assert_eq!(ran.column("/outcome/status")[0], "optimal");
        assert!(folder.list("out").is_empty());
        assert!(
            folder
                .read("junit.xml")
                .contains("<error message=\"the run was interrupted\"")
        );
    }
}

#[test]
fn an_interrupted_command_claims_nothing() {
    let folder = Folder::new();
    folder.write("in.txt", slow_pack());
    let ran = while_searching(&folder, "check in.txt --solve", |child| send("INT", child));
    ran.says(130, "interrupted, not fully checked");
    assert!(!ran.out.contains("no errors"), "{ran}");

    let ran = while_searching(&folder, "fix in.txt", |child| send("INT", child));
    ran.says(130, "interrupted, not fully checked");
    assert!(!ran.out.contains("Changed"), "{ran}");
    assert_eq!(folder.read("in.txt"), slow_pack());
}

#[test]
fn a_report_that_is_being_printed_is_finished() {
    let folder = Folder::new();
    let mut child = folder
        .write("in.txt", "A;a.b;1\n".repeat(5000))
        .command("check in.txt --report json")
        .start();
    let mut out = child.stdout.take().unwrap();
    let mut bytes = vec![0; 100];
    out.read_exact(&mut bytes).unwrap();
    send("INT", &child);
    // Longer than work is given to stop.
    std::thread::sleep(std::time::Duration::from_millis(1500));
    out.read_to_end(&mut bytes).unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&bytes).unwrap()["summary"]["errors"],
        5000
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_signal_ends_the_wait_for_a_pipe_and_leaves_nothing_behind() {
    let folder = Folder::new();
    assert!(
        Command::new("mkfifo")
            .arg(folder.path("pipe"))
            .status()
            .unwrap()
            .success()
    );
    folder.config(
        "'packs/vexed.ini'",
        "{ type = 'emit', output = 'out/{stem}.ini' }",
        "",
    );
    let mut child = folder.command("run -o pipe").start();
    while folder.list("out").is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    send("INT", &child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!folder.path("out").exists());
}

#[test]
fn an_edit_that_is_saved_meanwhile_is_kept() {
    let folder = Folder::new();
    let pack = format!("Low;a..a;1\n{}", format!("Hard;{HARD};99\n").repeat(2));
    let edited = format!("{pack}Added;a.a;1\n");
    folder.write("a.txt", &pack).write("b.txt", "Low;b..b;1\n");
    let ran = while_searching(&folder, "fix a.txt b.txt --time-limit 1s", |_| {
        _ = folder.write("a.txt", &edited)
    });
    ran.says(2, "a.txt was changed while this run was working");
    assert_eq!(
        (folder.read("a.txt"), folder.read("b.txt")),
        (edited.clone(), "Low;b..b;1\n".to_owned())
    );

    folder.write("a.txt", &pack);
    let line = "convert a.txt --to android -o a.txt --solve --time-limit 1s";
    while_searching(&folder, line, |_| _ = folder.write("a.txt", &edited))
        .says(2, "was changed while");
    assert_eq!(folder.read("a.txt"), edited);
}
