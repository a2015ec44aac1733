//! A file that is written back keeps every byte that was not asked to change.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use puzzlepipe::api::{
    Context, Encoding, Level, Options, Output, Pack, Puzzle, ReadOptions, Settings, Source,
};
use puzzlepipe::search::Rng;
use puzzlepipe_stages::Reader;
use puzzlepipe_stages::writer::{self, Base, Plan};

use crate::harness::Folder;
use crate::layouts::UNITY;

/// Packs of two or three levels, in shapes that no writer of ours gives.
const SHAPES: [(&str, &str); 17] = [
    (
        "a.json",
        "{\n  \"v\": 1.0,\n  \"levels\": [\n    // First\n    {\"id\": 1, \"jars\": [{\"n\": 0, \"c\": [1,2]}, {\"n\": 1, \"c\": [2,1]}, {\"n\": 2, \"c\": []}]}, // easy\n    // Second\n    {\"id\": 2, \"jars\": [{\"n\": 0, \"c\": [3,2]}, {\"n\": 1, \"c\": [2,3]}, {\"n\": 2, \"c\": []}]}\n  ]\n}\n",
    ),
    (
        "a.json",
        r#"{"1":[[1,2],[2,1],[0,0]],"2":[[1,3],[3,1],[0,0]],"3":[[2,3],[3,2],[0,0]]}"#,
    ),
    (
        "a.json",
        r#"{"emptyTubes": 1, "topFirst": true, "worlds": [{"levels": [["ab", "ba"]]}, {"levels": [["ac", "ca"], ["bc", "cb"]]}]}"#,
    ),
    (
        "a.json",
        r#"[{"height": 3, "cells": [1,1,2, 2,2,1, 0,0,0]}, {"height": 3, "cells": [1,3,3, 3,1,1, 0,0,0]}]"#,
    ),
    (
        "a.jsonl",
        "{\"tubes\": [\"ab\", \"ba\", \"\"], \"note\": 1}\n{\"tubes\": [\"ac\", \"ca\", \"\"]}\n",
    ),
    (
        "a.yml",
        "# Mine\nlevels:\n- name: One\n  tubes:\n  - - tan\n    - sky\n  - [sky, tan]\n  - []\n- name: 'Two'\n  tubes:\n  - - red\n    - sky\n  - - sky\n    - red\n  - []\n",
    ),
    (
        "a.ts",
        "export const all = [\n  { jars: [[C.Red, C.Tan], [C.Tan, C.Red], []] },\n  { jars: [[C.Sky, C.Tan], [C.Tan, C.Sky], []] },\n];\n",
    ),
    (
        "a.py",
        "LEVELS = {\n    1: [['a', 'b'], ['b', 'a'], [None, None]],  # one\n    2: [['a', 'c'], ['c', 'a'], [None, None]],\n}\n",
    ),
    (
        "a.txt",
        "3\nTube 1: 1,2\nTube 2: 2,1\n\n3\nTube 1: 1,3\nTube 2: 3,1\n",
    ),
    (
        "a.tubes",
        "# Mine\n\ntitle: One\nrb\nbr\n__\n\ntitle = Two\n  rg\n  gr\n  __",
    ),
    (
        "a.txt",
        "# Mine\nA ; a.a ; 1\n\nB;b..b;2 # far\n\"C;D\";c...c;3",
    ),
    (
        "a.ini",
        "[General]\nAuthor=Me\n\n; 0\n[Level]\nboard=a~a\ntitle=A\n\n; 1\n[Level]\n  title = B\n  board = b~~b ; far\n",
    ),
    ("a.vxl", "# Author: Me\n0;A;a~a;aA\n1;B;b~~b;aAbA\n"),
    ("a.grid", "One\n9 1 0 1\n9 9 9 9\n\nTwo\n2 0 0 2\n9 9 9 9\n"),
    (
        "a.json",
        r#####"{"name": "Mine", "levels": [{"map": ["#a.a", "####"]}, {"map": ["b..b", "####"]}]}"#####,
    ),
    (
        "a.json",
        "{\"version\": 1, \"game\": \"vexed\", \"levels\": [\n{\"puzzle\": \"a.a\", \"extra\": {\"x\": 1}},\n{\"puzzle\": \"a..a\"}]}",
    ),
    (
        "a.voltorb",
        "# Mine\n11010-12011-31113-12011-10011\n10021-01131-21111-10102-02210\n",
    ),
];

fn read(name: &str, bytes: &[u8]) -> Pack {
    let registry = puzzlepipe::builtin();
    let source = Source::new(name, bytes);
    let mut options = Options::new().with("rule", "ball");
    if !source.text().contains("topFirst") {
        options = options.with("top-first", false);
    }
    let reader = Reader {
        options: ReadOptions::new(options),
        ..Reader::new(&registry)
    };
    reader.read(Arc::new(source))
}

