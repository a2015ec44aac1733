//! One budget for all the work on a level.

use std::time::Duration;

use puzzlepipe_api::{Budget, Host, Meter, Stop};

/// A share is not cut finer than this, since a search needs some room to find anything.
const MIN_STATES: u64 = 1000;
const MIN_TIME: Duration = Duration::from_millis(5);

/// What is left of a level's budget. Each part of the work gets a share of that, and leaves what it
/// does not use to the later ones.
pub(super) struct Remaining<'a> {
    /// Its time is the level's whole time, of which `started` tells what has gone.
    budget: Budget,
    started: Duration,
    host: &'a dyn Host,
    /// Whether the clock or the machine has cut some part short.
    pub cut_by: Option<Stop>,
}

impl<'a> Remaining<'a> {
    /// `started` is by the clock of `host`.
    pub fn new(budget: Budget, started: Duration, host: &'a dyn Host) -> Self {
        Self {
            budget,
            started,
            host,
            cut_by: None,
        }
    }

    fn time(&self) -> Option<Duration> {
        let time = self.budget.time?;
        Some(time.saturating_sub(self.host.now().saturating_sub(self.started)))
    }

    /// Does `work` within one of `shares` equal shares, and within `max_states`. It tells what has
    /// stopped it, if anything has.
    pub fn spend<T>(
        &mut self,
        shares: usize,
        max_states: Option<u64>,
        work: impl FnOnce(&mut Meter) -> (T, Option<Stop>),
    ) -> T {
        let states = self
            .budget
            .states
            .map(|left| (left / shares as u64).max(MIN_STATES.min(left / 2)));
        let share = Budget {
            states: states.into_iter().chain(max_states).min(),
            time: self
                .time()
                .map(|left| (left / shares as u32).max(MIN_TIME.min(left))),
            memory: self.budget.memory.clone(),
        };
        let mut meter = Meter::on(self.host, &share);
        let (result, stop) = work(&mut meter);
        self.cut_by = self.cut_by.or(stop.filter(|&stop| stop != Stop::States));
        // Even a search that ends at once has had to be set up.
        let spent = meter.spent().max(1);
        self.budget.states = self.budget.states.map(|left| left.saturating_sub(spent));
        result
    }
}
