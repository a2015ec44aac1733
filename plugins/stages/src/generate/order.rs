//! Seeded packs. Candidate `n` comes from stream `n` of the seed and is searched on a budget of
//! states, so a seed gives the same pack on any platform and with any number of threads. Time and
//! memory can only make it give up.

use std::sync::Arc;
use std::time::Duration;

use puzzlepipe_api::{
    Budget, Context, Fingerprint, Keep, Level, MemoryPool, Pack, Puzzle, RunError, Source, Stop,
    Supply,
};
use puzzlepipe_search::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::climb::Gait;
use super::goal::{Goal, Judge};
use super::{climb, curve};

/// The generator gives up after this many candidates in a row have failed, or when they have taken
/// this many states.
const MAX_FAILURES: u64 = 20_000;
const MAX_WASTED_STATES: u64 = 20_000_000;

/// The states for judging a candidate, unless the user names a count.
const CANDIDATE_STATES: u64 = 500_000;

/// The levels of one step of a curve are chosen from this many candidates for each level, and from
/// at least `MIN_CANDIDATES`.
const CANDIDATES_FOR_A_LEVEL: usize = 4;
const MIN_CANDIDATES: usize = 40;

/// The pack to make.
pub(super) struct Order {
    /// How many levels to take from each supply, or from all steps of a curve.
    pub count: u32,
    /// The seed.
    pub seed: u64,
    /// What the user has asked of each level, if anything.
    pub goal: Option<Goal>,
    /// Whether the supplies are the steps of a rising curve.
    pub is_curve: bool,
    /// The canonical forms of the puzzles that must not be repeated.
    pub known: FxHashSet<Fingerprint>,
    /// The most states for one candidate. A candidate that needs more is skipped.
    pub states: Option<u64>,
    /// The time limit for finding one level.
    pub time_limit: Option<Duration>,
    /// Where searches take their memory from.
    pub search_memory: MemoryPool,
    /// Where the levels take their memory from.
    pub level_memory: MemoryPool,
}

#[derive(Debug, thiserror::Error)]
enum GiveUp {
    #[error("after {0} candidates in a row did not qualify; ask for something more common")]
    TooRare(u64),
    #[error(
        "since these sizes have no more levels that qualify; ask for fewer, or for larger ones"
    )]
    TooFew,
    #[error(
        "since the next took longer than `--time-limit`; raise that, or ask for something more common"
    )]
    Time,
    #[error("since the memory cap was reached; raise `--memory`")]
    Memory,
}

/// The result of trying one candidate.
enum Trial {
    /// The level if it qualifies, and the states that finding out took.
    Done(Option<Box<Level>>, u64),
    /// Time or memory ran out. Skipping the candidate would make the pack depend on the machine.
    Stopped(Stop),
}

impl Order {
    /// Whether candidates are solved. Each level then gets its solution, and no puzzle comes twice.
    fn searches(&self, supply: &Supply) -> bool {
        supply.keep != Keep::All || self.goal.is_some() || self.is_curve
    }

    fn try_candidate(
        &self,
        supply: &Supply,
        stream: u64,
        time: Option<Duration>,
        context: Context,
    ) -> Trial {
        let candidate = (supply.candidate)(self.seed, stream).map(Box::new);
        if !self.searches(supply) {
            return Trial::Done(candidate, 0);
        }
        let Some((mut level, puzzle)) =
            candidate.and_then(|mut level| level.puzzle.take().map(|puzzle| (level, puzzle)))
        else {
            return Trial::Done(None, 0);
        };
        let mut goal = self.goal.clone().unwrap_or_default();
        goal.needs_proof |= supply.keep == Keep::Proved;
        let usual_states = if supply.designer.is_some() {
            Gait::towards(&goal).states
        } else {
            CANDIDATE_STATES
        };
        let mut judge = Judge {
            host: context.host,
            budget: Budget {
                states: self.states.or(Some(usual_states)),
                time,
                memory: self.search_memory.clone(),
            },
            started: time.map(|_| context.host.now()).unwrap_or_default(),
            spent: 0,
        };
        let judged = match &supply.designer {
            Some(designer) => climb::design(
                puzzle,
                &goal,
                &**designer,
                &mut judge,
                &mut Rng::new(!self.seed, stream),
            ),
            None => judge.judge(puzzle, &goal, 0),
        };
        let finished = |judged: super::goal::Judged| {
            level.puzzle = Some(judged.puzzle);
            level.outcome = Some(Box::new(judged.outcome));
            level
        };
        judged.map_or_else(Trial::Stopped, |judged| {
            Trial::Done(judged.map(finished), judge.spent)
        })
    }

    /// How many candidates to try in parallel. This does not affect which are chosen.
    fn batch(&self, missing: u64, failures: u64) -> u64 {
        let threads = rayon::current_num_threads() as u64;
        // The clock is read between batches.
        let max = if self.time_limit.is_some() {
            threads
        } else {
            256
        };
        missing.max(failures / 4).max(threads.min(2)).min(max)
    }

