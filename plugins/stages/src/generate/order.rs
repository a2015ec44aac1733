//! Seeded packs. Candidate `n` comes from stream `n` of the seed and is searched on a budget of
//! states, so a seed gives the same pack on any platform and with any number of threads. Time and
//! memory can only make it give up.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use puzzlepipe_api::{
    Budget, Context, Keep, Level, MemoryPool, Meter, Pack, Puzzle, Request, RunError, Source,
    Status, Stop, Supply, Verdict,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// It gives up after this many candidates in a row have failed, or when those have taken this many
/// states.
const MAX_FAILURES: u64 = 20_000;
const MAX_WASTED_STATES: u64 = 20_000_000;

/// The pack to make.
pub(super) struct Order {
    /// How many levels to take from each supply.
    pub count: u32,
    /// The seed.
    pub seed: u64,
    /// The moves of a level's shortest solution, if the user has named a range.
    pub lengths: Option<RangeInclusive<u32>>,
    /// A candidate that needs more states to be judged is passed over.
    pub states: u64,
    /// The longest time to look for one level.
    pub time_limit: Option<Duration>,
    /// Where searches take their memory from.
    pub search_memory: MemoryPool,
    /// Where the levels take theirs from.
    pub level_memory: MemoryPool,
}

#[derive(Debug, thiserror::Error)]
enum GiveUp {
    #[error("after {0} candidates in a row did not qualify; ask for something more common")]
    TooRare(u64),
    #[error(
        "since the next took longer than `--time-limit`; raise that, or ask for something more common"
    )]
    Time,
    #[error("since the memory cap was reached; raise `--memory`")]
    Memory,
}

/// How one candidate fared.
enum Trial {
    /// The level if it qualifies, and the states that finding out took.
    Done(Option<Box<Level>>, u64),
    /// To pass over a candidate for want of time or memory would make the pack depend on the
    /// machine.
    Stopped(Stop),
}

impl Order {
    /// Whether candidates are solved. Each level then gets its solution, and no puzzle comes twice.
    fn searches(&self, supply: &Supply) -> bool {
        supply.keep != Keep::All || self.lengths.is_some()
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
        let Some(mut level) = candidate else {
            return Trial::Done(None, 0);
        };
        let Some(puzzle) = level
            .puzzle
            .clone()
            .filter(|puzzle| puzzle.prune().is_none())
        else {
            return Trial::Done(None, 0);
        };
        let budget = Budget {
            states: Some(self.states),
            time,
            memory: self.search_memory.clone(),
        };
        let mut meter = Meter::on(context.host, &budget);
        let outcome = puzzle.solve(&Request::default(), &mut meter);
        if let Some(stop) = outcome.stopped_by.filter(|stop| *stop != Stop::States) {
            return Trial::Stopped(stop);
        }
        let wins = outcome
            .solution
            .as_ref()
            .is_some_and(|solution| matches!(puzzle.replay(solution), Verdict::Wins(_)));
        let lengths = self.lengths.clone().unwrap_or(1..=u32::MAX);
        let is_within =
            |length: Option<u32>| length.is_some_and(|length| lengths.contains(&length));
        let is_proved_enough = outcome.status == Status::Optimal || supply.keep != Keep::Proved;
        let qualifies =
            wins && is_within(outcome.lower_bound) && is_within(outcome.length) && is_proved_enough;
        level.outcome = Some(Box::new(outcome));
        Trial::Done(qualifies.then_some(level), meter.spent())
    }

    /// How many candidates to try side by side. It has no bearing on which are taken.
    fn batch(&self, missing: u64, failures: u64) -> u64 {
        // The clock is read between batches.
        let max = if self.time_limit.is_some() {
            rayon::current_num_threads() as u64
        } else {
            256
        };
        missing.max(failures / 4).max(2).min(max)
    }

    fn collect(
        &self,
        supply: &Supply,
        levels: &mut Vec<Level>,
        context: Context,
    ) -> Result<(), GiveUp> {
        let mut seen = FxHashSet::default();
        let mut is_new = |level: &Level| {
            !self.searches(supply)
                || seen.insert(
                    level
                        .puzzle
                        .as_ref()
                        .map(|puzzle| puzzle.normalized().fingerprint()),
                )
        };
        let now = || {
            self.time_limit
                .map(|_| context.host.now())
                .unwrap_or_default()
        };
        let mut last_found = now();
        let wanted = levels.len() + self.count as usize;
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
                    // It is tried again if an earlier one of the batch has bought more time.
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
                } else if failures > MAX_FAILURES || wasted > MAX_WASTED_STATES {
                    return Err(GiveUp::TooRare(failures));
                }
            }
        }
        Ok(())
    }

    /// The first candidates of each supply that qualify.
    pub fn make(
        &self,
        name: &str,
        supplies: &[Supply],
        context: Context,
    ) -> Result<Pack, RunError> {
        let mut levels = Vec::new();
        context
            .progress
            .begin("generate", supplies.len() * self.count as usize);
        let collected = supplies
            .iter()
            .try_for_each(|supply| self.collect(supply, &mut levels, context));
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
