//! Proofs, without search, that a board can't be cleared.

use crate::{Board, Tile};

/// Why `board` is dead, if one of the three prunes shows it, and the colour that can't be cleared.
pub(crate) fn reason(board: &Board) -> Option<(String, Tile)> {
    let mut counts = [0_usize; 26];
    let slot = |block: Tile| usize::from(block.colour().unwrap_or_default());
    board
        .blocks()
        .for_each(|(_, _, block)| counts[slot(block)] += 1);

    // A block vanishes only with another of its colour.
    let lone = || board.blocks().find(|cell| counts[slot(cell.2)] == 1);
    if let Some((x, y, block)) = counts.contains(&1).then(lone).flatten() {
        let letter = block.letter();
        let row = y + 1;
        let column = x + 1;
        let reason = format!(
            "lone block: the `{letter}` at row {row}, column {column} is the only one of its colour"
        );
        return Some((reason, block));
    }

    // Blocks on the lowest floor stay on it, in their order. If a colour has no block above the
    // floor, each of its blocks must meet a neighbour of its colour there, which needs all between
    // them to go first.
    let floor = board
        .rows()
        .rfind(|row| row.iter().any(|&tile| tile != Tile::WALL))?;
    let grounded =
        |tile: Tile| floor.iter().filter(|&&other| other == tile).count() == counts[slot(tile)];
    let mut stuck: Vec<bool> = floor
        .iter()
        .map(|&tile| tile == Tile::WALL || (tile != Tile::FREE && grounded(tile)))
        .collect();
    let is_stuck_block = |stuck: &[bool], x: usize| stuck[x] && floor[x] != Tile::WALL;
    let can_meet = |stuck: &[bool], x: usize| {
        let partners = (0..floor.len()).filter(|&other| other != x && floor[other] == floor[x]);
        partners
            .map(|other| x.min(other) + 1..x.max(other))
            .any(|between| !stuck[between].contains(&true))
    };
    while let Some(x) = (0..floor.len()).find(|&x| is_stuck_block(&stuck, x) && can_meet(&stuck, x))
    {
        stuck[x] = false;
    }
    let walled_off = |x: usize| {
        let stretch = floor[..x]
            .iter()
            .rev()
            .take_while(|&&tile| tile != Tile::WALL);
        let mut stretch = stretch.chain(
            floor[x + 1..]
                .iter()
                .take_while(|&&tile| tile != Tile::WALL),
        );
        !stretch.any(|&tile| tile == floor[x])
    };
    let x = (0..floor.len())
        .filter(|&x| is_stuck_block(&stuck, x))
        .min_by_key(|&x| !walled_off(x))?;
    let (name, obstacle) = if walled_off(x) {
        ("walled apart", "a wall")
    } else {
        ("interlocked", "a block that can never be removed")
    };
    let reason = format!(
        "{name}: the last `{}` blocks lie on the lowest floor with {obstacle} between them",
        floor[x].letter()
    );
    Some((reason, floor[x]))
}
