//! `diff`.

use serde_json::json;

use crate::harness::Folder;

fn versions() -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "old/p.txt",
            "A;a.a;1\nB;b..b;2\nC;c...c;3\nD;d.d/XXX/...;1\nE;ab.b/XX.a;4\n",
        )
        .write(
            "new/p.txt",
            "<b>A;a.a;1\nC;c...c;3\nD;d.d/XXX/...;1\nE;ab..b/XXX.a;6\nF;e.X/Xe.;1\n",
        );
    folder
}

#[test]
fn each_kind_of_change_is_shown() {
    let folder = versions();
    for form in ["text", "markdown", "json"] {
        insta::assert_snapshot!(
            form,
            folder
                .run(&format!("diff old new --solve --report {form}"))
                .ends(1)
        );
    }
}

#[test]
fn a_conversion_is_the_same_pack() {
    let folder = Folder::new();
    for format in ["android", "vxl", "pdb", "grid", "json", "vexed-json"] {
        folder
            .run(&format!("convert packs/vexed.ini --to {format} -o other"))
            .ends(0);
        folder
            .run("diff packs/vexed.ini other")
            .says(0, "No differences");
    }
    // The writers frame a small board differently, which changes how its moves are written.
    folder.write("small.txt", "A;a.a;1\n");
    folder
        .run("convert small.txt --solve --to palm -o a.ini")
        .ends(0);
    folder
        .run("convert small.txt --solve --to grid -o a.grid")
        .ends(0);
    folder.run("diff a.ini a.grid").ends(0);
}

#[test]
fn the_packs_own_fields_and_whole_packs_count() {
    let folder = versions();
    let signed = |author: &str| format!("[General]\nAuthor={author}\n[Level]\nboard=a~a\n");
    folder
        .write("a.ini", signed("Ann"))
        .write("b.ini", signed("Bo"));
    folder
        .run("diff a.ini b.ini")
        .says(1, "author “Ann” → “Bo”");
    folder
        .write("new/q.txt", "A;a.a;1\n")
        .run("diff old new")
        .says(1, "q.txt was added");
    let ran = folder
        .write("empty", "")
        .run("diff empty a.ini --report json");
    assert_eq!(
        ran.json()["changes"],
        json!([{"old": null, "new": 1, "fields": [], "pack": 0}])
    );
}

#[test]
fn trouble_is_no_difference() {
    let folder = versions();
    folder.run("diff old missing").ends(2);
    folder
        .write("notes", "Dear diary")
        .run("diff notes new/p.txt")
        .says(2, "none of the formats");
    folder
        .run("diff old new -o new/p.txt")
        .says(2, "is read by this run");
    folder
        .write("old/p.txt", "A;a.a;1\nC;c.?.c;3\n")
        .run("diff old new")
        .says(1, "level 2 C: another puzzle");
}

#[test]
fn many_moved_levels_are_one_line() {
    let pack: String = (0..20_000)
        .map(|number| format!("L{number};a.a;1\n"))
        .collect();
    let folder = Folder::empty();
    folder
        .write("old.txt", &pack)
        .write("new.txt", format!("New;b..b;2\n{pack}"));
    folder
        .run("diff old.txt new.txt")
        .says(1, "levels 2–20001: were levels 1–20000");
}
