//! The `verify` stage.

use puzzlepipe_api::text::{count, quoted};
use puzzlepipe_api::{
    Context, Diagnostic, Level, OptionError, Options, Puzzle, Run, RunError, Scope, Severity,
    Stage, StageInfo, Status, Verdict, codes,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::levels::{apply_rules, for_each_playable};

/// Replays stored solutions, and after `solve` compares each par with what was proved. Its long
/// name is `verify-against-stored-solution`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Verify {
    /// Options of games.
    #[serde(flatten)]
    #[schemars(skip)]
    pub options: Options,
}

/// Replays the stored solution or the second one, and gives its length if it wins.
fn replay(level: &mut Level, puzzle: &Puzzle, second: bool) -> Option<u32> {
    let solution = if second {
        level.shorter.as_deref()?
    } else {
        level.solution.as_deref()?
    };
    match puzzle.replay(solution) {
        Verdict::Wins(length) => return Some(length),
        Verdict::Fails {
            fault: mut error, ..
        } if error.is_about_answer() => {
            if let Some((option, choice)) = level.rule_that_wins(solution) {
                error.message = format!(
                    "{}; the solution wins under the {choice} {option}",
                    error.message
                )
                .into();
                error = error.with_help(format!("If that is its {option}, give the level the key `{option}` with `{choice}`, or pass `--{option} {choice}`."));
            }
            if second {
                error.message = format!("in the second solution, {}", error.message).into();
                if let Some(frame) = error
                    .shows_move
                    .take()
                    .and_then(|from| puzzle.frames(solution, from as usize).next())
                {
                    error = error.with_detail(frame.picture.to_string());
                }
            }
            let span = if second {
                level.spans.shorter
            } else {
                level.spans.solution
            };
            // Moves in another tool's notation have different offsets than in puzzlepipe's, so the
            // whole solution is marked.
            error.span = error
                .span
                .filter(|_| span.is_some_and(|span| span.range().len() == solution.len()));
            level.report_within(span, error);
        }
        // A solution that can't be read was already reported by `parse`.
        _ => {}
    }
    None
}

pub(crate) fn verify(level: &mut Level, puzzle: &Puzzle) {
    level
        .diagnostics
        .retain(|earlier| !earlier.is_about_answer());
    let stored = replay(level, puzzle, false);
    replay(level, puzzle, true);
    // A par that comes with a solution for another rule is for that rule too.
    if !puzzle.game().has_par || (stored.is_none() && level.lacks_its_rule()) {
        return;
    }
    // The length of a broken solution says nothing about the level.
    if let Some(par) = level.par.or(stored) {
        let span = if level.par.is_some() {
            level.spans.par
        } else {
            level.spans.solution
        };
        let name = level
            .key_name(puzzlepipe_api::Field::Par)
            .map_or("the par".to_owned(), quoted);
        if let Some(diagnostic) = judge(&name, par, stored, level) {
            level.report(diagnostic.at(span));
        }
    } else if let Some(par) = level.effective_par()
        && level
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.status == Status::Solved)
        && let Some(diagnostic) = judge("the par", par, None, level)
        && diagnostic.is(&codes::PAR_BEATABLE)
    {
        // The game still shows the broken solution's length as the par, and an audit stopped
        // because it beat that par.
        level.report(diagnostic.at(level.spans.solution));
    }
    // A move limit is meant to leave spare moves. A game may count moves differently, so an
    // unreachable limit is only a warning.
    let judged = level
        .limit()
        .and_then(|(key, moves)| judge(&quoted(key), moves, stored, level));
    if let Some(diagnostic) = judged.filter(|judged| judged.is(&codes::PAR_UNREACHABLE)) {
        level.report(diagnostic.with_severity(Severity::Warning));
    }
}

/// Compares a `stated` length with the outcome and with the `stored` solution's length. The message
/// calls the stated length `name`.
fn judge(name: &str, stated: u32, stored: Option<u32>, level: &Level) -> Option<Diagnostic> {
    let outcome = level.outcome.as_deref();
    let is_optimal = outcome.is_some_and(|outcome| outcome.status == Status::Optimal);
    let rule = outcome
        .map(|outcome| outcome.under_rule())
        .unwrap_or_default();
    if let Some(lower) = outcome
        .and_then(|outcome| outcome.lower_bound)
        .filter(|&lower| lower > stated)
    {
        let needs = if is_optimal {
            "the shortest solution has"
        } else {
            "every solution has at least"
        };
        let message = format!(
            "{name} is {stated}, but {needs} {}{rule}",
            count(lower, "move")
        );
        return (!level.has_unknown_rule).then(|| codes::PAR_UNREACHABLE.says(message));
    }
    let found = outcome.filter(|_| !level.has_unknown_rule);
    let length = found
        .and_then(|outcome| outcome.length)
        .into_iter()
        .chain(stored)
        .min()
        .filter(|&length| length < stated)?;
    let which = if is_optimal && found.is_some() {
        "the shortest solution"
    } else {
        "a solution"
    };
    let beatable = codes::PAR_BEATABLE.says(format!(
        "{name} is {stated}, but {which} has {}{rule}",
        count(length, "move")
    ));
    Some(
        found
            .and_then(|outcome| outcome.solution.as_deref())
            .into_iter()
            .fold(beatable, Diagnostic::with_detail),
    )
}

impl Stage for Verify {
    const INFO: &'static StageInfo = &StageInfo {
        aliases: &["verify-against-stored-solution"],
        ..StageInfo::new(
            "verify",
            "Replay stored solutions, and compare pars with what was proved",
        )
    };
    const TAKES: &'static [Scope] = &[Scope::Playing];
    const IS_QUICK: bool = true;

    fn check(&self, context: Context) -> Result<(), OptionError> {
        context.registry.check_options(&self.options, Self::TAKES)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        apply_rules(&mut run.packs, &self.options, context);
        for_each_playable(&mut run.packs, context, verify);
        run.checked_codes.extend(codes::ABOUT_SOLUTION);
        Ok(())
    }
}
