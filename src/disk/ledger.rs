//! The files that a run has read, and what they held.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::paths::resolve;

#[derive(Default)]
struct FileRecord {
    /// How often the file was read as an input.
    count: u32,
    /// The hash of the file's bytes when it was first read completely.
    digest: Option<blake3::Hash>,
}

#[derive(Default)]
pub(super) struct Ledger(Mutex<HashMap<PathBuf, FileRecord>>);

impl Ledger {
    fn records(&self) -> MutexGuard<'_, HashMap<PathBuf, FileRecord>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a file, with its bytes if all of them were read.
    pub fn add(&self, path: &Path, whole: Option<&[u8]>) {
        let path = resolve(path);
        let digest = whole.map(blake3::hash);
        let mut records = self.records();
        let record = records.entry(path).or_default();
        record.count += 1;
        record.digest = record.digest.or(digest);
    }

    /// Undoes one [`Ledger::add`].
    pub fn remove(&self, path: &Path) {
        let path = resolve(path);
        if let Entry::Occupied(mut record) = self.records().entry(path) {
            record.get_mut().count -= 1;
            if record.get().count == 0 {
                record.remove();
            }
        }
    }

    /// The folders of the recorded files.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let records = self.records();
        records
            .keys()
            .filter_map(|file| Some(file.parent()?.to_owned()))
            .collect()
    }

    pub fn has(&self, path: &Path) -> bool {
        let path = resolve(path);
        self.records().contains_key(&path)
    }

    /// Whether the file holds something else than when it was read, or has come or gone since.
    pub fn has_changed(&self, path: &Path) -> bool {
        let path = resolve(path);
        let then = self.records().get(&path).and_then(|record| record.digest);
        let now = std::fs::read(&path).ok().map(|bytes| blake3::hash(&bytes));
        then != now
    }
}
