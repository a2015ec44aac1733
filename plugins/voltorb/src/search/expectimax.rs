//! The value of best play, by expectimax over the sets of boards that flips can leave.
//!
//! A card that is the same on every board of a set is known, and counts as flipped. Values are sums
//! of worth, not yet divided by the whole. Two shortcuts rest on one fact, that a safe flip never
//! hurts: a card that is safe on every board is flipped first; and if one card is safe wherever a
//! second is, the second is not tried, since flipping the first before it costs nothing. Under
//! `eight` the fact fails, because the last multiplier ends the round; there they wait until no
//! flip can end it early.

use multiversion::multiversion;
use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{LeasedVec, Table, mix};

use super::key::{Key, key};
use crate::Objective;
use crate::boards::{ALL_CARDS, Board, Planes, each, union};
use crate::levels::{Profile, free_cards};

/// Sets smaller than this are searched faster than they are looked up.
const FEWEST_TO_REMEMBER: usize = 4;

/// A set of boards.
#[derive(Clone, Copy, Default)]
pub(super) struct Set {
    /// Where its boards lie on the stack, once they have been copied there.
    start: usize,
    count: usize,
    /// For each value, the cards that have it on some board.
    pub seen: Planes,
    /// Any one of its boards.
    sample: Planes,
    pub worth: f64,
    /// Whether a known multiplier is still face down, so that no flip ends the round. Only `eight`
    /// cares.
    held: bool,
}

impl Set {
    #[inline(always)]
    pub fn open(&self) -> u32 {
        let [voltorbs, ones, twos, threes] = self.seen;
        voltorbs & ones | twos & threes | (voltorbs | ones) & (twos | threes)
    }

    #[inline(always)]
    pub fn multipliers(&self) -> u32 {
        self.seen[2] | self.seen[3]
    }

    /// Known cards that are no Voltorb.
    #[inline(always)]
    pub fn known(&self) -> u32 {
        ALL_CARDS & !self.open() & !self.seen[0]
    }
}

/// What a search has shown of a value.
#[derive(Clone, Copy)]
struct Estimate {
    at_most: f64,
    exact: bool,
}

pub(super) struct Search<'a, 'b> {
    objective: Objective,
    /// The safe flips that reach the objective, if any number does.
    target: u32,
    weighted: bool,
    /// The cards in lines without a Voltorb.
    free: u32,
    stack: LeasedVec<Board>,
    /// Values as shares of their set's worth; negated where only an upper bound is known.
    memo: Table<Key, f64>,
    meter: &'a mut Meter<'b>,
    /// Once this is set, every result is only an upper bound, and comes at once.
    pub stop: Option<Stop>,
}

fn coins(planes: Planes, cards: u32) -> f64 {
    2_f64.powi((planes[2] & cards).count_ones() as i32)
        * 3_f64.powi((planes[3] & cards).count_ones() as i32)
}

impl<'a, 'b> Search<'a, 'b> {
    /// A search over `boards`, which must not be empty, and the set of them all.
    pub fn new(
        mut boards: LeasedVec<Board>,
        objective: Objective,
        level: Option<u8>,
        face_up: u32,
        meter: &'a mut Meter<'b>,
    ) -> (Self, Set) {
        let mut all = Set {
            count: boards.len(),
            sample: boards[0].planes,
            ..Set::default()
        };
        for board in boards.iter_mut() {
            board.worth *= if objective == Objective::Coins {
                coins(board.planes, ALL_CARDS)
            } else {
                1.0
            };
            (all.seen, all.worth) = (union(all.seen, board.planes), all.worth + board.worth);
        }
        all.held = objective == Objective::Eight && all.known() & all.multipliers() & !face_up != 0;
        let target = match (objective, level) {
            (Objective::Eight, _) => 8,
            (Objective::KeepLevel, Some(level)) => level.into(),
            _ => u32::MAX,
        };
        let (weighted, free) = (level.is_some(), free_cards(all.sample[0]));
        (
            Self {
                objective,
                target,
                weighted,
                free,
                stack: boards,
                memo: Table::new(meter),
                meter,
                stop: None,
            },
            all,
        )
    }

    pub fn target(&self) -> u32 {
        self.target
    }

    /// Whether the objective is reached on every board of `set`, with no more risk.
    #[inline(always)]
    pub fn is_reached(&self, set: &Set) -> bool {
        set.known().count_ones() >= self.target
            || self.objective != Objective::Eight && set.multipliers() & set.seen[0] == 0
    }

    /// The cards worth a risk. One that is never a 2 or 3 tells nothing but that the round goes on.
    #[inline(always)]
    pub fn candidates(&self, set: &Set) -> u32 {
        set.open()
            & if self.target == u32::MAX {
                set.multipliers()
            } else {
                ALL_CARDS
            }
    }

