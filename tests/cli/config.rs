use serde_json::json;

use crate::harness::{Folder, repository};

#[test]
fn a_mistake_is_shown_at_its_line_before_any_work() {
    let start = "version = 1\n[[stage]]\ntype = \"parse\"\ninputs = [\"packs\"]\n[[stage]]\ntype = \"emit\"\noutput = \"out/{stem}.{ext}\"\n";
    let mistakes = [
        "[[stage]]\ntype = \"slove\"",
        "[[stage]]\ntype = \"solve\"\nmax_state = 5",
        "[[stage]]\ntype = \"solve\"\nmax-states = \"many\"",
        "[[stage]]\ntype = \"solve\"\ntime-limit = \"soon\"",
        "[[stage]]\ntype = \"solve\"\nobjective = \"coin\"",
        "[[stage]]\ntype = \"parse\"\ninputs = \"packs\"",
        "[[stage]]\ntype = \"emit\"",
        "[[stage]]\nformat = \"palm\"",
        "solutions = \"found\"",
        "format = \"andriod\"",
        "[severity]\npar-beatble = \"off\"",
        "[[report]]\nformat = \"juint\"",
        "[[stages]]",
        "output = 'twice'",
    ];
    let whole = ["version = 2", "[[stage]]\ntype = \"solve\"", ""];
    let mut said = String::new();
    for config in mistakes
        .iter()
        .map(|mistake| format!("{start}{mistake}\n"))
        .chain(whole.map(String::from))
    {
        let folder = Folder::new();
        let ran = folder.write("puzzlepipe.toml", &config).run("run");
        assert!(
            ran.exit == 2 && folder.list("out").is_empty(),
            "{config}: {ran}"
        );
        said += &ran.err;
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_config_is_read_as_people_save_it() {
    let config = "Version = 1\n[[Stage]]\nTYPE\u{a0}= 'parse'\ninputs = 'packs/*.INI'\n[[stage]]\ntype = 'verify-against-stored-solution'\n";
    for text in [
        config.replace('\n', "\r"),
        format!("\u{feff}{config}\u{1a}"),
        config.replace('\n', "\r\n"),
    ] {
        Folder::new()
            .write("puzzlepipe.toml", text)
            .run("run")
            .says(0, "4 levels in 1 pack");
    }
}

#[test]
fn init_then_run_does_the_main_job_in_an_empty_folder() {
    let folder = Folder::new();
    folder.run("init new").ends(0);
    insta::assert_snapshot!(folder.run("run new/puzzlepipe.toml"));
    assert_eq!(
        folder.list("new/out"),
        ["ballsort.json", "rounds.json", "vexed.json"]
    );
    folder.run("init new").says(2, "exists already");
}

#[test]
fn the_example_pipelines_run() {
    let folder = Folder::new();
    folder.run("run pipelines/android.toml").ends(0);
    assert!(
        folder
            .bytes("pipelines/out/vexed.txt")
            .windows(6)
            .any(|part| part == b"\r\nCaf\xe9")
    );
    folder
        .write(
            "packs/twin.txt",
            "Mirrored Landslide;.b..../.X.b../...c../...X.a/.c.cac;5\nShort;a.a;1\n",
        )
        .run("run pipelines/curate.toml")
        .ends(0);
    let titles = folder
        .run("check pipelines/out/Warm-up.pdb --report json")
        .column("/title");
    assert_eq!(
        titles,
        json!(["Short", "Mirrored Landslide", "Long Drop", "Café Stairs"])
    );
    folder.copy(&repository("fixtures"), "fixtures/");
    folder
        .write(
            "puzzlepipe.toml",
            std::fs::read(repository("puzzlepipe.toml")).unwrap(),
        )
        .run("run")
        .says(0, "9 levels in 3 packs: no errors");
}

#[test]
fn select_and_sort() {
    let numbers = |stages: &str| {
        Folder::new()
            .config("'packs/vexed.ini'", stages, "")
            .run("run --report json")
            .column("/index")
    };
    assert_eq!(
        numbers("{ type = 'select', numbers = [1, '3-'] }"),
        json!([1, 3, 4])
    );
    assert_eq!(
        numbers("{ type = 'select', titles = 'l*', invert = true }"),
        json!([2, 3])
    );
    assert_eq!(
        numbers("{ type = 'select', min-length = 6 }"),
        json!([2, 3])
    );
    assert_eq!(
        numbers("{ type = 'sort', by = 'title' }"),
        json!([3, 1, 4, 2])
    );
    assert_eq!(
        numbers("{ type = 'sort', by = 'length', reverse = true }"),
        json!([2, 3, 1, 4])
    );
}

#[test]
fn a_stage_gets_what_it_needs_from_an_earlier_one() {
    for (stages, flags, words) in [
        (
            "{ type = 'sort', by = 'outcome' }",
            "",
            "put the stage `prune-check` or `solve` before",
        ),
        (
            "{ type = 'prune-check' }, { type = 'emit', output = 'x', solutions = 'found' }",
            "",
            "put the stage `solve` or `analyse` before this one",
        ),
        (
            "{ type = 'solve' }, { type = 'sort', by = 'length' }",
            "--shard 1/2",
            "can't run with `--shard`",
        ),
        (
            "{ type = 'solve', top-first = true }",
            "",
            "unknown key `top-first`",
        ),
        (
            "{ type = 'solve', extra-tubes = 'yes' }",
            "",
            "must be `true` or `false`",
        ),
    ] {
        Folder::new()
            .config("'packs'", stages, "")
            .run(&format!("run {flags}"))
            .says(2, words);
    }
}

#[test]
fn a_text_of_several_lines_is_the_same_whatever_the_line_ends() {
    let config = "[[stage]]\ntype = 'parse'\ninputs = 'a.txt'\n[[stage]]\ntype = 'label'\ndescription = \"\"\"one\ntwo\"\"\"\n\
        [[stage]]\ntype = 'emit'\nformat = 'json'\noutput = '-'\nallow_errors = true\n";
    for line_end in ["\n", "\r\n", "\r"] {
        let folder = Folder::empty();
        folder
            .write("a.txt", "A;a.a;1\n")
            .write("puzzlepipe.toml", config.replace('\n', line_end));
        assert_eq!(
            folder.run("run").json()["description"],
            "one\ntwo",
            "{line_end:?}"
        );
    }
}
