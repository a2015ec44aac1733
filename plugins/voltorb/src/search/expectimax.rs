//! The value of best play, by expectimax over the sets of boards that flips can leave.
//!
//! A card that is the same on every board of a set is known, and counts as flipped. Values are sums
//! of worth, not yet divided by the whole. Two shortcuts rest on one fact, that a safe flip never
//! hurts: a card that is safe on every board is flipped first; and if one card is safe wherever a
//! second is, the second is not tried, since flipping the first before it costs nothing. Under
//! `eight` the fact fails, because the last multiplier ends the round; there they wait until no
//! flip can end it early.
//!
//! Nearly every flip of a set has to be evaluated, and most lead to problems that are already
//! known. So all flips are listed and looked up together, before any is searched. Each problem is
//! searched to its exact value, since passing bounds down saves no more states than the repeated
//! searches then cost.

use multiversion::multiversion;
use puzzlepipe_api::Stop;
use puzzlepipe_search::mix;

use super::goal::Goal;
use super::key::{Key, LANES, Problems, spell};
use super::sets::{Set, Stack, Summary};
use super::shared::Shared;
use crate::boards::each;

/// What a search has shown of a value.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub at_most: f64,
    pub exact: bool,
}

/// One way that a flip can turn out, other than a Voltorb.
#[derive(Clone, Copy)]
struct Branch {
    summary: Summary,
    key: Option<Key>,
    estimate: Estimate,
    value: u8,
}

/// A card, and the range of its branches in [`Search::parts`].
#[derive(Clone, Copy)]
struct Flip {
    card: usize,
    first: usize,
    end: usize,
}

pub(super) struct Search<'a> {
    pub goal: Goal,
    pub stack: Stack,
    shared: &'a Shared<'a>,
    /// Every helper but the first tries the cards in an order of its own.
    helper: usize,
    flips: Vec<Flip>,
    parts: Vec<Branch>,
    problems: Problems,
    /// The states that are not yet in the shared count. `allowance` is the most that there may be.
    pub uncounted: u64,
    allowance: u64,
    /// Why the search has stopped. From then on, a result that is not in the memo is returned at
    /// once, as an upper bound.
    pub stop: Option<Stop>,
}

impl<'a> Search<'a> {
    pub fn new(shared: &'a Shared, stack: Stack, helper: usize) -> Self {
        Self {
            goal: shared.goal,
            stack,
            shared,
            helper,
            flips: Vec::new(),
            parts: Vec::new(),
            problems: Problems::new(),
            uncounted: 0,
            allowance: 0,
            stop: None,
        }
    }

    #[inline(always)]
    fn spend(&mut self, states: u64) {
        self.uncounted += states;
        if self.uncounted > self.allowance {
            match self.shared.spend(std::mem::take(&mut self.uncounted)) {
                Ok(allowance) => self.allowance = allowance,
                Err(stop) => self.stop = Some(stop),
            }
        }
    }

    /// Lists the parts that flipping `card` can leave.
    #[inline(always)]
    fn list(&mut self, set: &Set, card: usize) -> Flip {
        let first = self.parts.len();
        let has = |value: usize| (set.seen[value] >> card & 1) << value;
        for value in each(has(1) | has(2) | has(3)) {
            let summary = self.goal.part(&self.stack, set, card, value);
            let estimate = Estimate {
                at_most: summary.worth,
                exact: (summary.worth == 0.0) | self.goal.is_reached(&summary),
            };
            self.parts.push(Branch {
                summary,
                key: None,
                estimate,
                value: value as u8,
            });
        }
        let end = self.parts.len();
        Flip { card, first, end }
    }

    /// Computes the keys of one set's branches, from `first` on, and looks them up in the memo.
    #[inline(always)]
    fn look_up(&mut self, first: usize) {
        let (mut places, mut count) = ([0_u8; LANES], 0);
        for (place, part) in self.parts[first..].iter().enumerate() {
            let summary = &part.summary;
            self.problems.set(count, summary.open(), summary.sample());
            places[count % LANES] = place as u8;
            count += usize::from(!part.estimate.exact & self.goal.has_key(summary));
        }
        spell(&mut self.problems, count);
        for (lane, &place) in places[..count].iter().enumerate() {
            let part = &mut self.parts[first + usize::from(place)];
            let key = self.problems.key(lane, self.goal.context(&part.summary));
            part.key = Some(key);
            self.shared.memo.touch(key);
        }
        for place in first..self.parts.len() {
            self.recall(place);
        }
    }

    /// Updates the estimate of a branch from the memo.
    #[inline(always)]
    fn recall(&mut self, place: usize) {
        let part = &mut self.parts[place];
        if let Some(share) = part.key.and_then(|key| self.shared.memo.share(key)) {
            part.estimate = Estimate {
                at_most: (share * part.summary.worth).round_ties_even(),
                exact: true,
            };
        }
    }

