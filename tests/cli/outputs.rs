//! Nothing of the user's is lost, and only sound packs are written.

use crate::harness::{Folder, Start};

const CHECKS: &str = "{ type = 'validate' }, { type = 'prune-check' }, { type = 'verify' }";
const WITH_SOLUTION: &str = "; 0\n[Level]\nboard=10/10/10/10/10/3a~a4/10/10\nsolution=dF\n";

/// Two packs that have been emitted once, as Android files with an index.
fn project(emit_keys: &str, rest: &str) -> Folder {
    let folder = Folder::new();
    let stages = format!(
        "{CHECKS}, {{ type = 'emit', format = 'android', output = 'out/{{stem}}.txt', {emit_keys} }}"
    );
    folder
        .write("in/a.txt", "A;a.a;1\n")
        .write("in/b.txt", "B;b.b;1\n")
        .config("'in'", &stages, rest);
    folder
        .run("run --update-baseline --baseline known.json")
        .ends(0);
    folder
}

#[test]
fn a_pack_with_an_error_keeps_its_old_output_and_its_line_in_the_index() {
    let folder = project("", "");
    folder
        .write("in/a.txt", "A;a.a;1\nDead;a.b;1\n")
        .write("in/b.txt", "B;b.b;1\nC;c..c;2\n");
    folder.run("run").says(1, "out/a.txt was not written");
    assert_eq!(folder.read("out/a.txt"), "A;a.a;1\n");
    assert_eq!(folder.read("out/levelsets.txt"), "a;1;;;\nb;2;;;\n");
}

#[test]
fn an_error_that_is_suppressed_lowered_or_allowed_holds_nothing_back() {
    for (keys, flags, exit) in [
        ("", "--severity unsolvable=warning", 0),
        ("", "--baseline known.json --update-baseline", 0),
        ("allow-errors = true", "", 1),
    ] {
        let folder = project(keys, "");
        folder
            .write("in/a.txt", "Dead;a.b;1\n")
            .run(&format!("run {flags}"))
            .ends(exit);
        assert_eq!(folder.read("out/a.txt"), "Dead;a.b;1\n", "{keys}{flags}");
    }
}

#[test]
fn a_broken_solution_holds_back_only_the_output_that_keeps_it() {
    let folder = Folder::new();
    let emit =
        |kind: &str| format!("{{ type = 'emit', output = '{kind}.ini', solutions = '{kind}' }}");
    let stages = format!(
        "{{ type = 'solve' }}, {{ type = 'verify' }}, {}, {}",
        emit("found"),
        emit("stored")
    );
    folder
        .config("'bad/solution-illegal-move.ini'", &stages, "")
        .run("run")
        .ends(1);
    folder.run("check found.ini").ends(0);
    assert!(!folder.path("stored.ini").exists());
}

#[test]
fn a_report_that_cannot_be_written_leaves_the_old_outputs() {
    let folder = project("", "");
    folder.write("in/a.txt", "New;a.a;1\n");
    folder
        .run("run -o in/b.txt/report.txt")
        .says(2, "can't write in/b.txt/report.txt");
    if cfg!(target_os = "linux") {
        folder.run("run -o /dev/full").says(2, "No space left");
    }
    assert_eq!(folder.read("out/a.txt"), "A;a.a;1\n");
    assert_eq!(folder.list("out"), ["a.txt", "b.txt", "levelsets.txt"]);
}

#[test]
fn a_report_replaces_no_file_that_the_run_reads() {
    let folder = project("", "");
    folder
        .write("typo.json", "{\"tubes\": [[\"a\"] []]}")
        .run("check in --report json -o shard.json")
        .ends(0);
    for (line, file) in [
        ("check typo.json", "typo.json"),
        ("check out/a.txt", "out/levelsets.txt"),
        ("check out", "in/../out/b.txt"),
        ("check in --baseline known.json", "known.json"),
        ("merge shard.json", "shard.json"),
        ("run", "puzzlepipe.toml"),
    ] {
        let before = folder.read(file);
        folder
            .run(&format!("{line} -o {file}"))
            .says(2, "a report would replace it");
        assert_eq!(folder.read(file), before);
    }
    for _ in 0..2 {
        folder
            .run("check in --report gitlab -o in/report.json")
            .ends(0);
    }
}

