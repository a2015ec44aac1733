//! Searching packs a few levels at a time, and reporting on them with what has been found so far.

use std::collections::BTreeMap;

use puzzlepipe_api::{Level, Options, Registry};
use puzzlepipe_engine::Job;
use puzzlepipe_engine::job::{Checks, StageTable};
use puzzlepipe_engine::report::view::View;
use puzzlepipe_engine::report::{Report, json};
use puzzlepipe_stages::{Analyse, PruneCheck, Solve};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::edit::Place;
use crate::input::{Input, Runner};
use crate::key;
use crate::refusal::Refusal;
use crate::stages::{Found, Recall, Window};

/// A request for the results of some levels, which are counted through all packs from 0.
#[derive(Deserialize)]
pub(crate) struct SearchBatch {
    input: Input,
    analyse: bool,
    places: Vec<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Batch {
    /// The results, by the keys of their searches.
    results: BTreeMap<String, Found>,
}

impl SearchBatch {
    pub fn answer(self, runner: &Runner) -> Result<Batch, Refusal> {
        let job = (self.input.reading(runner))
            .then(StageTable::of::<Window>().with("places", self.places))
            .then(StageTable::of::<PruneCheck>())
            .then(StageTable::of::<Solve>())
            .then_all(self.analyse.then(StageTable::of::<Analyse>));
        let packs = runner.run(job, &self.input)?.packs;
        let keyed = |level| {
            Some((
                key::of_search(level, &self.input.options, &runner.registry)?,
                Found::of(level),
            ))
        };
        let results = packs.iter().flat_map(|pack| &pack.levels).filter_map(keyed);
        // Each level gets the whole time of a question once, as the first of a batch.
        let finished = if runner.is_out_of_time() {
            1
        } else {
            usize::MAX
        };
        Ok(Batch {
            results: results.take(finished).collect(),
        })
    }
}

/// An input, and results by the keys of their searches.
#[derive(Deserialize)]
pub(crate) struct Known {
    pub input: Input,
    #[serde(default)]
    results: Map<String, Value>,
}

/// What another page needs to take up a level.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Puzzle")]
struct PuzzleView {
    game: &'static str,
    puzzle: Value,
    can_play: bool,
    /// The key of the level's search.
    key: Option<String>,
}

impl PuzzleView {
    fn of(level: &Level, options: &Options, registry: &Registry) -> Option<Self> {
        let puzzle = level.puzzle.as_ref()?;
        Some(Self {
            key: key::of_search(level, options, registry),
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
    /// The puzzle of each level of each pack.
    puzzles: Vec<Vec<Option<PuzzleView>>>,
    /// The places of each level of each pack.
    places: Vec<Vec<Place>>,
}

impl Known {
    /// The job of `check`, with the results and then any further search.
    pub fn checking(&self, search: Option<StageTable>, runner: &Runner) -> Job {
        let recall = StageTable::of::<Recall>().with("results", self.results.clone());
        self.input
            .reading(runner)
            .checking(Checks::with_search([recall].into_iter().chain(search)))
    }

    /// The reply as JSON, since it borrows from the run.
    pub fn report(&self, runner: &Runner) -> Result<String, Refusal> {
        let run = runner.run(self.checking(None, runner), &self.input)?;
        let report = Report::of_run(&run, &runner.registry, &());
        let puzzles = run.packs.iter().map(|pack| {
            pack.levels
                .iter()
                .map(|level| PuzzleView::of(level, &self.input.options, &runner.registry))
                .collect()
        });
        let places = run
            .packs
            .iter()
            .map(|pack| pack.levels.iter().map(Place::of).collect());
        let reported = Reported {
            view: View(&report),
            report: json::value(&report),
            puzzles: puzzles.collect(),
            places: places.collect(),
        };
        Ok(serde_json::to_string(&reported)?)
    }
}
