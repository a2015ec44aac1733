//! Living with puzzlepipe in CI.

use serde_json::json;

use crate::harness::{Folder, HARD};

#[test]
fn severities_can_be_changed() {
    let folder = Folder::new();
    folder.run("check bad/ragged-row.txt").ends(0);
    folder
        .run("check bad/ragged-row.txt --deny warnings")
        .says(1, "error[ragged-row]");
    folder
        .run("check bad/ragged-row.txt --severity ragged-rows=off")
        .says(2, "did you mean `ragged-row`");
    folder
        .config(
            "'bad/unsolvable.txt'",
            "{ type = 'prune-check' }",
            "[severity]\nunsolvable = 'note'",
        )
        .run("run")
        .says(0, "note[unsolvable]");
}

#[test]
fn a_baseline_suppresses_known_diagnostics_wherever_they_move() {
    let folder = Folder::new();
    folder
        .write("p/a.txt", "Dead;a.b;1\nBroken;a.?;1\nFine;a.a;1\n")
        .run("check p --baseline p/known.json --update-baseline")
        .ends(0);
    folder
        .write("p/a.txt", "Fine;a.a;1\nBroken;a.?;1\n")
        .write("p/b.txt", "New;b.b;1\nRenamed;a.b;1\n");
    folder
        .run("check p --baseline p/known.json")
        .says(0, "2 in the baseline");
    folder
        .write("p/c.txt", "Copy;a.b;1\n")
        .run("check p --baseline p/known.json")
        .says(1, "1 error, 2 in the baseline");
    folder.run("check p --baseline missing.json").ends(2);
}

#[test]
fn check_fails_on_stale_files_and_writes_nothing() {
    let folder = Folder::new();
    folder.config(
        "'packs/vexed.ini'",
        "{ type = 'emit', format = 'vxl', output = 'out/{stem}.vxl' }",
        "[[report]]\nformat = 'junit'\noutput = 'out/r.xml'",
    );
    folder.run("run --check").says(1, "is missing");
    assert!(folder.list("out").is_empty());
    folder.run("run").ends(0);
    assert_eq!(folder.list("out"), ["r.xml", "vexed.vxl"]);
    folder.run("run --check").ends(0);
    folder
        .write("out/vexed.vxl", "old")
        .run("run --check")
        .says(1, "is out of date");
    assert_eq!(folder.read("out/vexed.vxl"), "old");
}

#[test]
fn a_cache_spares_searches_but_is_never_trusted_blindly() {
    let folder = Folder::new();
    let solve =
        |flags: &str| folder.run(&format!("solve packs --cache kept --report json {flags}"));
    let first = solve("");
    first.says(0, "cache: 0 reused, 9 searched");
    let second = solve("");
    second.says(0, "cache: 9 reused, 0 searched");
    assert_eq!(first.out, second.out);
    // A stored solution moves single balls.
    solve("--rule water").says(1, "7 reused, 2 searched");

    for shelf in folder.list("kept") {
        for entry in folder
            .list(&format!("kept/{shelf}"))
            .iter()
            .map(|entry| format!("kept/{shelf}/{entry}"))
        {
            folder.write(
                &entry,
                folder
                    .read(&entry)
                    .replace("\"length\":7", "\"length\":6")
                    .replace("advice", "adv"),
            );
        }
    }
    let repaired = solve("");
    repaired.says(0, "6 reused, 3 searched");
    assert_eq!(repaired.out, first.out);

    let hard = |flags: &str| {
        folder.pipe(
            &format!("solve - --cache kept {flags}"),
            format!("Hard;{HARD};30"),
        )
    };
    for (flags, words) in [
        ("--time-limit 1ms", "1 searched"),
        ("--time-limit 1ms", "1 searched"),
        ("--max-states 9", "1 searched"),
        ("--max-states 9", "1 reused"),
        ("--max-states 10", "1 searched"),
    ] {
        hard(flags).says(0, words);
    }
}

#[test]
fn shards_merge_into_the_report_of_one_run() {
    let folder = Folder::new();
    let check = "check packs bad --solve --max-states 50000";
    (1..=3).for_each(|shard| {
        _ = folder.run(&format!(
            "{check} --shard {shard}/3 --report json -o s{shard}"
        ))
    });
    for form in [
        "text", "json", "junit", "sarif", "github", "gitlab", "markdown", "html",
    ] {
        let (merged, whole) = (
            folder.run(&format!("merge s3 s1 s2 --report {form}")),
            folder.run(&format!("{check} --report {form}")),
        );
        assert!(
            merged.exit == 1 && merged.out == whole.out,
            "{form}: {merged}\n{whole}"
        );
    }
    folder.run("merge s1 s3").says(2, "missing shard: 2/3");
    folder
        .run("merge s1 s2 s2 s3")
        .says(2, "shard 2/3 is repeated");
    folder
        .run("check packs --shard 2/3 --report json -o other")
        .ends(0);
    folder
        .run("merge s1 other s3")
        .says(2, "not shards of the same run");
    assert_eq!(
        folder
            .run("check packs/vexed.ini --shard 2/3 --report json")
            .column("/index"),
        json!([2])
    );
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    let folder = Folder::new();
    let with = |jobs: u32| {
        folder
            .run(&format!(
                "solve packs bad --max-states 200000 --report json --jobs {jobs}"
            ))
            .ends(1)
    };
    assert_eq!(with(1), with(4));
}
