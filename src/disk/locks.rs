//! Keeping two runs from updating one index or baseline at the same time.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use puzzlepipe_api::{Cancel, RunError};

use super::paths::resolve;

/// Each lock is an open file, and a process may have only so many.
const MAX_LOCKS: usize = 200;

/// Locks on folders, which are held until this value is dropped. The folder is locked instead of
/// the file, because the file is replaced.
pub(super) struct FolderLocks {
    _held: Vec<File>,
    /// The folders that had to be created for the locks, innermost first.
    made: Vec<PathBuf>,
}

impl FolderLocks {
    /// Waits for the locks on the folders of `files`. They are taken in a fixed order, so two runs
    /// can't deadlock.
    pub fn of(files: &[PathBuf], cancel: &Cancel) -> Result<Self, RunError> {
        let folder_of = |file: &PathBuf| Some(resolve(file).parent()?.to_owned());
        let folders: BTreeSet<PathBuf> = files.iter().filter_map(folder_of).collect();
        let mut locks = Self {
            _held: Vec::new(),
            made: Vec::new(),
        };
        for folder in folders.into_iter().take(MAX_LOCKS) {
            let missing = folder.ancestors().take_while(|ancestor| !ancestor.exists());
            locks.made.splice(..0, missing.map(Path::to_owned));
            fs::create_dir_all(&folder).map_err(RunError::writing(&folder))?;
            locks._held.extend(lock(&folder, cancel)?);
        }
        Ok(locks)
    }
}

/// Locks a folder. Returns `None` on a system without such locks, where a transaction still detects
/// that its file has changed.
fn lock(folder: &Path, cancel: &Cancel) -> Result<Option<File>, RunError> {
    let Ok(handle) = File::open(folder) else {
        return Ok(None);
    };
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(Some(handle)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if cancel.is_interrupted() => {
                return Err(RunError::Interrupted);
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

impl Drop for FolderLocks {
    fn drop(&mut self) {
        // Removing a folder fails, as intended, if a file has been written to it.
        for folder in &self.made {
            _ = fs::remove_dir(folder);
        }
    }
}
