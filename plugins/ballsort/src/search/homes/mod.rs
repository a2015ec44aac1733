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
//!    that ends on a still later pair. Under the ball rule this is kept to moves that clear a
//!    run, since the others are not always offered.
//! 5. Under the ball rule a run leaves its tube whole, in moves that follow each other. Shadow any
//!    solution, but move nothing until it has cleared a run. Then send the shadow's balls from that
//!    run to where the solution has more of the colour. Each such move makes up for one of the
//!    solution's, so the shadow is no longer.
//! 6. In the same way the shadow leaves a spare alone until it needs an empty tube and has none. So
//!    under the ball rule a spare is only emptied then, and the next run goes into it.

mod actions;
mod bound;

use multiversion::multiversion;
use puzzlepipe_search::{Origin, Space, Successor, mix};

use self::actions::Action;
use self::bound::{SHARES_PER_TUBE, Share};
use super::layers::Layers;
use super::slot::{EMPTY, MIXED, Slot, State, UNDECIDED, balls, middle, slot};
use crate::Move;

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

pub(super) struct Homes<const N: usize> {
    tops: Box<[[Top; 32]; N]>,
    shares: Vec<[Share; SHARES_PER_TUBE]>,
    /// For each colour, the mixed tubes that have it at the bottom.
    bottoms: Vec<u128>,
    start: State<N>,
    tubes: usize,
    numbers: Vec<usize>,
    height: u8,
    water: bool,
    /// Scratch space.
    actions: Vec<Action>,
}

impl<const N: usize> Homes<N> {
    pub fn new(layers: &Layers) -> Self {
        let (mut tops, mut start) = (Box::new([[Top::default(); 32]; N]), [EMPTY; N]);
        let mut bottoms = vec![0; 128];
        for (tube, runs) in layers.tubes.iter().enumerate() {
            let Some(bottom) = runs.first() else { continue };
            bottoms[usize::from(bottom.colour)] |= u128::from(runs.len() > 1) << tube;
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
            bottoms,
            start,
            tubes: layers.tubes.len(),
            numbers: layers.numbers.clone(),
            height: layers.height,
            water: layers.water,
            actions: Vec::new(),
        }
    }

    pub fn root(&self) -> Successor<State<N>> {
        Successor {
            state: self.canonical(self.start),
            cost: 0,
            bound: self.bound(&self.start),
        }
    }

    #[inline(always)]
    fn canonical(&self, mut state: State<N>) -> State<N> {
        let (mut places, mut count) = ([0_u8; N], 0);
        for (tube, &slot) in state[..self.tubes].iter().enumerate() {
            places[count] = tube as u8;
            count += usize::from(slot < MIXED);
        }
        // An insertion sort, since the tubes were in order one move ago.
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

    /// Whether reduction 4 holds for the plain move on `pair`.
    #[inline(always)]
    fn commutes(&self, pair: [usize; 2], before: &State<N>, after: &State<N>) -> bool {
        let has_new_top = |tube: usize| middle(before[tube]) != middle(after[tube]);
        self.water | has_new_top(pair[0]) | has_new_top(pair[1])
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
                            from: self.numbers[from],
                            to: self.numbers[to],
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
    let arrival = origin.parent.and_then(|parent| {
        plain_move_between(parent, state).filter(|pair| space.commutes(*pair, parent, state))
    });
    for &action in &actions {
        let estimate = space.waste(state, action).map(|waste| origin.bound + waste);
        if estimate.is_some_and(|estimate| u32::from(estimate) >= origin.room) {
            continue;
        }
        let mut cost = 0;
        let next = space.apply(*state, action, &homes, |_, _, count| {
            cost += u16::from(count)
        });
        let poured = match action {
            Action::Pour { from, to, .. } => Some([from.min(to), from.max(to)].map(usize::from)),
            _ => None,
        };
        let plain = poured.filter(|pair| pair.iter().all(|&tube| next[tube] >= MIXED));
        let is_outranked = |(pair, arrival): ([usize; 2], [usize; 2])| {
            pair < arrival && pair.iter().all(|tube| !arrival.contains(tube))
        };
        let commuting = plain.filter(|pair| space.commutes(*pair, state, &next));
        if commuting.zip(arrival).is_some_and(is_outranked)
            || (arrival.is_some() && commuting == arrival && origin.parent == Some(&next))
        {
            continue;
        }
        let bound = match estimate {
            Some(estimate) => estimate - cost,
            None => poured
                .and_then(|pair| space.bound_after(state, &next, pair, origin.bound))
                .unwrap_or_else(|| space.bound(&next)),
        };
        debug_assert_eq!(bound, space.bound(&next));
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
