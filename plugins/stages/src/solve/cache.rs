//! Results kept between runs, each under a hash of its question.
//!
//! A cache never changes a result. A search does the same under every budget until that runs out,
//! so a finished one is reused under any budget that covers its states, and one that ran out only
//! under the same budget.

use std::io;
use std::path::Path;

use puzzlepipe_api::{Budget, Host, Outcome, Puzzle, Request, Stop};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 2;

/// The place for the answers to one question.
pub(super) struct Slot<'a> {
    host: &'a dyn Host,
    folder: &'a Path,
    question: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Covers the key as well, so that an entry is no use under another name.
    checksum: String,
    /// The states that the search took.
    states: u64,
    outcome: Outcome,
}

fn hash(value: impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(&value).unwrap_or_default()).to_string()
}

impl<'a> Slot<'a> {
    pub fn new(host: &'a dyn Host, folder: &'a Path, puzzle: &Puzzle, request: &Request) -> Self {
        let game = puzzle.game();
        let question = hash((
            VERSION,
            game.name,
            game.solver_version,
            puzzle.to_json(),
            request,
        ));
        Self {
            host,
            folder,
            question,
        }
    }

    /// The key for a search that ran out of `budget`.
    fn cut_short(&self, budget: &Budget) -> String {
        hash((&self.question, budget.states))
    }

    /// The entry under `key`, if it is whole.
    fn entry(&self, key: &str) -> Option<Entry> {
        let entry: Entry = serde_json::from_slice(&self.host.cached(self.folder, key)?).ok()?;
        (entry.checksum == hash((key, entry.states, &entry.outcome))).then_some(entry)
    }

    /// What a search with `budget` would give, if that is known.
    pub fn load(&self, budget: &Budget) -> Option<Outcome> {
        let is_covered = |entry: &Entry| budget.states.is_none_or(|most| entry.states <= most);
        let finished = self.entry(&self.question).filter(is_covered);
        let entry = finished.or_else(|| self.entry(&self.cut_short(budget)))?;
        Some(entry.outcome)
    }

    /// Stores an outcome that took `states`, unless the clock or the machine cut it short.
    pub fn store(&self, outcome: &Outcome, states: u64, budget: &Budget) -> io::Result<()> {
        let key = match outcome.stopped_by {
            None => self.question.clone(),
            Some(Stop::States) => self.cut_short(budget),
            Some(_) => return Ok(()),
        };
        let entry = Entry {
            checksum: hash((&key, states, outcome)),
            states,
            outcome: outcome.clone(),
        };
        self.host
            .store(self.folder, &key, &serde_json::to_vec(&entry)?)
    }
}
