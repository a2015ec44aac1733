//! The `solve` stage.

mod cache;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use puzzlepipe_api::text::printable;
use puzzlepipe_api::{
    Budget, Context, Level, MemoryPool, Meter, OptionError, Outcome, Pack, Puzzle, Request, Run, RunError,
    Stage, StageInfo, Stop, Verdict, interrupted,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::cache::Slot;
use crate::MemoryCap;
use crate::levels::apply_rule;
use crate::options::{Bytes, Seconds, check_choice};

/// Searches each level for a shortest solution, or for advice.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Solve {
    /// The most states for each level.
    pub max_states: Option<u64>,
    /// The longest time for each level.
    pub time_limit: Option<Seconds>,
    /// The cap on memory for the whole run.
    pub memory: Option<Bytes>,
    /// How to search: `default`, `bfs` or `dfs`.
    pub strategy: Option<String>,
    /// What Voltorb Flip advice maximises.
    pub objective: Option<String>,
    /// The rule for levels that name none.
    pub rule: Option<String>,
    /// A folder that keeps results between runs.
    pub cache: Option<PathBuf>,
    /// For a Ball Sort puzzle with no solution, find how many more empty tubes would give it one.
    #[serde(default)]
    pub extra_tubes: bool,
}

/// One run of the stage.
struct Job<'a> {
    options: &'a Solve,
    context: Context<'a>,
    /// Where searches take their memory from.
    memory: MemoryPool,
    /// Where the outcomes, which outlast the searches, take theirs from.
    kept_memory: MemoryPool,
    cache: Option<PathBuf>,
    /// Why the cache can't be written. After the first failure it is only read.
    cache_error: OnceLock<std::io::Error>,
    reused: AtomicUsize,
    searched: AtomicUsize,
}

/// Whether the solution in `outcome`, if any, wins by the plain rules in as many moves as is claimed.
fn replays(outcome: &Outcome, puzzle: &Puzzle) -> bool {
    let wins = |solution: &String| matches!(puzzle.replay(solution), Verdict::Wins(length) if Some(length) == outcome.length);
    outcome.solution.as_ref().is_none_or(wins)
}

/// The shortest stored solution that wins, if need be without its illegal moves.
fn known_solution(level: &Level, puzzle: &Puzzle) -> Option<(String, u32)> {
    let checked = |solution: &str| match puzzle.replay(solution) {
        Verdict::Wins(length) => Some((solution.to_owned(), length)),
        Verdict::Fails { repaired: Some(repaired), .. } => {
            puzzle.count_moves(&repaired).ok().map(|length| (repaired, length))
        }
        _ => None,
    };
    let stored = [level.solution.as_deref(), level.shorter.as_deref()].into_iter().flatten();
    stored.filter(|_| puzzle.game().has_par).filter_map(checked).min_by_key(|known| known.1)
}

impl Job<'_> {
    fn budget(&self, puzzle: &Puzzle) -> Budget {
        let settings = self.context.settings;
        let time = settings.time_limit.or(self.options.time_limit.map(|limit| limit.0));
        let states = settings
            .max_states
            .or(self.options.max_states)
            .or(time.is_none().then_some(puzzle.game().default_states));
        let left = settings.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        Budget { states, time: time.into_iter().chain(left).min(), memory: self.memory.clone() }
    }

    fn solve(&self, level: &mut Level) -> Result<(), RunError> {
        let Some(puzzle) = level.playable() else { return Ok(()) };
        let (settings, game, remedy) = (self.context.settings, puzzle.game(), self.options.extra_tubes);
        let is_pruned = level.outcome.as_ref().is_some_and(|outcome| outcome.is_dead());
        if is_pruned && !remedy {
            return Ok(());
        }
        let known = known_solution(level, &puzzle);
        let mut request = Request::default();
        request.strategy = settings
            .strategy
            .as_deref()
            .or(self.options.strategy.as_deref())
            .filter(|name| game.strategies.contains(name));
        request.objective = settings
            .objective
            .as_deref()
            .or(self.options.objective.as_deref())
            .filter(|name| game.objectives.contains(name));
        request.known = known.as_ref().map(|(solution, length)| (solution.as_str(), *length));
        (request.par, request.remedy) = (level.par, remedy);

        let budget = self.budget(&puzzle);
        let slot = self.cache.as_ref().map(|folder| Slot::new(self.context.host, folder, &puzzle, &request));
        if let Some(outcome) =
            slot.as_ref().and_then(|slot| slot.load(&budget)).filter(|outcome| replays(outcome, &puzzle))
        {
            self.reused.fetch_add(1, Relaxed);
            return self.keep(level, outcome);
        }
        let label = label(level);
        let watcher = |lower, upper| self.context.progress.bounds(&label, lower, upper);
        let mut meter = Meter::on(self.context.host, &budget).watched_by(&watcher);
        let outcome = puzzle.solve(&request, &mut meter);
        // A prune's reason stands, unless the search has something to add.
        if is_pruned && outcome.details.is_empty() {
            return Ok(());
        }
        tracing::info!(states = meter.spent(), %outcome, "searched");
        self.searched.fetch_add(1, Relaxed);
        if !replays(&outcome, &puzzle) {
            let problem =
                format!("found a solution to level {label} that its own rules refuse; please report this");
            return Err(RunError::Plugin { name: game.name.to_owned(), problem });
        }
        if let Some(slot) = slot.filter(|_| self.cache_error.get().is_none())
            && let Err(error) = slot.store(&outcome, meter.spent(), &budget)
        {
            _ = self.cache_error.set(error);
        }
        self.keep(level, outcome)
    }

    fn keep(&self, level: &mut Level, outcome: Outcome) -> Result<(), RunError> {
        let details: usize = outcome.details.values().map(count_values).sum();
        let bytes = size_of::<Outcome>() + details * size_of::<serde_json::Value>();
        level.conclude(outcome);
        let out_of_memory = |_| RunError::Memory {
            action: "keep the outcome of",
            path: format!("level {}", label(level)).into(),
        };
        self.kept_memory.take(bytes).map_err(out_of_memory)
    }

    /// Each thread takes levels from one queue. A thread that finds it empty is free to help with the levels that
    /// are still running; one that waits for such help never starts another level meanwhile.
    fn solve_all<'a>(&self, levels: impl Iterator<Item = &'a mut Level> + Send) -> Result<(), RunError> {
        let (queue, stage) = (Mutex::new(levels), tracing::Span::current());
        let is_wanted = || !interrupted() && !self.context.host.is_cancelled();
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| is_wanted());
        let work = |_: rayon::BroadcastContext| {
            std::iter::from_fn(next).try_for_each(|level| {
                let _span =
                    tracing::info_span!(parent: &stage, "level", index = level.index, title = level.title)
                        .entered();
                let result = self.solve(level);
                self.context.progress.advance(&label(level));
                result
            })
        };
        rayon::broadcast(work).into_iter().collect()
    }
}

