//! The data from which web pages draw positions. Every position is computed here, so the pages need
//! no rules.

use std::hash::Hash;

use puzzlepipe_api::{Beat, Cell, Frame, Look, Motion, Outcome, Puzzle, Shape};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::scene::Scene;

/// Longer solutions are played only this far.
const MAX_STEPS: usize = 1000;

/// Once this many cells have been drawn in total, further levels show only their start.
const MAX_CELLS: usize = 40_000_000;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Look")]
enum LookView {
    Free,
    Wall,
    Piece,
    Risk,
    Label,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Cell")]
struct CellView {
    text: String,
    look: LookView,
    /// What is written on a piece in place of its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    sign: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
    /// The chance in percent that a card loses the round.
    #[serde(skip_serializing_if = "Option::is_none")]
    risk: Option<u8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    marked: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    target: bool,
}

/// Positions in playing order. Cells and captions are given by their numbers in the legend.
#[derive(Default, Serialize, JsonSchema)]
pub struct Replay {
    notation: String,
    shape: Shape,
    /// The number of cells in a row. A place is an index through all rows, from 0.
    pub columns: usize,
    start: Vec<usize>,
    /// For each position: its caption, and then a place and a cell for each change from the
    /// previous position.
    frames: Vec<Vec<usize>>,
    /// For each move, the steps of its animation. A step has pairs of the place that a piece leaves
    /// and the place that it reaches. If both are the same, the piece vanishes.
    beats: Vec<Vec<Vec<usize>>>,
    /// Why the replay ends without a win, if it does.
    pub fault: Option<String>,
}

struct Numbered<T>(FxHashMap<T, usize>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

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

/// Draws any number of replays, which share one legend.
#[derive(Default)]
pub struct Drawings {
    /// The distinct cells, each with its sign.
    cells: Numbered<(Cell, Option<String>)>,
    captions: Numbered<String>,
    drawn: usize,
}

impl Drawings {
    /// The legend for the numbers in the replays that were drawn.
    pub fn into_legend(self) -> Legend {
        Legend {
            cells: self.cells.into_list().map(cell_view).collect(),
            captions: self.captions.into_list().collect(),
        }
    }

    fn add(&mut self, replay: &mut Replay, shown: &mut Vec<usize>, scene: &Scene, caption: String) {
        replay.shape = scene.shape;
        replay.columns = replay.columns.max(scene.columns());
        let padding = Cell::label("");
        let rows = scene.picture.rows.iter();
        let padded = rows.flat_map(|row| {
            row.iter()
                .chain(std::iter::repeat(&padding))
                .take(replay.columns)
        });
        let signed = padded.map(|cell| (cell.clone(), scene.sign(cell).map(String::from)));
        let cells: Vec<usize> = signed.map(|cell| self.cells.number(cell)).collect();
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

    /// One position, with the advice of `outcome`.
    pub fn still(&mut self, puzzle: &Puzzle, outcome: Option<&Outcome>) -> Replay {
        let mut replay = Replay::default();
        let scene = Scene::new(puzzle.draw(outcome), puzzle.shape());
        self.add(&mut replay, &mut Vec::new(), &scene, String::new());
        replay
    }

    /// Each position that the moves lead through; `None` if `puzzle` can't be played.
    pub fn replay(&mut self, puzzle: &Puzzle, notation: &str) -> Option<Replay> {
        if puzzle.fault().is_some() || self.drawn >= MAX_CELLS {
            return None;
        }
        let mut replay = Replay {
            notation: notation.to_owned(),
            ..Replay::default()
        };
        let mut shown = Vec::new();
        for Frame {
            picture,
            next,
            fault,
            ..
        } in puzzle.frames(notation, 0).take(MAX_STEPS + 1)
        {
            let cut = next
                .as_ref()
                .map(|_| format!("is not shown: only {MAX_STEPS} moves are played here"));
            replay.fault = fault.or(cut).map(|fault| {
                if next.is_some() {
                    format!("This move {fault}.")
                } else {
                    format!("No move is left, and {fault}.")
                }
            });
            let scene = Scene::new(picture, puzzle.shape());
            self.add(&mut replay, &mut shown, &scene, next.unwrap_or_default());
        }
        if puzzle.shape() == Shape::Tiles {
            let of_move = |beats: Vec<Beat>| {
                beats
                    .into_iter()
                    .map(|beat| places(beat, replay.columns))
                    .collect()
            };
            replay.beats = puzzle
                .beats(notation, MAX_STEPS)
                .into_iter()
                .map(of_move)
                .collect();
        }
        Some(replay)
    }
}

/// The meaning of the numbers in replays. Cells and captions repeat, so each is stored once.
#[derive(Default, Serialize, JsonSchema)]
pub struct Legend {
    cells: Vec<CellView>,
    captions: Vec<String>,
}

/// For each piece of `beat`, the place that it leaves and the place that it reaches, which is the
/// same if it vanishes.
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

fn cell_view((cell, sign): (Cell, Option<String>)) -> CellView {
    let (look, colour, risk) = match cell.look {
        Look::Free => (LookView::Free, None, None),
        Look::Wall => (LookView::Wall, None, None),
        Look::Piece(colour) => (LookView::Piece, Some(colour.to_string()), None),
        Look::Risk(percent) => (LookView::Risk, None, Some(percent)),
        _ => (LookView::Label, None, None),
    };
    CellView {
        text: cell.text.into_owned(),
        look,
        sign,
        colour,
        risk,
        marked: cell.marked,
        target: cell.is_target,
    }
}
