//! One budget for all the work on a level.

use std::time::Duration;

use puzzlepipe_api::{Budget, Host, Meter, Stop};

/// The smallest share, since a search needs some budget to find anything.
const MIN_STATES: u64 = 1000;
const MIN_TIME: Duration = Duration::from_millis(5);

/// What is left of a level's budget. Each part of the work gets a share of that, and leaves what it
/// does not use to the later ones.
pub(super) struct Remaining<'a> {
    /// The states that are left, and the level's whole time, which is counted from `started`.
    budget: Budget,
    started: Duration,
    host: &'a dyn Host,
    /// The limit of time or memory that has cut some part short, if any.
    pub cut_by: Option<Stop>,
}

impl<'a> Remaining<'a> {
    /// Starts sharing `budget`. `started` is a time on the clock of `host`.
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

    /// Runs `work` within one of `shares` equal shares, and within `max_states`. `work` returns its
    /// result, and the limit that stopped it, if any.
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
        // A search that ends at once still costs its set-up.
        let spent = meter.spent().max(1);
        self.budget.states = self.budget.states.map(|left| left.saturating_sub(spent));
        result
    }
}
