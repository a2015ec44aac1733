//! The positions of the search for the fewest moves.
//!
//! Call the tube that a colour ends in its home, from the last time that tube becomes one-coloured.
//! The search decides, whenever a tube becomes one-coloured, whether it is a home or a spare that
//! will be emptied again. Trying both loses no solution, and allows these reductions.
//!
//! 1. Whatever shows a colour that has a home goes there at once. Take any solution from that
//!    point, and drop the colour's other moves. Only that colour could land on it, so every other
//!    move stays legal. And it now makes one move for each ball (each run, in water) outside the
//!    home, which no solution beats.
//! 2. No home is founded in an empty tube while a spare holds that colour. Making the spare the
//!    home, and using the empty tube in its place afterwards, is shorter by at least the move that
//!    took the spare's lowest ball.
//! 3. Under the ball rule a colour gets no second spare by a move. The first has room for all its
//!    balls and can stand in for both, in no more moves and with one move fewer into an empty tube.
//! 4. A plain move is one between two tubes that stay mixed. Two plain moves on four tubes commute,
//!    so after one, those on an earlier pair of tubes are skipped. Of the cheapest ways to a state,
//!    the one whose last move is on the latest pair is never cut, since swapping would give a way
//!    that ends on a still later pair.

use std::hint::select_unpredictable;

use multiversion::multiversion;
use puzzlepipe_search::{Origin, Space, Successor, mix};

use super::layers::Layers;
use crate::Move;

/// One tube: a kind, then a colour (for a mixed tube the number of its top run), then its count of
/// balls.
type Slot = u16;

const EMPTY: Slot = 0;
const SPARE: Slot = 1 << 13;
const UNDECIDED: Slot = 2 << 13;
/// Its balls are not counted: they follow from the other tubes.
const HOME: Slot = 3 << 13;
const MIXED: Slot = 4 << 13;
const KIND: Slot = 7 << 13;

fn slot(kind: Slot, middle: u8, balls: u8) -> Slot {
    kind | Slot::from(middle) << 6 | Slot::from(balls)
}

fn middle(slot: Slot) -> u8 {
    (slot >> 6) as u8 & 127
}

fn balls(slot: Slot) -> u8 {
    slot as u8 & 63
}

/// Mixed tubes keep their places. The others can stand in for each other, so they are kept sorted.
pub(super) type State<const N: usize> = [Slot; N];

/// A mixed tube with a given run on top.
#[derive(Clone, Copy, Default)]
struct Top {
    colour: u8,
    base: u8,
    /// The colour of the lowest run.
    bottom: u8,
    /// The moves saved if the tube becomes the home of `bottom`, not counting the top run.
    saving: i8,
}

/// One tube's part in the bound.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Share {
    /// The colour at the bottom of a mixed tube.
    colour: u8,
    /// The moves that it saves as that colour's home.
    saving: i8,
    /// The moves that its balls need otherwise.
    cost: u8,
}

const NO_BOTTOM: i8 = -1;
/// A power of two, so that a mask stands in for the bounds check.
const SHARES_PER_TUBE: usize = 64 * 64;

/// Unmixed tubes by their kind, then mixed ones by their top run; each with its count of balls.
#[inline(always)]
fn share_index(slot: Slot) -> usize {
    usize::from(
        select_unpredictable(slot >= MIXED, 4 + (slot >> 6 & 31), slot >> 13) << 6 | slot & 63,
    ) % SHARES_PER_TUBE
}

#[derive(Clone, Copy)]
enum Action {
    Pour(usize, usize),
    /// Makes this empty or undecided tube the home of a colour.
    Settle(usize, u8),
    KeepSpare(usize),
}

/// The tube that is each colour's home.
type Addresses = [u8; 128];
const HOMELESS: u8 = u8::MAX;

pub(super) struct Homes<const N: usize> {
    tops: Box<[[Top; 32]; N]>,
    shares: Vec<[Share; SHARES_PER_TUBE]>,
    start: State<N>,
    tubes: usize,
    height: u8,
    water: bool,
    /// Scratch space.
    actions: Vec<Action>,
}

