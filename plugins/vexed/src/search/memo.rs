//! A cache of values that are computed from the blocks of one colour.

use puzzlepipe_api::{Lease, Meter};

use super::bits::Bits;

/// A direct-mapped cache: a new entry replaces an old one. It starts small, since most boards are
/// easy, and grows as it misses.
pub(super) struct Memo<B, V> {
    entries: Vec<(B, V)>,
    misses: usize,
    lease: Lease,
}

impl<B: Bits, V: Copy> Memo<B, V> {
    const FIRST_BITS: u32 = 9;
    const MAX_BYTES: usize = 4 << 20;

    /// `empty` is the value for no blocks.
    pub fn new(empty: V, meter: &Meter) -> Self {
        Self {
            entries: vec![(B::NONE, empty); 1 << Self::FIRST_BITS],
            misses: 0,
            lease: meter.lease(),
        }
    }

    #[inline(always)]
    fn slot(&self, blocks: B) -> usize {
        // The high bytes of the product are well mixed, and the mask saves a bounds check.
        blocks
            .fold()
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .swap_bytes() as usize
            & (self.entries.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, blocks: B) -> Option<V> {
        let (key, value) = self.entries[self.slot(blocks)];
        (key == blocks).then_some(value)
    }

    /// The values of all `keys` joined into one, if none is missing. That takes one branch instead
    /// of eight.
    #[inline(always)]
    pub fn fold(&self, keys: [B; 8], join: impl Fn(V, V) -> V) -> Option<V> {
        // This is never true, but it lets the compiler see that every slot is in range.
        if self.entries.is_empty() {
            return None;
        }
        let (key, mut joined) = self.entries[self.slot(keys[0])];
        let mut wrong = key ^ keys[0];
        for &blocks in &keys[1..] {
            let (key, value) = self.entries[self.slot(blocks)];
            (wrong, joined) = (wrong | key ^ blocks, join(joined, value));
        }
        (!wrong.any()).then_some(joined)
    }

    pub fn put(&mut self, blocks: B, value: V) -> V {
        self.misses += 1;
        let grown = 4 * size_of_val(&*self.entries);
        if 2 * self.misses == self.entries.len()
            && grown <= Self::MAX_BYTES
            && self.lease.resize(grown).is_ok()
        {
            // Each entry moves to one of four slots, and a copy in the other three is never found
            // but does no harm.
            self.entries = self.entries.repeat(4);
        }
        let slot = self.slot(blocks);
        self.entries[slot] = (blocks, value);
        value
    }
}