#[test]
fn a_conversion_in_place_must_lose_nothing_unless_forced() {
    let two_levels = format!("{WITH_SOLUTION}[Level]\nboard=b~b\n");
    for (text, flags, loss) in [
        (WITH_SOLUTION, "--to android", "can't hold stored solutions"),
        (
            &two_levels,
            "--to palm --level 1",
            "1 level would be left out",
        ),
        (
            "A;a.a;1\nBad;?;1\n",
            "--to android --skip-bad-levels",
            "1 level would be left out",
        ),
        (
            "A;a.a;1\n# by Ann\n",
            "--to android",
            "line 2 would be lost or changed: `# by Ann`",
        ),
        ("A;a.a;1 // easy\n", "--to android", "easy`"),
        ("[Level]\nboard=a~a ; easy\n", "--to palm", "easy`"),
        (
            "{\"tubes\": [[1], [1]]} // easy\n",
            "--to ballsort",
            "easy`",
        ),
        (
            "03111-20130-11111-11100-10121 # easy\n",
            "--to voltorb",
            "easy`",
        ),
    ] {
        let folder = Folder::new();
        let line = format!("convert pack {flags} -o ./pack");
        folder.write("pack", text).run(&line).says(2, loss);
        assert_eq!(folder.read("pack"), text);
        folder.run(&format!("{line} --force"));
        assert_ne!(folder.read("pack"), text);
    }
    let folder = Folder::new();
    folder
        .write("pack", WITH_SOLUTION)
        .run("convert pack --to vxl -o pack")
        .ends(0);
    assert_eq!(folder.read("pack"), "0;;10/10/10/10/10/3a~a4/10/10;dF\n");
}

#[test]
fn conversions_at_the_same_time_all_get_their_line_in_the_index() {
    let folder = Folder::new();
    let start = |number| {
        folder.write(&format!("p{number}.txt"), "A;a.a;1\n");
        folder
            .command(&format!("convert p{number}.txt --to android -o out/"))
            .start()
    };
    let children: Vec<_> = (0..8).map(start).collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.read("out/levelsets.txt").lines().count(), 8);
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_refused_and_a_link_to_nothing_is_followed() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    std::fs::set_permissions(
        folder.write("low.txt", "A;a..a;1\n").path("low.txt"),
        PermissionsExt::from_mode(0o444),
    )
    .unwrap();
    folder.run("fix low.txt").says(2, "read-only");
    folder
        .run("convert packs/vexed.ini --to palm -o low.txt")
        .says(2, "read-only");
    assert_eq!(folder.read("low.txt"), "A;a..a;1\n");

    symlink("later.txt", folder.path("link.txt")).unwrap();
    folder
        .run("convert low.txt --to android -o link.txt")
        .ends(0);
    assert!(folder.path("link.txt").is_symlink());
    assert_eq!(folder.read("later.txt"), "A;a..a;1\n");
}

#[test]
fn a_checkout_with_crlf_is_up_to_date_unless_a_line_ending_is_named() {
    for (keys, exit) in [("", 0), ("line-ending = 'lf'", 1)] {
        let folder = project(keys, "");
        for name in ["out/a.txt", "out/levelsets.txt"] {
            folder.write(name, folder.read(name).replace('\n', "\r\n"));
        }
        folder.run("run --check").ends(exit);
    }
}

#[test]
fn the_output_of_a_deleted_pack_is_named_and_kept() {
    let folder = project("", "");
    std::fs::remove_file(folder.path("in/b.txt")).unwrap();
    folder.write("out/README.md", "Not an output.");
    let ran = folder.run("run --check");
    ran.says(0, "warning[stale-output]: out/b.txt fits");
    ran.says(0, "1 level in 1 pack: no errors, 1 warning");
    folder.run("run --deny warnings").ends(1);
    assert!(
        !folder
            .run("run --severity stale-output=off --report json")
            .ends(0)
            .contains("b.txt")
    );
    assert_eq!(folder.read("out/b.txt"), "B;b.b;1\n");
}

#[test]
fn convert_takes_placeholders_joins_and_picks() {
    let folder = Folder::new();
    folder
        .write("in/a.txt", "A;a.a;1\nB;b.b;1\nC;c.c;1\n")
        .write("in/d.txt", "D;d.d;1\n");
    folder
        .run("convert in --to json -o all.json")
        .says(2, "pass `--join`");
    assert!(!folder.path("all.json").exists());
    folder
        .run("convert in --to android -o all.txt --join --level 1,3")
        .ends(0);
    assert_eq!(folder.read("all.txt"), "A;a.a;1\nC;c.c;1\nD;d.d;1\n");
    folder
        .run("convert in/a.txt --to json -o 'x.{ext}'")
        .ends(0);
    folder.run("check x.json").says(0, "3 levels");
    folder
        .run("convert in/a.txt --to json -o 'x.{exd}'")
        .says(2, "did you mean `ext`");
}

#[test]
fn a_projects_own_files_are_not_stale() {
    let folder = Folder::empty();
    folder.run("init").ends(0);
    let report = "[[report]]\nformat = 'json'\noutput = 'report.json'";
    folder.config(
        "'packs'",
        "{ type = 'emit', format = 'json', output = '{stem}.json' }",
        report,
    );
    for line in ["run", "run --check"] {
        folder.run(&format!("{line} --deny warnings")).ends(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_the_shell_appends_to_keeps_its_lines() {
    let folder = Folder::new();
    let log = std::fs::File::options()
        .append(true)
        .open(folder.write("log", "earlier\n").path("log"))
        .unwrap();
    folder
        .command("check packs -o /dev/stdout")
        .stdout(log)
        .start()
        .finish()
        .ends(0);
    assert!(folder.read("log").starts_with("earlier\npacks/"));
}
