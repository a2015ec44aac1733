//! The files that a run has read, and what they held.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::paths::resolve;

#[derive(Default)]
struct Reading {
    /// How often the file was read as an input.
    count: u32,
    /// The hash of the file's bytes when it was first read completely.
    digest: Option<blake3::Hash>,
}

#[derive(Default)]
pub(super) struct Ledger(Mutex<HashMap<PathBuf, Reading>>);

impl Ledger {
    fn readings(&self) -> MutexGuard<'_, HashMap<PathBuf, Reading>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a file, with its bytes if all of them were read.
    pub fn add(&self, path: &Path, whole: Option<&[u8]>) {
        let path = resolve(path);
        let digest = whole.map(blake3::hash);
        let mut readings = self.readings();
        let reading = readings.entry(path).or_default();
        reading.count += 1;
        reading.digest = reading.digest.or(digest);
    }

    /// Undoes one [`Ledger::add`].
    pub fn remove(&self, path: &Path) {
        let path = resolve(path);
        if let Entry::Occupied(mut reading) = self.readings().entry(path) {
            reading.get_mut().count -= 1;
            if reading.get().count == 0 {
                reading.remove();
            }
        }
    }

    /// The folders of the recorded files.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let readings = self.readings();
        readings
            .keys()
            .filter_map(|file| Some(file.parent()?.to_owned()))
            .collect()
    }

    pub fn has(&self, path: &Path) -> bool {
        let path = resolve(path);
        self.readings().contains_key(&path)
    }

    /// Whether the file holds something else than when it was read, or has come or gone since.
    pub fn has_changed(&self, path: &Path) -> bool {
        let path = resolve(path);
        let then = self
            .readings()
            .get(&path)
            .and_then(|reading| reading.digest);
        let now = std::fs::read(&path).ok().map(|bytes| blake3::hash(&bytes));
        then != now
    }
}
