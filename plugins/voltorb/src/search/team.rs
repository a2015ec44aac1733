//! Searching one round on every core, with the same result for any number of threads.
//!
//! Threads that have nothing else to do all search the whole round, each in an order of its own,
//! and share the memo. Then one search reads the answer from it. Worths are whole numbers, so no
//! value depends on who found it, or in what order its parts were added.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use puzzlepipe_api::{Meter, Stop};
use rayon::prelude::*;

use super::expectimax::{Search, best};
use super::goal::Goal;
use super::memo::Memo;
use super::sets::{Set, Stack};
use super::shared::Shared;
use crate::Objective;
use crate::boards::Board;

/// A round with fewer boards is over before another thread has woken.
const MIN_TO_SHARE: usize = 256;

/// The searches of one round.
pub(super) struct Team<'a> {
    shared: Shared<'a>,
    boards: &'a [Board],
    face_down: u32,
}

impl<'a> Team<'a> {
    pub fn new(
        goal: Goal,
        boards: &'a [Board],
        face_down: u32,
        meter: &'a Meter,
    ) -> Result<Self, Stop> {
        let shared = Shared {
            goal,
            memo: Memo::new((4 * boards.len()).min(1 << 15), meter)?,
            meter,
            spent: AtomicU64::new(0),
            limit: meter.remaining(),
            is_over: AtomicBool::new(false),
        };
        Ok(Self {
            shared,
            boards,
            face_down,
        })
    }

    pub fn spent(&self) -> u64 {
        self.shared.spent.load(Relaxed)
    }

    /// Runs `job` on the set of all boards. Also returns why the search ended early, if it did.
    pub fn solve<T>(
        &mut self,
        job: impl Fn(&mut Search, &Set) -> T,
    ) -> Result<(T, Option<Stop>), Stop> {
        // Coins are not whole numbers once the memo has scaled them.
        if rayon::current_num_threads() > 1
            && self.boards.len() >= MIN_TO_SHARE
            && self.shared.goal.objective != Objective::Coins
        {
            self.fill_the_memo()?;
        }
        loop {
            let (result, stop) = self.run(0, &job)?;
            if stop.is_none() || !self.makes_room() {
                return Ok((result, stop));
            }
        }
    }

    /// Fills the memo on all threads, within half of the budget. The order of a search changes its
    /// states by only a few percent, so one thread would finish within the whole budget whatever
    /// the team finishes within half. If the team does not finish, its work is dropped.
    fn fill_the_memo(&mut self) -> Result<(), Stop> {
        self.shared.limit = self.shared.meter.remaining() / 2;
        let value = |search: &mut Search, all: &Set| {
            if !search.goal.is_reached(all) {
                best(search, all, None);
            }
        };
        loop {
            let helpers = (0..rayon::current_num_threads()).into_par_iter();
            helpers.with_max_len(1).for_each(|helper| {
                if !self.shared.is_over.load(Relaxed) {
                    // An error here will stop the final search too, which reports it.
                    let _ = self.run(helper, &value);
                    self.shared.is_over.store(true, Relaxed);
                }
            });
            *self.shared.is_over.get_mut() = false;
            if self.spent() > self.shared.limit {
                self.shared.memo = Memo::new(1, self.shared.meter)?;
                *self = Self::new(
                    self.shared.goal,
                    self.boards,
                    self.face_down,
                    self.shared.meter,
                )?;
                return Ok(());
            }
            if !self.makes_room() {
                self.shared.limit = self.shared.meter.remaining();
                return Ok(());
            }
        }
    }

    /// Grows the memo if it is full, and returns whether it did. A restarted search soon gets back
    /// to where it was.
    fn makes_room(&mut self) -> bool {
        self.shared.memo.is_full() && self.shared.memo.grow(self.shared.meter).is_ok()
    }

    fn run<T>(
        &self,
        helper: usize,
        job: &impl Fn(&mut Search, &Set) -> T,
    ) -> Result<(T, Option<Stop>), Stop> {
        let (stack, mut all) = Stack::new(self.boards, self.shared.meter)?;
        all.summary.held = self.shared.goal.objective == Objective::Eight
            && all.known() & all.multipliers() & self.face_down != 0;
        let mut search = Search::new(&self.shared, stack, helper);
        let result = job(&mut search, &all);
        self.shared.spent.fetch_add(search.uncounted, Relaxed);
        Ok((result, search.stop))
    }
}
