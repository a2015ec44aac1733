//! The stages that build a pack.

use serde_json::{Value, json};

use crate::harness::{Folder, Ran};

const GENERATE: &str = "{ type = 'generate', game = 'vexed', count = 12, seed = 3, width = 6, height = 4, colours = 3 }";

fn run(folder: &Folder, stages: &str) -> Ran {
    folder
        .write(
            "puzzlepipe.toml",
            format!("version = 1\nstage = [{stages}]"),
        )
        .run("run --report json")
}

fn numbers(column: Value) -> Vec<f64> {
    serde_json::from_value(column).unwrap()
}

#[test]
fn the_stage_makes_the_levels_that_the_command_makes() {
    let folder = Folder::empty();
    let stages =
        "{ type = 'label', title = 'Level {number}' }, { type = 'emit', output = 'a.ini' }";
    run(&folder, &format!("{GENERATE}, {stages}")).ends(0);
    let line = "generate vexed --count 12 --width 6 --height 4 --colours 3";
    assert_eq!(
        folder.run(&format!("{line} --seed 3")).out,
        folder.read("a.ini")
    );
    folder.run(line).says(0, "this is seed 0");
    for (keys, words) in [
        ("game = 'ballsort'", "needs the key `colours`"),
        ("game = 'vexed', empty = 1", "key for this game"),
    ] {
        run(
            &folder,
            &format!("{{ type = 'generate', count = 1, {keys} }}"),
        )
        .says(2, words);
    }
}

#[test]
fn select_takes_a_number_of_levels() {
    let folder = Folder::empty();
    let kept = |keys: &str| {
        run(
            &folder,
            &format!("{GENERATE}, {{ type = 'select', {keys} }}"),
        )
        .column("/index")
    };
    assert_eq!(kept("limit = 2"), json!([1, 2]));
    assert_eq!(kept("sample = 4"), kept("sample = 4"));
    assert_ne!(kept("sample = 4"), kept("sample = 4, seed = 1"));
    assert_eq!(numbers(kept("limit = 2, packs = 'other'")).len(), 12);
    run(
        &folder,
        &format!("{GENERATE}, {{ type = 'select', rise = 3 }}"),
    )
    .says(2, "nothing has been analysed");
}

#[test]
fn select_and_sort_go_by_the_analysis() {
    let folder = Folder::empty();
    let after = |stage: &str, key: &str| {
        let ran = run(
            &folder,
            &format!("{GENERATE}, {{ type = 'analyse' }}, {{ {stage} }}"),
        );
        numbers(ran.column(&format!("/analysis/{key}")))
    };
    let all = after("type = 'sort', by = 'difficulty'", "difficulty");
    assert!(all.is_sorted() && all[0] < all[11]);
    let rising = after("type = 'select', rise = 3", "difficulty");
    assert!(rising.is_sorted() && [rising[0], rising[2]] == [all[0], all[11]]);
    let hard = after(
        &format!("type = 'select', min-difficulty = {}", all[9]),
        "difficulty",
    );
    assert_eq!(
        hard.len(),
        all.iter()
            .filter(|&&difficulty| difficulty >= all[9])
            .count()
    );
    folder.write("p.txt", "Either way;a.a;1\nOne way;a./Xa;1\n");
    let stages = "{ type = 'parse', inputs = 'p.txt' }, { type = 'analyse' }, { type = 'select', unique-solution = true }";
    assert_eq!(run(&folder, stages).column("/title"), json!(["One way"]));
}

#[test]
fn expressions_select_sort_and_label() {
    let folder = Folder::empty();
    folder.write("a.json", r#"[{"board": "a..a", "world": 2}, {"board": "a.a", "world": 1}, {"board": "a...a", "world": 2}, {"board": "b.b", "world": 1}]"#);
    let after = |stage: &str| {
        run(
            &folder,
            &format!("{{ type = 'parse', inputs = 'a.json' }}, {{ type = 'solve' }}, {stage}"),
        )
    };
    assert_eq!(
        after("{ type = 'sort', by = ['extra.world', '-length'] }").column("/index"),
        json!([2, 4, 3, 1])
    );
    assert_eq!(
        after("{ type = 'select', where = 'length > extra.world' }").column("/index"),
        json!([3])
    );
    after("{ type = 'label', keys = { star_limit = 'length * 4 / 2' } }, { type = 'emit', output = 'b.json' }").ends(0);
    assert!(
        folder
            .read("b.json")
            .starts_with(r#"[{"board": "a..a", "world": 2, "star_limit": 4}"#)
    );

    after("{ type = 'sort', by = 'lenght' }").says(2, "did you mean `length`");
    after("{ type = 'sort', by = 'extra.wrold' }").says(2, "did you mean `world`");
    after("{ type = 'select', where = 'extra.stars > 1' }").says(1, "expression-failed");
    after("{ type = 'select', where = 'difficulty > 1' }").says(2, "nothing has been analysed");
    after("{ type = 'select', unique = true }").says(0, "dropped 1 level as alike: 4 (like 2)");
    folder
        .run("check a.json")
        .says(0, "the same puzzle as level 2, recoloured or mirrored");
}

#[test]
fn a_template_sees_the_difficulty_and_no_misspelt_name() {
    let folder = Folder::empty();
    let render = |template: &str| {
        folder.write("a.txt", ";a.a;1\n").write("t.j2", template);
        folder
            .config(
                "'a.txt'",
                "{ type = 'analyse' }, { type = 'emit', format = 't', output = 'out.t' }",
                "[format.t]\ntemplate = 't.j2'",
            )
            .run("run")
    };
    render("{% for level in pack.levels %}[{{ level.title }}] {{ level.difficulty }} {{ level.length }}{% endfor %}").ends(0);
    assert_eq!(folder.read("out.t"), "[] 0.0 1");
    render("{{ pack.levels[0].titel }}").says(2, "did you mean `title`");
    render("{{ pakc.name }}").says(2, "did you mean `pack`");
}

#[test]
fn a_pack_is_labelled_and_split() {
    let folder = Folder::empty();
    folder
        .write("a.txt", "Mine;a.a;1\n;b..b;2\n")
        .write("b.txt", ";c...c;3\n");
    let stages = "{ type = 'parse', inputs = '*.txt' }, \
        { type = 'label', title = '{name}-{overall:02} in {length}', keep-titles = true, author = 'Ann' }, \
        { type = 'emit', format = 'json', join = true, name = 'All', max-levels = 2, output = 'out/{part}.json' }";
    assert_eq!(
        run(&folder, stages).column("/title"),
        json!(["Mine", "a-02 in 2", "b-03 in 3"])
    );
    assert_eq!(folder.list("out"), ["1.json", "2.json"]);
    let second: Value = serde_json::from_str(&folder.read("out/2.json")).unwrap();
    assert_eq!(
        (
            &second["name"],
            &second["author"],
            &second["levels"][0]["par"]
        ),
        (&json!("All 2"), &json!("Ann"), &json!(3))
    );
    folder
        .run("convert a.txt --to json --max-levels 1 -o a.json")
        .says(2, "{part}");
}

#[test]
fn duplicates_are_found_across_packs_on_request() {
    let folder = Folder::empty();
    folder
        .write("a.txt", "A;a.a;1\n")
        .write("b.txt", "B;Xa.aX;1\n");
    folder.run("check . --deny warnings").ends(0);
    folder
        .run("check . --across-packs")
        .says(0, "the same puzzle as level 1 (`A`) of ./a.txt");
}