impl<const N: usize> Homes<N> {
    pub fn new(layers: &Layers) -> Self {
        let (mut tops, mut start) = (Box::new([[Top::default(); 32]; N]), [EMPTY; N]);
        for (tube, runs) in layers.tubes.iter().enumerate() {
            let Some(bottom) = runs.first() else { continue };
            let mut saving = if layers.water { 1 } else { bottom.length as i8 };
            for (number, run) in runs.iter().enumerate() {
                let balls = run.base + run.length;
                tops[tube][number] = Top {
                    colour: run.colour,
                    base: run.base,
                    bottom: bottom.colour,
                    saving,
                };
                if number > 0 && run.colour == bottom.colour {
                    saving -= if layers.water { 0 } else { run.length as i8 };
                }
                start[tube] = if number == 0 {
                    slot(UNDECIDED, run.colour, balls)
                } else {
                    slot(MIXED, number as u8, balls)
                };
            }
        }
        let shares = Self::shares(layers, &tops);
        Self {
            tops,
            shares,
            start,
            tubes: layers.tubes.len(),
            height: layers.height,
            water: layers.water,
            actions: Vec::new(),
        }
    }

    /// Works out every tube's part in [`Homes::bound`] ahead, so that adding them up takes no
    /// branch.
    fn shares(layers: &Layers, tops: &[[Top; 32]; N]) -> Vec<[Share; SHARES_PER_TUBE]> {
        let mut shares = vec![[Share::default(); SHARES_PER_TUBE]; layers.tubes.len()];
        for ((shares, tops), runs) in shares.iter_mut().zip(tops).zip(&layers.tubes) {
            let mut set = |slot: Slot, colour: u8, saving: i8, cost: u8| {
                shares[share_index(slot)] = Share {
                    colour,
                    saving,
                    cost,
                }
            };
            set(EMPTY, 0, NO_BOTTOM, 0);
            // A home outbids its colour's other tubes, and its cost cancels its saving.
            set(HOME, 0, i8::MAX, i8::MAX as u8);
            for count in 1..=layers.height {
                let cost = if layers.water { 1 } else { count };
                set(slot(SPARE, 0, count), 0, NO_BOTTOM, cost);
                set(slot(UNDECIDED, 0, count), 0, cost as i8, cost);
                for (run, top) in (0..)
                    .zip(&tops[..runs.len()])
                    .skip(1)
                    .filter(|(_, top)| count > top.base)
                {
                    let own = if top.colour == top.bottom {
                        count - top.base
                    } else {
                        0
                    };
                    let (saving, cost) = if layers.water {
                        (1, run + 1)
                    } else {
                        ((top.saving - own as i8).max(0), count)
                    };
                    set(slot(MIXED, run, count), top.bottom, saving, cost);
                }
            }
        }
        shares
    }

    pub fn root(&self) -> Successor<State<N>> {
        Successor {
            state: self.canonical(self.start),
            cost: 0,
            bound: self.bound(&self.start),
        }
    }

    #[inline(always)]
    fn top(&self, tube: usize, slot: Slot) -> Top {
        self.tops[tube][usize::from(middle(slot) & 31)]
    }

    /// The colour on top of a tube that holds something, and the length of its run.
    #[inline(always)]
    fn showing(&self, tube: usize, slot: Slot) -> (u8, u8) {
        let top = self.top(tube, slot);
        if slot >= MIXED {
            (top.colour, balls(slot) - top.base)
        } else {
            (middle(slot), balls(slot))
        }
    }

    /// Takes `count` balls of the top run.
    #[inline(always)]
    fn take(&self, state: &mut State<N>, tube: usize, count: u8) {
        let left = state[tube] - Slot::from(count);
        let top = self.top(tube, left);
        state[tube] = match left >= MIXED {
            true if balls(left) > top.base => left,
            true if middle(left) > 1 => left - slot(EMPTY, 1, 0),
            true => slot(UNDECIDED, top.bottom, top.base),
            false if balls(left) > 0 => left,
            false => EMPTY,
        };
    }

    /// Sends home whatever `tube` shows, for as long as that has one.
    #[inline(always)]
    fn drain(
        &self,
        state: &mut State<N>,
        tube: usize,
        homes: &Addresses,
        moved: &mut impl FnMut(usize, usize, u8),
    ) {
        while balls(state[tube]) > 0 {
            let (colour, run) = self.showing(tube, state[tube]);
            let home = homes[usize::from(colour & 127)];
            if home == HOMELESS {
                break;
            }
            moved(tube, home.into(), if self.water { 1 } else { run });
            self.take(state, tube, run);
        }
    }

    /// Carries out `action`, telling `moved` of each source, target and count of moves.
    #[inline(always)]
    fn apply(
        &self,
        mut state: State<N>,
        action: Action,
        homes: &Addresses,
        mut moved: impl FnMut(usize, usize, u8),
    ) -> State<N> {
        match action {
            Action::Pour(from, to) => {
                let (colour, run) = self.showing(from, state[from]);
                let count = if self.water {
                    run.min(self.height - balls(state[to]))
                } else {
                    1
                };
                state[to] = state[to].max(slot(SPARE, colour, 0)) + Slot::from(count);
                moved(from, to, 1);
                self.take(&mut state, from, count);
                self.drain(&mut state, from, homes, &mut moved);
            }
            Action::Settle(tube, colour) => {
                let mut homes = *homes;
                homes[usize::from(colour)] = tube as u8;
                state[tube] = slot(HOME, colour, 0);
                for tube in 0..self.tubes {
                    self.drain(&mut state, tube, &homes, &mut moved);
                }
            }
            Action::KeepSpare(tube) => state[tube] = state[tube] & !KIND | SPARE,
        }
        state
    }

