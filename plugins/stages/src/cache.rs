//! Results kept between runs, each under a hash of its question.
//!
//! A cache never changes a result. A search behaves the same under every budget until the budget
//! runs out. So a finished search is reused under any budget that covers its states, and an
//! unfinished one only under the same budget.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Access, Budget, Context, Host, OptionError, Puzzle, Run, Stop};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 3;

/// An answer, and the cost of finding it.
pub(crate) struct Found<T> {
    pub answer: T,
    pub states: u64,
    pub stopped_by: Option<Stop>,
}

#[derive(Serialize, Deserialize)]
struct StoredAnswer<T> {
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
    /// The key for a search that ran out of this exact budget.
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

/// Fails if the host forbids the folder of a stage's cache.
pub(crate) fn check(own: Option<&Path>, context: Context) -> Result<(), OptionError> {
    let access = |folder: PathBuf| context.host.check_access(Access::Cache(&folder));
    folder(own, context)
        .map_or(Ok(()), access)
        .map_err(OptionError::at("cache"))
}

/// A stage's cache and its statistics. Without a folder it stores nothing.
pub(crate) struct Cache<'a> {
    host: &'a dyn Host,
    folder: Option<PathBuf>,
    reused: AtomicUsize,
    searched: AtomicUsize,
    /// The first error from writing the cache. After that the cache is only read.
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

    /// Another cache in the same folder, with separate statistics.
    pub fn for_other_answers(&self) -> Self {
        Self::new(self.host, self.folder.clone())
    }

    fn entry<T: DeserializeOwned>(&self, folder: &Path, key: &str) -> Option<StoredAnswer<T>> {
        serde_json::from_slice(&self.host.cached(folder, key)?).ok()
    }

    /// Stores an answer, unless time or memory cut its search short.
    fn store<T: Serialize>(&self, folder: &Path, keys: &Keys, found: &Found<T>) -> io::Result<()> {
        let key = match found.stopped_by {
            None => &keys.finished,
            Some(Stop::States) => &keys.cut_short,
            Some(_) => return Ok(()),
        };
        let entry = StoredAnswer {
            states: found.states,
            outcome: &found.answer,
        };
        self.host.store(folder, key, &serde_json::to_vec(&entry)?)
    }

    /// The answer to `question` within `budget`: a stored answer if it `is_sound`, or else the
    /// result of `search`.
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
        let is_covered =
            |entry: &StoredAnswer<T>| budget.states.is_none_or(|max| entry.states <= max);
        let finished = self.entry(folder, &keys.finished).filter(is_covered);
        let stopped_by = finished.is_none().then_some(Stop::States);
        let stored = finished.or_else(|| self.entry(folder, &keys.cut_short));
        if let Some(StoredAnswer { states, outcome }) =
            stored.filter(|entry| is_sound(&entry.outcome))
        {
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

    /// Adds the cache's statistics to `run`. `done` is the verb for the levels that were not
    /// cached, such as "searched".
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
