//! Searching levels one by one, with the cache.

use std::collections::HashMap;
use std::time::Duration;

use puzzlepipe_api::{
    Budget, Context, Level, MemoryPool, Meter, Options, Outcome, Puzzle, Request, RunError, Status,
    Stop, Verdict,
};

use crate::cache::{Cache, Found};
use crate::queue::{label, work_through};

/// The budget, the options and the cache for the searches of one stage.
pub(crate) struct Solver<'a> {
    pub context: Context<'a>,
    pub audit: bool,
    /// Whether it is enough to show that a level's par can be reached.
    pub stops_at_par: bool,
    pub max_states: Option<u64>,
    pub time_limit: Option<Duration>,
    /// The values of each game's options, by its name.
    pub values: HashMap<&'static str, Options>,
    /// Where searches take their memory from.
    pub memory: MemoryPool,
    /// Where the outcomes take their memory from, since they outlast the searches.
    pub kept_memory: MemoryPool,
    pub cache: Cache<'a>,
}

/// Whether `outcome` passes the checks that need no search: its solution wins by the plain rules in
/// the stated length, its bounds agree with that, and the level's own solution does not refute it.
fn holds_its_claims(outcome: &Outcome, puzzle: &Puzzle, request: &Request) -> bool {
    let is_solved = outcome.solution.is_some() && outcome.replays_on(puzzle);
    let is_unsolved = outcome.solution.is_none() && outcome.length.is_none();
    let known = request.known.map(|(_, length)| length);
    let is_bound_refuted = known.is_some_and(|known| outcome.lower_bound > Some(known));
    !is_bound_refuted
        && match outcome.status {
            Status::Optimal => is_solved && outcome.lower_bound == outcome.length,
            Status::Solved => is_solved && outcome.lower_bound < outcome.length,
            Status::Unsolvable => is_unsolved && known.is_none(),
            _ => is_unsolved,
        }
}

/// The shortest stored solution that wins, if necessary without its illegal moves.
pub(super) fn known_solution(level: &Level, puzzle: &Puzzle) -> Option<(String, u32)> {
    let checked = |solution: &str| match puzzle.replay(solution) {
        Verdict::Wins(length) => Some((solution.to_owned(), length)),
        Verdict::Fails {
            repaired: Some(repaired),
            ..
        } => puzzle
            .count_moves(&repaired)
            .ok()
            .map(|length| (repaired, length)),
        _ => None,
    };
    let stored = [level.solution.as_deref(), level.shorter.as_deref()]
        .into_iter()
        .flatten();
    stored
        .filter(|_| puzzle.game().has_par)
        .filter_map(checked)
        .min_by_key(|known| known.1)
}

fn count_values(value: &serde_json::Value) -> usize {
    match value {
        serde_json::Value::Array(items) => 1 + items.iter().map(count_values).sum::<usize>(),
        serde_json::Value::Object(members) => {
            1 + 2 * members.values().map(count_values).sum::<usize>()
        }
        _ => 1,
    }
}

