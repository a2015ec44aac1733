//! One position of any game: its drawing, its legal moves, and perhaps a search.

use std::sync::Arc;

use puzzlepipe_api::{
    Cell, Diagnostic, Level, Options, Pack, Picture, Puzzle, PuzzleError, Source,
};
use puzzlepipe_stages::Solve;
use serde::Deserialize;
use serde_json::{Value, json};

use super::input::Input;
use super::results::{Found, search};
use super::{Desk, Refusal};
use crate::report::drawings::{Drawings, Legend};
use crate::report::moves_of;
use crate::report::view::DiagnosticView;

#[derive(Deserialize)]
pub(super) struct Question {
    game: String,
    /// As the JSON model holds it.
    puzzle: Value,
    /// Those that have been made.
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    options: Options,
    /// The budget of a search. Without one the position is only pruned.
    states: Option<u64>,
    #[serde(default)]
    analyse: bool,
}

fn refused(fault: &Diagnostic) -> String {
    json!({"fault": DiagnosticView::new(fault, None), "outcome": null, "trail": []}).to_string()
}

/// Each legal move, with the places of its piece and its target.
fn legal_moves(puzzle: &Puzzle, columns: usize) -> Value {
    let describe = |(notation, picture): (String, Picture)| {
        let place = |test: fn(&Cell) -> bool| {
            picture
                .find(test)
                .map(|(row, column)| row * columns + column)
        };
        json!({"notation": notation, "from": place(|cell| cell.marked), "to": place(|cell| cell.is_target)})
    };
    let moves = puzzle.is_open_to_play().then(|| puzzle.marked_moves());
    moves.into_iter().flatten().map(describe).collect()
}

fn trail(puzzle: &Puzzle, moves: &str) -> Value {
    let positions = puzzle.trail(moves).into_iter().flatten();
    let steps = puzzle.split_moves(moves).into_iter().zip(positions);
    steps
        .map(|(notation, after)| json!({"notation": notation, "puzzle": after.to_json()}))
        .collect()
}

impl Question {
    fn find(&self, puzzle: &Puzzle, desk: Desk) -> Result<Found, Refusal> {
        let Some(states) = self.states else {
            return Ok(Found {
                outcome: puzzle.prune(),
                analysis: None,
            });
        };
        let input = Input {
            options: self.options.clone(),
            ..Input::default()
        };
        let opened = input.open(desk)?;
        let mut pack = Pack::new(Arc::new(Source::new("", "")));
        pack.game = Some(puzzle.game());
        pack.push(Level::new(puzzle.clone()));
        let mut run = opened.pipeline.start(desk.host);
        run.packs.push(pack);
        let solve = Solve {
            max_states: Some(states),
            ..Solve::default()
        };
        search(&mut run, &solve, self.analyse, opened.context())?;
        Ok(Found::of(&run.packs[0].levels[0]))
    }

    pub fn answer(self, desk: Desk) -> Result<String, Refusal> {
        let game = desk.registry.game(&self.game).map_err(Refusal::because)?;
        let start = match (game.read)(&self.puzzle.to_string()) {
            Ok(start) => start,
            Err(PuzzleError::Refused(fault)) => return Ok(refused(&fault)),
            Err(error) => return Err(Refusal::because(error)),
        };
        if let Some(fault) = start.fault() {
            return Ok(refused(&fault));
        }
        let made = start.join_moves(&self.moves);
        let reached = start.trail(&made);
        let puzzle = match reached.last() {
            None if self.moves.is_empty() => &start,
            Some(Ok(puzzle)) => puzzle,
            _ => {
                return Err(Refusal::because(
                    "the moves so far can't be played on this level",
                ));
            }
        };

        let Found { outcome, analysis } = self.find(puzzle, desk)?;
        let advised = outcome.as_ref().and_then(moves_of);
        let mut drawings = Drawings::new();
        let played = drawings.replay(Some(&start), Some(&made));
        let found = drawings.replay(Some(puzzle), advised);
        let columns = played.as_ref().map_or(0, |replay| replay.columns);
        let warnings = start.validate();
        let Legend { cells, captions } = drawings.into_legend();
        let answer = json!({
            "fault": null,
            "warnings": warnings.iter().map(|warning| DiagnosticView::new(warning, None)).collect::<Vec<_>>(),
            "played": played,
            "is_won": puzzle.is_won(),
            "moves": legal_moves(puzzle, columns),
            "outcome": outcome,
            "found": found,
            "trail": advised.map_or(json!([]), |moves| trail(puzzle, moves)),
            "analysis": analysis,
            "cells": cells,
            "captions": captions,
        });
        Ok(answer.to_string())
    }
}