/// What the writer makes of `file` if it is to hold these levels, each with its place in that file.
fn rewritten(file: &Pack, wanted: impl IntoIterator<Item = (Level, Option<usize>)>) -> Pack {
    let (registry, settings) = (puzzlepipe::builtin(), Settings::default());
    let mut pack = file.clone();
    let homes;
    (pack.levels, homes) = wanted.into_iter().unzip();
    let mut base = Base::new(file, homes);
    base.copies_keys = true;
    let plan = Plan {
        path: file.source.path(),
        format: registry.format(file.format.as_deref().unwrap()).unwrap(),
        pack: &pack,
        base: Some(base),
    };
    let mut out = Output::default();
    let written = writer::write(plan, Context::new(&registry, &settings, &()), &mut out).unwrap();
    written
        .read_back
        .unwrap_or_else(|| panic!("{}: {:?}", file.source.text(), out.diagnostics))
}

fn own_levels(pack: &Pack) -> Vec<(Level, Option<usize>)> {
    pack.levels.iter().cloned().zip((0..).map(Some)).collect()
}

fn files() -> impl Strategy<Value = Pack> {
    let encodings =
        prop::sample::select(vec![Encoding::Utf8, Encoding::Utf8Bom, Encoding::Utf16Le]);
    let endings = prop::sample::select(vec!["\n", "\r\n"]);
    (prop::sample::select(&SHAPES[..]), encodings, endings).prop_map(
        |((name, text), encoding, ending)| {
            read(name, &encoding.encode(&text.replace('\n', ending)).unwrap())
        },
    )
}

fn new_level(pack: &Pack, rng: &mut Rng) -> Level {
    let mut level = Level::new(match pack.game.unwrap().name {
        "ballsort" => Puzzle::new(puzzlepipe_ballsort::Tubes::shuffled(3, 4, 1, rng).unwrap()),
        "voltorb" => Puzzle::new(puzzlepipe_voltorb::deal(3, rng).unwrap().round(Some(3))),
        _ => {
            let recipe = puzzlepipe_vexed::Recipe {
                width: 7,
                height: 4,
                colours: 2,
            };
            Puzzle::new(
                std::iter::repeat_with(|| recipe.sample(rng))
                    .flatten()
                    .next()
                    .unwrap(),
            )
        }
    });
    level.par = Some(7).filter(|_| pack.format.as_deref() == Some("android"));
    level
}

/// The puzzles, whatever their colours and their frames.
fn puzzles<'a>(levels: impl Iterator<Item = &'a Level>) -> Vec<u128> {
    levels
        .map(|level| level.puzzle.as_ref().unwrap().canonical().fingerprint())
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// And so does putting the levels in any order, and then back.
    #[test]
    fn reading_and_then_writing_gives_the_same_bytes(pack in files(), seed: u64) {
        let in_order = |pack: &Pack, order: &[usize]| rewritten(pack, order.iter().map(|&home| (pack.levels[home].clone(), Some(home))));
        let own: Vec<usize> = (0..pack.levels.len()).collect();
        let same = in_order(&pack, &own);
        prop_assert_eq!(same.source.bytes(), pack.source.bytes());

        let mut order = own.clone();
        Rng::new(seed, 0).shuffle(&mut order);
        let shuffled = read(&pack.source.path().to_string_lossy(), &in_order(&pack, &order).source.bytes().unwrap());
        let back: Vec<usize> = own.iter().map(|home| order.iter().position(|other| other == home).unwrap()).collect();
        let again = in_order(&shuffled, &back);
        prop_assert_eq!(again.source.text(), pack.source.text());
    }

    #[test]
    fn writing_and_then_reading_gives_the_same_levels(pack in files(), seed: u64, kept: [bool; 3], added in 1..3_usize) {
        let mut rng = Rng::new(seed, 0);
        let mut wanted = own_levels(&pack);
        wanted.retain(|(level, _)| kept[level.index as usize - 1]);
        wanted.extend((0..added).map(|_| (new_level(&pack, &mut rng), None)));
        rng.shuffle(&mut wanted);
        let meant = puzzles(wanted.iter().map(|(level, _)| level));
        let written = rewritten(&pack, wanted);
        prop_assert_eq!(puzzles(written.levels.iter()), meant, "{}", written.source.text());
        prop_assert_eq!(written.source.encoding(), pack.source.encoding());
        prop_assert_eq!(written.source.text().contains('\r'), pack.source.text().contains('\r'));
    }
}

