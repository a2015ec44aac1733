//! Puzzles with balls whose colours the player does not know.

mod choose;
mod playout;
mod pool;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fmt;

use puzzlepipe_api::{Game, Meter, Outcome, Request, Stop};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::playout::Puzzle;
pub(crate) use self::pool::{deduced, lacking};
use crate::search::layers::Layers;
use crate::search::sorting::moves_to_lift;
use crate::{HIDDEN, Move, Tubes};

/// The advice for a position with hidden balls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Advice {
    /// The advised moves, up to the first that uncovers a hidden ball. They are stored as the
    /// outcome's `moves`.
    #[serde(skip)]
    pub moves: String,
    /// The tube of the uncovered ball, counted from 1. `None` if the moves win or lose without
    /// uncovering one.
    pub uncovers: Option<usize>,
    /// An estimate of the chance to finish without a restart.
    pub win: Option<f64>,
    /// Always `false`, since the chance is an estimate and not a proof.
    pub exact: bool,
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&*self.moves, self.uncovers) {
            ("", Some(tube)) => {
                return write!(
                    f,
                    "look at the top of tube {tube}, and put its colour in place of the `?`"
                );
            }
            ("", None) => {
                return f
                    .write_str("the level is won, if each hidden ball is like the one above it");
            }
            (moves, None) => {
                return write!(
                    f,
                    "play {moves}; it wins if each hidden ball is like the one above it, and nothing else does"
                );
            }
            (moves, Some(tube)) => write!(f, "play {moves} to uncover a ball in tube {tube}")?,
        }
        match self.win {
            Some(0.0) => {
                f.write_str("; this try looks lost, but what you uncover will help after a restart")
            }
            Some(chance) => write!(
                f,
                "; the chance to finish is about {:.0}% (an estimate)",
                (100.0 * chance).clamp(1.0, 99.0)
            ),
            None => Ok(()),
        }
    }
}

fn advice(moves: &[Move], uncovers: Option<usize>, win: Option<f64>) -> Outcome {
    let moves: Vec<String> = moves.iter().map(Move::to_string).collect();
    let win = win.map(|chance| (chance * 1000.0).ceil() / 1000.0);
    let moves = moves.join(" ");
    let mut outcome = Outcome::advising(Advice {
        moves: moves.clone(),
        uncovers,
        win,
        exact: false,
    });
    outcome.moves = Some(moves.into());
    outcome
}

/// The first tube, from 1, whose top ball is hidden.
pub(crate) fn uncovered(position: &Tubes) -> Option<usize> {
    let hidden = position.hidden_colour()?;
    Some(
        position
            .tubes()
            .position(|tube| tube.last() == Some(&hidden))?
            + 1,
    )
}

/// The fewest moves that uncover a ball, by the plain rules.
fn nearest(start: &Tubes, meter: &mut Meter) -> Result<Option<Vec<Move>>, Stop> {
    let mut memory = meter.lease();
    let mut seen = FxHashSet::from_iter([start.normalized()]);
    let mut open = VecDeque::from([(Vec::new(), start.clone())]);
    while let Some((moves, position)) = open.pop_front() {
        for step in position.legal_moves() {
            // The plain rules are slow, so each move counts as several states.
            meter.spend(10)?;
            memory.resize(seen.len() * (600 + 4 * start.tubes().len() * start.height()))?;
            let mut next = position.clone();
            _ = next.play(&step);
            let moves = [&moves[..], &[step]].concat();
            if uncovered(&next).is_some() {
                return Ok(Some(moves));
            } else if seen.insert(next.normalized()) {
                open.push_back((moves, next));
            }
        }
    }
    Ok(None)
}

/// The outcome of a position in which no hidden ball can be uncovered.
///
/// The ball above a hidden one then never moves. So the level can be won only if the two are alike,
/// and that leaves one colouring to try.
fn without_uncovering(position: &Tubes, meter: &mut Meter) -> Result<Outcome, Stop> {
    let mut tubes = position.whole_tubes();
    for tube in tubes.iter_mut().map(|tube| &mut tube.balls) {
        for place in (1..tube.len()).rev() {
            if tube[place - 1] == HIDDEN {
                tube[place - 1] = tube[place];
            }
        }
    }
    let lost = Outcome::unsolvable(
        "no hidden ball can be uncovered from here, and no colouring of them wins without that",
    );
    let Some(alike) = position
        .remade(tubes)
        .ok()
        .filter(|alike| alike.fault().is_none() && alike.is_odd() == position.is_odd())
    else {
        return Ok(lost);
    };
    let outcome = alike.solve(&Request::default(), meter);
    let Some(solution) = outcome.solution else {
        return outcome.stopped_by.map_or(Ok(lost), Err);
    };
    let moves = alike.parse_moves(&solution).unwrap_or_default();
    Ok(advice(
        &moves.into_iter().map(|(step, _)| step).collect::<Vec<_>>(),
        None,
        None,
    ))
}

fn find_advice(position: &Tubes, meter: &mut Meter) -> Result<Outcome, Stop> {
    if let Some(tube) = uncovered(position) {
        return Ok(advice(&[], Some(tube), None));
    }
    let (moves, win) = match (position.hidden_colour(), lacking(position)) {
        (Some(mark), Some(lacking)) if !position.needs_plain_search() => {
            let layers = Layers::new(position);
            let choice = choose::choose(
                &Puzzle {
                    layers: &layers,
                    mark,
                },
                &lacking,
                meter,
            )?;
            choice
                .and_then(|choice| Some((moves_to_lift(&layers, &choice.lifts)?, choice.chance)))
                .unzip()
        }
        // Play-outs support only one tube for each colour, one height and the usual moves.
        _ => (nearest(position, meter)?, None),
    };
    match moves {
        Some(moves) => Ok(advice(&moves, moves.last().map(|step| step.from), win)),
        None => without_uncovering(position, meter),
    }
}

/// Advice for a position with hidden balls, or the proof that it is lost.
pub(crate) fn advise(position: &Tubes, meter: &mut Meter) -> Outcome {
    find_advice(position, meter).unwrap_or_else(|stop| Outcome::unknown(None, stop))
}
