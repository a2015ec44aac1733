//! Puzzles in which a colour fills several tubes, tubes differ in height, or a game's own rules change
//! the moves.
//!
//! The prunes and bounds of the other searches assume one home for each colour, one height and the
//! usual moves, so none is used here. Every legal move is tried, and only the order of the tubes is
//! ignored.

use std::hash::BuildHasher;

use puzzlepipe_api::{Meter, Outcome, Request, Stop};
use puzzlepipe_search::{Bounds, Origin, Space, Successor, mix};
use rustc_hash::FxBuildHasher;

use super::{Playable, shorten};
use crate::counts::fillable;
use crate::flat::{Flat, MAX_BYTES, Tube};
use crate::own_rules::WholeTube;
use crate::{Move, Rule, Tubes};

/// Positions of up to `N` bytes.
pub(super) struct Plain<const N: usize> {
    flat: Flat,
    /// The start, in the user's order.
    given: Vec<u8>,
    /// For each colour's byte: a bit for the height of each tube that the colour could end in, and
    /// the most tubes that it could fill.
    homes: Vec<(u64, usize)>,
}

impl<const N: usize> Plain<N> {
    pub fn new(position: &Tubes) -> Self {
        let (flat, given) = Flat::of(position);
        let counts = position.counts();
        let heights: Vec<usize> = flat
            .tubes(&given)
            .map(|tube| tube.height)
            .filter(|&height| height > 0)
            .collect();
        let fillable = fillable(&heights, counts.iter().sum());
        let homes_of = |balls: usize| {
            // The rest of the colour must fill whole tubes too.
            let fitting = heights
                .iter()
                .filter(|&&height| balls.checked_sub(height).is_some_and(|rest| fillable[rest]));
            let max = fitting.clone().min().map_or(0, |lowest| balls / lowest);
            (fitting.fold(0, |bits, height| bits | 1 << height), max)
        };
        let homes = std::iter::once(0).chain(counts).map(homes_of).collect();
        Self { flat, given, homes }
    }

    /// A lower bound on the moves that are left.
    ///
    /// A ball that never moves lies on others that never move, in a tube that ends full of its
    /// colour. So it is in the bottom run of a tube that could be a home of that colour, and the
    /// colour has only so many homes. A tube that does not admit the colour is its home only if it is
    /// full of it already. Every other ball must move.
    ///
    /// One pour may take many of those. But a ball that lies on the floor, on another colour or on a
    /// covered ball is the lowest of the pour that first moves it, since what is under it stays so
    /// until it is gone. A pour has one lowest ball, so under the water rule each such ball counts once.
    ///
    /// Locks and whole runs only forbid moves, so they leave the bound true.
    pub fn bound(&self, cells: &[u8]) -> u16 {
        let cost = |tube: Tube, balls: usize| {
            let is_lowest =
                |&at: &usize| at <= tube.covered || tube.balls[at] != tube.balls[at - 1];
            match self.flat.rule {
                Rule::Water => (0..balls).filter(is_lowest).count() as u16,
                Rule::Ball => balls as u16,
            }
        };
        let mut all = 0;
        let mut bottoms = Vec::with_capacity(self.flat.tubes(cells).len());
        for tube in self.flat.tubes(cells) {
            let Some(&colour) = tube.balls.first() else {
                continue;
            };
            all += cost(tube, tube.balls.len());
            if self.homes[usize::from(colour)].0 >> tube.height & 1 == 1
                && (tube.admits(colour) || tube.is_finished())
            {
                let run = tube
                    .balls
                    .iter()
                    .take_while(|&&ball| ball == colour)
                    .count();
                bottoms.push((colour, cost(tube, run)));
            }
        }
        bottoms.sort_unstable();
        let kept = |alike: &[(u8, u16)]| {
            let largest = alike
                .iter()
                .rev()
                .take(self.homes[usize::from(alike[0].0)].1);
            largest.map(|(_, cost)| cost).sum::<u16>()
        };
        all - bottoms.chunk_by(|a, b| a.0 == b.0).map(kept).sum::<u16>()
    }

    fn state(&self, cells: &[u8]) -> [u8; N] {
        let mut state = [0; N];
        state[..cells.len()].copy_from_slice(cells);
        self.flat.sort(&mut state[..cells.len()]);
        state
    }
}

impl<const N: usize> Space for Plain<N> {
    type State = [u8; N];

    fn hash(state: &[u8; N]) -> u64 {
        mix(FxBuildHasher.hash_one(state), 1)
    }

    fn is_goal(&self, state: &[u8; N]) -> bool {
        self.flat.is_won(&state[..self.given.len()])
    }

    fn expand(&mut self, state: &[u8; N], _: Origin<[u8; N]>, out: &mut Vec<Successor<[u8; N]>>) {
        self.flat.each_move(&state[..self.given.len()], |_, after| {
            let next = self.state(after);
            if next != *state {
                out.push(Successor {
                    state: next,
                    cost: 1,
                    bound: self.bound(after),
                });
            }
        });
    }
}

impl<const N: usize> Playable for Plain<N> {
    fn start(&self) -> Successor<[u8; N]> {
        Successor {
            state: self.state(&self.given),
            cost: 0,
            bound: self.bound(&self.given),
        }
    }

    fn moves(&self, path: &[[u8; N]]) -> Option<Vec<Move>> {
        let mut cells = self.given.clone();
        let mut moves = Vec::new();
        for next in path.iter().skip(1) {
            let mut found = None;
            self.flat.each_move(&cells, |step, after| {
                if found.is_none() && self.state(after) == *next {
                    found = Some((step, after.to_vec()));
                }
            });
            let (step, after) = found?;
            moves.push(step);
            cells = after;
        }
        Some(moves)
    }
}

pub(super) fn is_stuck(position: &Tubes) -> bool {
    let (flat, cells) = Flat::of(position);
    let mut has_move = false;
    flat.each_move(&cells, |_, _| has_move = true);
    !has_move && !flat.is_won(&cells)
}

pub(super) fn search(
    position: &Tubes,
    request: &Request,
    takes_any: bool,
    meter: &mut Meter,
) -> Outcome {
    fn sized<const N: usize>(
        position: &Tubes,
        bounds: &mut Bounds,
        takes_any: bool,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut space = Plain::<N>::new(position);
        bounds.raise(space.start().bound.into(), meter);
        shorten(&mut space, bounds, takes_any, meter)
    }
    let mut bounds = Bounds::new(request);
    let ended = match Flat::of(position).1.len() {
        ..=64 => sized::<64>(position, &mut bounds, takes_any, meter),
        65..=128 => sized::<128>(position, &mut bounds, takes_any, meter),
        129..=512 => sized::<512>(position, &mut bounds, takes_any, meter),
        _ => sized::<MAX_BYTES>(position, &mut bounds, takes_any, meter),
    };
    bounds.into_outcome(ended)
}

pub(super) fn has_solution(position: &Tubes, meter: &mut Meter) -> Result<bool, Stop> {
    let outcome = search(position, &Request::default(), true, meter);
    match outcome.stopped_by {
        Some(stop) if outcome.solution.is_none() => Err(stop),
        _ => Ok(outcome.solution.is_some()),
    }
}

/// Whether `position` has a solution with `extra` more empty tubes.
pub(super) fn has_solution_with(
    position: &Tubes,
    extra: usize,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let mut tubes = position.whole_tubes();
    tubes.resize_with(tubes.len() + extra, || WholeTube {
        balls: Vec::new(),
        height: position.height(),
        rules: Default::default(),
    });
    position
        .remade(tubes)
        .map_or(Ok(false), |larger| has_solution(&larger, meter))
}
