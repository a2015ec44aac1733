//! The stages that only the app needs. The page holds all state, so the engine holds none between two
//! questions, and these bring that state into a run.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use puzzlepipe_api::{
    Analysis, Context, Level, Outcome, Pack, Product, Puzzle, PuzzleError, Registry, Run, RunError,
    Source, Stage, StageInfo, codes,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::key;

pub(crate) fn added_to(registry: Registry) -> Registry {
    registry
        .with_stage::<Recall>()
        .with_stage::<Window>()
        .with_stage::<Given>()
        .with_stage::<crate::edit::Edit>()
}

fn levels_of(run: &mut Run) -> impl Iterator<Item = &mut Level> {
    run.packs.iter_mut().flat_map(|pack| &mut pack.levels)
}

/// What was found for one level.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub(crate) struct Found {
    pub outcome: Option<Outcome>,
    pub analysis: Option<Analysis>,
}

impl Found {
    pub fn of(level: &Level) -> Self {
        let mut outcome = level.outcome.as_deref().cloned();
        // Why a level can't be won has gone from its outcome into a diagnostic.
        let disproof = level
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is(&codes::UNSOLVABLE));
        if let Some((outcome, disproof)) = outcome.as_mut().zip(disproof) {
            outcome
                .explanation
                .get_or_insert(disproof.message.to_string());
        }
        Self {
            outcome,
            analysis: level.analysis.as_deref().cloned(),
        }
    }
    fn give_to(&self, level: &mut Level) {
        level.analysis = self.analysis.clone().map(Box::new);
        if let Some(outcome) = &self.outcome {
            level.conclude(outcome.clone());
        }
    }
}

/// Replaces `solve` and `analyse` with their earlier results.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Recall {
    /// The results, by the keys of their searches.
    #[schemars(skip)]
    results: HashMap<String, Found>,
}

impl Stage for Recall {
    const INFO: &'static StageInfo =
        &StageInfo::new("app-recall", "Give the levels their earlier results");
    const PROVIDES: &'static [Product] =
        &[Product::Outcomes, Product::Solutions, Product::Analyses];

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        for level in levels_of(run).filter(|_| !self.results.is_empty()) {
            let key = key::of_search(level, &context.settings.options, context.registry);
            let found = key.and_then(|key| self.results.get(&key));
            let replays = |found: &&Found| {
                let both = found.outcome.as_ref().zip(level.puzzle.as_ref());
                both.is_none_or(|(outcome, puzzle)| outcome.replays_on(puzzle))
            };
            if let Some(found) = found.filter(replays) {
                found.give_to(level);
            }
        }
        if !self.results.is_empty() {
            puzzlepipe_stages::suggest_edits(&mut run.packs, context.host);
        }
        Ok(())
    }
}

/// Keeps some levels, which are counted through all packs from 0.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Window {
    places: HashSet<usize>,
}

impl Stage for Window {
    const INFO: &'static StageInfo = &StageInfo::new("app-window", "Keep some of the levels");
    const PROVIDES: &'static [Product] = &[Product::Selection];

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let mut places = 0..;
        for pack in &mut run.packs {
            pack.levels.retain(|_| {
                places
                    .next()
                    .is_some_and(|place| self.places.contains(&place))
            });
        }
        Ok(())
    }
}

/// Makes a pack of the one position that a page shows.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Given {
    pub game: String,
    /// The puzzle in the form of the JSON model.
    pub puzzle: Value,
    /// The moves that have been made so far.
    #[serde(default)]
    pub moves: Vec<String>,
}

impl Given {
    /// The puzzle before the moves.
    pub fn start(&self, registry: &Registry) -> Result<Result<Puzzle, PuzzleError>, RunError> {
        let game = registry.game(&self.game).map_err(usage)?;
        Ok((game.read)(&self.puzzle.to_string()))
    }

    /// The position after the moves.
    pub fn reached_from(&self, start: &Puzzle) -> Result<Puzzle, RunError> {
        match start.trail(&start.join_moves(&self.moves)).pop() {
            None if self.moves.is_empty() => Ok(start.clone()),
            Some(Ok(reached)) => Ok(reached),
            Some(Err(cause)) => Err(usage(format!("the move {cause}"))),
            None => Err(usage("the moves so far can't be played on this level")),
        }
    }
}

fn usage(cause: impl ToString) -> RunError {
    RunError::Usage(cause.to_string())
}

impl Stage for Given {
    const INFO: &'static StageInfo = &StageInfo::new("app-given", "Take one position");
    const PROVIDES: &'static [Product] = &[Product::Levels];

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let puzzle = self.reached_from(&self.start(context.registry)?.map_err(usage)?)?;
        let mut pack = Pack::new(Arc::new(Source::new("", "")));
        pack.game = Some(puzzle.game());
        pack.push(Level::new(puzzle));
        run.packs.push(pack);
        Ok(())
    }
}