    fn collect(
        &self,
        supply: &Supply,
        count: usize,
        levels: &mut Vec<Level>,
        context: Context,
    ) -> Result<(), GiveUp> {
        let mut seen = FxHashSet::default();
        // Plain samples are compared as they are, so that their seeds keep their packs.
        let form = if self.is_curve || supply.designer.is_some() {
            Puzzle::canonical
        } else {
            Puzzle::normalized
        };
        let mut is_new = |level: &Level| {
            level.puzzle.iter().all(|puzzle| {
                let is_known = !self.known.is_empty()
                    && self.known.contains(&puzzle.canonical().fingerprint());
                !is_known && (!self.searches(supply) || seen.insert(form(puzzle).fingerprint()))
            })
        };
        let max_wasted = if supply.designer.is_some() {
            Gait::towards(&self.goal.clone().unwrap_or_default()).max_wasted_states
        } else {
            MAX_WASTED_STATES
        };
        let now = || {
            self.time_limit
                .map(|_| context.host.now())
                .unwrap_or_default()
        };
        let mut last_found = now();
        let wanted = levels.len() + count;
        let mut stream = 0;
        let mut failures = 0;
        let mut wasted = 0;
        while levels.len() < wanted && !context.is_interrupted() {
            let time = self
                .time_limit
                .map(|limit| limit.saturating_sub(now().saturating_sub(last_found)));
            if time == Some(Duration::ZERO) || context.host.cancel().check() == Err(Stop::Time) {
                return Err(GiveUp::Time);
            }
            let batch = stream..stream + self.batch((wanted - levels.len()) as u64, failures);
            let trials: Vec<Trial> = batch
                .into_par_iter()
                .map(|stream| self.try_candidate(supply, stream, time, context))
                .collect();
            for trial in trials {
                let (level, states) = match trial {
                    _ if levels.len() == wanted => break,
                    Trial::Done(level, states) => (level, states),
                    Trial::Stopped(Stop::Memory) => return Err(GiveUp::Memory),
                    // The candidate is tried again if an earlier one in the batch has reset the
                    // time limit.
                    Trial::Stopped(_) => break,
                };
                stream += 1;
                failures += 1;
                wasted += states;
                if let Some(level) = level.filter(|level| is_new(level)) {
                    self.level_memory
                        .take(level.footprint())
                        .map_err(|_| GiveUp::Memory)?;
                    levels.push(*level);
                    context.progress.advance("");
                    failures = 0;
                    wasted = 0;
                    last_found = now();
                } else if failures > MAX_FAILURES || wasted > max_wasted {
                    return Err(GiveUp::TooRare(failures));
                }
            }
        }
        Ok(())
    }

    /// The candidates for one step of a curve, by their lengths. A small size may have only a few.
    fn pool(&self, supply: &Supply, share: usize, context: Context) -> Result<Vec<Level>, GiveUp> {
        // A designer's levels have their lengths already.
        let count = if supply.designer.is_some() {
            share
        } else {
            (CANDIDATES_FOR_A_LEVEL * share).max(MIN_CANDIDATES)
        };
        let mut pool = Vec::new();
        match self.collect(supply, count, &mut pool, context) {
            Ok(()) | Err(GiveUp::TooRare(_)) => curve::sort(&mut pool),
            Err(cause) => return Err(cause),
        }
        Ok(pool)
    }

    /// Each step gets an equal share of the levels that are left.
    fn collect_curve(
        &self,
        steps: &[Supply],
        levels: &mut Vec<Level>,
        context: Context,
    ) -> Result<(), GiveUp> {
        let share =
            |taken: usize, step: usize| (self.count as usize - taken).div_ceil(steps.len() - step);
        let mut pool = self.pool(&steps[0], share(0, 0), context)?;
        for step in 0..steps.len() {
            let count = share(levels.len(), step).min(pool.len());
            let next = steps
                .get(step + 1)
                .map(|next| self.pool(next, share(levels.len() + count, step + 1), context))
                .transpose()?;
            levels.extend(curve::take(pool, count, levels.last(), next.as_deref()));
            pool = next.unwrap_or_default();
        }
        if levels.len() < self.count as usize {
            Err(GiveUp::TooFew)
        } else {
            Ok(())
        }
    }

    /// The first candidates of each supply that qualify.
    pub fn make(
        &self,
        name: &str,
        supplies: &[Supply],
        context: Context,
    ) -> Result<Pack, RunError> {
        let mut levels = Vec::new();
        let count = self.count as usize;
        let collected = if self.is_curve {
            let is_designed = supplies.iter().any(|supply| supply.designer.is_some());
            let candidates = (CANDIDATES_FOR_A_LEVEL * count).max(MIN_CANDIDATES * supplies.len());
            context
                .progress
                .begin("generate", if is_designed { count } else { candidates });
            self.collect_curve(supplies, &mut levels, context)
        } else {
            context.progress.begin("generate", supplies.len() * count);
            supplies
                .iter()
                .try_for_each(|supply| self.collect(supply, count, &mut levels, context))
        };
        context.progress.end();
        if context.is_interrupted() {
            return Err(RunError::Interrupted);
        }
        collected.map_err(|cause| {
            RunError::Usage(format!("gave up with {} found, {cause}", levels.len()))
        })?;
        let mut pack = Pack::new(Arc::new(Source::new(name, "")));
        for level in levels {
            pack.game = level.puzzle.as_ref().map(Puzzle::game);
            pack.push(level);
        }
        Ok(pack)
    }
}
