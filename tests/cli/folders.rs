//! Which files of a folder are checked, and that none is skipped in silence.

use crate::harness::Folder;

const GOOD: &str = "Easy;a.a;1\n";
const BAD: &str = "Lonely;a.b;1\n";

#[test]
fn a_file_that_nearly_fits_has_the_same_errors_in_a_folder_as_when_named() {
    for (name, text) in [
        ("2.csv", "red,red,blue\nblue,red,bleu\n,,\n"),
        ("level7", "a b a\nb a a\n-\n"),
        ("spare.txt", "a b a\nb b a\na\n"),
        ("b.lvl", "#####\n#a.a#\n#####\n\n#####\n#a.b#\n#####\n"),
        ("deal", "11010-1201-31113-12011-10011 1\n"),
        ("line", "Level 1...X../...b../.b.XX./.a.a..;2\n"),
        ("cut.json", r#"{"jars":[[1,2"#),
        ("empty.json", ""),
        (
            "sum.json",
            r#"{"checksum":"ab","levels":[{"tubes":[[1,2,1],[2,1,1],[]]}]}"#,
        ),
        (
            "packs.json",
            r#"{"version":1,"packs":[{"levels":[{"tubes":[[1,2,1],[2,1,1],[]]}]}]}"#,
        ),
        (
            "schema.json",
            r#"{"$schema":"https://json-schema.org/x","tubes":[[1,2,1],[2,1,1],[]]}"#,
        ),
    ] {
        let folder = Folder::empty();
        folder.write(&format!("in/{name}"), text);
        let named = folder.run(&format!("check in/{name}")).ends(1);
        assert_eq!(folder.run("check in").ends(1), named);
    }
}

#[test]
fn other_files_pass_and_are_listed_with_the_reason() {
    let folder = Folder::empty();
    let notes = "Ideas\n\nThe first level teaches the slide.\nKeep it small.\nLike this one:\n#####\n#a.b#\n#####\n\nMore to come.\n";
    folder
        .write("in/good.txt", GOOD)
        .write("in/ideas.txt", notes)
        .write("in/words", "cat\ndog\nbird\n")
        .write("in/meta.json", r#"{"docs":"doc/api/policy.md"}"#)
        .write("in/good.txt~", BAD)
        .write("in/.hidden.txt", BAD)
        .write("in/page.md", BAD);
    let ran = folder.run("check in -v");
    for line in [
        "in/words: it comes near no format",
        "in/good.txt~: it is an editor's backup",
        "in/.hidden.txt: it is hidden",
        "in/page.md: files of its kind are read only when they are named",
        "note: skipped, since no format fits: in/ideas.txt, in/meta.json",
        "1 level in 1 pack",
    ] {
        ran.says(0, line);
    }
    folder.run("check in/good.txt~").ends(1);
}

#[test]
fn our_own_files_are_no_packs_and_a_report_may_replace_them() {
    let folder = Folder::new();
    folder.write("packs/bad.txt", BAD);
    folder
        .run("check packs --baseline packs/known.json --update-baseline")
        .ends(0);
    folder.write("packs/schema.json", folder.run("schema pack").ends(0));
    let extent = "10 levels in 4 packs";
    for _ in 0..2 {
        for form in [
            "text", "json", "junit", "sarif", "github", "gitlab", "markdown", "html",
        ] {
            let line = format!(
                "solve packs --cache packs/cache --shard 1/1 --report {form} -o packs/as-{form}"
            );
            folder.run(&line).says(1, extent);
        }
        folder
            .run("diff packs/vexed.ini packs/bad.txt --report json -o packs/diff.json")
            .ends(1);
        folder
            .run("diff packs/vexed.ini packs/bad.txt -o diff.txt")
            .ends(1);
        for line in [
            "solve packs/vexed.ini --steps",
            "solve packs/rounds.voltorb",
            "analyse packs/ballsort.json",
        ] {
            folder.run(&format!("{line} -o report.txt")).ends(0);
        }
    }
    folder.run("check packs").says(1, extent);
}

#[test]
fn what_git_ignores_is_left_out_unless_it_is_named_or_tracked() {
    let folder = Folder::empty();
    folder
        .write("good.txt", GOOD)
        .write("tmp/old.txt", BAD)
        .write("sub/draft.txt", BAD);
    folder
        .write(".gitignore", "tmp\n")
        .write("sub/.gitignore", "draft*\n")
        .git("init");
    folder.run("check . -v").says(0, "./tmp: git ignores it");
    folder.run("check '**/*.txt'").says(0, "1 level in 1 pack");
    folder.run("check tmp").ends(1);
    folder.run("check sub/draft.txt").ends(1);
    folder.git("add --force tmp/old.txt");
    folder.run("check .").says(1, "2 levels in 2 packs");
}

#[test]
fn exclude_takes_names_paths_and_folders() {
    let folder = Folder::empty();
    for name in ["in/deep/draft-1.txt", "in/old/a.txt", "in/b.txt"] {
        folder.write(name, BAD);
    }
    let config = "[[stage]]\ntype = 'parse'\ninputs = ['in']\nexclude = ['draft-*', 'in/old/', './in/b.txt']\n";
    folder
        .write("in/deep/b.txt", GOOD)
        .write("puzzlepipe.toml", config);
    folder.run("check").says(0, "1 level in 1 pack");
    folder
        .write("puzzlepipe.toml", config.replace("draft-*", "["))
        .run("check")
        .says(2, "is not a glob");
}

#[test]
fn init_leaves_out_a_broken_file_and_a_later_pack_is_checked() {
    let folder = Folder::empty();
    folder
        .write("top.txt", GOOD)
        .write("levels/easy/1.json", r#"{"tubes":["ab","ba",""]}"#)
        .write("levels/hard/2.json", r#"{"tub"#)
        .write("levels/meta.json", r#"{"a":1}"#)
        .write("tmp/old.txt", BAD)
        .write(".gitignore", "tmp\n")
        .git("init");
    folder
        .run("init")
        .says(0, "left out levels/hard/2.json, which has no valid level");
    assert!(!folder.read("puzzlepipe.toml").contains("tmp"));
    folder.run("run").ends(0);
    folder.write("levels/hard/2.json", r#"{"tubes":["abb","baa",""]}"#);
    let ran = folder.run("run");
    assert!(ran.exit == 0 && !ran.err.contains("skipped"), "{ran}");
    folder
        .write("later.ini", "[Level]\nboard=a~b\n")
        .run("run")
        .says(1, "later.ini");
}

#[cfg(unix)]
#[test]
fn the_name_of_a_file_stays_text() {
    let folder = Folder::empty();
    folder
        .write("in/a\n\x1b[31m.txt", BAD)
        .write("in/b\n\x1b[31m", "words");
    std::os::unix::fs::symlink("nowhere", folder.path("in/c\n\x1b[31m.txt")).unwrap();
    for form in ["text", "junit", "markdown", "github"] {
        let printed = folder
            .run(&format!("check in -v --report {form}"))
            .to_string();
        assert!(!printed.contains('\x1b'), "{printed}");
        assert!(
            !printed
                .lines()
                .any(|line| line.contains("[31m") && !line.contains("in/")),
            "{printed}"
        );
    }
}
