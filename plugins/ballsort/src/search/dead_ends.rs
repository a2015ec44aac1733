//! Pruning positions that have no solution from the search for the fewest moves.
//!
//! With few empty tubes, most positions have no solution. Many of them share a surface, and
//! deciding a surface is far cheaper than searching its positions.

use puzzlepipe_api::Meter;
use puzzlepipe_search::{Origin, Space, Successor};

use super::Playable;
use super::decide::Decider;
use super::homes::Homes;
use super::layers::Layers;
use super::slot::{State, top_run};
use super::surface::{FEW_WORDS, Field, Key, fields, is_small};
use crate::{MAX_TUBES, Move};

/// The most surfaces that are searched to decide one position.
const QUOTA: usize = 1 << 16;
/// Pruning is turned off once it has cost more surfaces than `TRIAL`, plus `WORTH_OF_A_DEAD_END`
/// for each position that it has pruned.
const TRIAL: usize = 100_000;
const WORTH_OF_A_DEAD_END: usize = 16;

pub(super) struct DeadEnds<const N: usize> {
    homes: Homes<N>,
    fields: [Field; MAX_TUBES],
    /// `None` if the puzzle is too large for pruning, or pruning has been turned off.
    decider: Option<Decider<u64, FEW_WORDS>>,
    refuted: usize,
}

impl<const N: usize> DeadEnds<N> {
    pub fn new(homes: Homes<N>, layers: &Layers, meter: &Meter) -> Self {
        Self {
            homes,
            fields: fields(layers).0,
            decider: is_small(layers).then(|| Decider::new(layers, 0, meter)),
            refuted: 0,
        }
    }

    fn is_dead(&mut self, state: &State<N>) -> bool {
        let Some(decider) = &mut self.decider else {
            return false;
        };
        let mut key: Key<FEW_WORDS> = [0; _];
        for (&slot, Field { word, shift }) in state.iter().zip(self.fields) {
            key[usize::from(word) % FEW_WORDS] |= u64::from(top_run(slot)) << shift;
        }
        let is_dead = decider.refutes(&key, QUOTA);
        self.refuted += usize::from(is_dead);
        if decider.spent() > TRIAL + WORTH_OF_A_DEAD_END * self.refuted {
            self.decider = None;
        }
        is_dead
    }
}

impl<const N: usize> Space for DeadEnds<N> {
    type State = State<N>;

    #[inline(always)]
    fn hash(state: &State<N>) -> u64 {
        Homes::hash(state)
    }

    fn is_goal(&self, state: &State<N>) -> bool {
        self.homes.is_goal(state)
    }

    fn expand(
        &mut self,
        state: &State<N>,
        origin: Origin<State<N>>,
        out: &mut Vec<Successor<State<N>>>,
    ) {
        if !self.is_dead(state) {
            self.homes.expand(state, origin, out);
        }
    }
}

impl<const N: usize> Playable for DeadEnds<N> {
    fn start(&self) -> Successor<State<N>> {
        self.homes.root()
    }

    fn moves(&self, path: &[State<N>]) -> Option<Vec<Move>> {
        self.homes.moves_along(path)
    }
}
