//! Positions as the pages draw them. All are worked out here, so that the pages need no rules.

use std::hash::Hash;

use puzzlepipe_api::{Beat, Cell, Frame, Look, Motion, Outcome, Picture, Puzzle, Rgb, Shape};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// Longer solutions are played only this far.
const MOST_STEPS: usize = 1000;

/// Past this many drawn cells in all, levels show their start but don't play.
const MOST_CELLS: usize = 40_000_000;

#[derive(Serialize)]
pub(crate) struct CellView {
    text: String,
    look: &'static str,
    colour: Option<String>,
    risk: Option<u8>,
    marked: bool,
    target: bool,
}

/// Positions in playing order.
#[derive(Default, Serialize)]
pub(crate) struct Replay<'a> {
    notation: &'a str,
    shape: &'static str,
    pub columns: usize,
    start: Vec<usize>,
    /// For each position its caption, then by turns the place and the cell of each change from the
    /// one before.
    frames: Vec<Vec<usize>>,
    /// For each move, the places of each of its beats.
    beats: Vec<Vec<Vec<usize>>>,
    /// Why it stops short of a win.
    pub fault: Option<String>,
}

struct Numbered<T>(FxHashMap<T, usize>);

impl<T: Eq + Hash> Numbered<T> {
    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> impl Iterator<Item = T> {
        let mut items: Vec<_> = self.0.into_iter().collect();
        items.sort_unstable_by_key(|item| item.1);
        items.into_iter().map(|item| item.0)
    }
}

pub(crate) struct Drawings {
    cells: Numbered<Cell>,
    captions: Numbered<String>,
    drawn: usize,
}

impl Drawings {
    pub fn new() -> Self {
        Self {
            cells: Numbered(FxHashMap::default()),
            captions: Numbered(FxHashMap::default()),
            drawn: 0,
        }
    }

    pub fn into_legend(self) -> Legend {
        Legend {
            cells: self.cells.into_list().map(cell_view).collect(),
            captions: self.captions.into_list().collect(),
        }
    }

    fn add(
        &mut self,
        replay: &mut Replay,
        shown: &mut Vec<usize>,
        picture: Picture,
        caption: String,
    ) {
        replay.columns = picture
            .rows
            .iter()
            .map(Vec::len)
            .fold(replay.columns, usize::max);
        let padded = picture.rows.into_iter().flat_map(|row| {
            row.into_iter()
                .chain(std::iter::repeat(Cell::label("")))
                .take(replay.columns)
        });
        let cells: Vec<usize> = padded.map(|cell| self.cells.number(cell)).collect();
        self.drawn += cells.len();
        if replay.frames.is_empty() {
            replay.start.clone_from(&cells);
        }
        let changes = cells
            .iter()
            .zip(&*shown)
            .enumerate()
            .filter(|(_, (new, old))| new != old)
            .flat_map(|(place, (&new, _))| [place, new]);
        replay.frames.push(
            [self.captions.number(caption)]
                .into_iter()
                .chain(changes)
                .collect(),
        );
        *shown = cells;
    }

    pub fn still<'a>(&mut self, puzzle: &Puzzle, outcome: Option<&Outcome>) -> Replay<'a> {
        let mut replay = Replay {
            shape: shape_name(puzzle),
            ..Replay::default()
        };
        self.add(
            &mut replay,
            &mut Vec::new(),
            puzzle.draw(outcome),
            String::new(),
        );
        replay
    }

    pub fn replay<'a>(
        &mut self,
        puzzle: Option<&Puzzle>,
        solution: Option<&'a str>,
    ) -> Option<Replay<'a>> {
        let notation = solution?;
        let puzzle = puzzle.filter(|puzzle| puzzle.fault().is_none() && self.drawn < MOST_CELLS)?;
        let mut replay = Replay {
            notation,
            shape: shape_name(puzzle),
            ..Replay::default()
        };
        let mut shown = Vec::new();
        for Frame {
            picture,
            next,
            fault,
            ..
        } in puzzle.frames(notation, 0).take(MOST_STEPS + 1)
        {
            let cut = next
                .as_ref()
                .map(|_| format!("is not shown: only {MOST_STEPS} moves are played here"));
            replay.fault = fault.or(cut).map(|fault| {
                if next.is_some() {
                    format!("This move {fault}.")
                } else {
                    format!("No move is left, and {fault}.")
                }
            });
            self.add(&mut replay, &mut shown, picture, next.unwrap_or_default());
        }
        if puzzle.shape() == Shape::Tiles {
            let of_move = |beats: Vec<Beat>| {
                beats
                    .into_iter()
                    .map(|beat| places(beat, replay.columns))
                    .collect()
            };
            replay.beats = puzzle
                .beats(notation, MOST_STEPS)
                .into_iter()
                .map(of_move)
                .collect();
        }
        Some(replay)
    }
}

/// What the numbers in replays stand for. Cells and captions repeat, so each is given once.
#[derive(Serialize)]
pub(crate) struct Legend {
    pub cells: Vec<CellView>,
    pub captions: Vec<String>,
}

/// `#rrggbb`.
pub(crate) fn hex(Rgb(red, green, blue): Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn shape_name(puzzle: &Puzzle) -> &'static str {
    match puzzle.shape() {
        Shape::Balls => "balls",
        Shape::Bands => "bands",
        _ => "tiles",
    }
}

/// By turns the place that a piece leaves and the one that it reaches, which is the same if it
/// vanishes.
fn places(beat: Beat, columns: usize) -> Vec<usize> {
    let ends = beat.into_iter().filter_map(|motion| match motion {
        Motion::Goes(from, to) => Some([from, to]),
        Motion::Vanishes(cell) => Some([cell, cell]),
        _ => None,
    });
    ends.flatten()
        .map(|(row, column)| row * columns + column)
        .collect()
}

fn cell_view(cell: Cell) -> CellView {
    let (look, colour, risk) = match cell.look {
        Look::Free => ("free", None, None),
        Look::Wall => ("wall", None, None),
        Look::Piece(colour) => ("piece", Some(colour), None),
        Look::Risk(percent) => ("risk", None, Some(percent)),
        _ => ("label", None, None),
    };
    CellView {
        text: cell.text.into_owned(),
        look,
        colour: colour.map(hex),
        risk,
        marked: cell.marked,
        target: cell.is_target,
    }
}
