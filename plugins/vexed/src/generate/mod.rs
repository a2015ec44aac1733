//! The Vexed generator. It drafts a board, varies it until it meets the user's limits, and tidies
//! it.

mod cave;
mod draft;
mod tidy;
mod vary;

use std::ops::RangeInclusive;

use puzzlepipe_api::{
    Designer, Generator, Keep, Level, OptionError, OptionValues, Options, PluginOption, Puzzle,
    Supply,
};
use puzzlepipe_search::Rng;

pub use self::draft::Recipe;
use crate::{Board, MAX_SIDE, Tile};

const WIDTH: PluginOption =
    PluginOption::number("width", 2, MAX_SIDE as u64, "The most columns").or(8);
const HEIGHT: PluginOption =
    PluginOption::number("height", 1, MAX_SIDE as u64, "The most rows").or(6);
const COLOURS: PluginOption = PluginOption::numbers(
    "colours",
    1,
    26,
    "Colours of two to four blocks each; a range such as 2-6 gives a pack that gets harder",
)
.or(4)
.also_named(&["colors"]);
const SYMMETRIC: PluginOption =
    PluginOption::switch("symmetric", "Mirror the walls from left to right");

/// A sketch with no solution gets this many random changes to find one. After that its blocks are
/// placed from scratch.
const TRIES_TO_REPAIR: usize = 200;

pub(crate) const GENERATOR: Generator = Generator::new(
    "Tidy Vexed levels, each with its proved shortest solution",
    &[WIDTH, HEIGHT, COLOURS, SYMMETRIC],
    supplies,
)
.making_curves()
.taking_sketches()
.with_examples(&[
    "--count 3 --seed 1",
    "--width 6 --height 4 --colours 3 --min-par 5 -o New.ini",
    "--colours 2-5 --count 8 --symmetric",
]);

/// How the generator may change the walls.
#[derive(Clone, Copy, PartialEq)]
enum Walls {
    Free,
    Symmetric,
    Kept,
}

#[derive(Clone)]
struct Design {
    colours: u8,
    walls: Walls,
}

impl Design {
    fn supply(
        self,
        size: (usize, usize),
        draft: impl Fn(&mut Rng) -> Option<Board> + Sync + 'static,
    ) -> Supply {
        let fits_the_palm_game = size.0 <= 10 && size.1 <= 8 && self.colours <= 8;
        let candidate =
            move |seed, stream| Some(Level::new(Puzzle::new(draft(&mut Rng::new(seed, stream))?)));
        Supply::new(
            if fits_the_palm_game { "palm" } else { "json" },
            Keep::Proved,
            candidate,
        )
        .designed_by(self)
    }

    /// A solvable board with the walls of `sketch`, and with its blocks too if a small change makes
    /// them solvable.
    fn draft_from(&self, sketch: &Board, rng: &mut Rng) -> Option<Board> {
        if sketch.blocks().next().is_some() {
            let mut near =
                std::iter::once(Some(sketch.clone())).chain(std::iter::repeat_with(|| {
                    vary::varied(sketch, self.walls, rng)
                }));
            let repaired = near
                .by_ref()
                .take(TRIES_TO_REPAIR)
                .flatten()
                .find(draft::is_soon_solved);
            if repaired.is_some() {
                return repaired;
            }
        }
        let emptied = |x, y| {
            if sketch.at(x, y) == Tile::WALL {
                Tile::WALL
            } else {
                Tile::FREE
            }
        };
        draft::solvable(
            Board::from_fn(sketch.width(), sketch.height(), emptied),
            self.colours,
            rng,
        )
    }
}

impl Designer for Design {
    fn usual_lengths(&self) -> RangeInclusive<u32> {
        let colours = u32::from(self.colours);
        (2 * colours).min(colours + 8)..=(4 * colours).min(colours + 16)
    }

    fn varied(&self, puzzle: &Puzzle, seed: u64, stream: u64) -> Option<Puzzle> {
        vary::varied(puzzle.get()?, self.walls, &mut Rng::new(seed, stream)).map(Puzzle::new)
    }

    fn tidied(&self, puzzle: &Puzzle, solution: &str) -> Vec<Puzzle> {
        let boards = puzzle
            .get()
            .map(|board| tidy::tidied(board, solution, self.walls));
        boards.into_iter().flatten().map(Puzzle::new).collect()
    }

    fn around(&self, sketch: &Puzzle) -> Result<Supply, OptionError> {
        let refusal = |cause: &str| OptionError::new("from-board", cause);
        let sketch: Board = sketch
            .get()
            .cloned()
            .ok_or_else(|| refusal("the sketch is not a Vexed board"))?;
        if self.walls == Walls::Symmetric {
            return Err(refusal(
                "a sketch keeps its walls, so `symmetric` can't mirror them",
            ));
        }
        let drawn: std::collections::BTreeSet<Tile> =
            sketch.blocks().map(|(_, _, block)| block).collect();
        let colours = if drawn.is_empty() {
            self.colours
        } else {
            drawn.len() as u8
        };
        let design = Self {
            colours,
            walls: Walls::Kept,
        };
        Ok(design
            .clone()
            .supply((sketch.width(), sketch.height()), move |rng| {
                design.draft_from(&sketch, rng)
            }))
    }
}

fn supplies(options: &Options) -> Result<Vec<Supply>, OptionError> {
    let [width, height] =
        [WIDTH, HEIGHT].map(|option| options.number(&option).unwrap_or_default() as usize);
    let is_symmetric = options.is_on(&SYMMETRIC);
    let supply = |colours: u64| {
        let colours = colours as u8;
        let design = Design {
            colours,
            walls: if is_symmetric {
                Walls::Symmetric
            } else {
                Walls::Free
            },
        };
        design.supply((width, height), move |rng| {
            // Designers fill about two fifths of a cave with blocks.
            let size = 5 * usize::from(colours) + 2 + rng.below(8);
            draft::solvable(
                cave::grown(width, height, size, is_symmetric, rng),
                colours,
                rng,
            )
        })
    };
    Ok(options.numbers(&COLOURS).into_iter().map(supply).collect())
}
