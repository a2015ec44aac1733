//! One position of any game: its drawing, its legal moves, and perhaps a search.

use puzzlepipe_api::{Analysis, Cell, Diagnostic, Options, Outcome, Picture, Puzzle, PuzzleError};
use puzzlepipe_engine::Job;
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::report::view::DiagnosticView;
use puzzlepipe_pictures::pages::{Drawings, Legend, Replay};
use puzzlepipe_stages::{Analyse, PruneCheck, Solve};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::{Input, Runner};
use crate::refusal::Refusal;
use crate::stages::{Found, Given};

#[derive(Deserialize)]
pub(crate) struct ShowPosition {
    #[serde(flatten)]
    given: Given,
    #[serde(default)]
    options: Options,
    /// The budget of a search. Without one the position is only pruned.
    states: Option<u64>,
    #[serde(default)]
    analyse: bool,
}

/// A legal move, with the places of its piece and its target.
#[derive(Serialize, JsonSchema)]
struct LegalMove {
    notation: String,
    from: Option<usize>,
    to: Option<usize>,
}

/// A move, and the position after it.
#[derive(Serialize, JsonSchema)]
struct Step {
    notation: String,
    puzzle: Value,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Position {
    /// Why the puzzle can't be played. If this is set, all other fields are empty.
    fault: Option<DiagnosticView>,
    warnings: Vec<DiagnosticView>,
    /// The position after the moves so far, with all that can be deduced.
    puzzle: Value,
    /// The moves so far.
    played: Replay,
    is_won: bool,
    moves: Vec<LegalMove>,
    outcome: Option<Outcome>,
    /// The moves of the outcome.
    found: Option<Replay>,
    /// The same moves, each with the position after it.
    trail: Vec<Step>,
    analysis: Option<Analysis>,
    #[serde(flatten)]
    legend: Legend,
}

fn refused(fault: &Diagnostic) -> Position {
    Position {
        fault: Some(fault.into()),
        ..Position::default()
    }
}

fn legal_moves(puzzle: &Puzzle, columns: usize) -> Vec<LegalMove> {
    let describe = |(notation, picture): (String, Picture)| {
        let place = |test: fn(&Cell) -> bool| {
            picture
                .find(test)
                .map(|(row, column)| row * columns + column)
        };
        LegalMove {
            notation,
            from: place(|cell| cell.marked),
            to: place(|cell| cell.is_target),
        }
    };
    let moves = puzzle.is_open_to_play().then(|| puzzle.marked_moves());
    moves.into_iter().flatten().map(describe).collect()
}

fn trail(puzzle: &Puzzle, moves: &str) -> Vec<Step> {
    let positions = puzzle.trail(moves).into_iter().flatten();
    let steps = puzzle.split_moves(moves).into_iter().zip(positions);
    steps
        .map(|(notation, after)| Step {
            notation: notation.to_string(),
            puzzle: after.deduced().to_json(),
        })
        .collect()
}

impl ShowPosition {
    fn search(self, runner: &Runner) -> Result<Found, Refusal> {
        let Given {
            game,
            puzzle,
            moves,
        } = self.given;
        let job = Job::default()
            .then(
                StageTable::of::<Given>()
                    .with("game", game)
                    .with("puzzle", puzzle)
                    .with("moves", moves),
            )
            .then(StageTable::of::<PruneCheck>())
            .then_all(
                self.states
                    .map(|states| StageTable::of::<Solve>().with("max-states", states)),
            )
            .then_all(self.analyse.then(StageTable::of::<Analyse>));
        let run = runner.run(
            job,
            &Input {
                options: self.options,
                ..Input::default()
            },
        )?;
        Ok(run
            .packs
            .iter()
            .flat_map(|pack| &pack.levels)
            .map(Found::of)
            .next()
            .unwrap_or_default())
    }

    pub fn answer(self, runner: &Runner) -> Result<Position, Refusal> {
        let start = match self.given.start(&runner.registry)? {
            Ok(start) => start,
            Err(PuzzleError::Refused(fault)) => return Ok(refused(&fault)),
            Err(error) => return Err(Refusal::because(error)),
        };
        if let Some(fault) = start.fault() {
            return Ok(refused(&fault));
        }
        let puzzle = self.given.reached_from(&start)?;
        let mut drawings = Drawings::default();
        let played = drawings
            .replay(&start, &start.join_moves(&self.given.moves))
            .unwrap_or_default();
        let Found {
            outcome, analysis, ..
        } = self.search(runner)?;
        let advised = outcome.as_ref().and_then(Outcome::moves_to_make);
        Ok(Position {
            fault: None,
            puzzle: puzzle.deduced().to_json(),
            warnings: start.validate().iter().map(DiagnosticView::from).collect(),
            is_won: puzzle.is_won(),
            moves: legal_moves(&puzzle, played.columns),
            played,
            found: advised.and_then(|moves| drawings.replay(&puzzle, moves)),
            trail: advised
                .map(|moves| trail(&puzzle, moves))
                .unwrap_or_default(),
            outcome,
            analysis,
            legend: drawings.into_legend(),
        })
    }
}
