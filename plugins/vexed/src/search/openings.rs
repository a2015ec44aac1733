//! One search for the shortest solution after each first move.
//!
//! Most moves commute, so separate searches would visit the same positions. This search expands
//! positions by their estimate from the start, as A* does, but continues past the first solution
//! and keeps every move. Once all positions with an estimate up to some length are expanded, the
//! kept moves contain every solution of that length or less: the bound is admissible, so no
//! position on such a solution has a higher estimate.

use std::collections::VecDeque;
use std::ops::Range;

use puzzlepipe_api::{Meter, Outcome, Stop};
use puzzlepipe_search::{LeasedVec, Table};

use super::bits::Bits;
use super::engine::{Engine, State};
use super::meeting::DEAD;
use super::space::{Guide, Layout};
use crate::write_moves;

const NO_WAY: u32 = u32::MAX;

#[derive(Clone)]
struct Node {
    /// The fewest moves from the start so far.
    cost: u32,
    bound: u32,
    /// The node's range in `moves`, once it has been expanded.
    moves: Option<Range<u32>>,
}

/// The numbers of states that the last estimates took, the latest first.
#[derive(Default)]
struct Growth([u64; 4]);

impl Growth {
    /// Smaller counts are too noisy for a prediction.
    const MIN_STATES: u64 = 2000;

    fn add(&mut self, states: u64) {
        self.0.rotate_right(1);
        self.0[0] = states;
    }

    /// A low prediction of the states that the next estimates will take. Estimates are taken in
    /// pairs, since on some boards every other one is empty. Growth is assumed to slow down.
    fn forecast(&self, estimates: usize) -> u64 {
        let (mut pair, earlier) = (self.0[0] + self.0[1], self.0[2] + self.0[3]);
        if pair < Self::MIN_STATES {
            return 0;
        }
        let mut factor = pair as f64 / earlier.max(1) as f64;
        let mut all = 0_u64;
        for _ in 0..estimates / 2 {
            factor = factor.sqrt();
            pair = (pair as f64 * factor) as u64;
            all = all.saturating_add(pair);
        }
        all
    }
}

struct Openings<'a, B: Bits, const P: usize> {
    guide: Guide<'a, B, P>,
    nodes: Table<State<B, P>, Node>,
    /// Each move that is not known to lose, as a pair of nodes.
    moves: LeasedVec<(u32, u32)>,
    /// The open list, indexed by estimate. Each entry is a node and the cost at which it was
    /// queued.
    open: Vec<LeasedVec<(u32, u32)>>,
    /// All nodes with a lower estimate are expanded.
    estimate: usize,
    scratch: Vec<(u64, State<B, P>, u32)>,
}

