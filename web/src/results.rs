//! Searching packs a few levels at a time, and reporting on them with what has been found so far.

use puzzlepipe_api::Level;
use puzzlepipe_engine::Job;
use puzzlepipe_engine::job::{Checks, StageTable};
use puzzlepipe_engine::report::view::View;
use puzzlepipe_engine::report::{Report, json};
use puzzlepipe_stages::{Analyse, PruneCheck, Solve};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::{Input, Runner};
use crate::refusal::Refusal;
use crate::stages::{Found, Recall, Window};

/// A request for the results of some levels, which are counted through all packs from 0.
#[derive(Deserialize)]
pub(crate) struct SearchBatch {
    input: Input,
    analyse: bool,
    first: usize,
    count: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Batch {
    /// The levels in all packs.
    total: u32,
    results: Vec<Found>,
}

impl SearchBatch {
    pub fn answer(self, runner: &Runner) -> Result<Batch, Refusal> {
        let job = (self.input.reading())
            .then(
                StageTable::of::<Window>()
                    .with("first", self.first)
                    .with("count", self.count),
            )
            .then(StageTable::of::<PruneCheck>())
            .then(StageTable::of::<Solve>())
            .then_all(self.analyse.then(StageTable::of::<Analyse>));
        let packs = runner.run(job, &self.input)?.packs;
        let mut results: Vec<Found> = packs
            .iter()
            .flat_map(|pack| &pack.levels)
            .map(Found::of)
            .collect();
        // Each level gets the whole time of a question once, as the first of a batch.
        if runner.is_out_of_time() {
            results.truncate(1);
        }
        Ok(Batch {
            total: packs.iter().map(|pack| pack.levels_read()).sum(),
            results,
        })
    }
}

/// An input, and the results of its first levels.
#[derive(Deserialize)]
pub(crate) struct Known {
    pub input: Input,
    #[serde(default)]
    results: Vec<Value>,
}

/// What another page needs to take up a level.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Puzzle")]
struct PuzzleView {
    game: &'static str,
    puzzle: Value,
    can_play: bool,
}

impl PuzzleView {
    fn of(level: &Level) -> Option<Self> {
        let puzzle = level.puzzle.as_ref()?;
        Some(Self {
            game: puzzle.game().name,
            puzzle: puzzle.to_json(),
            can_play: puzzle.fault().is_none() && puzzle.is_open_to_play(),
        })
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Report")]
pub(crate) struct Reported<'a, Json> {
    view: View<'a>,
    /// The JSON report, for the user to keep.
    report: Json,
    /// For each level of each pack.
    puzzles: Vec<Vec<Option<PuzzleView>>>,
}

impl Known {
    /// The job of `check`, with the results and then any further search.
    pub fn checking(&self, search: Option<StageTable>) -> Job {
        let recall = StageTable::of::<Recall>().with("results", self.results.clone());
        self.input
            .reading()
            .checking(Checks::with_search([recall].into_iter().chain(search)))
    }

    /// The reply as JSON, since it borrows from the run.
    pub fn report(&self, runner: &Runner) -> Result<String, Refusal> {
        let run = runner.run(self.checking(None), &self.input)?;
        let report = Report::of_run(&run, &runner.registry, &());
        let puzzles = run
            .packs
            .iter()
            .map(|pack| pack.levels.iter().map(PuzzleView::of).collect());
        let reported = Reported {
            view: View(&report),
            report: json::value(&report),
            puzzles: puzzles.collect(),
        };
        Ok(serde_json::to_string(&reported)?)
    }
}
