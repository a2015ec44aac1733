//! Containers that ask the run's memory pool before they grow.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use puzzlepipe_api::{Lease, Meter, Stop};

/// Mixes two words into one.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0xb7e1_5162_8aed_2a6b);
    product as u64 ^ (product >> 64) as u64
}

/// A `Vec` whose capacity is leased.
pub struct LeasedVec<T> {
    items: Vec<T>,
    lease: Lease,
}

impl<T> LeasedVec<T> {
    /// An empty one.
    pub fn new(meter: &Meter) -> Self {
        Self { items: Vec::new(), lease: meter.lease() }
    }

    /// Appends an item.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        if self.items.len() == self.items.capacity() {
            self.reserve(1)?;
        }
        self.items.push(item);
        Ok(())
    }

    /// Makes room for `more` items. Large vectors grow by a quarter, so that little of the cap goes unused.
    #[cold]
    pub fn reserve(&mut self, more: usize) -> Result<(), Stop> {
        let length = self.items.len();
        if length + more > self.items.capacity() {
            let more = more.max(16).max(if length < 1 << 14 { length } else { length / 4 });
            // Entries are numbered in 32 bits.
            u32::try_from(length + more).map_err(|_| Stop::Memory)?;
            self.lease.resize((length + more) * size_of::<T>())?;
            self.items.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        }
        Ok(())
    }

    /// Removes the last item.
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Keeps the first `length` items, and the capacity.
    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    /// Grows or shrinks to `length` items.
    pub fn resize(&mut self, length: usize, filler: T) -> Result<(), Stop>
    where
        T: Clone,
    {
        if length > self.items.capacity() {
            self.reserve(length - self.items.len())?;
        }
        self.items.resize(length, filler);
        Ok(())
    }
}

impl<T> Deref for LeasedVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for LeasedVec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// A hash table whose entries are numbered in the order they came, so that it is also a queue and a tree.
pub struct Table<K, V> {
    entries: LeasedVec<(K, V)>,
    /// The high half of a hash above the entry's number plus 1; 0 where free. A probe stays in one cache
    /// line until the half matches, and growing needs no key.
    slots: Vec<u64>,
    shift: u32,
    lease: Lease,
}

const FIRST_BITS: u32 = 7;
const TAG: u64 = !0 << 32;

impl<K: Eq, V> Table<K, V> {
    /// An empty table.
    pub fn new(meter: &Meter) -> Self {
        let (entries, lease) = (LeasedVec::new(meter), meter.lease());
        Self { entries, slots: vec![0; 1 << FIRST_BITS], shift: 64 - FIRST_BITS, lease }
    }

    /// Empties it, and makes it small again so that it stays in the cache.
    #[inline]
    pub fn clear(&mut self) {
        self.entries.truncate(0);
        self.slots.truncate(1 << FIRST_BITS);
        self.slots.fill(0);
        self.shift = 64 - FIRST_BITS;
    }

    /// The entries in order.
    #[inline(always)]
    pub fn entries(&self) -> &[(K, V)] {
        &self.entries
    }

    /// Loads the slot for `hash`. Doing so for a batch of keys first lets their cache misses overlap.
    #[inline(always)]
    pub fn touch(&self, hash: u64) {
        std::hint::black_box(self.slots[(hash >> self.shift) as usize]);
    }

    /// The number of `key`'s entry, or else the free slot for it.
    #[inline(always)]
    fn probe(&self, hash: u64, key: &K) -> Result<u32, usize> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            if (slot ^ hash) & TAG == 0 && self[slot as u32 - 1].0 == *key {
                return Ok(slot as u32 - 1);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// The number of `key`'s entry.
    #[inline(always)]
    pub fn find(&self, hash: u64, key: &K) -> Option<u32> {
        self.probe(hash, key).ok()
    }

    /// The number of `key`'s entry, and whether it is new. An old entry keeps its value.
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, key: K, value: V) -> Result<(u32, bool), Stop> {
        let at = match self.probe(hash, &key) {
            Ok(id) => return Ok((id, false)),
            Err(at) => at,
        };
        self.entries.push((key, value))?;
        let count = self.entries.len();
        self.slots[at] = hash & TAG | count as u64;
        if 2 * count > self.slots.len() {
            self.grow()?;
        }
        Ok((count as u32 - 1, true))
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let bits = (64 - self.shift + if self.shift > 64 - 16 { 2 } else { 1 }).min(32);
        self.lease.resize(8 * ((1 << bits) + self.slots.capacity()))?;
        let mut slots = Vec::new();
        slots.try_reserve_exact(1 << bits).map_err(|_| Stop::Memory)?;
        slots.resize(1 << bits, 0);
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = (slot >> (64 - bits)) as usize;
            while slots[at] != 0 {
                at = (at + 1) & ((1 << bits) - 1);
            }
            slots[at] = slot;
        }
        (self.slots, self.shift) = (slots, 64 - bits);
        self.lease.resize(8 << bits)
    }
}

impl<K, V> Index<u32> for Table<K, V> {
    type Output = (K, V);

    #[inline(always)]
    fn index(&self, id: u32) -> &(K, V) {
        &self.entries[id as usize]
    }
}

impl<K, V> IndexMut<u32> for Table<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, id: u32) -> &mut (K, V) {
        &mut self.entries[id as usize]
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::{Budget, MemoryPool};

    use super::*;

    #[test]
    fn keys_with_one_hash_stay_apart_through_growth() {
        let mut table = Table::new(&Meter::new(&Budget::states(1)));
        for key in 0..1000_u32 {
            assert_eq!(table.insert(mix(u64::from(key % 7), 0), key, ()), Ok((key, true)));
        }
        assert_eq!(table.insert(mix(3, 0), 703, ()), Ok((703, false)));
    }

    #[test]
    fn growth_stops_at_the_cap() {
        let budget = Budget { memory: MemoryPool::new(1 << 16), ..Budget::states(1) };
        let mut table = Table::new(&Meter::new(&budget));
        let stored = (0..1_u64 << 16).take_while(|&key| table.insert(mix(key, 0), key, ()).is_ok()).count();
        assert!((500..4096).contains(&stored), "{stored}");
    }
}
