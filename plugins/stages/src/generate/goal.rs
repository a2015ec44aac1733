//! The limits that a generated level must meet, and how far a puzzle is from them.

use std::ops::RangeInclusive;

use puzzlepipe_api::{Budget, Host, Meter, Outcome, Puzzle, Request, Status, Stop, Verdict};

use crate::analyse::player::Player;

/// The units of a miss: one move, or one doubling of the solutions, is this many.
const PARTS: u64 = 16;

/// Counting the shortest solutions visits more positions than a search for one, so it gets this
/// many times the states of a search.
const SEARCHES_FOR_A_COUNT: u64 = 3;
const STATES_TO_RATE: u64 = 2_000_000;

#[derive(Clone)]
pub(super) struct Goal {
    /// The moves of the shortest solution.
    pub lengths: RangeInclusive<u32>,
    pub difficulties: Option<RangeInclusive<u32>>,
    pub max_solutions: Option<u64>,
    /// Whether the solution must be proved the shortest.
    pub needs_proof: bool,
}

impl Default for Goal {
    fn default() -> Self {
        Self {
            lengths: 1..=u32::MAX,
            difficulties: None,
            max_solutions: None,
            needs_proof: false,
        }
    }
}

/// A puzzle with a solution.
pub(super) struct Judged {
    pub puzzle: Puzzle,
    pub outcome: Outcome,
    pub length: u32,
    /// The distance from the goal, which is 0 if the goal is met.
    pub miss: u64,
}

/// Evaluates puzzles, and counts the states that this takes. It fails when time or memory ends a
/// search, since skipping the puzzle would make a pack depend on the machine.
pub(super) struct Judge<'a> {
    pub host: &'a dyn Host,
    /// The budget. Its states are for each search, and its time is for all searches together.
    pub budget: Budget,
    pub started: std::time::Duration,
    pub spent: u64,
}

/// About [`PARTS`] times the binary logarithm, computed in the same way on every platform.
fn logarithm(number: u64) -> u64 {
    (number as f64).to_bits() >> (f64::MANTISSA_DIGITS - 1 - PARTS.ilog2())
}

fn distance(value: f64, range: &RangeInclusive<u32>) -> u64 {
    let moves = (f64::from(*range.start()) - value).max(value - f64::from(*range.end()));
    (moves * PARTS as f64).ceil() as u64
}

impl Judge<'_> {
    /// Runs `work` within `states`. Returns `None` if they are too few.
    fn within<T>(
        &mut self,
        states: u64,
        work: impl FnOnce(&mut Meter) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let time = self
            .budget
            .time
            .map(|time| time.saturating_sub(self.host.now().saturating_sub(self.started)));
        let mut meter = Meter::on(
            self.host,
            &Budget {
                states: Some(states),
                time,
                ..self.budget.clone()
            },
        );
        let result = meter.check_clock().and_then(|()| work(&mut meter));
        self.spent += meter.spent();
        match result {
            Err(Stop::States) => Ok(None),
            result => result.map(Some),
        }
    }

    fn states_for_a_search(&self) -> u64 {
        self.budget.states.unwrap_or(u64::MAX)
    }

    /// The outcome of a puzzle that has a solution.
    fn solve(&mut self, puzzle: &Puzzle) -> Result<Option<Outcome>, Stop> {
        if puzzle.prune().is_some() {
            return Ok(None);
        }

        let outcome = self.within(self.states_for_a_search(), |meter| {
            let outcome = puzzle.solve(&Request::default(), meter);
            outcome
                .stopped_by
                .filter(|stop| *stop != Stop::States)
                .map_or(Ok(outcome), Err)
        })?;
        let wins = |solution: &String| matches!(puzzle.replay(solution), Verdict::Wins(1..));
        Ok(outcome.filter(|outcome| outcome.solution.as_ref().is_some_and(wins)))
    }

    /// Evaluates `puzzle`. Returns `None` if it has no solution, can't be evaluated within the
    /// budget, or misses the goal by more than `max_miss`.
    pub fn judge(
        &mut self,
        puzzle: Puzzle,
        goal: &Goal,
        max_miss: u64,
    ) -> Result<Option<Judged>, Stop> {
        let outcome = self.solve(&puzzle)?;
        let Some(outcome) =
            outcome.filter(|outcome| outcome.status == Status::Optimal || !goal.needs_proof)
        else {
            return Ok(None);
        };
        let length = outcome.length.unwrap_or_default();
        let bounds = [length, outcome.lower_bound.unwrap_or_default()];
        let mut miss = bounds
            .map(|bound| distance(bound.into(), &goal.lengths))
            .into_iter()
            .max()
            .unwrap_or_default();
        if let Some(max) = goal.max_solutions.filter(|_| miss <= max_miss) {
            let states = self
                .states_for_a_search()
                .saturating_mul(SEARCHES_FOR_A_COUNT);
            let count = self.within(states, |meter| puzzle.count_shortest(length, meter))?;
            let count = count.unwrap_or(u64::MAX);
            miss += if count > max {
                1 + logarithm(count) - logarithm(max)
            } else {
                0
            };
        }
        if let Some(difficulties) = goal.difficulties.as_ref().filter(|_| miss <= max_miss) {
            let solution = outcome.solution.as_deref().unwrap_or_default();
            let Some(rating) = self.within(STATES_TO_RATE, |meter| {
                Player::default().rate(&puzzle, solution, meter)
            })?
            else {
                return Ok(None);
            };
            miss += distance(rating.difficulty, difficulties);
        }
        Ok((miss <= max_miss).then_some(Judged {
            puzzle,
            outcome,
            length,
            miss,
        }))
    }
}
