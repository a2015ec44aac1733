//! The outcomes of loud moves that were seen lately.
//!
//! About half repeat one from a moment before, as when either of two blocks can go to meet the
//! other. Catching those in a small cache spares their bound, their dead-end test and a look-up in
//! a far larger table.

use super::bits::Bits;
use super::engine::State;

const SLOTS: usize = 1024;

/// Direct-mapped. Positions are compared in full, so a clash only lets a repeat through.
pub(super) struct Recent<B, const P: usize> {
    states: [State<B, P>; SLOTS],
    /// `u16::MAX` where the slot is free.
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

    /// Notes a position, and says whether it was there already at this cost or less.
    #[inline(always)]
    pub fn repeats(&mut self, hash: u64, state: &State<B, P>, cost: u16) -> bool {
        let slot = hash as usize % SLOTS;
        let repeats = (self.states[slot] == *state) & (self.costs[slot] <= cost);
        self.states[slot] = *state;
        self.costs[slot] = std::hint::select_unpredictable(repeats, self.costs[slot], cost);
        repeats
    }
}