impl Solver<'_> {
    fn budget(&self, puzzle: &Puzzle) -> Budget {
        let by_default = self
            .time_limit
            .is_none()
            .then_some(puzzle.game().default_states);

        Budget {
            states: self.max_states.or(by_default),
            time: self.time_limit,
            memory: self.memory.clone(),
        }
    }

    fn search(
        &self,
        puzzle: &Puzzle,
        request: &Request,
        budget: &Budget,
        label: &str,
    ) -> Result<Found<Outcome>, RunError> {
        let watcher = |lower, upper| self.context.progress.bounds(label, lower, upper);
        let mut meter = Meter::on(self.context.host, budget).watched_by(&watcher);
        let outcome = puzzle.solve(request, &mut meter);
        tracing::info!(states = meter.spent(), %outcome, "searched");

        if !holds_its_claims(&outcome, puzzle, request) {
            let problem = format!(
                "gave a result for level {label} that its own rules refute; please report this"
            );
            return Err(RunError::Plugin {
                name: puzzle.game().name.to_owned(),
                problem,
            });
        }
        Ok(Found {
            states: meter.spent(),
            stopped_by: outcome.stopped_by,
            answer: outcome,
        })
    }

    /// The outcome from the cache, or else from a search.
    pub(super) fn outcome(
        &self,
        puzzle: &Puzzle,
        request: &Request,
        label: &str,
    ) -> Result<Found<Outcome>, RunError> {
        let budget = self.budget(puzzle);
        let is_sound = |outcome: &Outcome| holds_its_claims(outcome, puzzle, request);
        let search = || self.search(puzzle, request, &budget, label);
        self.cache
            .answer((puzzle, request), &budget, is_sound, search)
    }

    /// Shares `work`, which solves a level, between the threads. The levels that ran out of memory
    /// while they had to share it are then searched again, one at a time. Otherwise the result would
    /// depend on `--jobs`.
    pub fn search_each(
        &self,
        stage: &str,
        mut levels: Vec<&mut Level>,
        work: impl Fn(&mut Level) -> Result<(), RunError> + Sync,
    ) -> Result<(), RunError> {
        let progress = self.context.progress;
        progress.begin(stage, levels.len());
        let mut result = work_through(
            levels.iter_mut().map(|level| &mut **level),
            self.context,
            &work,
        );
        let was_shared = rayon::current_num_threads() > 1 && levels.len() > 1;
        if was_shared && self.time_limit.is_none() {
            levels.retain(|level| {
                level
                    .outcome
                    .as_ref()
                    .is_some_and(|outcome| outcome.stopped_by == Some(Stop::Memory))
            });
            result = result.and_then(|()| {
                levels
                    .into_iter()
                    .take_while(|_| !self.context.is_interrupted())
                    .try_for_each(&work)
            });
        }
        progress.end();
        result
    }

    pub(super) fn request(&self, puzzle: &Puzzle) -> Request<'_> {
        self.values
            .get(puzzle.game().name)
            .map(Request::new)
            .unwrap_or_default()
    }

    /// The outcome of a position that has no stored solution or par.
    pub fn outcome_of(&self, puzzle: &Puzzle, label: &str) -> Result<Outcome, RunError> {
        let request = self.request(puzzle);
        match puzzle.prune() {
            Some(dead) if !puzzle.searches_dead(&request) => Ok(dead),
            _ => Ok(self.outcome(puzzle, &request, label)?.answer),
        }
    }

    /// Gives `level` its outcome, and says how many states that took.
    pub fn solve(&self, level: &mut Level) -> Result<u64, RunError> {
        let Some(puzzle) = level.playable() else {
            return Ok(0);
        };
        let mut request = self.request(&puzzle);
        request.wants_remedy = true;
        let is_pruned = level
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.is_dead());
        if is_pruned && !puzzle.searches_dead(&request) {
            return Ok(0);
        }
        let known = known_solution(level, &puzzle);
        request.known = known
            .as_ref()
            .map(|(solution, length)| (solution.as_str(), *length));
        request.par = level.par;
        let needs_only_par =
            self.stops_at_par && level.solution.is_none() && !level.par_is_shortest();
        request.to_beat = match level.par.filter(|_| needs_only_par) {
            Some(par) => Some(par.saturating_add(1)),
            None => level.effective_par().filter(|_| self.audit),
        };
        let label = label(level);
        let Found {
            answer: outcome,
            states,
            ..
        } = self.outcome(&puzzle, &request, &label)?;
        // A prune's reason is kept, unless the search has something to add.
        if is_pruned && outcome.details.is_empty() {
            return Ok(states);
        }
        let details: usize = outcome.details.values().map(count_values).sum();
        level.conclude(outcome);
        let kept = self
            .kept_memory
            .take(size_of::<Outcome>() + details * size_of::<serde_json::Value>());
        kept.map(|()| states).map_err(|_| RunError::Memory {
            action: "keep the outcome of",
            path: format!("level {label}").into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_outcome_must_hold_what_it_claims() {
        let puzzle = Puzzle::new(puzzlepipe_vexed::Notation::Android.read("a.a").unwrap().0);
        let mut request = Request::default();
        request.known = Some(("aA", 1));
        let holds =
            |json| holds_its_claims(&serde_json::from_value(json).unwrap(), &puzzle, &request);
        assert!(holds(
            json!({"status": "optimal", "solution": "aA", "length": 1, "lower_bound": 1})
        ));
        for lie in [
            json!({"status": "optimal"}),
            json!({"status": "optimal", "length": 1, "lower_bound": 1}),
            json!({"status": "optimal", "solution": "aA", "length": 1, "lower_bound": 0}),
            json!({"status": "optimal", "solution": "Aa", "length": 1, "lower_bound": 1}),
            json!({"status": "unknown", "lower_bound": 2}),
            json!({"status": "unsolvable"}),
        ] {
            assert!(!holds(lie.clone()), "{lie}");
        }
    }
}
