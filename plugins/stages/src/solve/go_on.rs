//! Solving a level from the moves that a player has made, and finding the move that lost it.

use puzzlepipe_api::text::{count, quoted};
use puzzlepipe_api::{
    Context, Diagnostic, Level, Outcome, Product, Puzzle, Run, RunError, Source, Span, Stage,
    StageInfo, codes,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Solve;
use super::solver::Solver;
use crate::queue::{label, work_through};

/// Solves each level from the position after some moves, as `--after` does.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GoOn {
    /// Continue from these moves, or find the one that lost the level.
    #[serde(rename = "after")]
    moves: String,
}

/// The move that lost a level.
struct Loss {
    /// The move's number, or 0 if the level never had a solution.
    at: usize,
    /// A solution from the position before that move.
    instead: Option<Outcome>,
}

/// Finds the first dead position in `trail`, whose last position is dead. Every position after a
/// dead one is dead, so binary search works. Returns `None` if the budget runs out.
fn find_loss(trail: &[Puzzle], solver: &Solver, label: &str) -> Result<Option<Loss>, RunError> {
    let mut first_open = 0;
    let mut first_dead = trail.len() - 1;
    let mut before = None;
    while first_open < first_dead {
        let middle = (first_open + first_dead) / 2;
        let outcome = solver.outcome_of(&trail[middle], label)?;
        if outcome.is_dead() {
            first_dead = middle;
        } else {
            first_open = middle + 1;
            before = Some(outcome);
        }
    }
    let is_proved = before
        .as_ref()
        .is_none_or(|outcome| outcome.solution.is_some());
    Ok(is_proved.then_some(Loss {
        at: first_dead,
        instead: before,
    }))
}

impl GoOn {
    /// The name that the moves have in a diagnostic, in place of a file's.
    const SOURCE: &str = "--after";

    /// `diagnostic` at its place in the moves.
    fn located(&self, mut diagnostic: Diagnostic, span: Option<Span>) -> Diagnostic {
        diagnostic.span = None;
        // The code's usual help is about files, and a player's moves are not in a file.
        let diagnostic = diagnostic.with_help("");
        let span = span.unwrap_or(Span::new(0..self.moves.len()));
        match Source::new(Self::SOURCE, &*self.moves).locate(span) {
            Some(mut location) => {
                location.file = Some(Self::SOURCE.to_owned());
                diagnostic.located(location)
            }
            None => diagnostic,
        }
    }

    fn name_move(&self, number: usize, spans: &[Span]) -> String {
        let notation = self
            .moves
            .get(spans[number - 1].range())
            .unwrap_or_default();
        format!("move {number} ({})", quoted(notation))
    }

    /// The start and the position after each move, or else the error.
    fn play(&self, start: Puzzle, spans: &[Span]) -> Result<Vec<Puzzle>, Diagnostic> {
        let mut trail = vec![start.clone()];
        for (after, number) in start.trail(&self.moves).into_iter().zip(1..) {
            trail.push(after.map_err(|reason| {
                let message = format!("{} {reason}", self.name_move(number, spans));
                let mut error = codes::SOLUTION_ILLEGAL_MOVE.says(message);
                error.shows_move = Some(number as u32 - 1);
                self.located(error, Some(spans[number - 1]))
            })?);
        }
        Ok(trail)
    }

    /// Concludes a level that the moves have lost, and makes it start before the losing one.
    fn conclude_lost(
        &self,
        level: &mut Level,
        mut outcome: Outcome,
        loss: Loss,
        trail: &[Puzzle],
        spans: &[Span],
    ) {
        outcome.details.insert("lost_at".to_owned(), loss.at.into());
        let before = &trail[loss.at.saturating_sub(1)];
        level.puzzle = Some(before.clone());
        let Some(Outcome {
            solution: Some(solution),
            length: Some(length),
            ..
        }) = loss.instead
        else {
            let reason = before.prune().and_then(|dead| dead.explanation);
            let reason = reason
                .map(|reason| format!(": {reason}"))
                .unwrap_or_default();
            return level.conclude(
                outcome.explained(format!("the level had no solution before any move{reason}")),
            );
        };
        let message = format!(
            "{} lost the level; take back {} and play {}, which wins in {}",
            self.name_move(loss.at, spans),
            count(spans.len() + 1 - loss.at, "move"),
            quoted(&before.first_move(&solution).unwrap_or_default()),
            count(length, "move"),
        );
        outcome.instead = Some(solution.into());
        level.conclude(outcome.explained(message));
        if let Some(error) = level.diagnostics.pop_if(|last| last.is(&codes::UNSOLVABLE)) {
            level
                .diagnostics
                .push(self.located(error, Some(spans[loss.at - 1])));
        }
    }

    fn go_on(&self, level: &mut Level, solver: &Solver) -> Result<(), RunError> {
        let Some(start) = level.playable() else {
            return Ok(());
        };
        let spans = start.move_spans(&self.moves).map_err(|error| {
            let span = error.span;
            self.located(error, span)
        });
        // What the file says of the start is not true of another position.
        for diagnostic in &mut level.diagnostics {
            diagnostic.shows_move = None;
        }
        level.par = None;
        level.shorter = None;
        level.solution = None;
        let (trail, spans) = match spans.and_then(|spans| Ok((self.play(start, &spans)?, spans))) {
            Ok(played) => played,
            Err(error) => {
                level.solution = error.shows_move.map(|_| self.moves.clone());
                level.diagnostics.push(error);
                return Ok(());
            }
        };
        let label = label(level);
        let reached = &trail[trail.len() - 1];
        let mut outcome = solver.outcome_of(reached, &label)?;
        outcome.details.insert("lost_at".to_owned(), Value::Null);
        level.puzzle = Some(reached.clone());
        if !outcome.is_dead() {
            level.conclude(outcome);
        } else if let Some(loss) = find_loss(&trail, solver, &label)? {
            self.conclude_lost(level, outcome, loss, &trail, &spans);
        } else {
            level.conclude(outcome.explained(
                "the level is lost, but the budget ran out before the move that lost it was found; raise `--max-states`",
            ));
        }
        Ok(())
    }
}

impl Stage for GoOn {
    const INFO: &'static StageInfo = &StageInfo::new("go-on", "Solve from the moves made so far");
    const PROVIDES: &'static [Product] = &[Product::Outcomes, Product::Solutions];

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let mut puzzles = run
            .packs
            .iter()
            .flat_map(|pack| &pack.levels)
            .filter_map(|level| level.puzzle.as_ref());
        if !puzzles.all(Puzzle::is_open_to_play) {
            let message = "`--after` is for games of moves with nothing hidden; `assist` guides you through the others";
            return Err(RunError::Usage(message.to_owned()));
        }
        let levels: usize = run.packs.iter().map(|pack| pack.levels.len()).sum();
        if levels > 1 {
            let message = format!(
                "`--after` is for one level, and there are {levels}; name it with `--level`"
            );
            return Err(RunError::Usage(message));
        }
        let solver = Solve::default().solver(run, context);
        let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
        context.progress.begin(Solve::INFO.name, 1);
        let result = work_through(levels, context, |level| self.go_on(level, &solver));
        context.progress.end();
        solver.cache.report("searched", run);
        result
    }
}