impl<B: Bits, const P: usize> Openings<'_, B, P> {
    fn queue(&mut self, id: u32, cost: u32, meter: &Meter) -> Result<(), Stop> {
        let node = &mut self.nodes[id].1;
        if cost < node.cost {
            node.cost = cost;
            let estimate = self.estimate.max((cost + node.bound) as usize);
            self.open
                .resize_with(self.open.len().max(estimate + 1), || LeasedVec::new(meter));
            self.open[estimate].push((id, cost))?;
        }
        Ok(())
    }

    fn add(&mut self, hash: u64, state: State<B, P>, bound: u32) -> Result<u32, Stop> {
        Ok(self
            .nodes
            .insert(
                hash,
                state,
                Node {
                    cost: NO_WAY,
                    bound,
                    moves: None,
                },
            )?
            .0)
    }

    fn list_moves(&mut self, id: u32) -> Result<Range<u32>, Stop> {
        let Layout { engine, traps, .. } = self.guide.layout;
        let (state, bound) = (self.nodes[id].0, self.nodes[id].1.bound);
        let moves = engine.moves(&state);
        let mut successors = std::mem::take(&mut self.scratch);
        for edge in (moves.quiet | moves.loud).cells() {
            let (after, bound) = if moves.quiet.has(edge) {
                (
                    state.slid(B::cell(edge)),
                    self.guide.bound_after(&state, bound as u16, edge),
                )
            } else {
                let after = engine.play(&state, edge).state;
                let bound = self.guide.bound(&after);
                (
                    after,
                    if bound < DEAD && traps.catch(&state, &after) {
                        DEAD
                    } else {
                        bound
                    },
                )
            };
            if bound < DEAD {
                self.nodes.touch(after.hash());
                successors.push((after.hash(), after, bound));
            }
        }
        let first = self.moves.len() as u32;
        for (hash, after, bound) in successors.drain(..) {
            let to = self.add(hash, after, bound)?;
            self.moves.push((id, to))?;
        }
        self.scratch = successors;
        Ok(first..self.moves.len() as u32)
    }

    fn finish_estimate(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        while let Some((id, cost)) = self.open[self.estimate].pop() {
            if self.nodes[id].1.cost < cost {
                continue;
            }
            meter.spend(1)?;
            let moves = self.nodes[id]
                .1
                .moves
                .clone()
                .map_or_else(|| self.list_moves(id), Ok)?;
            self.nodes[id].1.moves = Some(moves.clone());
            for at in moves {
                self.queue(self.moves[at as usize].1, cost + 1, meter)?;
            }
        }
        self.estimate += 1;
        Ok(())
    }

    /// For each node, the fewest kept moves to the win.
    fn distances(&self) -> Vec<u32> {
        let mut distances = vec![NO_WAY; self.nodes.entries().len()];
        if let Some(won) = self
            .nodes
            .find(State::<B, P>::CLEARED.hash(), &State::CLEARED)
        {
            distances[won as usize] = 0;
            let entries = self.nodes.entries().iter();
            let mut leads_on: Vec<bool> = entries.map(|(_, node)| node.moves.is_some()).collect();
            leads_on[won as usize] = true;
            // For each node, a chain of the moves that lead to it.
            let mut last_move = vec![NO_WAY; distances.len()];
            let mut earlier_move = vec![NO_WAY; self.moves.len()];
            for (&(_, to), at) in self.moves.iter().zip(0..) {
                if leads_on[to as usize] {
                    earlier_move[at as usize] = std::mem::replace(&mut last_move[to as usize], at);
                }
            }
            let mut queue = VecDeque::from([won]);
            while let Some(to) = queue.pop_front() {
                let mut at = last_move[to as usize];
                while let Some(&(from, _)) = self.moves.get(at as usize) {
                    if distances[from as usize] == NO_WAY {
                        distances[from as usize] = distances[to as usize] + 1;
                        queue.push_back(from);
                    }
                    at = earlier_move[at as usize];
                }
            }
        }
        distances
    }

    fn successors(&self, id: u32) -> impl Iterator<Item = u32> {
        self.nodes[id]
            .1
            .moves
            .clone()
            .into_iter()
            .flatten()
            .map(|at| self.moves[at as usize].1)
    }

    fn is_exhausted(&self) -> bool {
        self.estimate >= self.open.len()
    }

    fn is_settled(&self) -> bool {
        let distances = self.distances();
        self.successors(0)
            .all(|first| (distances[first as usize] as usize) < self.estimate.saturating_sub(1))
    }

    /// The outcome of the position after the first move across `edge`.
    fn outcome(&self, edge: u32, distances: &[u32], stop: Option<Stop>) -> Outcome {
        let engine = &self.guide.layout.engine;
        let after = engine.play(&engine.start, edge).state;
        let first = self
            .successors(0)
            .find(|&first| self.nodes[first].0 == after);
        let Some(first) =
            first.filter(|&first| distances[first as usize] != NO_WAY || !self.is_exhausted())
        else {
            return Outcome::unsolvable("there is no solution: the search tried every position");
        };
        let length = distances[first as usize];
        let lower_bound = if self.is_exhausted() {
            length
        } else {
            length.min(self.estimate.saturating_sub(1) as u32)
        };
        if length == NO_WAY {
            return Outcome::unknown(Some(lower_bound), stop.unwrap_or(Stop::States));
        }
        let nearer = |&id: &u32| {
            self.successors(id)
                .find(|&next| distances[next as usize] < distances[id as usize])
        };
        let path: Vec<_> = std::iter::successors(Some(first), nearer)
            .map(|id| self.nodes[id].0)
            .collect();
        let mut outcome =
            Outcome::solved(write_moves(&engine.moves_along(&path)), length, lower_bound);
        outcome.stopped_by = stop.filter(|_| lower_bound < length);
        outcome
    }
}

/// The outcome after each legal move; `None` if the budget ends before those moves are listed.
pub(super) fn solve<B: Bits, const P: usize>(
    engine: Engine<B, P>,
    min_length: u32,
    meter: &mut Meter,
) -> Option<Vec<Outcome>> {
    let layout = Layout::new(engine);
    let mut guide = layout.guide(meter);
    let root = guide.root()?;
    let mut search = Openings {
        guide,
        nodes: Table::new(meter),
        moves: LeasedVec::new(meter),
        open: Vec::new(),
        estimate: 0,
        scratch: Vec::new(),
    };
    let start = search
        .add(root.state.hash(), root.state, root.bound.into())
        .ok()?;
    search.queue(start, 0, meter).ok()?;
    let mut stop = None;
    let mut growth = Growth::default();
    while stop.is_none()
        && !search.is_exhausted()
        && (search.nodes[start].1.moves.is_none() || !search.is_settled())
    {
        let before = meter.spent();
        stop = search.finish_estimate(meter).err();
        growth.add(meter.spent() - before);
        // No first move gets a length until the estimate has passed that of the start.
        let estimates_left = (min_length as usize + 1).saturating_sub(search.estimate);
        if growth.forecast(estimates_left) > meter.remaining() {
            stop = stop.or(Some(Stop::States));
        }
    }
    search.nodes[start].1.moves.as_ref()?;
    let distances = search.distances();
    let moves = layout.engine.moves(&root.state);
    Some(
        (moves.quiet | moves.loud)
            .cells()
            .map(|edge| search.outcome(edge, &distances, stop))
            .collect(),
    )
}