    /// Lists the actions from `state` in `actions`, and gives the homes.
    #[inline(always)]
    fn list(&self, state: &State<N>, actions: &mut Vec<Action>) -> Addresses {
        let mut homes = [HOMELESS; _];
        // Tubes that show one colour are chained together through `earlier`.
        let (mut latest, mut earlier) = ([HOMELESS; 128], [HOMELESS; N]);
        let (mut empty, mut undecided, mut has_spare) = (None, None::<usize>, [false; 128]);
        for (tube, &slot) in state[..self.tubes].iter().enumerate() {
            match slot & KIND {
                EMPTY => empty = Some(tube),
                HOME => homes[usize::from(middle(slot))] = tube as u8,
                // The choice must not depend on the order of the tubes.
                UNDECIDED => {
                    undecided = undecided
                        .filter(|&other| state[other] < slot)
                        .or(Some(tube))
                }
                kind => {
                    let colour = usize::from(self.showing(tube, slot).0 & 127);
                    earlier[tube] = std::mem::replace(&mut latest[colour], tube as u8);
                    has_spare[colour] |= kind == SPARE;
                }
            }
        }
        actions.clear();
        if let Some(tube) = undecided {
            actions.extend((balls(state[tube]) < self.height).then_some(Action::KeepSpare(tube)));
            actions.push(Action::Settle(tube, middle(state[tube])));
            return homes;
        }
        for tube in (0..self.tubes).filter(|&tube| {
            balls(state[tube]) > 0 && (empty.is_some() || earlier[tube] != HOMELESS)
        }) {
            let mut other = usize::from(earlier[tube]);
            while other != usize::from(HOMELESS) {
                for (from, to) in [(tube, other), (other, tube)] {
                    if balls(state[to]) < self.height {
                        actions.push(Action::Pour(from, to));
                    }
                }
                other = earlier[other].into();
            }
            if let Some(empty) = empty.filter(|_| state[tube] >= MIXED) {
                let colour = self.showing(tube, state[tube]).0;
                let has_spare = has_spare[usize::from(colour)];
                actions.extend((self.water || !has_spare).then_some(Action::Pour(tube, empty)));
                actions.extend(
                    (!has_spare && earlier[tube] == HOMELESS)
                        .then_some(Action::Settle(empty, colour)),
                );
            }
        }
        homes
    }

    /// No solution from `state` has fewer moves.
    ///
    /// Every ball (every run, in water) outside a home moves at least once, except the lowest run
    /// of a tube that becomes its colour's home; under the ball rule that tube's other balls of the
    /// colour then move twice. And a spare whose colour is at the bottom of no mixed or undecided
    /// tube is, by reduction 2, emptied before the colour has a home, so its balls move twice too.
    #[inline(always)]
    fn bound(&self, state: &State<N>) -> u16 {
        let mut best = [NO_BOTTOM; 128];
        let (mut moves, mut spares, mut spare_count) = (0, [EMPTY; N], 0);
        for (shares, &slot) in self.shares.iter().zip(state) {
            let Share {
                colour,
                saving,
                cost,
            } = shares[share_index(slot)];
            let best = &mut best
                [usize::from(select_unpredictable(slot >= MIXED, colour, middle(slot)) & 127)];
            moves += i32::from(cost) - i32::from(saving.max(0) - saving.min(*best).max(0));
            *best = saving.max(*best);
            spares[spare_count] = slot;
            spare_count += usize::from(slot & KIND == SPARE);
        }
        for &slot in spares[..spare_count].iter().filter(|_| !self.water) {
            moves += select_unpredictable(
                best[usize::from(middle(slot))] == NO_BOTTOM,
                balls(slot).into(),
                0,
            );
        }
        moves as u16
    }

    /// The bound after a plain move, from the one before it, unless a saving has changed.
    #[inline(always)]
    fn bound_after(
        &self,
        before: &State<N>,
        after: &State<N>,
        tubes: [usize; 2],
        bound: u16,
    ) -> Option<u16> {
        tubes.into_iter().try_fold(bound, |bound, tube| {
            let [old, new] =
                [before, after].map(|state| self.shares[tube][share_index(state[tube])]);
            (old.saving == new.saving).then(|| {
                bound
                    .wrapping_add(new.cost.into())
                    .wrapping_sub(old.cost.into())
            })
        })
    }

