//! What the searches of one round have in common: the goal, the memo and the budget.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use puzzlepipe_api::{Meter, Stop};

use super::goal::Goal;
use super::memo::Memo;

const STATES_BETWEEN_CHECKS: u64 = 256;

pub(super) struct Shared<'a> {
    pub goal: Goal,
    pub memo: Memo,
    pub meter: &'a Meter<'a>,
    pub spent: AtomicU64,
    pub limit: u64,
    /// Set once one search has ended, to stop the others.
    pub is_over: AtomicBool,
}

impl Shared<'_> {
    /// Counts states, and says how many more may be visited before the next call.
    pub fn spend(&self, states: u64) -> Result<u64, Stop> {
        let spent = self.spent.fetch_add(states, Relaxed) + states;
        let left = self.limit.checked_sub(spent).ok_or(Stop::States)?;
        self.meter.check_clock()?;
        if self.is_over.load(Relaxed) {
            return Err(Stop::Interrupted);
        }
        Ok(left.min(STATES_BETWEEN_CHECKS))
    }
}
