//! First drafts: blocks that are put into a cave one colour after another.

use puzzlepipe_api::{Budget, Game, Meter, Request};
use puzzlepipe_search::Rng;

use crate::{Board, MAX_SIDE, Tile};

/// Each colour gets `TRIES` tries to keep the board solvable, and each try gets `STATES_TO_TRY`
/// states.
const TRIES: usize = 30;
const STATES_TO_TRY: u64 = 3000;

/// The size of a board to make.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Columns, at most [`MAX_SIDE`].
    pub width: usize,
    /// Rows, at most [`MAX_SIDE`].
    pub height: usize,
    /// Colours, at most 26. Each gets two blocks, and now and then three or four.
    pub colours: u8,
}

/// Adds the blocks of one more colour to `board`, all at rest. Returns `None` if there is no room.
fn with_colour(board: &Board, colour: u8, spread: usize, rng: &mut Rng) -> Option<Board> {
    let mut board = board.clone();
    let block = Tile::block(colour);
    for _ in 0..[2, 2, 2, 2, 2, 3, 3, 4][rng.below(8)] {
        let rests = |x: usize, y: usize| {
            let around = [
                board.at(x, y + 1),
                board.at(x.wrapping_sub(1), y),
                board.at(x + 1, y),
            ];
            around[0] != Tile::FREE && !around.contains(&block)
        };
        let mut spots: Vec<_> = board
            .cells()
            .filter(|&(x, y, tile)| tile == Tile::FREE && rests(x, y))
            .collect();
        // On a large board, blocks that are far apart can hardly ever meet.
        if let Some((near_x, near_y, _)) = board.blocks().find(|cell| cell.2 == block) {
            spots.sort_by_key(|&(x, y, _)| x.abs_diff(near_x) + y.abs_diff(near_y));
            spots.truncate(spread);
        }
        let &(x, y, _) = spots.get(rng.below(spots.len()))?;
        board.set(x, y, block);
    }
    Some(board)
}

/// Adds the colours to `walls` one by one. Each colour is placed again until `accept` accepts the
/// board.
fn filled(
    walls: Board,
    colours: u8,
    rng: &mut Rng,
    accept: impl Fn(&Board) -> bool,
) -> Option<Board> {
    let spread = 2 + rng.below(12);
    (0..colours.min(26)).try_fold(walls, |board, colour| {
        (0..TRIES).find_map(|_| with_colour(&board, colour, spread, rng).filter(&accept))
    })
}

pub(super) fn is_soon_solved(board: &Board) -> bool {
    let mut meter = Meter::new(&Budget::states(STATES_TO_TRY));
    board.prune().is_none()
        && board
            .solve(&Request::default(), &mut meter)
            .solution
            .is_some()
}

/// Fills `walls` with blocks. Almost no large random board has a solution, so the board is kept
/// solvable after each colour.
pub(super) fn solvable(walls: Board, colours: u8, rng: &mut Rng) -> Option<Board> {
    filled(walls, colours, rng, is_soon_solved)
}

impl Recipe {
    fn scattered_walls(&self, rng: &mut Rng) -> Board {
        let walls_in_100 = 10 + rng.below(25);
        let tile = |_, _| {
            if rng.below(100) < walls_in_100 {
                Tile::WALL
            } else {
                Tile::FREE
            }
        };
        Board::from_fn(
            self.width.clamp(1, MAX_SIDE),
            self.height.clamp(1, MAX_SIDE),
            tile,
        )
    }

    /// A random settled board, which may have no solution. Returns `None` if there was no room for
    /// the blocks.
    pub fn sample(&self, rng: &mut Rng) -> Option<Board> {
        filled(self.scattered_walls(rng), self.colours, rng, |_| true)
    }
}