    #[inline(always)]
    fn canonical(&self, mut state: State<N>) -> State<N> {
        let (mut places, mut count) = ([0_u8; N], 0);
        for (tube, &slot) in state[..self.tubes].iter().enumerate() {
            places[count] = tube as u8;
            count += usize::from(slot < MIXED);
        }
        // They were sorted one move ago.
        for next in 1..count {
            let (slot, mut at) = (state[usize::from(places[next])], next);
            while at > 0 && state[usize::from(places[at - 1])] > slot {
                state[usize::from(places[at])] = state[usize::from(places[at - 1])];
                at -= 1;
            }
            state[usize::from(places[at])] = slot;
        }
        state
    }

    /// The moves along a path of states, with the tubes as the user numbers them.
    pub fn moves_along(&self, path: &[State<N>]) -> Option<Vec<Move>> {
        let (mut state, mut moves, mut actions) = (self.start, Vec::new(), Vec::new());
        for next in path.iter().skip(1) {
            let homes = self.list(&state, &mut actions);
            let leads_there = |action: &&Action| {
                self.canonical(self.apply(state, **action, &homes, |_, _, _| {})) == *next
            };
            state = self.apply(
                state,
                *actions.iter().find(leads_there)?,
                &homes,
                |from, to, count| {
                    moves.extend(std::iter::repeat_n(
                        Move {
                            from: from + 1,
                            to: to + 1,
                        },
                        count.into(),
                    ));
                },
            );
        }
        Some(moves)
    }
}

/// The tubes of the move from `parent` to `state`, if it was plain.
#[inline(always)]
fn plain_move_between<const N: usize>(parent: &State<N>, state: &State<N>) -> Option<[usize; 2]> {
    let differ = (0..N.min(64)).fold(0_u64, |differ, tube| {
        differ | u64::from(parent[tube] != state[tube]) << tube
    });
    let pair = (N <= 64 && differ.count_ones() == 2)
        .then(|| [differ.trailing_zeros() as usize, differ.ilog2() as usize])?;
    pair.iter()
        .all(|&tube| state[tube] >= MIXED)
        .then_some(pair)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn expand<const N: usize>(
    space: &mut Homes<N>,
    state: &State<N>,
    origin: Origin<State<N>>,
    out: &mut Vec<Successor<State<N>>>,
) {
    let mut actions = std::mem::take(&mut space.actions);
    let homes = space.list(state, &mut actions);
    let arrival = origin
        .parent
        .and_then(|parent| plain_move_between(parent, state));
    for &action in &actions {
        let mut cost = 0;
        let next = space.apply(*state, action, &homes, |_, _, count| {
            cost += u16::from(count)
        });
        let plain = match action {
            Action::Pour(from, to) if next[from] >= MIXED && next[to] >= MIXED => {
                Some([from.min(to), from.max(to)])
            }
            _ => None,
        };
        let is_outranked = |(pair, arrival): ([usize; 2], [usize; 2])| {
            pair < arrival && pair.iter().all(|tube| !arrival.contains(tube))
        };
        if plain.zip(arrival).is_some_and(is_outranked)
            || plain == arrival && origin.parent == Some(&next)
        {
            continue;
        }
        let bound = plain
            .and_then(|pair| space.bound_after(state, &next, pair, origin.bound))
            .unwrap_or_else(|| space.bound(&next));
        if u32::from(cost + bound) < origin.room {
            out.push(Successor {
                state: if plain.is_some() {
                    next
                } else {
                    space.canonical(next)
                },
                cost,
                bound,
            });
        }
    }
    space.actions = actions;
}

impl<const N: usize> Space for Homes<N> {
    type State = State<N>;

    #[inline(always)]
    fn hash(state: &State<N>) -> u64 {
        let word = |slots: &[Slot]| {
            slots
                .iter()
                .rev()
                .fold(0, |word, &slot| word << 16 | u64::from(slot))
        };
        state.chunks_exact(8).fold(0, |hash, slots| {
            mix(hash ^ word(&slots[..4]), word(&slots[4..]))
        })
    }

    fn is_goal(&self, state: &State<N>) -> bool {
        state.iter().fold(0, |any, &slot| any | balls(slot)) == 0
    }

    fn expand(
        &mut self,
        state: &State<N>,
        origin: Origin<State<N>>,
        out: &mut Vec<Successor<State<N>>>,
    ) {
        expand(self, state, origin, out);
    }
}
