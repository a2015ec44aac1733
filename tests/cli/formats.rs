use puzzlepipe::api::Encoding;
use serde_json::json;

use crate::harness::Folder;

#[test]
fn every_writer() {
    let folder = Folder::new();
    let vexed = ["palm", "android", "vxl", "json"].map(|format| ("vexed.ini", format));
    let others = [
        ("ballsort.json", "ballsort"),
        ("ballsort.json", "json"),
        ("rounds.voltorb", "voltorb"),
        ("rounds.voltorb", "json"),
    ];
    for (file, format) in vexed.into_iter().chain(others) {
        insta::assert_snapshot!(
            format!("{file} as {format}"),
            folder
                .run(&format!("convert packs/{file} --to {format}"))
                .ends(0)
        );
    }
    folder
        .write("Tiny.txt", "Café;a.a;1\n")
        .run("convert Tiny.txt --to pdb -o tiny.pdb")
        .ends(0);
    insta::assert_snapshot!(
        "pdb",
        folder
            .bytes("tiny.pdb")
            .chunks(32)
            .map(|row| row.escape_ascii().to_string())
            .collect::<Vec<_>>()
            .join("\n")
    );
}

/// A file as editors, old systems and spreadsheets save it.
fn as_people_save(text: &str, comment: &str) -> Vec<(&'static str, Vec<u8>)> {
    let each_line = |change: &dyn Fn(&str) -> String| {
        text.lines()
            .map(|line| change(line) + "\n")
            .collect::<String>()
            .into_bytes()
    };
    let encoded = |encoding: Encoding| encoding.encode(text).unwrap().into_owned();
    vec![
        ("byte-order mark", encoded(Encoding::Utf8Bom)),
        ("UTF-16LE", encoded(Encoding::Utf16Le)),
        ("UTF-16BE", encoded(Encoding::Utf16Be)),
        ("Windows-1252", encoded(Encoding::Windows1252)),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("end-of-file mark", format!("{text}\u{1a}").into()),
        ("no final newline", text.trim_end().into()),
        ("blank lines", format!("\n \n{text}\n\t\n").into()),
        (
            "comments",
            each_line(&|line| format!("{comment} a remark\n{line}")),
        ),
        ("indentation", each_line(&|line| format!("  {line}  "))),
        ("tabs", each_line(&|line| format!("\t{line}"))),
        ("a heading", format!("My favourite levels\n\n{text}").into()),
        ("a code fence", format!("```\n{text}```\n").into()),
    ]
}

#[test]
fn files_as_people_save_them_give_the_same_pack() {
    let folder = Folder::new();
    let samples = [
        ("vexed.ini", "palm", ";"),
        ("vexed.ini", "android", "#"),
        ("vexed.ini", "vxl", "#"),
        ("vexed.ini", "json", "//"),
    ];
    for (file, format, comment) in samples.into_iter().chain([
        ("ballsort.json", "ballsort", "//"),
        ("rounds.voltorb", "voltorb", "#"),
    ]) {
        let clean = folder
            .run(&format!("convert packs/{file} --to {format}"))
            .ends(0);
        let mut forms = as_people_save(&clean, comment);
        let levels = |change: &dyn Fn(&str) -> String| {
            clean
                .lines()
                .map(|line| if line.starts_with('#') { line.to_owned() } else { change(line) } + "\n")
                .collect::<String>()
                .into_bytes()
        };
        match format {
            "palm" => forms.extend([
                ("spaces", clean.replace('=', " = ").into()),
                (
                    "capitals",
                    clean
                        .replace("[Level]", "[LEVEL]")
                        .replace("board", "Board")
                        .into(),
                ),
            ]),
            "android" | "vxl" => forms.extend([
                ("spaces", levels(&|line| line.replace(';', " ; "))),
                ("commas", levels(&|line| line.replace(';', ","))),
                ("tab-separated", levels(&|line| line.replace(';', "\t"))),
                (
                    "quotes",
                    levels(&|line| format!("\"{}\"", line.replace(';', "\",\""))),
                ),
                (
                    "empty fields and rows",
                    levels(&|line| format!("{line};;;\n;;;;;")),
                ),
                (
                    "a header row",
                    format!("No;Title;Board;Par\n{clean}").into(),
                ),
            ]),
            "voltorb" => forms.push((
                "commas",
                levels(&|line| {
                    if line.contains(':') {
                        line.into()
                    } else {
                        line.replace([' ', '/'], ",")
                    }
                }),
            )),
            _ => forms.push((
                "trailing commas",
                clean
                    .replace("]]", "],]")
                    .replace("}\n", "}, /* end */\n")
                    .trim_end_matches(", /* end */\n")
                    .into(),
            )),
        }
        let model = folder.pipe("convert - --to json", &clean).ends(0);
        for (form, bytes) in forms {
            let ran = folder.pipe("convert - --to json", bytes);
            assert!(ran.exit == 0 && ran.out == model, "{format}, {form}: {ran}");
        }
    }
}

