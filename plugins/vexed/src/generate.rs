//! Random boards.

use puzzlepipe_api::{
    Budget, Game, Generator, Keep, Level, Meter, OptionError, OptionValues, Options, PluginOption,
    Puzzle, Supply,
};
use puzzlepipe_search::Rng;

use crate::search::is_soon_solved;
use crate::{Board, MAX_SIDE, Tile};

const WIDTH: PluginOption = PluginOption::number("width", 2, MAX_SIDE as u64, "Columns").or(8);
const HEIGHT: PluginOption = PluginOption::number("height", 1, MAX_SIDE as u64, "Rows").or(6);
const COLOURS: PluginOption =
    PluginOption::number("colours", 1, 26, "Colours; each has two to four blocks")
        .or(4)
        .also_named(&["colors"]);

pub(crate) const GENERATOR: Generator = Generator::new(
    "Solvable Vexed levels, each with its proved shortest solution",
    &[WIDTH, HEIGHT, COLOURS],
    supplies,
)
.with_examples(&[
    "--count 3 --seed 1",
    "--width 6 --height 4 --colours 3 --min-par 5 -o New.ini",
]);

fn supplies(options: &Options) -> Result<Vec<Supply>, OptionError> {
    let [width, height, colours] =
        [WIDTH, HEIGHT, COLOURS].map(|option| options.number(&option).unwrap_or_default());
    let recipe = Recipe {
        width: width as usize,
        height: height as usize,
        colours: colours as u8,
    };
    let fits_the_palm_game = width <= 10 && height <= 8 && colours <= 8;
    let candidate = move |seed, stream| {
        Some(Level::new(Puzzle::new(
            recipe.solvable(&mut Rng::new(seed, stream))?,
        )))
    };
    Ok(vec![Supply::new(
        if fits_the_palm_game { "palm" } else { "json" },
        Keep::Proved,
        candidate,
    )])
}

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

/// Each colour gets this many tries, and each try this many states, to keep the board solvable.
const TRIES: usize = 30;
const STATES_TO_TRY: u64 = 3000;

/// `board` with the blocks of one more colour, all at rest; `None` if they find no room.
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

impl Recipe {
    /// Walls at random, then one colour after another, each placed anew until `accept` takes the
    /// board.
    fn build(&self, rng: &mut Rng, accept: impl Fn(&Board) -> bool) -> Option<Board> {
        let width = self.width.clamp(1, MAX_SIDE);
        let height = self.height.clamp(1, MAX_SIDE);
        let (walls_in_100, spread) = (10 + rng.below(25), 2 + rng.below(12));
        let walls = Board::from_fn(width, height, |_, _| {
            if rng.below(100) < walls_in_100 {
                Tile::WALL
            } else {
                Tile::FREE
            }
        });
        (0..self.colours.min(26)).try_fold(walls, |board, colour| {
            (0..TRIES).find_map(|_| with_colour(&board, colour, spread, rng).filter(&accept))
        })
    }

    /// A settled board, which may have no solution; `None` if the blocks found no room this time.
    pub fn sample(&self, rng: &mut Rng) -> Option<Board> {
        self.build(rng, |_| true)
    }

    /// A board with a solution. Among large random boards there are next to none, so it is kept
    /// solvable as it grows.
    pub fn solvable(&self, rng: &mut Rng) -> Option<Board> {
        self.build(rng, |board| {
            let mut meter = Meter::new(&Budget::states(STATES_TO_TRY));
            board.prune().is_none() && is_soon_solved(board, &mut meter)
        })
    }
}
