//! Small random changes to a board, which keep its colours.

use puzzlepipe_search::Rng;

use super::Walls;
use super::cave::{self, Place};
use crate::{Board, Tile};

const BLOCKS_OF_A_COLOUR: std::ops::RangeInclusive<usize> = 2..=4;

fn any_place(board: &Board, rng: &mut Rng, test: impl Fn(Tile) -> bool) -> Option<Place> {
    let places = cave::places(board, test);
    places.get(rng.below(places.len())).copied()
}

fn is_block(tile: Tile) -> bool {
    tile.colour().is_some()
}

/// Opens a wall beside the cave, or walls up a free cell.
fn change_wall(board: &mut Board, walls: Walls, rng: &mut Rng) -> Option<()> {
    let (old, new) = [(Tile::WALL, Tile::FREE), (Tile::FREE, Tile::WALL)][rng.below(2)];
    let mut places = cave::places(board, |tile| tile == old);
    places.retain(|&place| cave::open_neighbours(board, place) > 0);
    let twins = cave::twins(
        board,
        *places.get(rng.below(places.len()))?,
        walls == Walls::Symmetric,
    );
    twins
        .iter()
        .all(|&(x, y)| board.at(x, y) == old)
        .then_some(())?;
    twins.into_iter().for_each(|(x, y)| board.set(x, y, new));
    cave::is_one_piece(board).then_some(())
}

/// Swaps a block with any other open cell.
fn swap(board: &mut Board, rng: &mut Rng) -> Option<()> {
    let (x, y) = any_place(board, rng, is_block)?;
    let block = board.at(x, y);
    let (other_x, other_y) = any_place(board, rng, |tile| tile != Tile::WALL && tile != block)?;
    board.set(x, y, board.at(other_x, other_y));
    board.set(other_x, other_y, block);
    Some(())
}

/// Adds or takes away one or two blocks of a colour.
fn change_count(board: &mut Board, rng: &mut Rng) -> Option<()> {
    let (x, y) = any_place(board, rng, is_block)?;
    let block = board.at(x, y);
    let (old, new) = [(Tile::FREE, block), (block, Tile::FREE)][rng.below(2)];
    for _ in 0..=rng.below(2) {
        let (x, y) = any_place(board, rng, |tile| tile == old)?;
        board.set(x, y, new);
    }
    BLOCKS_OF_A_COLOUR
        .contains(&cave::places(board, |tile| tile == block).len())
        .then_some(())
}

/// `board` after one random change, with its blocks at rest. Returns `None` if the change is
/// impossible, or makes blocks of one colour touch.
pub(super) fn varied(board: &Board, walls: Walls, rng: &mut Rng) -> Option<Board> {
    let mut varied = board.clone();
    match rng.below(6) {
        0 | 1 if walls != Walls::Kept => change_wall(&mut varied, walls, rng),
        2 => change_count(&mut varied, rng),
        _ => swap(&mut varied, rng),
    }?;
    varied.let_fall(&mut |_| {});
    (varied.is_settled() && varied != *board).then_some(varied)
}