    /// The sum of the estimates of a flip's parts.
    #[inline(always)]
    fn estimate(&self, flip: Flip) -> Estimate {
        let parts = self.parts[flip.first..flip.end].iter();
        let (at_most, exact) = parts.fold((0.0, true), |(sum, exact), part| {
            (sum + part.estimate.at_most, exact & part.estimate.exact)
        });
        Estimate { at_most, exact }
    }

    #[inline(always)]
    fn enter(&mut self, set: &Set, card: usize, part: &Branch) -> Option<Set> {
        let entered = self
            .stack
            .enter(set, (card, part.value.into()), part.summary);
        entered.inspect_err(|&stop| self.stop = Some(stop)).ok()
    }

    /// Searches the parts of a flip, the largest first, until its value is exact or no higher than
    /// `bar`.
    #[inline(always)]
    fn settle(&mut self, set: &Set, flip: Flip, bar: f64) -> Estimate {
        loop {
            let sum = self.estimate(flip);
            if sum.exact || sum.at_most <= bar || self.stop.is_some() {
                return sum;
            }
            let at_most = |place: &usize| self.parts[*place].estimate.at_most;
            let inexact = (flip.first..flip.end).filter(|&place| !self.parts[place].estimate.exact);
            let Some(place) = inexact.max_by_key(|place| at_most(place).to_bits()) else {
                return sum;
            };
            // The search of another flip may have solved this branch in the meantime.
            self.recall(place);
            let part = self.parts[place];
            if !part.estimate.exact
                && let Some(entered) = self.enter(set, flip.card, &part)
            {
                self.parts[place].estimate = best(self, &entered, part.key);
            }
        }
    }

    /// The value of flipping `card`, or an upper bound no higher than `bar`.
    pub fn flip(&mut self, set: &Set, card: usize, bar: f64) -> Estimate {
        let flip = self.list(set, card);
        self.look_up(flip.first);
        let value = self.settle(set, flip, bar);
        self.parts.truncate(flip.first);
        value
    }

    /// A value that play is sure to reach. It flips `card`, or else the safest card, and continues
    /// greedily except where the memo has an exact value.
    pub fn greedy(&mut self, set: &Set, card: Option<usize>) -> f64 {
        let floor = match card {
            None => self.goal.floor(&self.stack, set),
            Some(_) => 0.0,
        };
        let cards = self.goal.candidates(set);
        let safest = || safest(&self.stack.risks(set, cards), cards);
        let Some(card) = card.or_else(safest) else {
            return floor;
        };
        let flip = self.list(set, card);
        self.look_up(flip.first);
        let mut sum = 0.0;
        for place in flip.first..flip.end {
            let part = self.parts[place];
            if part.estimate.exact {
                sum += part.estimate.at_most;
            } else if let Some(entered) = self.enter(set, card, &part) {
                sum += self.greedy(&entered, None);
            }
        }
        self.parts.truncate(flip.first);
        sum.max(floor)
    }
}

#[inline(always)]
pub(super) fn safest(risks: &[f64; 32], cards: u32) -> Option<usize> {
    // Non-negative floats sort as their bits do. The lowest bits are replaced by the card's number.
    each(cards)
        .map(|card| risks[card % 32].to_bits() & !31 | card as u64)
        .min()
        .map(|min| min as usize & 31)
}

/// The value of best play on `set`, in which the objective is not yet reached.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn best(search: &mut Search, set: &Set, key: Option<Key>) -> Estimate {
    search.spend(1 + u64::from(set.count) / 256);
    let shortcuts = search.goal.allows_shortcuts(set);
    let mut untried = search.goal.candidates(set);
    let safe = untried & !set.seen[0];
    if safe != 0 && shortcuts {
        untried = safe & safe.wrapping_neg();
    }
    let risks = search.stack.risks(set, untried);
    let (first_flip, first_part) = (search.flips.len(), search.parts.len());
    while let Some(card) = safest(&risks, untried) {
        let flip = search.list(set, card);
        search.flips.push(flip);
        untried &= !(1 << card);
        if shortcuts && untried != 0 {
            untried &= !search.stack.dominated_by(set, card, untried);
        }
    }
    search.look_up(first_part);
    let flips = first_flip..search.flips.len();
    if search.helper > 0 && flips.len() > 1 {
        let turn = mix(search.helper as u64, search.uncounted) as usize % flips.len();
        search.flips[first_flip..].rotate_left(turn);
    }
    let mut top = search.goal.floor(&search.stack, set);
    for &flip in &search.flips[first_flip..] {
        let Estimate { at_most, exact } = search.estimate(flip);
        top = top.max(if exact { at_most } else { 0.0 });
    }
    for place in flips {
        top = top.max(search.settle(set, search.flips[place], top).at_most);
    }
    search.flips.truncate(first_flip);
    search.parts.truncate(first_part);

    let exact = search.stop.is_none();
    if let Some(key) = key.filter(|_| exact) {
        let memo = &search.shared.memo;
        memo.insert(key, top / set.worth);
        search.stop = memo.is_full().then_some(Stop::Memory);
    }
    Estimate {
        at_most: top,
        exact,
    }
}
