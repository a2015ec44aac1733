//! Screenshots, with our own pictures in their place.

use serde_json::json;

use crate::harness::Folder;

const TUBES: &str = "red, dark green, yellow, red\ndark green, yellow, red, dark green\nyellow, red, dark green, yellow\n-\n-\n";

fn with_shot(rule: &str) -> Folder {
    let folder = Folder::empty();
    folder
        .pipe(
            &format!("convert - --bottom-first --rule {rule} --to png -o in/shot.png"),
            TUBES,
        )
        .ends(0);
    folder
}

#[test]
fn a_picture_gives_its_tubes_its_rule_and_names_for_its_colours() {
    for rule in ["ball", "water"] {
        let folder = with_shot(rule);
        let read = folder
            .pipe("convert - --to ballsort", folder.bytes("in/shot.png"))
            .json();
        assert_eq!(
            (&read["tubes"][0], &read["rule"]),
            (&json!(["red", "dark green", "yellow", "red"]), &json!(rule))
        );
        folder.run("solve in/shot.png --steps").says(0, "Solved");
    }
}

#[test]
fn a_folder_passes_over_pictures_and_a_glob_can_ask_for_them() {
    let folder = with_shot("ball");
    folder
        .write("in/bare", folder.bytes("in/shot.png"))
        .write("in/p.txt", "A;a.a;1\n");
    folder.run("check in").says(0, "1 level in 1 pack");
    folder.run("check 'in/*.png'").says(0, "(screenshot)");
}

#[test]
fn the_reading_is_drawn_even_for_a_picture_that_is_refused() {
    let folder = with_shot("ball");
    folder
        .run("convert in/shot.png --to png --draw reading -o seen.png")
        .ends(0);
    folder
        .run("convert in/shot.png --to png --draw reading -o in/shot.png")
        .ends(2);
    folder
        .pipe("convert - --to png -o vexed.png", "A;a.a;1\n")
        .ends(0);
    folder
        .run("convert vexed.png --to png --draw reading -o refused.png")
        .says(1, "no Ball Sort or Water Sort tubes");
    assert!(folder.bytes("refused.png").starts_with(b"\x89PNG"));
    folder.run("check - --from screenshot").ends(1);
}
