//! The `decide` stage, which finds out whether each level can be won.

use puzzlepipe_api::{Context, Level, Outcome, Product, Run, RunError, Stage, StageInfo, Status};
use schemars::JsonSchema;
use serde::Deserialize;

use super::solver::known_solution;
use super::{Solve, Solver, remedies};
use crate::cache::Cache;
use crate::options::Seconds;
use crate::queue::label;

/// The default budget for a level. It is small, so that a check stays quick.
const DEFAULT_STATES: u64 = 50_000;

/// Searches for any solution of each level that has no winning stored solution, as `check` does.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Decide {
    /// The most states for each level; 50,000 by default.
    pub max_states: Option<u64>,
    /// The time limit for each level.
    pub time_limit: Option<Seconds>,
}

fn decide(level: &mut Level, solver: &Solver) -> Result<(), RunError> {
    let Some(puzzle) = level.playable().filter(|puzzle| puzzle.is_open_to_play()) else {
        return Ok(());
    };
    if level.has_unknown_rule {
        level.conclude(Outcome::new(Status::Unknown).explained("its rules are not known"));
        return Ok(());
    }
    let mut request = solver.request(&puzzle);
    (request.takes_any, request.wants_remedy) = (true, true);
    let is_pruned = level
        .outcome
        .as_ref()
        .is_some_and(|outcome| outcome.is_dead());
    if (is_pruned && !puzzle.searches_dead(&request)) || known_solution(level, &puzzle).is_some() {
        return Ok(());
    }
    let outcome = solver.outcome(&puzzle, &request, &label(level))?.answer;
    if outcome.is_dead() && !(is_pruned && outcome.details.is_empty()) {
        level.conclude(outcome);
    } else if !is_pruned {
        // No length or bound is kept, since `verify` would compare it with the par.
        let mut undecided = Outcome::new(Status::Unknown);
        undecided.stopped_by = outcome.stopped_by;
        level.outcome = outcome.solution.is_none().then(|| Box::new(undecided));
    }
    Ok(())
}

impl Stage for Decide {
    const INFO: &'static StageInfo = &StageInfo::new(
        "decide",
        "Find out whether each level can be won, within a small budget",
    );
    const PROVIDES: &'static [Product] = &[Product::Outcomes];

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let solve = Solve {
            max_states: self.max_states,
            time_limit: self.time_limit,
            ..Solve::default()
        };
        let mut solver = solve.solver(run, context);
        solver.max_states = solver
            .max_states
            .or(solver.time_limit.is_none().then_some(DEFAULT_STATES));
        // Most of these searches take less time than opening a file.
        solver.cache = Cache::new(context.host, None);
        let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
        let is_open = |level: &&mut Level| {
            !level.elsewhere
                && level
                    .outcome
                    .as_ref()
                    .is_none_or(|outcome| outcome.is_dead())
        };
        solver.search_each(Self::INFO.name, levels.filter(is_open).collect(), |level| {
            decide(level, &solver)
        })?;
        remedies::suggest_edits(&mut run.packs, context.host);
        Ok(())
    }
}
