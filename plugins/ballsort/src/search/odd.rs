//! Puzzles in which a colour fills several tubes, or tubes differ in height.
//!
//! The prunes and bounds of the other searches assume one home for each colour and one height, so
//! none is used here. Every legal move is tried, and only the order of the tubes is ignored.

use std::hash::BuildHasher;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Meter, OptionValues, Outcome, Request, Stop};
use puzzlepipe_search::{Bounds, Origin, Space, Successor, mix};
use rustc_hash::FxBuildHasher;

use super::{Playable, shorten};
use crate::counts::fillable;
use crate::flat::{Flat, balls, height};
use crate::options::{EXTRA_TUBES, STRATEGY};
use crate::{MAX_HEIGHT, MAX_TUBES, Move, Rule, Tubes};

/// Positions of up to `N` bytes.
pub(super) struct Odd<const N: usize> {
    flat: Flat,
    /// The start, in the user's order.
    given: Vec<u8>,
    /// By a colour's byte: the heights of the tubes that it could end in, a bit for each, and in
    /// how many at most.
    homes: Vec<(u64, usize)>,
}

impl<const N: usize> Odd<N> {
    pub fn new(position: &Tubes) -> Self {
        let (flat, given) = Flat::of(position);
        let counts = position.counts();
        let heights = position.heights();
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

    /// The fewest moves that are left.
    ///
    /// A ball that never moves lies on others that never move, in a tube that ends full of its
    /// colour. So it is in the bottom run of a tube that could be a home of that colour, and the
    /// colour has only so many homes. Every other ball must move. One pour may take a whole run,
    /// but never two for the first time, since a ball of another colour parts them until the upper
    /// is gone. So under the water rule each other run counts once.
    pub fn bound(&self, cells: &[u8]) -> u16 {
        let cost = |run: &[u8]| {
            if self.flat.rule == Rule::Water {
                1
            } else {
                run.len() as u16
            }
        };
        let mut all = 0;
        let mut bottoms = Vec::with_capacity(cells.len() / self.flat.stride);
        for tube in cells.chunks(self.flat.stride) {
            let mut runs = balls(tube).chunk_by(|a, b| a == b).peekable();
            if let Some(bottom) = runs
                .peek()
                .filter(|run| self.homes[usize::from(run[0])].0 >> height(tube) & 1 == 1)
            {
                bottoms.push((bottom[0], cost(bottom)));
            }
            all += runs.map(cost).sum::<u16>();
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

impl<const N: usize> Space for Odd<N> {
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

impl<const N: usize> Playable for Odd<N> {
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

fn search(position: &Tubes, request: &Request, takes_any: bool, meter: &mut Meter) -> Outcome {
    fn sized<const N: usize>(
        position: &Tubes,
        bounds: &mut Bounds,
        takes_any: bool,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut space = Odd::<N>::new(position);
        bounds.raise(space.start().bound.into(), meter);
        shorten(&mut space, bounds, takes_any, meter)
    }
    let mut bounds = Bounds::new(request);
    let ended = match position.tubes().len() * position.height() {
        ..=64 => sized::<64>(position, &mut bounds, takes_any, meter),
        65..=128 => sized::<128>(position, &mut bounds, takes_any, meter),
        129..=512 => sized::<512>(position, &mut bounds, takes_any, meter),
        _ => sized::<{ MAX_TUBES * MAX_HEIGHT }>(position, &mut bounds, takes_any, meter),
    };
    bounds.into_outcome(ended)
}

pub(super) fn solve(position: &Tubes, request: &Request, meter: &mut Meter) -> Outcome {
    let mut outcome = search(
        position,
        request,
        request.choice(&STRATEGY) == Some("dfs"),
        meter,
    );
    if !outcome.is_dead() || !request.is_on(&EXTRA_TUBES) {
        return outcome;
    }
    let mut tubes = position.named();
    let mut heights = position.heights();
    // Where the colours can't share out the tubes, no number of further ones may help.
    for extra in 1..=position.tubes().len() {
        tubes.push(Vec::new());
        heights.push(position.height());
        let Ok(larger) = Tubes::with_heights(&tubes, &heights, position.rule()) else {
            break;
        };
        let tried = search(&larger, &Request::default(), true, meter);
        let more = count(extra, "more empty tube");
        if tried.solution.is_some() {
            outcome
                .details
                .insert("extra_tubes".to_owned(), extra.into());
            return outcome.explained(format!("there is no solution; {more} would give it one"));
        } else if !tried.is_dead() {
            outcome.stopped_by = tried.stopped_by;
            return outcome.explained(format!("there is no solution; it needs at least {more}"));
        }
    }
    outcome
}
