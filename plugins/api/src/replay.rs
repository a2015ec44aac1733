//! Playing a solution through a game's plain rules.

use crate::text::{count, quoted};
use crate::{Diagnostic, Game, Picture, Span, codes};

/// The most moves in a stored solution.
pub const MAX_MOVES: usize = 100_000;

/// What replaying a solution showed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// The solution wins, in this many moves.
    Wins(u32),
    /// The solution does not win.
    Fails {
        /// Why the solution fails. The span counts from the start of the solution.
        fault: Diagnostic,
        /// The solution without its illegal moves, if that wins.
        repaired: Option<String>,
    },
}

/// One position of a replay.
#[derive(Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The position, with the piece to move marked.
    pub picture: Picture,
    /// The move to make from here, in words; `None` in the last position.
    pub next: Option<String>,
    /// Why that move can't be made, or why the last position is no win.
    pub fault: Option<String>,
}

const NOT_WON: &str = "the level is not won";

pub(crate) fn moves<G: Game>(
    start: &G,
    solution: &str,
) -> Result<Vec<(G::Move, Span)>, Diagnostic> {
    let too_long =
        || codes::LIMIT_EXCEEDED.says("the solution is longer than the limit of 100,000 moves");
    // No notation needs more bytes for a move, so a longer text is refused without parsing it.
    if solution.len() > 16 * MAX_MOVES {
        return Err(too_long());
    }
    let moves = start.parse_moves(solution)?;
    if moves.len() > MAX_MOVES {
        Err(too_long())
    } else {
        Ok(moves)
    }
}

pub(crate) fn verdict<G: Game>(start: &G, solution: &str) -> Verdict {
    let fails = |fault| Verdict::Fails {
        fault,
        repaired: None,
    };
    let moves = match moves(start, solution) {
        Ok(moves) => moves,
        Err(fault) => return fails(fault),
    };
    if let Some(reason) = start.hidden().and_then(|hidden| hidden.mismatch(solution)) {
        return fails(codes::SOLUTION_MISMATCH.says(reason));
    }
    let mut position = start.clone();
    let mut first_fault = None;
    let mut skipped = Vec::new();
    for (index, (step, span)) in moves.iter().enumerate() {
        if let Err(reason) = position.play(step) {
            first_fault.get_or_insert((index, *span, reason));
            skipped.push(*span);
        }
    }
    let Some((index, span, reason)) = first_fault else {
        if position.is_won() {
            return Verdict::Wins(moves.len() as u32);
        }
        let message = format!(
            "{NOT_WON} after the solution's {}",
            count(moves.len(), "move")
        );
        let mut fault = codes::SOLUTION_INCOMPLETE.says(message);
        fault.shows_move = Some(moves.len() as u32);
        return fails(fault);
    };
    let rest = match (position.is_won(), skipped.len()) {
        (true, 1) => "without it the rest clears the level".to_owned(),
        (true, all) => format!("without it and {} more the rest clears the level", all - 1),
        (false, _) => "the rest does not clear the level".to_owned(),
    };
    let notation = quoted(solution.get(span.range()).unwrap_or_default());
    let message = format!("move {} ({notation}) {reason}; {rest}", index + 1);
    let mut fault = codes::SOLUTION_ILLEGAL_MOVE.says(message).at(span);
    fault.shows_move = Some(index as u32);
    Verdict::Fails {
        fault,
        repaired: position.is_won().then(|| without(solution, &skipped)),
    }
}

fn without(text: &str, spans: &[Span]) -> String {
    let mut kept = String::new();
    let mut done = 0;
    for span in spans.iter().map(|span| span.range()) {
        kept += text.get(done..span.start).unwrap_or_default().trim_start();
        done = span.end;
    }
    kept += text.get(done..).unwrap_or_default().trim_start();
    kept.trim_end().to_owned()
}

/// The positions from move `from` up to the first bad move. Each is drawn lazily.
pub(crate) fn frames<G: Game>(
    start: &G,
    solution: &str,
    from: usize,
) -> impl Iterator<Item = Frame> + use<G> {
    let mut moves = moves(start, solution)
        .unwrap_or_default()
        .into_iter()
        .map(|(step, _)| step);
    let mut position = start.clone();
    let mut going = moves
        .by_ref()
        .take(from)
        .all(|step| position.play(&step).is_ok());
    std::iter::from_fn(move || {
        going.then(|| {
            let step = moves.next();
            let picture = position.draw(step.as_ref());
            let next = step.as_ref().map(|step| position.describe(step));
            let fault = match &step {
                Some(step) => position.play(step).err(),
                None => (!position.is_won()).then(|| NOT_WON.to_owned()),
            };
            going = step.is_some() && fault.is_none();
            Frame {
                picture,
                next,
                fault,
            }
        })
    })
}
