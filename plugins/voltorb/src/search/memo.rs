//! The values of the problems that were searched, shared between threads without a lock.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use prefetch_index::prefetch_index;
use puzzlepipe_api::{Lease, Meter, Stop};
use puzzlepipe_search::mix;

use super::key::Key;

/// An entry, which is all zeros while free. A thread claims it by writing the second word of its
/// key, which is never zero since a problem has an open card. The entry is complete once it has a
/// share.
#[derive(Default)]
struct Slot {
    key: [AtomicU64; 2],
    /// The value as a share of the worth of the problem's boards, with every bit flipped.
    share: AtomicU64,
}

/// An open-addressed table, so that a look-up is one cache miss. It grows only between searches.
pub(super) struct Memo {
    entries: Vec<Slot>,
    used: AtomicUsize,
    _lease: Lease,
}

impl Memo {
    /// A memo with room for at least `problems`.
    pub fn new(problems: usize, meter: &Meter) -> Result<Self, Stop> {
        let length = (2 * problems).next_power_of_two();
        let (mut entries, mut lease) = (Vec::new(), meter.lease());
        lease.resize(length.saturating_mul(size_of::<Slot>()))?;
        entries
            .try_reserve_exact(length)
            .map_err(|_| Stop::Memory)?;
        entries.resize_with(length, Slot::default);
        Ok(Self {
            entries,
            used: AtomicUsize::new(0),
            _lease: lease,
        })
    }

    /// The entries in which `key` may be, in order.
    #[inline(always)]
    fn probe(&self, key: Key) -> impl Iterator<Item = &Slot> {
        let (first, length) = (mix(key[0], key[1]) as usize, self.entries.len());
        (0..length).map(move |step| &self.entries[first.wrapping_add(step) & (length - 1)])
    }

    /// Starts loading the first two entries in which `key` may be.
    #[inline(always)]
    pub fn touch(&self, key: Key) {
        let first = mix(key[0], key[1]) as usize & (self.entries.len() - 1);
        prefetch_index(&self.entries, first);
        // The second entry ends where this one begins. This one need not exist.
        prefetch_index(&self.entries, first + 2);
    }

    #[inline(always)]
    pub fn share(&self, key: Key) -> Option<f64> {
        for entry in self.probe(key) {
            let share = entry.share.load(Acquire);
            if share == 0 {
                break;
            }
            if (entry.key[0].load(Relaxed) == key[0]) & (entry.key[1].load(Relaxed) == key[1]) {
                return Some(f64::from_bits(!share));
            }
        }
        None
    }

    pub fn is_full(&self) -> bool {
        2 * self.used.load(Relaxed) >= self.entries.len()
    }

    /// Adds a value. If two threads add the same key, they add the same value, which only wastes an
    /// entry.
    #[inline(always)]
    pub fn insert(&self, key: Key, share: f64) {
        let claim = |entry: &&Slot| {
            let word = &entry.key[1];
            word.load(Relaxed) == 0 && word.compare_exchange(0, key[1], Relaxed, Relaxed).is_ok()
        };
        if let Some(entry) = self.probe(key).find(claim) {
            entry.key[0].store(key[0], Relaxed);
            entry.share.store(!share.to_bits(), Release);
            self.used.fetch_add(1, Relaxed);
        }
    }

    pub fn grow(&mut self, meter: &Meter) -> Result<(), Stop> {
        let length = self.entries.len();
        let mut larger = Self::new(if length < 1 << 18 { 2 * length } else { length }, meter)?;
        let last = larger.entries.len() - 1;
        for mut entry in self.entries.drain(..) {
            let key = entry.key.each_mut().map(|word| *word.get_mut());
            if key[1] != 0 {
                let mut place = mix(key[0], key[1]) as usize & last;
                while *larger.entries[place].share.get_mut() != 0 {
                    place = (place + 1) & last;
                }
                larger.entries[place] = entry;
            }
        }
        *larger.used.get_mut() = *self.used.get_mut();
        *self = larger;
        Ok(())
    }
}
