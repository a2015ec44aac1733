//! Results kept between runs: one small file each, named by a hash of the question.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use puzzlepipe_api::{Budget, Outcome, Puzzle, Request, Stop};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// The place for the answer to one question.
pub(super) struct Slot {
    key: String,
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Covers the key as well, so that an entry is no use under another name.
    checksum: String,
    /// The budget of a search that ran out of states.
    max_states: Option<u64>,
    outcome: Outcome,
}

fn hash(value: impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(&value).unwrap_or_default()).to_string()
}

impl Slot {
    pub fn new(folder: &Path, puzzle: &Puzzle, request: &Request) -> Self {
        let game = puzzle.game();
        let key = hash((VERSION, game.name, game.solver_version, puzzle.to_json(), request));
        Self { path: folder.join(&key[..2]).join(&key[2..]), key }
    }

    /// The stored outcome, if it is whole and a search with `budget` would do no better.
    pub fn load(&self, budget: &Budget) -> Option<Outcome> {
        let Entry { checksum, max_states, outcome } =
            serde_json::from_slice(&crate::read_file(&self.path).ok()??).ok()?;
        let is_whole = checksum == hash((&self.key, max_states, &outcome));
        (is_whole && (outcome.stopped_by.is_none() || max_states == budget.states)).then_some(outcome)
    }

    /// Stores `outcome`, unless the clock or the machine cut it short. A rename puts it in place, so that runs
    /// sharing the folder never see half an entry.
    pub fn store(&self, outcome: &Outcome, budget: &Budget) -> io::Result<()> {
        let max_states = match outcome.stopped_by {
            None => None,
            Some(Stop::States) => budget.states,
            Some(_) => return Ok(()),
        };
        let entry =
            Entry { checksum: hash((&self.key, max_states, outcome)), max_states, outcome: outcome.clone() };
        let mut file = crate::temporary_beside(&self.path)?;
        file.write_all(&serde_json::to_vec(&entry)?)?;
        file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}
