//! No default turns a file into less.

use crate::harness::Folder;

#[test]
fn a_shape_that_the_model_lacks_is_not_converted_away() {
    for (text, flags) in [
        (
            r#"{"levels":[{"tubes":[{"values":["a","b"]},{"values":["b","a"]},{"values":[]}]}]}"#,
            "--to ballsort --bottom-first --rule ball",
        ),
        (r#"{"tubes":[[1,2],[2,1],[]]}"#, "--to ballsort"),
        (r#"{"tubes":[[1,2],[2,1],[]]}"#, "--to json"),
        (
            r#"{"tubes":[["a","b"],["b","a"],[]]}"#,
            "--to ballsort --top-first --rule ball",
        ),
        (
            r#"{"easy":[{"board":"a.a"}],"hard":[{"board":"b..b"}]}"#,
            "--to vexed-json",
        ),
    ] {
        let folder = Folder::empty();
        folder.write("game.json", text);
        let line = format!("convert game.json {flags} -o game.json");
        folder.run(&line).says(2, "would be lost or changed");
        assert_eq!(folder.read("game.json"), text);
        folder.run(&format!("{line} --force")).ends(0);
        folder
            .run("convert game.json --to json --solve -o game.json")
            .ends(0);
    }
}

#[test]
fn a_report_replaces_a_pack_only_by_force() {
    let folder = Folder::empty();
    folder
        .write("a.txt", "A;a.a;1\n")
        .write("other/b.txt", "B;b.b;1\n");
    for line in [
        "check a.txt -o other/b.txt",
        "solve a.txt --also json=other/b.txt",
        "diff a.txt a.txt -o other/b.txt",
    ] {
        folder.run(line).says(2, "other/b.txt is a pack");
    }
    assert_eq!(folder.read("other/b.txt"), "B;b.b;1\n");
    folder.run("check a.txt -o other/b.txt --force").ends(0);
    assert!(folder.read("other/b.txt").contains("no errors"));
}

#[test]
fn an_output_replaces_its_earlier_version_and_no_other_pack_beside_the_inputs() {
    let folder = Folder::empty();
    let line = "convert 'd/*.ini' --to android -o d";
    folder.write("d/a.ini", "[Level]\nboard=a~a\npar=1\ntitle=One\n");
    for (text, loss) in [
        ("Mine;b..b;2\n", "level 1 `Mine`"),
        ("One;a.a;1\n# mine\n", "line 2"),
    ] {
        folder.write("d/a.txt", text).run(line).says(2, loss);
        assert_eq!(folder.read("d/a.txt"), text);
    }
    folder.run(&format!("{line} --force")).ends(0);
    folder
        .write("d/a.ini", "[Level]\nboard=a~~a\npar=2\ntitle=One\n")
        .run(line)
        .ends(0);
    assert_eq!(folder.read("d/a.txt"), "One;a..a;2\n");
}
