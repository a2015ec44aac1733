//! Searching packs a few levels at a time. The page holds the results, so the engine holds nothing
//! between two questions.

use puzzlepipe_api::{Analysis, Context, Level, Outcome, Run, Stage, Stop, codes};
use puzzlepipe_stages::{Analyse, PruneCheck, Solve, Validate, Verify};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::input::{Input, Opened};
use super::{Desk, Refusal};
use crate::report::view::View;
use crate::report::{self, Report};

/// What was found for one level.
#[derive(Deserialize, Serialize)]
pub(super) struct Found {
    pub outcome: Option<Outcome>,
    pub analysis: Option<Analysis>,
}

impl Found {
    pub fn of(level: &Level) -> Self {
        let mut outcome = level.outcome.as_deref().cloned();
        let mut analysis = level.analysis.as_deref().cloned();
        if let Some(outcome) = &mut outcome {
            let reason = level
                .diagnostics
                .iter()
                .find(|found| found.is(&codes::UNSOLVABLE));
            outcome.explanation = outcome
                .explanation
                .take()
                .or(reason.map(|found| found.message.to_string()));
        }
        // Only the desk's time limit interrupts a search whose answer is still wanted.
        let stops = [
            outcome
                .as_mut()
                .and_then(|outcome| outcome.stopped_by.as_mut()),
            analysis
                .as_mut()
                .and_then(|analysis| analysis.stopped_by.as_mut()),
        ];
        for stop in stops
            .into_iter()
            .flatten()
            .filter(|stop| **stop == Stop::Interrupted)
        {
            *stop = Stop::Time;
        }
        Self { outcome, analysis }
    }
}

/// Solves the levels of `run`, and perhaps analyses them.
pub(super) fn search(
    run: &mut Run,
    solve: &Solve,
    analyses: bool,
    context: Context,
) -> Result<(), Refusal> {
    PruneCheck::default().run(run, context)?;
    solve.run(run, context)?;
    if analyses {
        Analyse::default().run(run, context)?;
    }
    Ok(())
}

/// A request for the results of some levels, which are counted through all packs from 0.
#[derive(Deserialize)]
pub(super) struct Work {
    input: Input,
    analyse: bool,
    first: usize,
    count: usize,
}

impl Work {
    pub fn answer(self, desk: Desk) -> Result<String, Refusal> {
        let opened = self.input.open(desk)?;
        let mut run = opened.read()?;
        let wanted = self.first..self.first.saturating_add(self.count);
        let mut total = 0;
        for pack in &mut run.packs {
            pack.levels.retain(|_| {
                total += 1;
                wanted.contains(&(total - 1))
            });
        }
        search(&mut run, &Solve::default(), self.analyse, opened.context())?;
        let mut results: Vec<Found> = run
            .packs
            .iter()
            .flat_map(|pack| &pack.levels)
            .map(Found::of)
            .collect();
        // Each level gets the desk's whole time once, as the first of a batch.
        if opened.context().host.is_cancelled() {
            results.truncate(1);
        }
        Ok(json!({"total": total, "results": results}).to_string())
    }
}

/// An input, and the results of its first levels.
#[derive(Deserialize)]
pub(super) struct Known {
    pub input: Input,
    #[serde(default)]
    results: Vec<Found>,
}

fn puzzle_of(level: &Level) -> Option<Value> {
    let puzzle = level.puzzle.as_ref()?;
    let can_play = puzzle.fault().is_none() && puzzle.is_open_to_play();
    Some(json!({"game": puzzle.game().name, "puzzle": puzzle.to_json(), "can_play": can_play}))
}

impl Known {
    /// The packs as `check` finds them, with the results.
    pub fn checked<'a>(self, desk: Desk<'a>) -> Result<(Opened<'a>, Run), Refusal> {
        let opened = self.input.open(desk)?;
        let mut run = opened.read()?;
        Validate::default().run(&mut run, opened.context())?;
        PruneCheck::default().run(&mut run, opened.context())?;
        let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
        for (level, found) in levels.zip(self.results) {
            level.analysis = found.analysis.map(Box::new);
            if let Some(outcome) = found.outcome {
                level.conclude(outcome);
            }
        }
        Verify::default().run(&mut run, opened.context())?;
        opened.pipeline.policy.apply(&mut run.packs);
        Ok((opened, run))
    }

    pub fn report(self, desk: Desk) -> Result<String, Refusal> {
        #[derive(Serialize)]
        struct Answer<'a, Json> {
            view: View<'a>,
            /// The JSON report, for the user to keep.
            report: Json,
            puzzles: Vec<Vec<Option<Value>>>,
        }
        let (opened, run) = self.checked(desk)?;
        let report = Report::new(&run.packs, desk.registry, opened.context().host);
        let puzzles = run
            .packs
            .iter()
            .map(|pack| pack.levels.iter().map(puzzle_of).collect());
        Ok(serde_json::to_string(&Answer {
            view: View(&report),
            report: report::json::value(&report),
            puzzles: puzzles.collect(),
        })?)
    }
}