fn count_values(value: &serde_json::Value) -> usize {
    match value {
        serde_json::Value::Array(items) => 1 + items.iter().map(count_values).sum::<usize>(),
        serde_json::Value::Object(members) => 1 + 2 * members.values().map(count_values).sum::<usize>(),
        _ => 1,
    }
}

fn label(level: &Level) -> String {
    format!("{} {}", level.index, printable(level.title.as_deref().unwrap_or_default())).trim_end().to_owned()
}

impl Stage for Solve {
    const INFO: &'static StageInfo =
        &StageInfo::new("solve", "Search for a shortest solution, a disproof, or the best flip");

    fn check(&self, _: &[&str], context: Context) -> Result<(), OptionError> {
        let choices = [("strategy", &self.strategy), ("objective", &self.objective), ("rule", &self.rule)];
        choices.into_iter().try_for_each(|(key, value)| check_choice(key, value.as_deref(), context.registry))
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        self.run_where(run, context, |_, level| !level.elsewhere)
    }
}

impl Solve {
    /// Searches only the levels that are `wanted`.
    pub fn run_where(
        &self,
        run: &mut Run,
        context: Context,
        wanted: impl Fn(&Pack, &Level) -> bool,
    ) -> Result<(), RunError> {
        let settings = context.settings;
        apply_rule(&mut run.packs, self.rule.as_deref(), context);
        let cap = MemoryCap::new(settings.memory.or(self.memory.map(|memory| memory.0)), context.host);
        let job = Job {
            options: self,
            context,
            memory: cap.for_searches(&run.packs),
            kept_memory: run.memory.clone(),
            cache: settings.cache.clone().or(self.cache.as_ref().map(|folder| settings.base.join(folder))),
            cache_error: OnceLock::new(),
            reused: AtomicUsize::new(0),
            searched: AtomicUsize::new(0),
        };
        let mut levels = Vec::new();
        for pack in &mut run.packs {
            let choices: Vec<bool> = pack.levels.iter().map(|level| wanted(pack, level)).collect();
            let chosen = pack.levels.iter_mut().zip(choices).filter(|(_, is_chosen)| *is_chosen);
            levels.extend(chosen.map(|(level, _)| level));
        }
        context.progress.begin(Self::INFO.name, levels.len());
        let mut result = job.solve_all(levels.iter_mut().map(|level| &mut **level));
        // A search that had to share the memory gets all of it, so that the result does not depend on `--jobs`.
        if rayon::current_num_threads() > 1
            && levels.len() > 1
            && settings.time_limit.is_none()
            && self.time_limit.is_none()
        {
            let starved = levels.into_iter().filter(|level| {
                level.outcome.as_ref().is_some_and(|outcome| outcome.stopped_by == Some(Stop::Memory))
            });
            result = result
                .and_then(|()| starved.take_while(|_| !interrupted()).try_for_each(|level| job.solve(level)));
        }
        context.progress.end();
        if let (Some(folder), Some(error)) = (&job.cache, job.cache_error.get()) {
            run.warnings.push(format!(
                "can't write the cache {}, so results were not kept: {error}",
                folder.display()
            ));
        }
        if job.cache.is_some() {
            run.remarks.push(format!(
                "cache: {} reused, {} searched",
                job.reused.into_inner(),
                job.searched.into_inner()
            ));
        }
        result
    }
}
