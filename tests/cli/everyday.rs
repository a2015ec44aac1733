//! What a newcomer expects of the main commands.

use serde_json::json;

use crate::harness::{Folder, HARD};

const STUCK: &str = r#"{"tubes": [[2,1,2], [1,3,3], [1,3,2], []]}"#;
const STUCK_BOARD: &str = "Stuck;..a./.bXa/bXXX/XXaX;9\n";

#[test]
fn check_finds_what_cannot_be_won_and_judges_no_par() {
    let folder = Folder::empty();
    folder
        .pipe("check -", STUCK)
        .says(1, "1 more empty tube would give it one");
    folder.pipe("check - --quick", STUCK).says(0, "no errors");
    let ran = folder.pipe("check - --report json", "Low;a...a;1\nHigh;b.b;9\n");
    assert_eq!((ran.exit, ran.column("/diagnostics")), (0, json!([[], []])));
    folder
        .pipe("check - --max-states 1", format!("Hard;{HARD};9\n"))
        .says(0, "no errors, 1 undecided");
}

#[test]
fn an_unsolvable_level_shows_how_far_it_goes_and_what_would_help() {
    insta::assert_snapshot!(Folder::empty().pipe("solve - --steps", STUCK_BOARD));
}

#[test]
fn of_many_packs_only_those_with_news_get_a_line_and_errors_come_last() {
    let folder = Folder::empty();
    for number in 1..=9 {
        folder.write(&format!("in/{number}.txt"), "A;a.a;1\n");
    }
    folder
        .write("in/0.txt", "Lonely;a.b;1\n")
        .write("in/z.txt", "A;a.a;1\nB;a.a;1\n");
    insta::assert_snapshot!(folder.run("check in"));
}

#[test]
fn csv_keeps_a_title_as_text_and_names_the_rule() {
    let level = r#"{"title": "=1,\"x\"", "tubes": ["ab", "ba", ""], "par": 5}"#;
    assert_eq!(
        Folder::empty()
            .pipe("solve - --report csv", level)
            .ends(0)
            .lines()
            .nth(1),
        Some(r#"'-,1,"'=1,""x""",5,optimal,3,1>3 2>1 3>2,,0,1,ball"#)
    );
}

#[test]
fn since_hides_the_warnings_of_old_levels_and_no_error() {
    let folder = Folder::empty();
    let old = "Old;a..a;5\nLonely;a.b;1\n";
    folder.write("a.txt", old).git("init").git("add .");
    folder.git("-c user.name=A -c user.email=a@example.com commit -m one");
    folder.write("a.txt", format!("New;a...a;5\n{old}Old;a..a;5\n"));
    let ran = folder.run("check a.txt --solve --since HEAD --report json");
    assert_eq!(
        ran.column("/diagnostics/0/code"),
        json!(["par-beatable", null, "unsolvable", "duplicate-level"])
    );
    folder
        .run("check a.txt --since nowhere")
        .says(2, "`--since` can't use `nowhere`");
}

#[test]
fn short_help_fits_a_screen() {
    let folder = Folder::empty();
    for command in [
        "",
        "check",
        "solve",
        "convert",
        "fix",
        "analyse",
        "run",
        "diff",
        "describe",
        "show",
        "play",
        "init",
        "generate ballsort",
        "generate vexed",
    ] {
        let help = folder.run(&format!("{command} -h")).ends(0);
        assert!(help.lines().count() <= 40, "{help}");
    }
    assert!(
        !folder
            .run("generate ballsort --help")
            .out
            .contains("--from-board")
    );
}

#[test]
fn the_order_of_tubes_does_not_change_the_difficulty() {
    let pack = r#"[{"tubes": ["abcd", "badc", "cdab", "dcba", "", ""]}, {"tubes": ["", "wzyx", "yxwz", "", "zwxy", "xyzw"]}]"#;
    let difficulties = Folder::empty()
        .pipe("analyse - --report json", pack)
        .column("/analysis/difficulty");
    assert!(
        difficulties[0].as_f64() > Some(0.0) && difficulties[0] == difficulties[1],
        "{difficulties}"
    );
}

#[test]
fn run_prints_no_table_and_a_required_code_takes_a_severity() {
    let folder = Folder::empty();
    let stages = "{ type = 'analyse' }, { type = 'require', that = 'length > 5', code = 'mine' }";
    folder
        .write("a.txt", "A;a..a;2\n")
        .config("'a.txt'", stages, "[severity]\nmine = 'warning'");
    let ran = folder.run("run");
    ran.says(0, "warning[mine]");
    assert!(!ran.out.contains("positions"), "{ran}");
    folder.run("run --severity mien=off").says(2, "mien");
}

#[test]
fn init_takes_a_target_and_offers_a_baseline() {
    let folder = Folder::empty();
    folder.write("packs/a.txt", format!("A;a.a;1\n{STUCK_BOARD}"));
    folder.run("init --target plam").says(2, "`palm`");
    folder
        .run("init --target palm")
        .says(0, "run --update-baseline");
    let config = folder
        .read("puzzlepipe.toml")
        .replace("# baseline =", "baseline =");
    assert!(config.contains("target = \"palm\""), "{config}");
    folder
        .write("puzzlepipe.toml", config)
        .run("run --update-baseline")
        .ends(0);
    folder.run("run").ends(0);
}

#[test]
fn a_flag_that_a_layout_has_used_gets_no_note() {
    let folder = Folder::empty();
    folder
        .write("a.json", r#"{"jars": ["ab", "ba", ""]}"#)
        .config(
            "'a.json'",
            "",
            "[format.mine]\ngame = 'ballsort'\nfiles = ['a.json']\nrule = 'ball'",
        );
    let ran = folder.run("check --top-first");
    assert_eq!((ran.exit, &*ran.err), (0, ""));
}

#[test]
fn yaml_on_standard_input_is_read() {
    for yaml in [
        "tubes:\n- ab\n- ba\n- []\n",
        "levels:\n  - jars: [[1, 2], [2, 1], []]\n",
    ] {
        Folder::empty()
            .pipe("solve - --bottom-first --rule ball", yaml)
            .says(0, "optimal in 3 moves");
    }
}
