//! Sharing the memory cap between the program, the packs and the searches.

use puzzlepipe_api::{Host, Level, MemoryPool, Pack};

const MIB: usize = 1 << 20;

/// The cap if the host can't determine how much memory is free.
const FALLBACK: u64 = 2 << 30;

/// What the program takes before it has read anything.
const PROGRAM: usize = 12 * MIB;

/// The memory for one thread: its stack, and what the allocator keeps of the memory that its
/// searches have freed.
const THREAD: usize = 8 * MIB;

/// The most memory that a run may take.
#[derive(Clone, Copy, Debug)]
pub struct MemoryCap(usize);

impl MemoryCap {
    /// The cap that the user named, or else three quarters of what is free.
    pub fn new(named: Option<u64>, host: &dyn Host) -> Self {
        let by_default = || host.free_memory().map_or(FALLBACK, |free| free / 4 * 3);
        let bytes = usize::try_from(named.unwrap_or_else(by_default)).unwrap_or(usize::MAX);
        Self(bytes.min(usize::MAX / 2))
    }

    /// How many threads fit, so that they take no more than a quarter of the cap.
    pub fn threads(self) -> usize {
        (self.0 / 4 / THREAD).max(1)
    }

    /// What packs, their outcomes and their files may take. Even the smallest cap has room for
    /// ordinary packs.
    pub fn for_packs(self) -> MemoryPool {
        MemoryPool::new(self.0.saturating_sub(PROGRAM).max(8 * MIB))
    }

    /// What searches may take with `packs` loaded.
    pub fn for_searches(self, packs: &[Pack]) -> MemoryPool {
        let footprint = |pack: &Pack| {
            2 * pack.source.text().len() + pack.levels.iter().map(Level::footprint).sum::<usize>()
        };
        let loaded: usize = packs.iter().map(footprint).sum();
        // The allocator holds on to some of what is freed.
        let overhead = PROGRAM + (self.0 / 3).min(128 * MIB);
        let left = self.0.saturating_sub(loaded + overhead);
        MemoryPool::new((left / 8 * 7).max(self.0 / 16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Machine(u64);

    impl Host for Machine {
        fn free_memory(&self) -> Option<u64> {
            Some(self.0)
        }
    }

    #[test]
    fn the_default_is_three_quarters_of_what_is_free() {
        assert_eq!(MemoryCap::new(None, &Machine(4000)).0, 3000);
        assert_eq!(MemoryCap::new(Some(5000), &Machine(4000)).0, 5000);
    }

    #[test]
    fn a_small_cap_has_room_for_few_threads() {
        let threads = |mebibytes: u64| MemoryCap::new(Some(mebibytes << 20), &()).threads();
        assert_eq!([threads(1), threads(64), threads(1024)], [1, 2, 32]);
    }
}
