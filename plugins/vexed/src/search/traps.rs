//! Dead ends that come from the order of blocks that can't fall any more.
//!
//! A trough is a stretch of a row, from wall to wall, with wall under all of it. Its blocks stay in
//! it and never pass each other. A star (see `meeting`) takes one of them together with a block
//! from outside all troughs, or two of one trough once everything between them has gone; never
//! three, since three in a row need a fall. So a colour with `inside` blocks in troughs and
//! `outside` others needs at least `(inside - outside) / 2` such pairs, rounded up. And two pairs
//! can't cross as in `abab`, because each would have to go before the other.

use super::bits::Bits;
use super::engine::{Engine, State};

/// After this many tries a position counts as alive, which is always safe.
const MAX_TRIES: u32 = 200;
const MAX_PAIRS: usize = 8;

pub(super) struct Traps<B> {
    troughs: B,
    /// For each cell of a trough, the cells to its right in that trough.
    rightwards: Vec<B>,
    colour_groups: u32,
}

/// The search for pairs that don't cross.
struct Pairing<'a, B> {
    /// For each pair that is needed, the trough blocks of its colour.
    needed: &'a [B],
    chosen: [B; MAX_PAIRS],
    tries: u32,
}

impl<B: Bits> Traps<B> {
    pub fn new<const P: usize>(engine: &Engine<B, P>) -> Self {
        let cells = engine.width * engine.height;
        let mut rightwards = vec![B::NONE; cells as usize];
        for cell in (0..cells).rev().filter(|&cell| engine.edges.has(cell)) {
            rightwards[cell as usize] = rightwards[cell as usize + 1] | B::cell(cell + 1);
        }
        let stretches = (engine.open & !(engine.edges << 1))
            .cells()
            .map(|cell| B::cell(cell) | rightwards[cell as usize]);
        let troughs = stretches.filter(|&stretch| !(stretch << engine.width & engine.open).any());
        Self {
            troughs: troughs.fold(B::NONE, |all, trough| all | trough),
            rightwards,
            colour_groups: engine.colour_groups(),
        }
    }

    /// Whether the settled position `after`, one loud move from `before`, is newly dead.
    #[inline(always)]
    pub fn catch<const P: usize>(&self, before: &State<B, P>, after: &State<B, P>) -> bool {
        let tally = |state: &State<B, P>| {
            (
                state.blocks().count(),
                (state.blocks() & self.troughs).count(),
            )
        };
        if tally(before) == tally(after) {
            return false;
        }
        let (mut needed, mut count) = ([B::NONE; MAX_PAIRS + 2], 0);
        for group in 0..self.colour_groups {
            for blocks in after.eight_colours(group) {
                let inside = blocks & self.troughs;
                let pairs = (2 * inside.count() + 1).saturating_sub(blocks.count()) as usize / 2;
                // Writing too many is harmless, and saves a branch that can't be predicted.
                needed[count..][..2].fill(inside);
                if pairs > 2 {
                    needed[count..].fill(inside);
                }
                count = MAX_PAIRS.min(count + pairs);
            }
        }
        let pairing = || Pairing {
            needed: &needed[..count],
            chosen: [B::NONE; _],
            tries: 0,
        };
        count > 1 && !self.can_pair(&mut pairing(), 0, B::NONE)
    }

    fn can_pair(&self, pairing: &mut Pairing<B>, done: usize, taken: B) -> bool {
        pairing.tries += 1;
        if done == pairing.needed.len() || pairing.tries > MAX_TRIES {
            return true;
        }
        let blocks = pairing.needed[done] & !taken;
        for left in blocks.cells() {
            for right in (blocks & self.rightwards[left as usize]).cells() {
                let ends = B::cell(left) | B::cell(right);
                let spanned = self.rightwards[left as usize] & !self.rightwards[right as usize];
                let crosses = |other: &B| (*other & spanned).any() && (*other & !spanned).any();
                pairing.chosen[done] = ends;
                if !pairing.chosen[..done].iter().any(crosses)
                    && self.can_pair(pairing, done + 1, taken | ends)
                {
                    return true;
                }
            }
        }
        false
    }
}
