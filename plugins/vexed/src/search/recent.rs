//! A cache of the positions that loud moves have recently led to.
//!
//! About half of these positions repeat a recent one, as when either of two blocks can move to meet
//! the other. Catching a repeat in a small cache saves its bound, its dead-end test and a look-up
//! in a far larger table.

use super::bits::Bits;
use super::engine::State;

const SLOTS: usize = 1024;

/// A direct-mapped cache. Positions are compared in full, so a collision only lets a repeat
/// through.
pub(super) struct Recent<B, const P: usize> {
    states: [State<B, P>; SLOTS],
    /// The cost of each position, or `u16::MAX` if the slot is free.
    costs: [u16; SLOTS],
}

impl<B: Bits, const P: usize> Recent<B, P> {
    pub fn new() -> Self {
        Self {
            states: [State::CLEARED; _],
            costs: [u16::MAX; _],
        }
    }

    pub fn clear(&mut self) {
        self.costs.fill(u16::MAX);
    }

    /// Records a position, and returns whether it was already there at this cost or less.
    #[inline(always)]
    pub fn repeats(&mut self, hash: u64, state: &State<B, P>, cost: u16) -> bool {
        let slot = hash as usize % SLOTS;
        let repeats = (self.states[slot] == *state) & (self.costs[slot] <= cost);
        self.states[slot] = *state;
        self.costs[slot] = std::hint::select_unpredictable(repeats, self.costs[slot], cost);
        repeats
    }
}
