use puzzlepipe::api::Encoding;

use crate::harness::Folder;

#[track_caller]
fn assert_repairs(flags: &str, before: &str, after: &str) {
    for encoding in [Encoding::Utf8, Encoding::Utf16Le, Encoding::Windows1252] {
        let folder = Folder::new();
        folder
            .write("pack", encoding.encode(before).unwrap())
            .run(&format!("fix pack {flags}"))
            .ends(0);
        assert_eq!(
            String::from_utf8_lossy(&folder.bytes("pack")),
            String::from_utf8_lossy(&encoding.encode(after).unwrap())
        );
        assert_eq!(folder.bytes("pack"), *encoding.encode(after).unwrap());
        folder.run("check pack --solve").ends(0);
    }
}

#[test]
fn only_the_broken_values_change() {
    let palm = |solution: &str| {
        format!(
            "; Café\r\n[Level]\r\n  board = ~a~~a\r\n  solution = {solution} ; ok\r\n  title = Same  \r\n\u{1a}"
        )
    };
    assert_repairs("", &palm("bAbAcA"), &palm("bAcA"));
    assert_repairs("", &palm("BaaAbAcA"), &palm("BaaAbAcA"));
    assert_repairs("", "A;a...a; 2 \rB;b..b;9\r", "A;a...a; 3 \rB;b..b;9\r");
    assert_repairs("", "0;A;a~1/1~1/1a1;a\n", "0;A;a~1/1~1/1a1;aA\n");
    assert_repairs(
        "",
        "{\"par\": 0, /* é */ \"tubes\": [\"aaa\", \"a\"],}",
        "{\"par\": 1, /* é */ \"tubes\": [\"aaa\", \"a\"],}",
    );
}

#[test]
fn shorten_and_fill_go_further() {
    assert_repairs("--shorten", "A;a..a;9\n", "A;a..a;2\n");
    assert_repairs(
        "--shorten",
        "[Level]\nboard=~a~1/2~1/2a1\nsolution=BaaAbA\n",
        "[Level]\nboard=~a~1/2~1/2a1\nsolution=bA\n",
    );
    assert_repairs(
        "--fill",
        "[Level]\r\n\tboard=a~1/1~1/1a1\r\ntitle=é",
        "[Level]\r\n\tboard=a~1/1~1/1a1\r\n\tsolution=aA\r\ntitle=é",
    );
    assert_repairs("--fill", "A,a..a\n", "A,a..a,2\n");
    assert_repairs(
        "--fill",
        "{\"tubes\": [\"aaa\", \"a\"]}",
        "{\"tubes\": [\"aaa\", \"a\"], \"solution\": \"2>1\"}",
    );
    assert_repairs(
        "--fill",
        "{\"solution\": null, \"tubes\": [\"aaa\", \"a\"]}",
        "{\"solution\": \"2>1\", \"tubes\": [\"aaa\", \"a\"]}",
    );
}

#[test]
fn diff_only_shows() {
    let folder = Folder::new();
    let before = folder.read("bad/par-unreachable.txt");
    insta::assert_snapshot!(folder.run("fix bad/par-unreachable.txt --diff"));
    assert_eq!(folder.read("bad/par-unreachable.txt"), before);
}

#[test]
fn a_database_is_repaired_and_a_dead_level_is_still_an_error() {
    let folder = Folder::new();
    folder
        .run("convert bad/solution-illegal-move.ini --to pdb -o pack.pdb --allow-errors")
        .ends(1);
    folder.run("show pack.pdb").ends(0);
    folder
        .run("fix pack.pdb")
        .says(0, "Changed 1 level in 1 file");
    folder.run("check pack.pdb").ends(0);
    folder
        .run("fix bad/unsolvable.txt")
        .says(1, "Changed 0 levels");
}

#[test]
fn a_solution_or_a_par_that_is_right_under_the_other_rule_is_kept() {
    for pack in [
        r#"{"tubes": [[1,1,2,2], [2,2,1,1], []], "par": 3, "solution": "1>3 2>1 2>3"}"#,
        r#"{"tubes": [[1,1,2,2], [2,2,1,1], []], "par": 3}"#,
    ] {
        let folder = Folder::empty();
        folder.write("a.json", pack).run("fix a.json");
        assert_eq!(folder.read("a.json"), pack);
        folder.run("check a.json --solve --rule water").ends(0);
    }
}

#[test]
fn a_solution_that_needs_a_rule_is_written_with_that_rule() {
    for (name, pack) in [
        ("a.json", r#"{"tubes": [[1,1,2,2], [2,2,1,1], []]}"#),
        ("a.tubes", "a a b b\nb b a a\n-\n"),
    ] {
        let folder = Folder::empty();
        folder
            .write(name, pack)
            .run(&format!("fix {name} --fill --rule water"))
            .says(0, "new solution of 3 moves under the water rule");
        folder
            .run(&format!("check {name} --solve"))
            .says(0, "1 optimal");
    }
}

#[test]
fn what_is_left_is_judged_and_reported_like_a_check() {
    let folder = Folder::empty();
    folder.write("a.txt", "Low;a...a;1\nTwin;a...a;3\n");
    folder
        .run("fix a.txt --deny warnings --report github")
        .says(1, "::error file=a.txt,line=2");
    folder
        .run("fix a.txt --deny warnings --severity duplicate-level=off")
        .ends(0);
}
