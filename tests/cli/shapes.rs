//! Files in the shapes that people's own tools write.

use serde_json::{Value, json};

use crate::harness::Folder;

/// The puzzles of a file, or else what was said of it.
fn puzzles(name_and_flags: &str, text: &str) -> Result<Vec<Value>, String> {
    let name = name_and_flags.split(' ').next().unwrap();
    let order = if name_and_flags.contains("--top-first") {
        ""
    } else {
        "--bottom-first"
    };
    let line = format!("convert {name_and_flags} {order} --rule ball --to json");
    let ran = Folder::empty().write(name, text).run(&line);
    if ran.exit != 0 {
        return Err(ran.to_string());
    }
    let model = ran.json();
    let levels = model["levels"].as_array().unwrap().iter();
    Ok(levels.map(|level| level["puzzle"].clone()).collect())
}

/// Letters for the colours in the order met, with `/` after each tube.
fn recoloured(puzzle: &Value) -> String {
    let mut colours = Vec::new();
    let mut text = String::new();
    for tube in puzzle["tubes"].as_array().into_iter().flatten() {
        for ball in tube.as_array().unwrap() {
            if !colours.contains(&ball) {
                colours.push(ball);
            }
            let place = colours.iter().position(|colour| *colour == ball).unwrap();
            text.push(char::from(b'a' + place as u8));
        }
        text.push('/');
    }
    text
}

