//! Containers that ask the run's memory pool before they grow.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use prefetch_index::prefetch_index;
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
    /// An empty vector.
    pub fn new(meter: &Meter) -> Self {
        Self {
            items: Vec::new(),
            lease: meter.lease(),
        }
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

    /// Makes room for `more` items. A small vector grows fast, so that it is copied less often. A
    /// large one grows by a quarter, so that little of the memory cap goes unused.
    #[cold]
    pub fn reserve(&mut self, more: usize) -> Result<(), Stop> {
        let length = self.items.len();
        if length + more > self.items.capacity() {
            let ample = match length * size_of::<T>() {
                ..0x1_0000 => 3 * length,
                0x1_0000..0x80_0000 => length,
                _ => length / 4,
            };
            self.lease_room(more.max(ample).max(16))
                .or_else(|_| self.lease_room(more.max(length / 4)))?;
        }
        Ok(())
    }

    fn lease_room(&mut self, more: usize) -> Result<(), Stop> {
        // Entries are numbered in 32 bits.
        u32::try_from(self.items.len() + more).map_err(|_| Stop::Memory)?;
        self.lease
            .resize((self.items.len() + more) * size_of::<T>())?;
        self.items.try_reserve_exact(more).map_err(|_| Stop::Memory)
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

/// A hash table whose entries are numbered in insertion order, so that it can also serve as a queue
/// and as a tree.
pub struct Table<K, V> {
    entries: LeasedVec<(K, V)>,
    /// The high half of each entry's hash, so that growing needs no key.
    halves: LeasedVec<u32>,
    /// The first `bits` of a hash's high half choose a slot. The slot stores the remaining bits
    /// above the entry's number plus 1, so a probe seldom reads a wrong entry. A free slot is 0.
    slots: Vec<u32>,
    bits: u32,
    lease: Lease,
}

const FIRST_BITS: u32 = 7;
const MAX_BITS: u32 = 31;

/// The first slot to try for a hash, and what is kept of the hash there.
#[inline(always)]
fn place(half: u32, bits: u32) -> (usize, u32) {
    let spread = u64::from(half) << bits;
    ((spread >> 32) as usize, spread as u32)
}

impl<K: Eq, V> Table<K, V> {
    /// An empty table.
    pub fn new(meter: &Meter) -> Self {
        let (entries, halves, lease) =
            (LeasedVec::new(meter), LeasedVec::new(meter), meter.lease());
        Self {
            entries,
            halves,
            slots: vec![0; 1 << FIRST_BITS],
            bits: FIRST_BITS,
            lease,
        }
    }

    /// Empties the table, and shrinks its slots so that they stay in the cache.
    #[inline]
    pub fn clear(&mut self) {
        self.entries.truncate(0);
        self.halves.truncate(0);
        self.slots.truncate(1 << FIRST_BITS);
        self.slots.fill(0);
        self.bits = FIRST_BITS;
    }

    /// The entries in order.
    #[inline(always)]
    pub fn entries(&self) -> &[(K, V)] {
        &self.entries
    }

    /// Starts loading the slot for `hash`. Doing so for a batch of keys first lets their cache misses
    /// overlap.
    #[inline(always)]
    pub fn touch(&self, hash: u64) {
        prefetch_index(&self.slots, place((hash >> 32) as u32, self.bits).0);
    }

    /// Starts loading both ends of an entry into the cache.
    #[inline(always)]
    pub(crate) fn touch_entry(&self, id: u32) {
        prefetch_index(&*self.entries, id as usize);
        prefetch_index(&*self.entries, id as usize + 1);
    }

    /// The number of `key`'s entry, or else the free slot for it and what to keep of the hash.
    #[inline(always)]
    fn probe(&self, hash: u64, key: &K) -> Result<u32, (usize, u32)> {
        let ((mut at, tag), last) = (place((hash >> 32) as u32, self.bits), self.slots.len() - 1);
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err((at, tag));
            }
            if (slot ^ tag) as usize <= last && self[(slot ^ tag) - 1].0 == *key {
                return Ok((slot ^ tag) - 1);
            }
            at = (at + 1) & last;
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
        let (mut at, mut tag) = match self.probe(hash, &key) {
            Ok(id) => return Ok((id, false)),
            Err(free) => free,
        };
        let (id, half) = (self.entries.len(), (hash >> 32) as u32);
        if 2 * id >= self.slots.len() || id == self.entries.items.capacity() {
            self.grow()?;
            (at, tag) = self.free_slot(half);
        }
        self.entries.items.push((key, value));
        self.halves.items.push(half);
        self.slots[at] = tag | (id as u32 + 1);
        Ok((id as u32, true))
    }

    #[inline(always)]
    fn free_slot(&self, half: u32) -> (usize, u32) {
        let (mut at, tag) = place(half, self.bits);
        while self.slots[at] != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        (at, tag)
    }

    /// Makes room for one more entry. If that fails, the table is unchanged.
    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        self.entries.reserve(1)?;
        self.halves
            .reserve(self.entries.items.capacity() - self.halves.len())?;
        if 2 * self.entries.len() < self.slots.len() {
            return Ok(());
        }
        let bits = self.bits + if self.bits < 19 { 2 } else { 1 };
        if bits > MAX_BITS {
            return Err(Stop::Memory);
        }
        self.lease
            .resize(size_of::<u32>() * self.slots.capacity().max(1 << bits))?;
        self.slots
            .try_reserve_exact((1 << bits) - self.slots.len())
            .map_err(|_| Stop::Memory)?;
        self.slots.clear();
        self.slots.resize(1 << bits, 0);
        self.bits = bits;
        for id in 0..self.halves.len() {
            let (at, tag) = self.free_slot(self.halves[id]);
            self.slots[at] = tag | (id as u32 + 1);
        }
        Ok(())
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
            assert_eq!(
                table.insert(mix(u64::from(key % 7), 0), key, ()),
                Ok((key, true))
            );
        }
        assert_eq!(table.insert(mix(3, 0), 703, ()), Ok((703, false)));
    }

    #[test]
    fn growth_stops_at_the_cap() {
        let budget = Budget {
            memory: MemoryPool::new(1 << 16),
            ..Budget::states(1)
        };
        let mut table = Table::new(&Meter::new(&budget));
        let stored = (0..1_u64 << 16)
            .take_while(|&key| table.insert(mix(key, 0), key, ()).is_ok())
            .count();
        assert!((500..4096).contains(&stored), "{stored}");
    }
}
