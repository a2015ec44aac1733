//! `--target`, and what the writers do for the devices.

use crate::harness::Folder;

const BOARD: &str = "10/10/10/10/10/3a~a4/10/10";

fn level(board: &str, title: &str) -> String {
    format!("[Level]\nboard={board}\nsolution=dF\ntitle={title}\n")
}

#[test]
fn the_palm_target_refuses_what_the_games_tools_refuse() {
    let plain = level(BOARD, "A");
    for (text, words) in [
        (level(&BOARD.replace("a4", "a"), "A"), "every row whole"),
        (
            level(&format!("{BOARD}/"), "A"),
            "no `/` after the last row",
        ),
        (level(&BOARD.replace("3a", "03a"), "A"), "one plain number"),
        (level(&format!("{BOARD} ; easy"), "A"), "around the board"),
        (plain.replace("dF", "\"dF\""), "around the solution"),
        (
            plain.replace("[Level]", "[level]"),
            "only in that letter case",
        ),
        (plain.replace("[Level]", "[ Level ]"), "no spaces inside"),
        (
            plain.replace("board=", "Board="),
            "only in that letter case",
        ),
        (plain.replace("title=", "title: "), "needs `=`"),
        (format!("\u{feff}{plain}"), "byte-order mark"),
        (level(BOARD, "Café"), "as garbage"),
        (format!("[General]\nAuthor=Zoë\n{plain}"), "as garbage"),
        (level(BOARD, &"x".repeat(60)), "at most 59 bytes"),
        (plain.repeat(61), "at most 60 levels"),
        (format!("{plain}[Levels]\ncount=1\n"), "for a level"),
        (level(BOARD, ""), "the empty value of `title`"),
        (format!("# size=10\n{plain}"), "`=` above the first section"),
        (format!("{plain}# note=\n"), "a key with no value"),
        (plain.replace('\n', "\r"), "ended by LF or CRLF"),
    ] {
        let folder = Folder::new();
        folder.write("in.ini", &text).run("check in.ini").ends(0);
        folder.run("check in.ini --target palm").says(1, words);
    }
}

#[test]
fn the_packer_skips_comments_that_begin_with_a_semicolon() {
    let text = format!("; size=10\n{}; note=\n# note=kept\n", level(BOARD, "A"));
    Folder::new()
        .write("in.ini", text)
        .run("check in.ini --target palm")
        .ends(0);
}

#[test]
fn a_database_is_read_in_either_byte_order_and_keeps_its_own() {
    let folder = Folder::new();
    folder.write(
        "in.ini",
        format!("[General]\nAuthor=Ann\n{}", level(BOARD, "A").repeat(2)),
    );
    folder.run("convert in.ini --to pdb -o big.pdb").ends(0);
    folder
        .run("convert in.ini --to pdb --byte-order little -o little.pdb")
        .ends(0);
    // The first section has 24 bytes and one pair.
    assert_eq!(folder.bytes("big.pdb")[86..90], [0, 24, 0, 1]);
    assert_eq!(folder.bytes("little.pdb")[86..90], [24, 0, 1, 0]);
    assert_eq!(
        folder.bytes("big.pdb")[..86],
        folder.bytes("little.pdb")[..86]
    );
    folder.run("diff big.pdb little.pdb").ends(0);

    folder
        .run("convert little.pdb --level 1 -o part.pdb")
        .ends(0);
    assert_eq!(folder.bytes("part.pdb")[86..90], [24, 0, 1, 0]);
    folder
        .run("convert little.pdb --to pdb --byte-order big -o back.pdb")
        .ends(0);
    assert_eq!(folder.bytes("back.pdb"), folder.bytes("big.pdb"));
}

#[test]
fn flipper_is_said_to_misread_only_what_is_written() {
    let folder = Folder::new();
    folder.write("plain.ini", level(BOARD, "A"));
    folder
        .run("convert plain.ini --to vxl --kvexed --deny warnings")
        .ends(0);

    let described = format!(
        "[General]\nDescription=See URL: none\n{}",
        level(BOARD, "A")
    );
    folder.write("described.ini", described);
    let misread = "what follows `URL:`";
    folder
        .run("convert described.ini --to vxl -o described.vxl")
        .says(0, misread);
    for file in ["described.ini", "described.vxl"] {
        folder
            .run(&format!("check {file} --target flipper"))
            .says(1, misread);
    }
}

#[test]
fn the_line_that_a_renamed_pack_leaves_in_an_index_is_reported() {
    let folder = Folder::empty();
    let rename = |old, new| std::fs::rename(folder.path(old), folder.path(new)).unwrap();
    folder.write("in/old.ini", level(BOARD, "A"));
    folder.run("convert in --to android -o out/").ends(0);
    rename("in/old.ini", "in/new.ini");
    rename("out/old.txt", "out/new.txt");
    let left = "lists `old`, but its folder has no `old.txt`";
    folder.run("check out").says(0, left);
    folder.run("convert in --to android -o out/").says(0, left);
}

#[test]
fn the_palm_target_passes_what_the_game_loads() {
    let folder = Folder::new();
    let full = format!("; Café\r\n{}", level(BOARD, &"x".repeat(59)).repeat(60));
    folder
        .write("full.ini", full)
        .run("check full.ini --target palm")
        .ends(0);
    folder
        .write("in.ini", level(BOARD, "Café"))
        .run("convert in.ini --to palm")
        .says(0, "warning[target-rejects]");
    for (name, flags) in [
        ("latin.ini", "palm --encoding windows-1252"),
        ("in.pdb", "pdb"),
    ] {
        folder
            .run(&format!(
                "convert in.ini -o {name} --deny warnings --to {flags}"
            ))
            .ends(0);
        folder.run(&format!("check {name} --target palm")).ends(0);
    }
}

#[test]
fn a_database_is_checked_as_it_is_spelled() {
    let folder = Folder::new();
    folder
        .write("in.ini", level(BOARD, "A"))
        .run("convert in.ini --to pdb -o in.pdb")
        .ends(0);
    let mut bytes = folder.bytes("in.pdb");
    let key = bytes.windows(5).position(|word| word == b"board").unwrap();
    bytes[key] = b'B';
    folder
        .write("in.pdb", bytes)
        .run("check in.pdb --target palm")
        .says(1, "not as `Board`");
}

#[test]
fn the_flipper_target_needs_whole_rows() {
    for (board, exit) in [
        (BOARD.to_owned(), 0),
        (BOARD.replace("a4", "a"), 1),
        (format!("{BOARD}/"), 1),
    ] {
        Folder::new()
            .pipe("check - --target flipper", format!("0;A;{board};dF\n"))
            .ends(exit);
    }
}

#[test]
fn the_vxl_writer_keeps_a_board_off_the_edges_that_flipper_misplays() {
    let convert = |board: &str| {
        Folder::new()
            .pipe(
                "convert - --to vxl --solve --deny warnings",
                format!("A;{board}\n"),
            )
            .ends(0)
    };
    assert_eq!(
        convert(".a......./.XXXXXXXX/aXXXXXXXX"),
        "0;A;10/10/1~a~~~~~~~/1~8/1a8/10/10/10;Cc\n"
    );
    assert_eq!(
        convert("a./X./X./X./X./Xa/XX"),
        "0;A;10/4a~4/5~4/5~4/5~4/5~4/5a4/10;eB\n"
    );
}
