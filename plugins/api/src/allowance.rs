//! Limits on how much a reader may add to a pack, whatever the file holds.

use crate::{Cancel, Level, MemoryPool};

/// A file is read no further once this many of its levels or lines could not be read.
pub const MAX_SYNTAX_ERRORS: u32 = 10_000;

/// The memory that a level takes besides its own text, including its diagnostics and what the quick
/// stages keep for it. The figure was measured on a million levels with one error and one warning
/// each.
const BYTES_FOR_A_LEVEL: usize = 900;
const BYTES_FOR_A_KEY: usize = 150;

/// Why a reader had to stop before the end of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cutoff {
    /// See [`MAX_SYNTAX_ERRORS`].
    Errors,
    /// More levels would exceed the memory cap.
    Memory,
    /// The user has stopped the run.
    Interrupted,
}

/// What a reader may still add to a pack.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowance {
    pub memory: MemoryPool,
    pub cancel: Cancel,
    taken: usize,
    errors: u32,
    pub cutoff: Option<Cutoff>,
}

impl Allowance {
    pub fn count_error(&mut self) {
        self.errors += 1;
        if self.errors >= MAX_SYNTAX_ERRORS {
            self.cutoff = self.cutoff.or(Some(Cutoff::Errors));
        }
    }

    pub fn count_level(&mut self, level: &Level) {
        if level.damaged {
            self.count_error();
        }
        if self.memory.take(level.footprint()).is_ok() {
            self.taken += level.footprint();
        } else {
            // This pack will be refused, so its memory is freed for other packs.
            self.memory.give_back(std::mem::take(&mut self.taken));
            self.cutoff = Some(Cutoff::Memory);
        }
    }
}

impl Level {
    /// An estimate of the bytes of memory that this level takes in a run. A stage that copies
    /// levels should lease that much from [`Run::memory`](crate::Run::memory).
    pub fn footprint(&self) -> usize {
        let text = self.spans.level.map_or(0, |span| span.range().len());
        // A value may be longer than its text in the level, as that of a YAML alias is.
        let values: usize = self.extra.iter().map(|extra| extra.value.get().len()).sum();
        let values = values + self.title.as_ref().map_or(0, String::len);
        BYTES_FOR_A_LEVEL + 2 * text.max(values) + BYTES_FOR_A_KEY * self.extra.len()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Pack, Source, codes};

    fn pack() -> Pack {
        Pack::new(Arc::new(Source::new("pack", "")))
    }

    #[test]
    fn a_reader_that_never_stops_still_fills_no_more_than_the_limit() {
        let mut pack = pack();
        for _ in 0..3 * MAX_SYNTAX_ERRORS {
            let mut level = Level::default();
            level.reject(codes::SYNTAX.says("bad"));
            pack.push(level);
        }
        assert_eq!(pack.cutoff(), Some(Cutoff::Errors));
        assert_eq!(pack.levels.len(), MAX_SYNTAX_ERRORS as usize);
    }

    #[test]
    fn levels_are_taken_until_the_memory_is_used() {
        let mut pack = pack();
        pack.limit(MemoryPool::new(10 * BYTES_FOR_A_LEVEL), Cancel::default());
        (0..10).for_each(|_| pack.push(Level::default()));
        assert_eq!(pack.cutoff(), None);
        pack.push(Level::default());
        assert_eq!(pack.cutoff(), Some(Cutoff::Memory));
    }
}
