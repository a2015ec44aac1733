//! An edit changes what was asked and nothing else.

use crate::harness::Folder;

const LONG: &str = "[[1,2,1,2], [2,1,2,1], []]";
const SHORT: &str = "[[1,2], [2,1], []]";

/// The text of a file after a `fix` that ends with `exit`.
#[track_caller]
fn fixed(name: &str, text: &str, flags: &str, exit: i32) -> String {
    let folder = Folder::empty();
    folder
        .write(name, text)
        .run(&format!("fix {name} --bottom-first --rule ball {flags}"))
        .ends(exit);
    folder.read(name)
}

#[test]
fn comments_move_with_their_levels() {
    let (long, short) = (
        format!("# Long\nlake:\n  jars: {LONG}\n"),
        format!("# Short\ncave:\n  jars: {SHORT}\n"),
    );
    assert_eq!(
        fixed(
            "a.yml",
            &format!("# Mine\n\n{long}{short}"),
            "--sort length",
            0
        ),
        format!("# Mine\n\n{short}{long}")
    );
    let (far, near) = (
        "; Far\n[Level]\nboard=a~~a\n",
        "; Near\n[Level]\nboard=a~a\n",
    );
    assert_eq!(
        fixed("a.ini", &format!("{far}\n{near}"), "--sort length", 0),
        format!("{near}\n{far}")
    );
}

#[test]
fn a_minus_sorts_by_any_name_in_descending_order() {
    let level =
        |id: u32, title: &str| format!("- title: {title}\n  world: {id}\n  jars: {SHORT}\n");
    let (a, b, c) = (level(2, "a"), level(10, "b"), level(1, "c"));
    let sorted = |key| fixed("a.yml", &format!("{a}{b}{c}"), &format!("--sort={key}"), 0);
    assert_eq!(sorted("-extra.world"), format!("{b}{a}{c}"));
    assert_eq!(sorted("-title"), format!("{c}{b}{a}"));
}

#[test]
fn a_merged_level_is_changed_alone() {
    let text = format!("- &one\n  jars: {SHORT}\n  day: x\n- <<: *one\n  jars: {LONG}\n");
    assert_eq!(
        fixed("a.yml", &text, "--level 2 --set day=\"'2020-01-02'\"", 0),
        format!("{text}  day: \"2020-01-02\"\n")
    );
}

#[test]
fn no_key_is_added_or_changed_unasked() {
    let text = format!(r#"[{{"tubes": {SHORT}, "x": 0}}]"#);
    assert_eq!(
        fixed("a.json", &text, "--set x=1", 0),
        text.replace("\"x\": 0", "\"x\": 1")
    );
    assert_eq!(fixed("a.json", &text, "--set x=1/0", 1), text);
}

#[test]
fn the_files_of_a_folder_trade_their_levels() {
    let folder = Folder::empty();
    let level = |tubes: &str| format!("{{\"tubes\": {tubes}}}\n");
    folder
        .write("in/level1.json", level(LONG))
        .write("in/level2.json", level(SHORT));
    folder.run("fix in --folder-as-pack --sort length").ends(0);
    assert_eq!(
        [folder.read("in/level1.json"), folder.read("in/level2.json")],
        [level(SHORT), level(LONG)]
    );
}

#[test]
fn levels_that_are_keyed_by_name_get_names_of_their_own() {
    let folder = Folder::empty();
    folder.write(
        "a.json",
        format!(r#"{{"cave": {{"jars": {SHORT}}}, "lake": {{"jars": {LONG}}}}}"#),
    );
    folder.run("generate ballsort --colours 2 --height 3 --count 2 --seed 1 --append a.json --bottom-first --rule ball").ends(0);
    let pack: serde_json::Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!(pack.as_object().unwrap().len(), 4);
}

#[test]
fn the_extension_of_the_output_chooses_its_format() {
    let folder = Folder::empty();
    folder
        .write("one.ini", "[Level]\nboard=a~a\ntitle=A\nsolution=aA\n")
        .run("convert one.ini -o one.pdb")
        .ends(0);
    folder.run("check one.pdb").says(0, "(pdb)");
    folder
        .run("generate ballsort --colours 2 --height 3 --seed 1 -o new.asset")
        .says(1, "--like");
}

#[test]
fn a_broken_level_keeps_its_text_if_errors_are_allowed() {
    let text = format!(r#"{{"stages": [{{"jars": {SHORT}}}, {{"jars": {LONG}}}, {{"jars": 7}}]}}"#);
    let ran = Folder::empty().pipe("convert - --allow-errors --bottom-first --rule ball", &text);
    assert_eq!(ran.out, text);
}