    /// Whether a safe flip never hurts in `set`.
    #[inline(always)]
    pub fn allows_shortcuts(&self, set: &Set) -> bool {
        let open = |value: usize| (set.sample[value] & set.open()).count_ones();
        let fewest_multipliers = || (open(2) + 2 * open(3)).div_ceil(2);
        self.objective != Objective::Eight
            || set.held
            || set.known().count_ones() + fewest_multipliers() >= 8
    }

    /// The value of quitting.
    pub fn floor(&self, set: &Set) -> f64 {
        if self.objective != Objective::Coins {
            return 0.0;
        }
        self.boards(set)
            .iter()
            .map(|board| board.worth / coins(board.planes, set.open()))
            .sum()
    }

    #[inline(always)]
    fn boards(&self, set: &Set) -> &[Board] {
        &self.stack[set.start..set.start + set.count]
    }

    /// For each card, the worth of the boards on which it is a Voltorb.
    #[inline(always)]
    pub fn risks(&self, set: &Set) -> [f64; 28] {
        const BITS: [u64; 28] = {
            let (mut bits, mut card) = ([0; 28], 0);
            while card < 28 {
                bits[card] = 1 << card;
                card += 1;
            }
            bits
        };
        let mut risks = [0.0; 28];
        for board in self.boards(set) {
            for (risk, bit) in risks.iter_mut().zip(BITS) {
                let all_or_none = u64::from(u64::from(board.planes[0]) & bit == bit).wrapping_neg();
                *risk += f64::from_bits(board.worth.to_bits() & all_or_none);
            }
        }
        risks
    }

    /// The key of `set`. Besides the problem that is left it holds all that decides a board's
    /// weight, so with a level there is none while a free card is open; those are safe, and soon
    /// flipped.
    #[inline(always)]
    fn key(&self, set: &Set) -> Option<Key> {
        let open = set.open();
        if set.count < FEWEST_TO_REMEMBER || self.weighted && open & self.free != 0 {
            return None;
        }
        let mut context = if self.target == u32::MAX {
            0
        } else {
            set.known().count_ones() << 1 | u32::from(set.held)
        };
        if self.weighted {
            let free = (set.sample[2] | set.sample[3]) & self.free;
            let most_in_a_line = if free.count_ones() < 2 {
                0
            } else {
                Profile::new(set.sample).most_free_in_a_line
            };
            context = [
                (set.sample[3] & !open).count_ones(),
                (set.sample[2] & !open).count_ones(),
                free.count_ones(),
                most_in_a_line,
            ]
            .iter()
            .fold(context, |context, count| context << 5 | count);
        }
        Some(key(open, set.sample, context))
    }

    /// The sets that flipping `card` can leave, by its value, and the cards that are Voltorbs
    /// whenever it is.
    #[inline(always)]
    fn split(&self, set: &Set, card: usize) -> ([Set; 4], u32) {
        let (mut parts, mut never) = ([Set::default(); 4], 0);
        for board in self.boards(set) {
            let bit = |value: usize| (board.planes[value] >> card & 1) as usize;
            let part = &mut parts[(bit(1) + 2 * bit(2) + 3 * bit(3)) & 3];
            (part.seen, part.sample) = (union(part.seen, board.planes), board.planes);
            (part.count, part.worth) = (part.count + 1, part.worth + board.worth);
        }
        (1..4).for_each(|value| never |= parts[0].seen[value]);
        if self.objective == Objective::Eight {
            for (value, part) in parts.iter_mut().enumerate() {
                let face_down = part.multipliers() & set.open() & !(1 << card);
                part.held = set.held || face_down & part.known() != 0;
                if value > 1 && !set.held && face_down == 0 && set.known().count_ones() + 1 < 8 {
                    part.worth = 0.0;
                }
            }
        }
        (parts, !never)
    }

    /// Runs `search` on the part of `set` where `card` has `value`, with its boards copied to the
    /// stack.
    #[inline(always)]
    fn within(
        &mut self,
        set: &Set,
        (card, value): (usize, usize),
        mut part: Set,
        search: impl FnOnce(&mut Self, &Set) -> f64,
    ) -> Option<f64> {
        part.start = set.start + set.count;
        let end = part.start + part.count + 1;
        if end > self.stack.len()
            && let Err(stop) = self.stack.resize(end, Board::default())
        {
            self.stop = Some(stop);
            return None;
        }
        let (from, to) = self.stack[set.start..end].split_at_mut(set.count);
        let mut kept = 0;
        for board in from {
            to[kept] = *board;
            kept += (board.planes[value] >> card & 1) as usize;
        }
        Some(search(self, &part))
    }

