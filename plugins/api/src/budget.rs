//! Limits on a search: states, time and memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Host;

/// Why a search ended before its proof.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error,
)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// The search used all the states in its budget.
    #[error("the state budget ran out")]
    States,
    /// The search reached its time limit.
    #[error("the time limit ran out")]
    Time,
    /// The search needed more memory than the run has.
    #[error("the memory cap was reached")]
    Memory,
    /// The user stopped the run.
    #[error("the run was interrupted")]
    Interrupted,
}

/// Memory that all searches of a run share.
#[derive(Clone, Debug)]
pub struct MemoryPool(Arc<AtomicUsize>);

impl MemoryPool {
    /// A pool of this many bytes.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(AtomicUsize::new(bytes)))
    }

    /// Creates an empty lease on this pool.
    pub fn lease(&self) -> Lease {
        Lease {
            pool: self.clone(),
            bytes: 0,
        }
    }

    /// The bytes that nobody has claimed.
    pub fn free(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Claims `bytes` for the rest of the run, or nothing if the pool has too little.
    pub fn take(&self, bytes: usize) -> Result<(), Stop> {
        let taken = self
            .0
            .fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes));
        taken.map(drop).map_err(|_| Stop::Memory)
    }

    /// Returns bytes that [`MemoryPool::take`] claimed.
    pub fn give_back(&self, bytes: usize) {
        self.0.fetch_add(bytes, Relaxed);
    }
}

/// A pool that never runs out.
impl Default for MemoryPool {
    fn default() -> Self {
        Self::new(usize::MAX / 2)
    }
}

/// A claim on a [`MemoryPool`] that is returned when it is dropped. Resize it before you allocate.
#[derive(Debug)]
pub struct Lease {
    pool: MemoryPool,
    bytes: usize,
}

impl Lease {
    /// Resizes the lease to exactly `bytes`. If the pool has too little, fails and leaves the lease
    /// unchanged.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        let held = self.bytes;
        let take = |free: usize| (free + held).checked_sub(bytes);
        self.pool
            .0
            .fetch_update(Relaxed, Relaxed, take)
            .map_err(|_| Stop::Memory)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.0.fetch_add(self.bytes, Relaxed);
    }
}

/// What one level's search may use.
#[derive(Clone, Debug)]
pub struct Budget {
    /// The most states to visit.
    pub states: Option<u64>,
    /// The time limit.
    pub time: Option<Duration>,
    /// The pool that the search takes its memory from.
    pub memory: MemoryPool,
}

impl Budget {
    /// A budget that counts states only.
    pub fn states(states: u64) -> Self {
        Self {
            states: Some(states),
            time: None,
            memory: MemoryPool::default(),
        }
    }
}

type Watcher<'a> = &'a (dyn Fn(u32, Option<u32>) + Sync);

/// A [`Budget`] being spent. The clock starts when the meter is made.
pub struct Meter<'a> {
    spent: u64,
    limit: u64,
    next_check: u64,
    /// The end of the time limit, by the clock of `host`.
    deadline: Option<Duration>,
    memory: MemoryPool,
    watcher: Option<Watcher<'a>>,
    host: &'a dyn Host,
}

impl<'a> Meter<'a> {
    const STATES_BETWEEN_CHECKS: u64 = 512;

    /// Starts spending `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self::on(&(), budget)
    }

    /// Starts spending `budget` on a host, which has the clock and may cancel the search.
    pub fn on(host: &'a dyn Host, budget: &Budget) -> Self {
        Self {
            spent: 0,
            limit: budget.states.unwrap_or(u64::MAX),
            next_check: 0,
            deadline: budget.time.and_then(|time| host.now().checked_add(time)),
            memory: budget.memory.clone(),
            watcher: None,
            host,
        }
    }

    /// Forwards the bounds given to [`Meter::report`] to `watcher`.
    pub fn watched_by(self, watcher: Watcher<'a>) -> Self {
        Self {
            watcher: Some(watcher),
            ..self
        }
    }

    /// Counts visited states, and fails once any limit is reached.
    #[inline]
    pub fn spend(&mut self, states: u64) -> Result<(), Stop> {
        self.spent += states;
        if self.spent < self.next_check {
            Ok(())
        } else {
            self.check_all()
        }
    }

    #[cold]
    fn check_all(&mut self) -> Result<(), Stop> {
        if self.spent > self.limit {
            return Err(Stop::States);
        }
        self.check_clock()?;
        self.next_check = (self.spent + Self::STATES_BETWEEN_CHECKS).min(self.limit);
        Ok(())
    }

    /// Fails if time is up or the run was interrupted. Helper threads may call it.
    pub fn check_clock(&self) -> Result<(), Stop> {
        self.host.cancel().check()?;
        match self.deadline {
            Some(deadline) if self.host.now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Runs `work` with at most `states` of the remaining states.
    pub fn within<T>(&mut self, states: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.limit;
        (self.limit, self.next_check) = (limit.min(self.spent.saturating_add(states)), 0);
        let result = work(self);
        self.limit = limit;
        result
    }

    /// States counted so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// States that may still be counted. Use it only to stop early: a cached answer is reused under
    /// every budget that covers the states which it took.
    pub fn remaining(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    /// Creates an empty lease on the run's memory.
    pub fn lease(&self) -> Lease {
        self.memory.lease()
    }

    /// Tells the progress display that the shortest solution has between `lower` and `upper` moves.
    pub fn report(&self, lower: u32, upper: Option<u32>) {
        if let Some(watcher) = self.watcher {
            watcher(lower, upper);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_budgeted_states_may_be_spent() {
        let mut meter = Meter::new(&Budget::states(1000));
        assert_eq!(
            (0..2000).take_while(|_| meter.spend(1).is_ok()).count(),
            1000
        );
    }

    #[test]
    fn leases_share_one_pool_and_give_back() {
        let pool = MemoryPool::new(100);
        let (mut first, mut second) = (pool.lease(), pool.lease());
        assert_eq!(first.resize(70), Ok(()));
        assert_eq!(second.resize(40), Err(Stop::Memory));
        drop(first);
        assert_eq!(second.resize(100), Ok(()));
    }
}
