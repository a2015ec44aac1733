//! The blocks and walls that a designer could take away or put in.

use puzzlepipe_api::Part;

use crate::{Board, Tile};

/// Where a cell is in a drawing, which has labels above and to the left.
pub(crate) fn drawn_at((x, y): (usize, usize)) -> (usize, usize) {
    (y + 1, x + 1)
}

fn part(board: &Board, name: String, cells: Vec<(usize, usize)>) -> Part<Board> {
    let mut without = board.clone();
    for &(x, y) in &cells {
        without.set(x, y, Tile::FREE);
    }
    Part::new(name, without, cells.into_iter().map(drawn_at).collect())
}

/// The parts of a board: each block, and each wall that a block could touch. The frame around the
/// board does not count.
pub(crate) fn parts(board: &Board) -> Vec<Part<Board>> {
    let (inner, (left, top)) = board.cropped();
    let is_beside_open = |x: usize, y: usize| {
        let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1))];
        around.iter().any(|&(x, y)| inner.at(x, y) != Tile::WALL)
    };
    let mut parts = Vec::new();
    for (x, y, tile) in inner.cells() {
        let what = match tile {
            Tile::FREE => continue,
            Tile::WALL if !is_beside_open(x, y) => continue,
            Tile::WALL => "wall".to_owned(),
            block => format!("`{}`", block.letter()),
        };
        let name = format!("the {what} at row {}, column {}", top + y + 1, left + x + 1);
        parts.push(part(board, name, vec![(left + x, top + y)]));
    }
    // A whole colour is a part too, since its blocks may never be moved and only clear each other.
    for block in (0..26).map(Tile::block) {
        let cells: Vec<_> = board
            .blocks()
            .filter(|cell| cell.2 == block)
            .map(|(x, y, _)| (x, y))
            .collect();
        if cells.len() > 1 && cells.len() < board.blocks().count() {
            parts.push(part(
                board,
                format!("all `{}` blocks", block.letter()),
                cells,
            ));
        }
    }
    parts
}

/// The edits that might repair a dead board: removing a part, or putting a wall or another block in
/// a cell. An edit that makes a block float or touch its own colour is left out, since any first
/// move would then trigger it.
pub(crate) fn edits(board: &Board) -> Vec<(String, Board)> {
    let taken = parts(board)
        .into_iter()
        .map(|part| (format!("take away {}", part.name), part.without));
    let mut edits: Vec<_> = taken.collect();
    let colours: std::collections::BTreeSet<Tile> =
        board.blocks().map(|(_, _, block)| block).collect();
    for (x, y, old) in board.cells().filter(|cell| cell.2 != Tile::WALL) {
        let place = format!("at row {}, column {}", y + 1, x + 1);
        for new in colours
            .iter()
            .copied()
            .chain([Tile::WALL])
            .filter(|&new| new != old)
        {
            let what = if new == Tile::WALL {
                "a wall".to_owned()
            } else {
                format!("`{}`", new.letter())
            };
            let edit = match old {
                Tile::FREE => format!("put {what} {place}"),
                _ => format!("turn the `{}` {place} into {what}", old.letter()),
            };
            let mut edited = board.clone();
            edited.set(x, y, new);
            edits.push((edit, edited));
        }
    }
    edits.retain(|(_, edited)| edited.is_settled() || !board.is_settled());
    edits
}
