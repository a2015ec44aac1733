//! `show`, and the formats that draw.

use crate::harness::Folder;

#[test]
fn show_draws_every_game_and_a_board_reads_back() {
    let folder = Folder::new();
    insta::assert_snapshot!(folder.run("show packs --level 1").ends(0));
    let drawn = folder.run("show packs/vexed.ini").ends(0);
    let boards = |ran: crate::harness::Ran| {
        ran.json()["levels"]
            .as_array()
            .unwrap()
            .iter()
            .map(|level| level["puzzle"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        boards(folder.pipe("convert - --to json", drawn)),
        boards(folder.run("convert packs/vexed.ini --to json"))
    );
    folder
        .run("show packs --color always")
        .says(0, "\u{1b}[48;5;");
}

#[test]
fn a_title_stays_text_in_svg() {
    let svg = Folder::empty()
        .pipe("convert - --to svg", "<a>&\u{202e};a.a;1")
        .ends(0);
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.starts_with("<a>&")))
    );
    insta::assert_snapshot!(svg);
}

#[test]
fn a_solution_is_a_strip_and_an_animation() {
    let folder = Folder::empty();
    folder.write("p.txt", "A;a..a;2\n");
    folder
        .run("solve p.txt --strip s.svg --animation a.svg")
        .ends(0);
    for words in ["Move 1 of 2", "Move 2 of 2", "Solved"] {
        assert!(folder.read("s.svg").contains(words));
    }
    let animation = folder.read("a.svg");
    let document = roxmltree::Document::parse(&animation).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("animate"))
            .count(),
        2
    );
    folder
        .run("solve p.txt --strip s.PNG --animation a.gif")
        .ends(0);
    assert!(
        folder.bytes("s.PNG").starts_with(b"\x89PNG")
            && folder.bytes("a.gif").starts_with(b"GIF89a")
    );
    folder
        .run("solve p.txt --animation a.png")
        .says(2, "must end in .svg or .gif");
}

#[test]
fn a_picture_replaces_no_pack_and_has_a_limit() {
    let folder = Folder::empty();
    folder.write("p.txt", "A;a.a;1\n".repeat(601));
    folder.run("convert p.txt --to svg").says(1, "--max-levels");
    folder
        .run("convert p.txt --to svg --max-levels 400 -o 'p{part}.svg'")
        .ends(0);
    folder
        .write("q.txt", "A;a.a;1\n")
        .run("convert q.txt --to svg -o q.txt")
        .ends(2);
    folder.run("check . ").says(0, "in 2 packs");
    folder
        .run("check p1.svg --from svg")
        .says(2, "only be written");
}
