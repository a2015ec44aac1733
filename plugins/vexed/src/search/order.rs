//! Partial-order reduction: moves that commute are tried in only one order.
//!
//! Rank the moves: loud ones lowest, then quiet ones by their edge. A position's arrivals are quiet
//! moves that end a cheapest way to it. A move is skipped there if it commutes with an arrival that
//! outranks it.
//!
//! No position is lost or reached at a higher cost, whichever ways the table happens to remember.
//! By induction every cheaper position is reached. Of all moves that end a cheapest way to this
//! one, take the highest. Were it skipped, it would commute with a higher arrival, and swapping the
//! two would give a way as cheap that ends in a still higher move. Undoing an arrival is skipped
//! too, since that leads to a cheaper position.

use super::bits::Bits;
use super::engine::Engine;

pub(super) struct Order<B> {
    /// For each edge, the edges that share a cell with it or have a cell next to one of its own.
    /// Any other quiet move neither supports, loads nor touches its block, so the two commute.
    near: Vec<B>,
}

impl<B: Bits> Order<B> {
    pub fn new<const P: usize>(engine: &Engine<B, P>) -> Self {
        let near = |edge: u32| {
            let cells = B::cell(edge) | B::cell(edge) << 1;
            let around = cells
                | (cells & engine.edges) << 1
                | cells >> 1 & engine.edges
                | cells << engine.width
                | cells >> engine.width;
            around | around >> 1
        };
        Self {
            near: (0..engine.width * engine.height).map(near).collect(),
        }
    }

    /// The quiet moves to skip. Only the two highest arrivals are used, which needs no loop and
    /// misses little.
    #[inline(always)]
    pub fn quiet_to_skip(&self, arrivals: B) -> B {
        let outranked = |edge: u32| !(!B::NONE << edge) & !self.near[edge as usize];
        let highest = arrivals.last();
        arrivals | outranked(highest) | outranked((arrivals & !B::cell(highest)).last())
    }

    /// The arrivals after a quiet move: that move, and the earlier ones that could have been made
    /// after it.
    #[inline(always)]
    pub fn arrivals_after(&self, arrivals: B, edge: u32) -> B {
        B::cell(edge) | arrivals & !self.near[edge as usize]
    }
}

/// The arrivals that lie outside the footprint of a loud move. The move commutes with them, so it
/// is skipped if there is any.
#[inline(always)]
pub(super) fn left_undisturbed<B: Bits>(arrivals: B, footprint: B) -> B {
    arrivals & !(footprint | footprint >> 1)
}