/// Fails with every file that is not read as `count` times `wanted`.
fn all_read_as(wanted: &str, count: usize, meaning: fn(&Value) -> String, files: &[(&str, &str)]) {
    let mut wrong = String::new();
    for (name, text) in files {
        let read = puzzles(name, text).map(|all| all.iter().map(meaning).collect::<Vec<_>>());
        if read != Ok(vec![wanted.to_owned(); count]) {
            wrong += &format!("{text:?}: {read:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

const TUBES: &str = "abca/bcab/cabc///";

#[test]
fn tubes_in_text() {
    let files = [
        (
            "p.txt",
            "red blue tan red\nblue tan red blue\ntan red blue tan\n-\n-\n",
        ),
        (
            "p.txt",
            "red blue tan red\nblue tan red blue\ntan red blue tan\nempty\nempty",
        ),
        ("p.txt", "5\n4\nRBTR\nBTRB\nTRBT\n"),
        (
            "p.txt",
            "4 5\n1 2 3 1\n2 3 1 2\n3 1 2 3\n0 0 0 0\n0 0 0 0\n",
        ),
        (
            "p.txt",
            "5\n0 1 2 0\n1 2 0 1\n2 0 1 2\n-1 -1 -1 -1\n-1 -1 -1 -1\n",
        ),
        (
            "p.txt",
            "Level 12\n\nTube 1: R B T R\nTube 2: B T R B\nTube 3: T R B T\nTube 4:\nTube 5:\n",
        ),
        (
            "p.txt",
            "[1, 2, 3, 1],\n[2, 3, 1, 2],\n[3, 1, 2, 3],\n[],\n[]\n",
        ),
        (
            "p.txt",
            "|r b t r|\n|b t r b|\n|t r b t|\n|       |\n|       |\n",
        ),
        ("p.txt", "🔴🔵🟤🔴\n🔵🟤🔴🔵\n🟤🔴🔵🟤\n....\n....\n"),
        ("p.txt", "rbtr\nbtrb\ntrbt\n****\n****\n"),
        ("p.txt --empty 2", "rbtr\nbtrb\ntrbt\n\n\n"),
        (
            "p.txt --top-first",
            "r t b r\nb r t b\nt b r t\n_ _ _ _\n_ _ _ _\n",
        ),
        (
            "p.csv",
            "dark red,sky blue,tan,dark red\nsky blue,tan,dark red,sky blue\ntan,dark red,sky blue,tan\n,,,\n,,,\n",
        ),
        (
            "p.csv",
            "bottom,second,third,top\nr,b,t,r\nb,t,r,b\nt,r,b,t\n,,,\n,,,\n",
        ),
        (
            "p.in",
            "# hard\n#ff0000 #0000ff #aa8800 #ff0000\n#0000ff #aa8800 #ff0000 #0000ff\n#aa8800 #ff0000 #0000ff #aa8800\nnone\nnone\n",
        ),
        ("p.lvl", "empty tubes: 2\nr;b;t;r;\nb;t;r;b;\nt;r;b;t;\n"),
    ];
    all_read_as(TUBES, 1, recoloured, &files);
}

#[test]
fn tubes_in_json() {
    const FULL: &str = "[1,2,3,1], [2,3,1,2], [3,1,2,3]";
    let one = [
        format!(r#"{{"vials": [{FULL}, [], []], "colors": ["red", "blue", "tan"]}}"#),
        format!(r#"{{"state": {{"stacks": [{FULL}, [0,0,0,0], [0,0,0,0]]}}, "id": 7}}"#),
        format!(r#"{{"numTubes": 5, "tubeHeight": 4, "start": [{FULL}]}}"#),
        format!(r#"{{"empty_tube_count": 2, "tubes": [{FULL}]}}"#),
        format!(r#"{{"map": [{FULL}, [-1,-1,-1,-1], [-1,-1,-1,-1]]}}"#),
        r#"{"height": 4, "cells": [1,2,3,1, 2,3,1,2, 3,1,2,3, 0,0,0,0, 0,0,0,0]}"#.to_owned(),
        r#"{"tubeCount": 5, "ballsPerTube": 4, "bubbleTypes": [0,1,2,0, 1,2,0,1, 2,0,1,2]}"#.to_owned(),
        r#"{"tube1": "rbtr", "tube2": "btrb", "tube3": "trbt", "tube4": "", "tube5": ""}"#.to_owned(),
        r#"{"tubes": ["r,b,t,r", "b,t,r,b", "t,r,b,t", "", ""]}"#.to_owned(),
        r#"{"tubes": ["red blue tan red", "blue tan red blue", "tan red blue tan", "", ""]}"#.to_owned(),
        r#"{"no": 1, "map": [{"values": [1,2,3,1]}, {"values": [2,3,1,2]}, {"values": [3,1,2,3]}, {"values": []}, {"values": []}]}"#.to_owned(),
    ];
    let files: Vec<_> = one.iter().map(|text| ("p.json", &**text)).collect();
    all_read_as(TUBES, 1, recoloured, &files);

    let tubes = format!("[{FULL}, [], []]");
    let two = [
        format!(r#"{{"1": {tubes}, "2": {tubes}}}"#),
        format!(r#"{{"easy": {tubes}, "hard": {tubes}}}"#),
        format!(r#"[{tubes}, {tubes}]"#),
        format!(r#"{{"emptyTubes": 2, "levels": [{{"grid": [{FULL}]}}, {{"grid": [{FULL}]}}]}}"#),
        format!(
            r#"{{"worlds": [{{"levels": [{{"tubes": {tubes}}}]}}, {{"levels": [{{"tubes": {tubes}}}]}}]}}"#
        ),
    ];
    let files: Vec<_> = two.iter().map(|text| ("p.json", &**text)).collect();
    all_read_as(TUBES, 2, recoloured, &files);
}

#[test]
fn boards_in_text_and_json() {
    let board = |puzzle: &Value| puzzle.as_str().unwrap_or_default().to_owned();
    const BOARD: &str = "XXXXX/Xb..X/Xa.bX/XX.aX/XXXXX";
    const DRAWN: &str = "#####\n#b..#\n#a.b#\n##.a#\n#####\n";
    let one = [
        ("p.txt", "XXXXX\nXB..X\nXA.BX\nXX.AX\nXXXXX"),
        (
            "p.txt",
            "# # # # #\n# b . . #\n# a . b #\n# # . a #\n# # # # #\n",
        ),
        ("p.txt", "  #####\n  #2  #\n  #1 2#\n  ## 1#\n  #####\n"),
        ("p.txt", "5 5\n#####\n#b..#\n#a.b#\n##.a#\n#####\n"),
        ("p.txt", "#####\n#b--#\n#a-b#\n##-a#\n#####\n"),
        ("p.txt", "#####\n#b__#\n#a_b#\n##_a#\n#####\n"),
        (
            "p.csv",
            "9,9,9,9,9\n9,2,0,0,9\n9,1,0,2,9\n9,9,0,1,9\n9,9,9,9,9\n",
        ),
        (
            "p.txt",
            "-1 -1 -1 -1 -1\n-1 2 0 0 -1\n-1 1 0 2 -1\n-1 -1 0 1 -1\n-1 -1 -1 -1 -1\n",
        ),
        ("p.txt --wall '*'", "*****\n*b..*\n*a.b*\n**.a*\n*****\n"),
        (
            "p.json",
            r#"{"grid": [[9,9,9,9,9], [9,2,0,0,9], [9,1,0,2,9], [9,9,0,1,9], [9,9,9,9,9]]}"#,
        ),
        ("p.json", r#"["5/1b~~1/1a~b1/2~a1/5"]"#),
        (
            "p.json",
            r#"{"packs": [{"name": "Mine", "levels": [{"layout": "XXXXX/Xb..X/Xa.bX/XX.aX/XXXXX"}]}]}"#,
        ),
    ];
    all_read_as(BOARD, 1, board, &one);
    let two = [
        format!("{DRAWN}\n{DRAWN}"),
        format!("Level 1\n{DRAWN}Level 2\n{DRAWN}"),
        format!("; one\n{DRAWN}par: 2\n\n; two\n{DRAWN}par: 2\n"),
        format!("1\n{DRAWN}\n2\n{DRAWN}"),
        format!("{DRAWN}-----\n{DRAWN}"),
    ];
    let files: Vec<_> = two.iter().map(|text| ("p.txt", &**text)).collect();
    all_read_as(BOARD, 2, board, &files);
}

#[test]
fn clues_on_two_lines_or_ten() {
    let wanted = puzzles("p", "6/1 6/2 5/0 3/2 5/1 5/1 5/2 5/0 7/1 3/2").unwrap();
    for text in [
        "6,1 6,2 5,0 3,2 5,1\n5,1 5,2 5,0 7,1 3,2",
        "rows: 6/1 6/2 5/0 3/2 5/1\ncolumns: 5/1 5/2 5/0 7/1 3/2",
        "6 1\n6 2\n5 0\n3 2\n5 1\n\n5 1\n5 2\n5 0\n7 1\n3 2\n",
        "06,1\n06,2\n05,0\n03,2\n05,1\n05,1\n05,2\n05,0\n07,1\n03,2\n",
    ] {
        assert_eq!(puzzles("p.txt", text), Ok(wanted.clone()), "{text}");
    }
}

#[test]
fn a_doubtful_file_gets_a_question_and_no_verdict() {
    for (name, text, words) in [
        ("p.json", r#"{"tubes": ["ab", "ba"]}"#, "--empty"),
        ("p.txt", "rbtr\nbtrb\ntrbt\n", "--empty"),
        (
            "p.json",
            r#"{"layout": [1,1,2, 2,2,1, 0,0,0]}"#,
            "--capacity",
        ),
        ("p.txt", "WWWWW\nWb..W\nWa.bW\nWW.aW\nWWWWW\n", "--wall W"),
        ("p.txt", "red blue blue\nblue red rde\n-\n", "typo"),
        (
            "p.txt",
            "1 6\n2 6\n0 5\n2 3\n1 5\n1 5\n2 5\n0 5\n1 7\n2 3\n",
            "Voltorbs before points",
        ),
        (
            "p.json",
            r#"{"name": "app", "files": ["a/b", "c/d"]}"#,
            "none of the formats",
        ),
        (
            "p.csv",
            "name,age,town\nAda,36,Bath\nBo,7,Ely\n",
            "none of the formats",
        ),
    ] {
        let folder = Folder::empty();
        let ran = folder
            .write(name, text)
            .run(&format!("check --solve --bottom-first --rule ball {name}"));
        ran.says(1, words);
        assert!(!ran.out.contains("unsolvable"), "{ran}");
    }
}

#[test]
fn a_folder_passes_over_notes_and_other_data() {
    let folder = Folder::empty();
    folder
        .write("in/pack.txt", "A;a.a;1\n")
        .write("in/sketch.txt", "a..a\n####\n")
        .write("in/words.lst", "cat\ndog\nbird\n")
        .write("in/todo", "Things to do\n# soon\nmore levels\n")
        .write("in/scores.dat", "1 2 3\n4 5 6\n");
    folder.run("check in").says(0, "2 levels in 2 packs");
}

#[test]
fn a_level_with_an_unknown_rule_gets_no_verdict_against_it() {
    let level = r#"{"mode": "drain", "empty": 0, "tubes": ["ab", "ba"]}"#;
    let ran = Folder::empty().pipe("check - --solve --report json", level);
    assert_eq!(ran.exit, 0, "{ran}");
    assert_eq!(ran.column("/diagnostics/0/code"), json!(["unknown-rule"]));
}

#[test]
fn a_stated_best_length_is_checked_and_written_back() {
    let folder = Folder::empty();
    for (moves, exit, words) in [
        (2, 1, "`minMoves` is 2"),
        (9, 0, "`minMoves` is 9"),
        (3, 0, "no errors\n"),
    ] {
        let level = format!(r#"{{"minMoves": {moves}, "tubes": ["ab", "ba", ""]}}"#);
        folder.pipe("check - --solve", &level).says(exit, words);
        let written = folder.pipe("convert - --to ballsort", &level).json();
        assert_eq!(written["minMoves"], moves);
    }
}

#[test]
fn what_is_written_is_read_as_the_same_format() {
    let folder = Folder::empty();
    let model = |title: &str| {
        let level = json!({"title": title, "puzzle": "a.a", "par": 1});
        json!({"version": 1, "game": "vexed", "levels": [level]}).to_string()
    };
    let android = folder
        .pipe("convert - --to android", model("[Level]"))
        .ends(0);
    folder.pipe("check -", android).says(0, "(android)");
    let spaced = folder.pipe("convert - --to palm", model(" Wide "));
    spaced.says(0, "spaces");
}

#[test]
fn levels_that_look_like_no_puzzle_are_read_back_one_by_one() {
    let folder = Folder::empty();
    for (format, pack) in [
        ("vexed-json", "A;X;0\nB;X.Xp;1\n"),
        (
            "tubes",
            r#"[{"tubes": ["a", "a", "b", "b"]}, {"tubes": ["abb", "baab", "a", ""]}]"#,
        ),
    ] {
        let written = folder
            .pipe(
                &format!("convert - --to {format} --severity unsolvable=off"),
                pack,
            )
            .ends(0);
        let again = folder
            .pipe(
                &format!("convert - --from {format} --to json --severity unsolvable=off"),
                written,
            )
            .json();
        assert_eq!(
            again["levels"].as_array().map(Vec::len),
            Some(2),
            "{format}"
        );
    }
}

#[test]
fn the_cells_of_a_vexed_board_may_have_a_fraction_of_zero() {
    let board = r#"{"board": [[9.0, 1.0, 0.0, 1.0, 9.0], [9.0, 9.0, 9.0, 9.0, 9.0]]}"#;
    let ran = Folder::empty().pipe("convert - --to json", board);
    assert_eq!(ran.json()["levels"][0]["puzzle"], "Xa.aX/XXXXX");
}
