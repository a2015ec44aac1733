//! `solve --after`.

use serde_json::json;

use crate::harness::{Folder, Ran};

/// A block that falls to the left is out of reach.
const LEDGE: &str = "Ledge;.a.../.X..a/.XXXX;2";

fn after(moves: &str, flags: &str) -> Ran {
    Folder::empty().pipe(&format!("solve - --after '{moves}' {flags}"), LEDGE)
}

#[test]
fn a_level_that_is_still_open_is_solved_from_there() {
    for (moves, length) in [("", 2), ("bA", 1), ("bAcB", 0)] {
        let outcome = after(moves, "--report json").column("/outcome")[0].clone();
        assert_eq!(
            (&outcome["length"], outcome.get("lost_at")),
            (&json!(length), Some(&json!(null)))
        );
    }
    after("bA", "--hint").says(0, "Next, ");
}

#[test]
fn the_move_that_lost_is_found_among_later_ones() {
    let moves = "EbdBBaEbDb";
    assert_eq!(
        after(moves, "--report json").column("/outcome/lost_at"),
        json!([3])
    );
    insta::assert_snapshot!(after(moves, "--steps"));
}

#[test]
fn a_level_that_never_had_a_solution_blames_no_move() {
    let ran = Folder::empty().pipe("solve - --after aA --report json", "Lone;a..b;1");
    assert_eq!(ran.column("/outcome/lost_at"), json!([0]));
}

#[test]
fn an_illegal_move_is_underlined_and_drawn() {
    insta::assert_snapshot!(after("bAbA", ""));
    after("b", "").says(1, "half a move");
}

#[test]
fn it_is_for_one_level_of_a_game_of_moves() {
    let folder = Folder::new();
    folder
        .run("solve packs/vexed.ini --after aA")
        .says(2, "--level");
    folder
        .run("solve packs/rounds.voltorb --level 1 --after 1")
        .says(2, "games of moves");
    folder
        .pipe("solve - --after '1>3'", r#"{"tubes": ["ab", "ba", ""]}"#)
        .says(0, "optimal in 2 moves");
}
