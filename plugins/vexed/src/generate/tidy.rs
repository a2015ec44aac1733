//! Simpler variants of a board: with less space, with fewer blocks, or centred.

use super::Walls;
use super::cave::{self, Place};
use crate::{Board, Event, Tile, parse_moves};

/// The free cells that no block enters in `solution`.
fn unused_places(board: &Board, solution: &str) -> Vec<Place> {
    let mut unused = cave::places(board, |tile| tile == Tile::FREE);
    let mut played = board.clone();
    for (step, _) in parse_moves(solution).unwrap_or_default() {
        let mut entered =
            Vec::from_iter(played.destination(step).map(|x| (x, usize::from(step.y))));
        _ = played.slide(step, |event| {
            if let Event::Fall(x, y) = event {
                entered.push((x, y + 1));
            }
        });
        unused.retain(|place| !entered.contains(place));
    }
    unused
}

fn with_tile(board: &Board, places: &[Place], tile: Tile) -> Board {
    let mut changed = board.clone();
    places.iter().for_each(|&(x, y)| changed.set(x, y, tile));
    changed
}

fn with_less_space(board: &Board, solution: &str, is_symmetric: bool) -> Vec<Board> {
    let twins = |place| cave::twins(board, place, is_symmetric);
    let unused = unused_places(board, solution);
    let is_idle = |place: &Place| twins(*place).iter().all(|twin| unused.contains(twin));
    let idle: Vec<Place> = unused.iter().copied().filter(is_idle).collect();
    let all_at_once = (!idle.is_empty()).then(|| with_tile(board, &idle, Tile::WALL));
    let one_by_one = idle
        .iter()
        .map(|&place| with_tile(board, &twins(place), Tile::WALL));
    all_at_once
        .into_iter()
        .chain(one_by_one)
        .filter(cave::is_one_piece)
        .collect()
}

/// The variants of `board` without one or two blocks of a colour, where that leaves at least two.
fn with_fewer_blocks(board: &Board) -> Vec<Board> {
    let mut boards = Vec::new();
    for (x, y, block) in board.blocks() {
        let alike = cave::places(board, |tile| tile == block);
        boards.extend((alike.len() > 2).then(|| with_tile(board, &[(x, y)], Tile::FREE)));
        let partners = alike
            .iter()
            .filter(|&&other| other > (x, y) && alike.len() > 3);
        boards.extend(partners.map(|&other| with_tile(board, &[(x, y), other], Tile::FREE)));
    }
    boards
        .iter_mut()
        .for_each(|board| board.let_fall(&mut |_| {}));
    boards.retain(Board::is_settled);
    boards
}

fn centred(board: &Board) -> Board {
    let (cave, _) = board.cropped();
    let (width, height) = (board.width(), board.height());
    cave.placed(
        width,
        height,
        (width - cave.width()) / 2,
        (height - cave.height()) / 2,
    )
}

pub(super) fn tidied(board: &Board, solution: &str, walls: Walls) -> Vec<Board> {
    if walls == Walls::Kept {
        return with_fewer_blocks(board);
    }
    let mut boards = with_fewer_blocks(board);
    boards.extend(with_less_space(board, solution, walls == Walls::Symmetric));
    boards.extend(Some(centred(board)).filter(|centred| centred != board));
    boards
}
