//! Searching levels one by one, with the cache.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use puzzlepipe_api::{
    Budget, Context, Level, MemoryPool, Meter, Options, Outcome, Puzzle, Request, RunError, Verdict,
};

use crate::cache::{Cache, Found};
use crate::queue::label;

/// One run of the stage.
pub(super) struct Job<'a> {
    pub context: Context<'a>,
    pub audit: bool,
    pub max_states: Option<u64>,
    pub time_limit: Option<Duration>,
    /// The values of each game's options, by its name.
    pub values: HashMap<&'static str, Options>,
    /// Where searches take their memory from.
    pub memory: MemoryPool,
    /// Where the outcomes, which outlast the searches, take theirs from.
    pub kept_memory: MemoryPool,
    pub cache: Cache<'a>,
}

/// Whether the solution in `outcome`, if any, wins by the plain rules in as many moves as is
/// claimed.
fn replays(outcome: &Outcome, puzzle: &Puzzle) -> bool {
    let Some(solution) = &outcome.solution else {
        return true;
    };
    matches!(puzzle.replay(solution), Verdict::Wins(length) if Some(length) == outcome.length)
}

/// The shortest stored solution that wins, if need be without its illegal moves.
fn known_solution(level: &Level, puzzle: &Puzzle) -> Option<(String, u32)> {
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

impl Job<'_> {
    fn budget(&self, puzzle: &Puzzle) -> Budget {
        let by_default = self
            .time_limit
            .is_none()
            .then_some(puzzle.game().default_states);
        let left = self
            .context
            .settings
            .deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let time = self.time_limit.into_iter().chain(left).min();
        Budget {
            states: self.max_states.or(by_default),
            time,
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

        if !replays(&outcome, puzzle) {
            let problem = format!(
                "found a solution to level {label} that its own rules refuse; please report this"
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
    fn outcome(
        &self,
        puzzle: &Puzzle,
        request: &Request,
        label: &str,
    ) -> Result<Outcome, RunError> {
        let budget = self.budget(puzzle);
        let is_sound = |outcome: &Outcome| replays(outcome, puzzle);
        let search = || self.search(puzzle, request, &budget, label);
        self.cache
            .answer((puzzle, request), &budget, is_sound, search)
    }

    fn request(&self, puzzle: &Puzzle) -> Request<'_> {
        self.values
            .get(puzzle.game().name)
            .map(Request::new)
            .unwrap_or_default()
    }

    /// The outcome of a position that no file has anything to say about.
    pub fn outcome_of(&self, puzzle: &Puzzle, label: &str) -> Result<Outcome, RunError> {
        let request = self.request(puzzle);
        match puzzle.prune() {
            Some(dead) if !puzzle.searches_dead(&request) => Ok(dead),
            _ => self.outcome(puzzle, &request, label),
        }
    }

    pub fn solve(&self, level: &mut Level) -> Result<(), RunError> {
        let Some(puzzle) = level.playable() else {
            return Ok(());
        };
        let mut request = self.request(&puzzle);
        let is_pruned = level
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.is_dead());
        if is_pruned && !puzzle.searches_dead(&request) {
            return Ok(());
        }
        let known = known_solution(level, &puzzle);
        request.known = known
            .as_ref()
            .map(|(solution, length)| (solution.as_str(), *length));
        request.par = level.par;
        request.to_beat = level.effective_par().filter(|_| self.audit);
        let label = label(level);
        let outcome = self.outcome(&puzzle, &request, &label)?;
        // A prune's reason stands, unless the search has something to add.
        if is_pruned && outcome.details.is_empty() {
            return Ok(());
        }
        let details: usize = outcome.details.values().map(count_values).sum();
        level.conclude(outcome);
        let kept = self
            .kept_memory
            .take(size_of::<Outcome>() + details * size_of::<serde_json::Value>());
        kept.map_err(|_| RunError::Memory {
            action: "keep the outcome of",
            path: format!("level {label}").into(),
        })
    }
}
