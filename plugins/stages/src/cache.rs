//! Results kept between runs, each under a hash of its question.
//!
//! A cache never changes a result. A search does the same under every budget until that runs out,
//! so a finished one is reused under any budget that covers its states, and one that ran out only
//! under the same budget.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Access, Budget, Context, Host, OptionError, Puzzle, Run, Stop};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 3;

/// An answer, and what finding it took.
pub(crate) struct Found<T> {
    pub answer: T,
    pub states: u64,
    pub stopped_by: Option<Stop>,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    /// The states that the search took.
    states: u64,
    outcome: T,
}

fn hash(value: impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(&value).unwrap_or_default()).to_string()
}

/// The keys of the answers to one question.
struct Keys {
    finished: String,
    /// For a search that ran out of this very budget.
    cut_short: String,
}

/// The folder of a stage's cache: that of the run, or else its `own`.
pub(crate) fn folder(own: Option<&Path>, context: Context) -> Option<PathBuf> {
    let settings = context.settings;
    settings
        .cache
        .clone()
        .or(own.map(|folder| settings.base.join(folder)))
}

/// Fails if the host forbids that folder.
pub(crate) fn check(own: Option<&Path>, context: Context) -> Result<(), OptionError> {
    let access = |folder: PathBuf| context.host.check_access(Access::Cache(&folder));
    folder(own, context)
        .map_or(Ok(()), access)
        .map_err(OptionError::at("cache"))
}

/// A stage's cache, if it has a folder, and how it served.
pub(crate) struct Cache<'a> {
    host: &'a dyn Host,
    folder: Option<PathBuf>,
    reused: AtomicUsize,
    searched: AtomicUsize,
    /// Why it can't be written. After the first failure it is only read.
    error: OnceLock<io::Error>,
}

impl<'a> Cache<'a> {
    pub fn new(host: &'a dyn Host, folder: Option<PathBuf>) -> Self {
        Self {
            host,
            folder,
            reused: 0.into(),
            searched: 0.into(),
            error: OnceLock::new(),
        }
    }

    /// One in the same folder, with a tally of its own.
    pub fn for_other_answers(&self) -> Self {
        Self::new(self.host, self.folder.clone())
    }

    fn entry<T: DeserializeOwned>(&self, folder: &Path, key: &str) -> Option<Entry<T>> {
        serde_json::from_slice(&self.host.cached(folder, key)?).ok()
    }

    /// Stores an answer, unless the clock or the machine cut it short.
    fn store<T: Serialize>(&self, folder: &Path, keys: &Keys, found: &Found<T>) -> io::Result<()> {
        let key = match found.stopped_by {
            None => &keys.finished,
            Some(Stop::States) => &keys.cut_short,
            Some(_) => return Ok(()),
        };
        let entry = Entry {
            states: found.states,
            outcome: &found.answer,
        };
        self.host.store(folder, key, &serde_json::to_vec(&entry)?)
    }

    /// What `search` gives for `question` within `budget`. A stored answer is taken if it
    /// `is_sound`.
    pub fn answer<T: Serialize + DeserializeOwned, E>(
        &self,
        (puzzle, question): (&Puzzle, impl Serialize),
        budget: &Budget,
        is_sound: impl Fn(&T) -> bool,
        search: impl FnOnce() -> Result<Found<T>, E>,
    ) -> Result<Found<T>, E> {
        let Some(folder) = &self.folder else {
            return search();
        };
        let game = puzzle.game();
        let finished = hash((
            VERSION,
            game.name,
            game.solver_version,
            puzzle.to_json(),
            question,
        ));
        let keys = Keys {
            cut_short: hash((&finished, budget.states)),
            finished,
        };
        let is_covered = |entry: &Entry<T>| budget.states.is_none_or(|max| entry.states <= max);
        let finished = self.entry(folder, &keys.finished).filter(is_covered);
        let stopped_by = finished.is_none().then_some(Stop::States);
        let stored = finished.or_else(|| self.entry(folder, &keys.cut_short));
        if let Some(Entry { states, outcome }) = stored.filter(|entry| is_sound(&entry.outcome)) {
            self.reused.fetch_add(1, Relaxed);
            return Ok(Found {
                answer: outcome,
                states,
                stopped_by,
            });
        }
        let found = search()?;
        self.searched.fetch_add(1, Relaxed);
        if self.error.get().is_none()
            && let Err(error) = self.store(folder, &keys, &found)
        {
            _ = self.error.set(error);
        }
        Ok(found)
    }

    /// Says how it served. `done` is what was done to the levels that it had no answer for.
    pub fn report(self, done: &str, run: &mut Run) {
        let Some(folder) = self.folder else { return };
        if let Some(error) = self.error.get() {
            let folder = folder.shown();
            run.warnings.push(format!(
                "can't write the cache {folder}, so results were not kept: {error}"
            ));
        }
        let reused = self.reused.into_inner();
        let searched = self.searched.into_inner();
        run.remarks
            .push(format!("cache: {reused} reused, {searched} {done}"));
    }
}