    #[inline(always)]
    fn recall(&self, set: &Set, key: Option<Key>) -> Estimate {
        match key
            .and_then(|key| self.memo.find(mix(key[0], key[1]), &key))
            .map(|id| self.memo[id].1)
        {
            Some(share) => Estimate {
                at_most: share.abs() * set.worth,
                exact: share.is_sign_positive(),
            },
            None => Estimate {
                at_most: set.worth,
                exact: set.worth == 0.0 || self.is_reached(set),
            },
        }
    }

    /// The value of flipping `card` if that is above `bar`, else an upper bound no higher than
    /// `bar`. Also the cards that this one dominates.
    #[inline(always)]
    pub fn flip(&mut self, set: &Set, card: usize, bar: f64) -> (f64, u32) {
        let (parts, dominated) = self.split(set, card);
        let mut keys = [None; 4];
        for value in
            (1..4).filter(|&value| parts[value].worth > 0.0 && !self.is_reached(&parts[value]))
        {
            keys[value] = self.key(&parts[value]);
            if let Some(key) = keys[value] {
                self.memo.touch(mix(key[0], key[1]));
            }
        }
        let mut estimates = [1, 2, 3].map(|value| self.recall(&parts[value], keys[value]));
        loop {
            let sum: f64 = estimates.iter().map(|estimate| estimate.at_most).sum();
            let inexact = (0..3).filter(|&index| !estimates[index].exact);
            let largest = inexact.reduce(|a, b| {
                if estimates[b].at_most > estimates[a].at_most {
                    b
                } else {
                    a
                }
            });
            let Some(index) = largest.filter(|_| sum > bar) else {
                return (sum, dominated);
            };
            let (value, Estimate { at_most, .. }) = (index + 1, estimates[index]);
            let others = sum - at_most;
            let found = self.within(set, (card, value), parts[value], |search, part| {
                best(search, part, keys[value], bar - others)
            });
            let found = found.unwrap_or(at_most);
            if found <= bar - others {
                return (bar.min(others + found), dominated);
            }
            estimates[index] = Estimate {
                at_most: found,
                exact: true,
            };
        }
    }

    /// The value of `set`.
    pub fn value(&mut self, set: &Set) -> f64 {
        if self.is_reached(set) {
            set.worth
        } else {
            best(self, set, None, -1.0)
        }
    }

    /// A value that play is sure to reach: flip `card`, or else the safest, and then go on in the
    /// same way, or as a finished part of the search would.
    pub fn greedy(&mut self, set: &Set, card: Option<usize>) -> f64 {
        let known = self.recall(set, self.key(set));
        if known.exact && card.is_none() {
            return known.at_most;
        }
        let floor = if card.is_none() { self.floor(set) } else { 0.0 };
        let Some(card) = card.or_else(|| safest(&self.risks(set), self.candidates(set))) else {
            return floor;
        };
        let parts = self.split(set, card).0;
        let outcomes = (1..4).filter(|&value| parts[value].worth > 0.0);
        let values = outcomes.filter_map(|value| {
            self.within(set, (card, value), parts[value], |search, part| {
                search.greedy(part, None)
            })
        });
        values.sum::<f64>().max(floor)
    }
}

#[inline(always)]
pub(super) fn safest(risks: &[f64; 28], cards: u32) -> Option<usize> {
    // Non-negative floats order as their bits do. The lowest bits give way to the card's number.
    each(cards)
        .map(|card| risks[card].to_bits() & !31 | card as u64)
        .min()
        .map(|least| least as usize & 31)
}

/// The value of `set`, which is not yet reached, if that is above `bar`; else an upper bound no
/// higher than `bar`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn best(search: &mut Search, set: &Set, key: Option<Key>, bar: f64) -> f64 {
    if search.stop.is_none() {
        search.stop = search.meter.spend(1 + set.count as u64 / 256).err();
    }
    let shortcuts = search.allows_shortcuts(set);
    let mut untried = search.candidates(set);
    let mut risks = [0.0; 28];
    match untried & !set.seen[0] {
        safe if safe != 0 && shortcuts => untried = safe & safe.wrapping_neg(),
        _ => risks = search.risks(set),
    }
    let mut top = search.floor(set);
    while let Some(card) = safest(&risks, untried) {
        let at_most = (set.worth - risks[card]).max(0.0);
        if at_most <= top.max(bar) || search.stop.is_some() {
            top = top.max(at_most);
            break;
        }
        let (value, dominated) = search.flip(set, card, top.max(bar));
        top = top.max(value);
        untried &= !(1 << card | if shortcuts { dominated } else { 0 });
    }
    if let Some(key) = key.filter(|_| search.stop.is_none()) {
        let share = (top / set.worth).copysign(if top > bar { 1.0 } else { -1.0 });
        match search.memo.insert(mix(key[0], key[1]), key, share) {
            Ok((id, _)) => search.memo[id].1 = share,
            Err(stop) => search.stop = Some(stop),
        }
    }
    top
}
