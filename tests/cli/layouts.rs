//! A game's own files are read on evidence, or not at all.

use serde_json::{Value, json};

use crate::harness::Folder;

pub const UNITY: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Enabled: 1\n  m_Name: One\n";

/// For each level its first error's code, or else its shortest length.
fn verdicts(name_and_flags: &str, text: &str) -> Value {
    let name = name_and_flags.split(' ').next().unwrap();
    let report = Folder::empty()
        .write(name, text)
        .run(&format!("check --solve --report json {name_and_flags}"))
        .json();
    let error = |holder: &Value| {
        let diagnostics = holder["diagnostics"].as_array().unwrap();
        diagnostics
            .iter()
            .find(|found| found["severity"] == "error")
            .map(|found| found["code"].clone())
    };
    let pack = &report["packs"][0];
    let levels = pack["levels"].as_array().unwrap().iter();
    error(pack).unwrap_or_else(|| {
        levels
            .map(|level| error(level).unwrap_or(level["outcome"]["length"].clone()))
            .collect()
    })
}

fn all_give(files: &[(&str, &str, Value)]) {
    let wrong = files
        .iter()
        .map(|(name, text, wanted)| (text, verdicts(name, text), wanted))
        .filter(|(_, got, wanted)| got != *wanted);
    let wrong: Vec<String> = wrong
        .map(|(text, got, wanted)| format!("{text}: {got}, not {wanted}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The flags for a file that says neither its order nor its rule.
const FLAGS: &str = "a.json --bottom-first --rule ball";

#[test]
fn what_a_file_states_or_proves_decides_its_reading() {
    all_give(&[
        (
            "a.json --bottom-first",
            r#"{"emptyTubes": 1, "jars": [[1,2,3], [2,1,3], [1,2,3]], "type": "water"}"#,
            json!([7]),
        ),
        (
            "a.json",
            r#"{"topFirst": true, "tubes": ["bba", "bab", "a"]}"#,
            json!(["invalid-puzzle"]),
        ),
        (
            "a.json --rule ball",
            r#"{"order": "top-to-bottom", "jars": ["abb", "aab", ""]}"#,
            json!([4]),
        ),
        (
            "a.json",
            r#"{"jars": [[1,2,2], [1,1,2], []], "hint": [[1,2], [1,2], [0,2], [0,1], [0,1]]}"#,
            json!([4]),
        ),
        (
            "a.json --bottom-first",
            r#"{"jars": ["aabb", "bbaa", ""], "how": [{"to": 3, "from": 1}, {"to": 1, "from": 2}, {"to": 3, "from": 2}]}"#,
            json!([3]),
        ),
        (
            "a.json --bottom-first",
            r#"[{"jars": ["aabb", "bbaa", ""], "way": "0-2,1-0,1-2"}, {"jars": ["ab", "ba", ""], "way": "0-1"}]"#,
            json!([3, "solution-illegal-move"]),
        ),
        (
            FLAGS,
            r#"[{"jars": [[7], [7,7,7]]}, {"jars": [[1,2,1,2], [2,1,2,2], []]}, {"jars": [[1,1,2,2], [2,2,1,1], []]}, {"jars": [[1,2], [2,1], []]}]"#,
            json!([1, "invalid-puzzle", 6, 3]),
        ),
        (
            FLAGS,
            r#"{"start": ["ab", "ba", ""], "goal": ["aa", "bb", ""]}"#,
            json!([3]),
        ),
        (
            FLAGS,
            r#"{"easy": {"x": ["ab", "ba", ""]}, "hard": {"x": ["aab", "bab", "a", ""]}}"#,
            json!([3, "invalid-puzzle"]),
        ),
        (
            FLAGS,
            r#"{"jars": ["red,blue", "blue,red,red", "", "blue"]}"#,
            json!([4]),
        ),
        (
            "a.json",
            r#"[{"board": [[9,1,0,1], [9,9,9,9]]}, {"board": [[1,0,0,1], [9,9,9,0]]}]"#,
            json!([1, 2]),
        ),
    ]);
}

#[test]
fn a_ball_may_be_channels_or_fill_several_places() {
    let [red, pink] = [
        r#"{"r": 1, "g": 0, "b": 0}"#,
        r#"{"r": 1, "g": 0, "b": 0.5}"#,
    ];
    let layers = |colours: [u8; 2]| colours.map(|colour| json!({"colour": colour, "amount": 2}));
    all_give(&[
        (
            "a.json",
            &format!(r#"{{"tubes": [[{red}, {pink}], [{pink}, {red}], []]}}"#),
            json!([3]),
        ),
        (
            "a.json",
            r#"{"tubes": [[[9,0,0], [9,0,5]], [[9,0,5], [9,0,0]], []]}"#,
            json!([3]),
        ),
        (
            "a.json",
            &json!({"tubes": [layers([1, 2]), layers([2, 1]), []]}).to_string(),
            json!([6]),
        ),
    ]);
}

#[test]
fn readings_that_are_left_give_no_verdict() {
    all_give(&[
        (
            "a.json",
            r#"{"tubes": ["aabb", "abab", "bbaa", "baba", "", ""]}"#,
            json!("ambiguous"),
        ),
        (
            FLAGS,
            r#"[[1,2,3], [2,1,3], [1,2,3]]"#,
            json!(["ambiguous"]),
        ),
        (
            FLAGS,
            r#"[{"draft": ["ab", "ba", ""], "final": ["abb", "baa", ""]}]"#,
            json!("ambiguous"),
        ),
        (
            "a.txt --rule ball",
            "a b a .\nb c c .\nc a b .\n",
            json!("ambiguous"),
        ),
        (
            "a.txt --upright --rule ball",
            "a b a . .\nb c c . .\nc a b . .\n",
            json!([8]),
        ),
        (
            "a.csv",
            "My level,,\n,,\na,b,b\nb,a,a\n,,\n",
            json!(["ambiguous"]),
        ),
        // A stated length proves no rule, and a puzzle with no move proves no order.
        (
            "a.json --bottom-first",
            r#"{"jars": ["aabb", "bbaa", ""], "minMoves": 3}"#,
            json!("ambiguous"),
        ),
        (
            "a.json --rule ball",
            r#"{"jars": ["aab", "abc", "cb", "c"], "capacity": 3}"#,
            json!("ambiguous"),
        ),
        (
            FLAGS,
            r#"{"jars": ["aabb", "bbaa", ""], "par": 4}"#,
            json!(["par-unreachable"]),
        ),
        // Moves that win under no reading speak of other rules.
        (
            FLAGS,
            r#"[{"jars": ["ab", "ba", ""], "moves": "1>2"}, {"jars": ["abb", "baa", ""], "moves": "2>1"}]"#,
            json!("ambiguous"),
        ),
    ]);
}

#[test]
fn a_file_without_an_order_and_a_rule_is_drawn_both_ways_and_not_written() {
    let folder = Folder::empty();
    let game = r#"{"levels": [{"jars": ["abb", "baa", ""], "maxMoves": 2}]}"#;
    insta::assert_snapshot!(folder.write("a.json", game).run("check a.json --solve"));
    for flags in [
        "--fill",
        "--fill --rule water",
        "--set maxMoves=length --top-first",
    ] {
        folder
            .run(&format!("fix a.json {flags}"))
            .says(1, "the file does not say");
        assert_eq!(folder.read("a.json"), game);
    }
    folder
        .run("check a.json --solve --rule water --bottom-first")
        .says(0, "`maxMoves` is 2, but the shortest solution has 3 moves");
}

#[test]
fn every_command_finds_the_layout_from_the_path() {
    let folder = Folder::empty();
    folder.write("game/data/levels.json", r#"[{"jars": ["aabb", "bbaa", ""]}]"#).write(
        "game/puzzlepipe.toml",
        "version = 1\n[format.mine]\ngame = 'ballsort'\nfiles = ['data/*.json']\ntop-first = false\nrule = 'water'\n",
    );
    for command in ["check --solve", "solve", "analyse"] {
        let ran = folder.run(&format!("{command} game/data/levels.json --report json"));
        assert_eq!(ran.column("/outcome/length"), json!([3]), "{command}");
    }
    folder
        .run("solve game/data/levels.json --no-config")
        .says(1, "ambiguous");
}

#[test]
fn every_kind_of_document_gives_the_same_puzzle_and_a_layout_that_reads_it() {
    let packed = format!(
        "{UNITY}  upper:\n  - drops: 010000000200000002000000\n  - drops: 020000000100000001000000\n  lower:\n  - drops: \n"
    );
    let slots = |hues: &str| {
        hues.chars()
            .map(|hue| format!("    - item:\n        hue: {hue}\n"))
            .collect::<String>()
    };
    let nested = format!(
        "{UNITY}  jars:\n{}",
        ["122", "211", "000"]
            .map(|hues| format!("  - slots:\n{}", slots(hues)))
            .concat()
    );
    for (name, text) in [
        ("a.asset", &*packed),
        ("a.asset", &nested),
        (
            "a.yml",
            "levels:\n- tubes:\n  - - 1\n    - 2\n    - 2\n  - [2, 1, 1]\n  - []\n",
        ),
        (
            "a.js",
            "const WIDTH = 800;\nwindow.PACK = [{ jars: [[1, 2, 2], [2, 1, 1], []] }];\n",
        ),
        (
            "a.ts",
            "export const pack: Stage[] = [{ jars: [{ fill: ['1', '2', '2'] }, { fill: ['2', '1', '1'] }, {}] }];\n",
        ),
        (
            "a.py",
            "EMPTY_TUBES = 1\nfirst = [\n    (1, 2, 2),  # the bottom first\n    (2, 1, 1),\n]\n",
        ),
        (
            "a.json",
            r#"{"jars": [[{"id": 1, "c": 1}, {"id": 2, "c": 2}, {"id": 3, "c": 2}], [{"id": 4, "c": 2}, {"id": 5, "c": 1}, {"id": 6, "c": 1}], []]}"#,
        ),
        ("a.txt", "empty=1\njar=122\njar=211\n"),
    ] {
        let folder = Folder::empty();
        let config = folder
            .write(name, text)
            .run(&format!("describe {name} --bottom-first --rule ball"))
            .ends(0)
            .replace("# tubes =", "tubes =");
        let unaided = ["--bottom-first --rule ball"]
            .into_iter()
            .filter(|_| text != packed);
        for flags in unaided.chain(["--config c.toml --no-exec"]) {
            let ran = folder
                .write("c.toml", &config)
                .run(&format!("convert {name} --to json {flags}"));
            assert_eq!(
                ran.json()["levels"][0]["puzzle"],
                json!({"tubes": [["1", "2", "2"], ["2", "1", "1"], []], "rule": "ball"}),
                "{text}{config}"
            );
            assert_eq!(
                ran.json()["origin"],
                if name == "a.txt" { "tubes" } else { "ballsort" }
            );
        }
        folder
            .run(&format!("check {name} --config c.toml"))
            .says(0, "(a): 1 level");
    }
}

#[test]
fn a_layout_decides_what_no_evidence_can_and_its_mistakes_are_shown() {
    let folder = Folder::empty();
    folder.write(
        "in/both.json",
        r#"{"all": [{"draft": ["ab", "ba", ""], "final": ["bba", "aab"], "best": 5}]}"#,
    );
    folder
        .write("in/levels.js", "const all = [{ final: ['ab', 'ba'] }];")
        .write("in/other.js", "const all = [{ final: ['x'] }];");
    insta::assert_snapshot!(folder.run("describe in/both.json"));
    let layout = "[format.mine]\ngame = 'ballsort'\nextensions = ['json', 'levels.js']\nlevels = '$.all[*]'\ntubes = '$.final[*]'\npar = '$.best'\ntop-first = true\nempty = 1\nrule = 'ball'\n";
    let ran = folder
        .config("'in'", "", layout)
        .run("solve --config puzzlepipe.toml --report json");
    assert_eq!(
        (ran.exit, ran.column("/par"), ran.column("/outcome/length")),
        (0, json!([5, null]), json!([5, 3]))
    );
    for (right, wrong, words) in [
        ("tubes =", "tubs =", "did you mean `tubes`"),
        ("$.best", "$.best[", "goes wrong at `[`"),
        ("'ball'", "'wine'", "unknown rule"),
    ] {
        folder
            .config("'in'", "", &layout.replace(right, wrong))
            .run("check")
            .says(2, words);
    }
}

#[test]
fn init_writes_the_layouts_of_what_it_finds() {
    let folder = Folder::empty();
    folder.write(
        "levels/a.json",
        r#"{"jars": [[1,1,2,2], [2,2,1,1], [0,0,0,0]], "moves": [[0,2], [1,0], [1,2]]}"#,
    );
    folder
        .write(
            "levels/b.json",
            r#"{"jars": [[1,2,1,2], [2,1,0,0], [1,2,0,0]]}"#,
        )
        .run("init --bottom-first")
        .ends(0);
    let config = folder.read("puzzlepipe.toml");
    insta::assert_snapshot!(&config[config.find("# levels/a.json").unwrap()..]);
    folder
        .run("run")
        .says(0, "levels/b.json (levels): 1 level, 1 optimal");
}

#[test]
fn a_folder_is_one_pack_in_the_order_of_its_numbers() {
    let folder = Folder::empty();
    folder
        .write("in/level10.json", r#"{"id": 0, "jars": ["ab", "ba", ""]}"#)
        .write("in/level10.json.meta", "guid: 1");
    folder.write("in/level2.json", r#"{"id": 0, "jars": ["abb", "aab", ""]}"#);
    folder.write(
        "in/level9.json",
        "{\"id\": 0,\n \"jars\": [\"abca\", \"bcab\", \"cabb\", \"\"]}",
    );
    let ran = folder.run(
        "convert in --folder-as-pack --to ballsort --skip-bad-levels --bottom-first --rule ball",
    );
    ran.says(1, "in/level9.json:2:10");
    assert_eq!(ran.json()[1]["tubes"], json!([["a", "b"], ["b", "a"], []]));
    folder
        .run("fix in --folder-as-pack --set id=number --bottom-first --rule ball")
        .says(1, "Changed 2 levels in 2 files");
    assert_eq!(
        folder.read("in/level10.json"),
        r#"{"id": 3, "jars": ["ab", "ba", ""]}"#
    );
}

#[test]
fn a_file_that_nothing_reads_gets_a_way_on() {
    for text in [
        "3\nSK 2\nTN\n\nTN 2\nSK\n",
        "1,1,0:0,0,1-0,1,0:1,0,1-\n",
        r#"{"birds": [{"kind": 1}, {"kind": 2}]}"#,
    ] {
        let ran = Folder::empty().pipe("check -", text);
        ran.says(1, "format of your own");
        assert!(
            !ran.out.contains("--from") && !ran.out.contains("typo"),
            "{ran}"
        );
    }
    Folder::empty()
        .pipe("check -", b"\0\0\0\x18ftypheic\0\0\0\0")
        .says(1, "a HEIC picture, which can't be read; save it as PNG");
    let folder = Folder::empty();
    folder
        .write(
            "a.js",
            "const L = [{ tubes: [[1, 2], [2, 1], []] }, make(3)];",
        )
        .run("check a.js --bottom-first --rule ball")
        .says(1, "code that would have to be run");
}