#[test]
fn each_shape_loses_its_first_level_and_gains_one_in_its_own_manner() {
    let mut shown = String::new();
    for (name, text) in SHAPES {
        let pack = read(name, text.as_bytes());
        let new = (new_level(&pack, &mut Rng::new(1, 0)), None);
        let written = rewritten(&pack, own_levels(&pack).into_iter().skip(1).chain([new]));
        shown += &format!("--- {name}\n{}\n", written.source.text());
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn fix_sets_keys_and_writes_moves_as_the_file_does() {
    let asset = |rest: &str| {
        format!(
            "{UNITY}  jars:\n  - drops: 010000000200000002000000\n  - drops: 020000000100000001000000\n  - drops: \n{rest}"
        )
    };
    for (name, before, flags, after) in [
        (
            "a.asset",
            &*asset("  bestMoves: 9\n  stars: \n"),
            "--set stars=length+1 --set m_Name=\"'Jam: ' ~ number\"",
            &*asset("  bestMoves: 3\n  stars: 4\n").replace("One", "\"Jam: 1\""),
        ),
        (
            "a.js",
            "L = [{ j: ['ab', 'ba', ''], max: '9' }]",
            "--set max=2*length --set id=number",
            "L = [{ j: ['ab', 'ba', ''], max: '6', id: 1 }]",
        ),
        (
            "a.json",
            r#"[{"j": ["aaa", "bb", "b"], "way": [{"from": 2, "to": 1}]}, {"j": ["aab", "bb", "a"]}]"#,
            "--fill",
            r#"[{"j": ["aaa", "bb", "b"], "way": [{"from": 2, "to": 1}]}, {"j": ["aab", "bb", "a"], "way": [{"from": 0, "to": 1}, {"from": 2, "to": 0}]}]"#,
        ),
        (
            "a.ini",
            "[Level]\r\nboard=a~a\r\n",
            "--set stars=3 --set title=number",
            "[Level]\r\nboard=a~a\r\ntitle=1\r\nstars=3\r\n",
        ),
    ] {
        let folder = Folder::empty();
        folder
            .write(name, before)
            .run(&format!("fix {name} --rule water --bottom-first {flags}"))
            .ends(0);
        assert_eq!(folder.read(name), after);
    }
    Folder::empty()
        .write("a.txt", "A;a.a;1\n")
        .run("fix a.txt --set stars=3")
        .says(1, "no place for the levels' other keys");
}

#[test]
fn new_levels_take_the_shape_and_the_colours_of_a_file() {
    let folder = Folder::empty();
    folder.write("one.asset", format!("{UNITY}  level: 7\n  colourCount: 3\n  jars:\n  - drops: 0500000006000000\n  - drops: 0600000007000000\n  - drops: 0700000005000000\n  - drops: \n  minMoves: 4\n"));
    let generate = "generate ballsort --height 3 --count 2 --solvable --seed 1 --like one.asset --bottom-first --rule ball --set colourCount=2";
    folder
        .run(&format!("{generate} --colours 2"))
        .says(1, "no place for more levels");
    folder
        .run(&format!(
            "{generate} --colours 4 -o 'out/{{level}}.{{ext}}'"
        ))
        .says(1, "the level has 4 colours, and the file has only 3");
    folder
        .run(&format!(
            "{generate} --colours 2 -o 'out/{{level}}.{{ext}}'"
        ))
        .ends(0);
    insta::assert_snapshot!(folder.read("out/2.asset"));

    folder
        .write("a.tubes", "title: Mine\nx y\ny x\n-\n")
        .write("like.json", "[[\"rb\", \"br\", \"\"]]");
    let ran = folder.run("convert a.tubes --like like.json --bottom-first --rule ball");
    assert_eq!(ran.out, "[[\"br\", \"rb\", \"\"]]");
    ran.says(0, "has no place for titles");
}

#[test]
fn a_pack_is_written_over_its_own_file_with_its_comments() {
    let folder = Folder::empty();
    folder.write(
        "a.ini",
        "; Mine\n[General]\nAuthor = Me\n[Level]\nboard=a~a ; near\n",
    );
    let stages = "{ type = 'solve' }, { type = 'label', author = 'You', url = 'x.example' }, { type = 'emit', output = 'a.ini', solutions = 'found' }";
    folder.config("'a.ini'", stages, "").run("run").ends(0);
    assert_eq!(
        folder.read("a.ini"),
        "; Mine\n[General]\nAuthor = You\nURL=x.example\n[Level]\nboard=a~a ; near\nsolution=aA\n"
    );
    assert_eq!(
        folder.run("convert a.ini --line-ending crlf").out,
        folder.read("a.ini").replace('\n', "\r\n")
    );
}
