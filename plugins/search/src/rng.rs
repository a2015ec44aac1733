//! A seeded random number generator that gives the same numbers on every platform.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// ChaCha8, with sampling written here so that no crate's update can change what a seed gives.
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// One of the independent streams of `seed`. A stream for each item lets items be made in
    /// parallel.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A uniform random number below `limit`, or 0 if `limit` is 0.
    pub fn below(&mut self, limit: usize) -> usize {
        let limit = limit.max(1) as u64;
        loop {
            let word = self.0.next_u64();
            if word < u64::MAX - u64::MAX % limit {
                return (word % limit) as usize;
            }
        }
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
