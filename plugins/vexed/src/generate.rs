//! Random boards.

use puzzlepipe_search::Rng;

use crate::{Board, MAX_SIDE, Tile};

/// The kind of board to make.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Columns, at most [`MAX_SIDE`].
    pub width: usize,
    /// Rows, at most [`MAX_SIDE`].
    pub height: usize,
    /// Colours, at most 26. Each gets two blocks, and now and then three or four.
    pub colours: u8,
}

impl Recipe {
    /// A settled board, which may have no solution; `None` if the blocks found no room this time.
    pub fn sample(&self, rng: &mut Rng) -> Option<Board> {
        let (width, height) = (self.width.clamp(1, MAX_SIDE), self.height.clamp(1, MAX_SIDE));
        let walls_in_100 = 10 + rng.below(25);
        let wall_or_free = |_, _| if rng.below(100) < walls_in_100 { Tile::WALL } else { Tile::FREE };
        let mut board = Board::from_fn(width, height, wall_or_free);
        let spread = 1 + rng.below(12);
        let mut blocks = Vec::new();
        for colour in 0..self.colours.min(26) {
            blocks.extend(std::iter::repeat_n(Tile::block(colour), [2, 2, 2, 2, 2, 3, 3, 4][rng.below(8)]));
        }
        rng.shuffle(&mut blocks);
        for block in blocks {
            let rests = |x: usize, y: usize| {
                let around = [board.at(x, y + 1), board.at(x.wrapping_sub(1), y), board.at(x + 1, y)];
                around[0] != Tile::FREE && !around.contains(&block)
            };
            let mut spots: Vec<_> =
                board.cells().filter(|&(x, y, tile)| tile == Tile::FREE && rests(x, y)).collect();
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
}