#[test]
fn ball_sort_shapes_from_other_tools() {
    let folder = Folder::new();
    let read = |flags: &str, text: &str| {
        folder.pipe(
            &format!("convert - --to ballsort --rule ball {flags}"),
            text,
        )
    };
    let from_bottom = |flags: &str, text: &str| read(&format!("--bottom-first {flags}"), text);
    let tubes = json!([["1", "2"], ["2", "1"], []]);
    for (flags, text) in [
        ("", r#"{"bottles": [["1", "2"], ["2", "1"], []]}"#),
        ("", r#"[["1", "2"], ["2", "1"], []]"#),
        ("", r#"["12", "21", ""]"#),
        ("", r#"{"Tubes": [[1, 2], [2, 1], []]}"#),
        ("", r#"[[1, 2], [2, 1], ["EMPTY", "Empty"]]"#),
        ("", r#"[[1, 2], [2, 1], ["", null]]"#),
        (
            "",
            r#"[{"id": 1, "balls": [1, 2], "capacity": 2}, {"id": 2, "balls": [2, 1]}, {"id": 3, "balls": []}]"#,
        ),
        ("", r#"{"levels": [{"tubes": ["12", "21", ""]}]}"#),
        ("--zero padding", "[[1, 2], [2, 1], [0, 0]]"),
    ] {
        assert_eq!(from_bottom(flags, text).json()["tubes"], tubes, "{text}");
    }
    assert_eq!(
        read("--top-first", "[[2, 1], [1, 2], []]").json()["tubes"],
        tubes
    );
    assert_eq!(
        from_bottom("", "[[1, 2], [2, 1], [0, 0], [0, 0]]").json()["tubes"],
        json!([["1", "2"], ["2", "1"], [], []])
    );
    assert_eq!(
        from_bottom("", "[[0, 1], [1, 0], []]").json()["tubes"],
        json!([["0", "1"], ["1", "0"], []])
    );
    from_bottom("--empty 1", "[[1, 2], [2, 1], [0, 0]]").says(1, "--padding 0");
    let from_the_top = r#"[[null, "a"], [null, "b"], ["a", "b"]]"#;
    assert_eq!(
        read("", from_the_top).json()["tubes"],
        json!([["a"], ["b"], ["b", "a"]])
    );
    read("--bottom-first", from_the_top).says(1, "--top-first");
    read(
        "",
        r#"{"tubes": ["ab", "ba", ""], "big": 123456789012345678901234567890.10}"#,
    )
    .says(0, "123456789012345678901234567890.10");
}

#[test]
fn one_bad_level_leaves_the_others_their_numbers() {
    let lines = "{\"tubes\": [\"a\"], \"title\": \"A\"}\n{\"tubes\": [\n{\"tubes\": [\"b\"], \"title\": \"C\"}\n";
    let sections = "[Level]\nboard=a~a\ntitle=A\n[Level\nboard=b~b\n[Level]\nboard=c~c\ntitle=C\n";
    let grids = "title: A\n10021-01131-21111-10102-02210\n\n. . . 5/1\n. . . . . 5/1\n\ntitle: C\n10021-01131-21111-10102-02210\n";
    for text in [lines, sections, grids, "A;a.a;1\nnonsense\nC;b.b;1\n"] {
        let ran = Folder::new().pipe("check - --report json", text);
        assert_eq!(
            (ran.exit, ran.column("/title")),
            (1, json!(["A", null, "C"])),
            "{text}"
        );
    }
}

#[test]
fn a_damaged_first_line_is_not_taken_for_a_heading() {
    for text in [
        "A;a?b?c;1\nB;a.a;1\n",
        "A a../X.a 1\nB;a.a;1\n",
        "0;A;??;aA\n1;B;a~a;aA\n",
        "\"Two\nlines\";a.a;1\n",
        "A;a.a;#REF!\n",
    ] {
        assert_eq!(
            Folder::new()
                .pipe("check - --report json", text)
                .column("/diagnostics/0/code")[0],
            "syntax",
            "{text}"
        );
    }
}

#[test]
fn a_folder_travels_through_android_with_its_names_and_metadata() {
    let folder = Folder::new();
    folder
        .write("palm/Tom's Pack.INI", folder.read("packs/vexed.ini"))
        .write("palm/README.txt", "Words.")
        .write("palm/more/B.ini", "[Level]\nboard=a~a\npar=1\n");
    folder
        .write("android/levelsets.txt", "Other;3;;;\n")
        .run("convert palm --to android -o android")
        .ends(0);
    assert_eq!(
        folder.read("android/levelsets.txt"),
        "Other;3;;;\nTom's Pack;4;The puzzlepipe authors;Four small levels to try things on.;\n"
    );
    assert_eq!(
        folder.list("android"),
        ["levelsets.txt", "more", "toms_pack.txt"]
    );
    folder.write("android/other.txt", "A;a.a;1\nB;b..b;2\nC;c...c;3\n");
    assert!(
        !folder
            .run("convert android --to palm -o back --solve --encoding windows-1252")
            .ends(0)
            .contains("warning")
    );
    assert!(
        folder
            .bytes("back/Tom's Pack.ini")
            .starts_with(b"[General]\nAuthor=The puzzlepipe authors\n")
    );
    folder.run("check back --target palm").ends(0);
}

#[test]
fn a_palm_database_keeps_its_bytes_over_several_records() {
    let folder = Folder::new();
    folder.write(
        "Big.txt",
        (0..1000)
            .map(|number| format!("Level {number};a..a;2\n"))
            .collect::<String>(),
    );
    folder.run("convert Big.txt --to pdb -o big.pdb").ends(0);
    let mut bytes = folder.bytes("big.pdb");
    assert_eq!(bytes[76..78], [0, 3]);
    assert_eq!(
        folder.run("convert big.pdb --to android").out,
        folder.read("Big.txt")
    );
    // Attributes, a date, and rubbish after the name, as a real device leaves them.
    (bytes[33], bytes[37], bytes[20]) = (8, 7, b'x');
    folder
        .write("odd.pdb", &bytes)
        .run("convert odd.pdb --to json -o odd.json")
        .ends(0);
    folder.run("convert odd.json --to pdb -o again.pdb").ends(0);
    assert_eq!(folder.bytes("again.pdb"), bytes);
    folder
        .write("cut.pdb", &bytes[..bytes.len() - 9])
        .run("check cut.pdb")
        .says(1, "cut short");
}

#[test]
fn a_skipped_level_does_not_come_back_with_a_databases_own_bytes() {
    let folder = Folder::new();
    folder
        .write("two.txt", "A;a.a;1\nB;b.b;1\n")
        .run("convert two.txt --to pdb -o two.pdb")
        .ends(0);
    let mut bytes = folder.bytes("two.pdb");
    let board = bytes.windows(3).position(|cells| cells == b"b~b").unwrap();
    bytes[board] = b'?';
    folder
        .write("bad.pdb", bytes)
        .run("convert bad.pdb --to pdb -o rest.pdb --skip-bad-levels")
        .ends(1);
    assert_eq!(
        folder.run("convert rest.pdb --to android").ends(0),
        "A;a.a;1\n"
    );
}

#[test]
fn kvexeds_fifth_field_is_always_read_and_written_on_request() {
    let (folder, line) = (Folder::new(), "0;A;10/10/10/3~a~a3/10/10/10/10;EddDeD;eD\n");
    assert_eq!(folder.pipe("convert - --to vxl --kvexed", line).out, line);
    let plain = folder.pipe("convert - --to vxl", line);
    assert!(plain.out == line.replace(";eD\n", "\n") && plain.err.contains("data-dropped"));
    assert_eq!(
        folder
            .pipe("convert - --to vxl --kvexed --solve", plain.out)
            .out
            .replace(";Gd", ";eD"),
        line
    );
    folder
        .pipe("check -", line.replace(";eD\n", ";aA\n"))
        .says(1, "in the second solution");
}

#[test]
fn what_a_format_cannot_hold_has_a_way_out() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .run("convert bad/unwritable.ini --to android --substitute")
            .ends(0),
        "This, that;a.a;1\n"
    );
    folder
        .pipe("convert - --to android --encoding windows-1252", "東;a.a;1")
        .says(1, "--substitute");
    folder
        .pipe("convert - --to palm", "Wide;a.........a;9")
        .says(1, "does not fit in 10 × 8");
    folder
        .pipe("convert - --to android", "[Level]\nboard=a~a")
        .says(1, "`--solve` finds one");
    assert_eq!(
        folder
            .pipe(
                "convert - --to android --solve --line-ending crlf",
                "[Level]\nboard=a~a"
            )
            .ends(0),
        ";a.a;1\r\n"
    );
    folder
        .run("convert packs/ballsort.json --to palm")
        .says(2, "these formats would work: ballsort, tubes, json");
}

#[test]
fn a_later_model_is_refused_by_its_version() {
    Folder::new()
        .pipe(
            "check -",
            r#"{"version": 2, "game": "vexed", "levels": []}"#,
        )
        .says(1, "needs a later puzzlepipe");
}
