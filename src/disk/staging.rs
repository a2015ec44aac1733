//! The hidden files of a transaction.
//!
//! A new file is written beside its target under a hidden name. The file that it replaces gets a
//! hidden name too, so that it can be restored. All hidden files are removed when the transaction
//! ends. A process that is killed leaves them behind, and a later run removes them. To show that it
//! is still running, a transaction holds a lock on a file of its own in each folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use puzzlepipe_api::RunError;

/// A hidden file is named `.puzzlepipe-ID.lock` or `.puzzlepipe-ID.NUMBER`.
const PREFIX: &str = ".puzzlepipe-";
const ID_DIGITS: usize = 16;
const LOCK: &str = "lock";

/// What has been made so far, in order. It is global so that [`abandon`] can remove it.
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Transactions of one process take turns, since they share that list.
static TURN: Mutex<()> = Mutex::new(());

fn temporary() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes hidden files, and the folders that are still empty.
fn remove_all(temporary: &mut Vec<PathBuf>) {
    for path in temporary.drain(..).rev() {
        _ = fs::remove_file(&path).or_else(|_| fs::remove_dir(&path));
    }
}

/// Ends the process with no file half written. Renames that are under way are finished first.
pub(crate) fn abandon(exit_code: i32) -> ! {
    let mut temporary = temporary();
    remove_all(&mut temporary);
    std::process::exit(exit_code)
}

fn hidden_path(folder: &Path, id: &str, ending: impl std::fmt::Display) -> PathBuf {
    folder.join(format!("{PREFIX}{id}.{ending}"))
}

/// The id of the transaction that a hidden file belongs to.
fn id_in(name: &str) -> Option<&str> {
    let (id, ending) = name.strip_prefix(PREFIX)?.split_once('.')?;
    let is_id = id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    (is_id && (ending == LOCK || ending.parse::<usize>().is_ok())).then_some(id)
}

/// Removes the hidden files in `folder` whose process is gone.
pub(super) fn clear_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(id) = name.to_str().and_then(id_in) else {
            continue;
        };
        let lock_path = hidden_path(folder, id, LOCK);
        let lock = lock_path.is_file().then(|| File::open(lock_path));
        if lock
            .as_ref()
            .is_none_or(|lock| lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()))
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn create_lock(path: &Path) -> io::Result<File> {
    loop {
        let lock = File::create_new(path)?;
        // On a system without locks, no other run can take this one either.
        _ = lock.lock();
        // Until it was locked, another run may have taken it for a leftover.
        if path.exists() {
            return Ok(lock);
        }
    }
}

/// A whole file that waits beside its target.
pub(super) struct Staged {
    hidden: PathBuf,
    pub target: PathBuf,
}

/// The hidden files of one transaction. They are removed when it is dropped.
pub(super) struct Staging {
    id: String,
    folders: BTreeSet<PathBuf>,
    locks: Vec<(PathBuf, File)>,
    _turn: MutexGuard<'static, ()>,
}

impl Staging {
    pub fn start() -> Self {
        let id = getrandom::u64().unwrap_or(std::process::id().into());
        Self {
            id: format!("{id:0ID_DIGITS$x}"),
            folders: BTreeSet::new(),
            locks: Vec::new(),
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
        }
    }

    fn claim(&mut self, folder: &Path, temporary: &mut Vec<PathBuf>) -> io::Result<()> {
        let missing: Vec<_> = folder
            .ancestors()
            .take_while(|ancestor| !ancestor.exists())
            .collect();
        temporary.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)?;
        clear_leftovers(folder);
        let path = hidden_path(folder, &self.id, LOCK);
        temporary.push(path.clone());
        // Links share one lock, and a process may have only so many files open.
        let is_linked = self
            .locks
            .last()
            .is_some_and(|(held, _)| fs::hard_link(held, &path).is_ok());
        if !is_linked {
            self.locks.push((path.clone(), create_lock(&path)?));
        }
        Ok(())
    }

    /// A new hidden name beside `target`.
    fn name_beside(&mut self, target: &Path, temporary: &mut Vec<PathBuf>) -> io::Result<PathBuf> {
        let folder = target.parent().unwrap_or(target);
        if self.folders.insert(folder.to_owned()) {
            self.claim(folder, temporary)?;
        }
        let path = hidden_path(folder, &self.id, temporary.len());
        temporary.push(path.clone());
        Ok(path)
    }

    /// An empty file that is to replace `target`, which is resolved.
    pub fn create(&mut self, target: PathBuf) -> io::Result<(File, Staged)> {
        let mut temporary = temporary();
        let hidden = self.name_beside(&target, &mut temporary)?;
        Ok((File::create_new(&hidden)?, Staged { hidden, target }))
    }

    /// Replaces a target, and gives the place where its old content is kept.
    fn replace(
        &mut self,
        file: &Staged,
        temporary: &mut Vec<PathBuf>,
    ) -> io::Result<Option<PathBuf>> {
        let mut old = None;
        if file.target.exists() {
            let copy = self.name_beside(&file.target, temporary)?;
            fs::hard_link(&file.target, &copy)
                .or_else(|_| fs::copy(&file.target, &copy).map(drop))?;
            old = Some(copy);
        }
        rename(&file.hidden, &file.target)?;
        Ok(old)
    }

    /// Renames all of `files` into place. If one fails, those before it are put back.
    pub fn put_in_place(&mut self, files: &[Staged]) -> Result<(), RunError> {
        let mut temporary = temporary();
        let mut replaced: Vec<(&Path, Option<PathBuf>)> = Vec::new();
        for file in files {
            match self.replace(file, &mut temporary) {
                Ok(old) => replaced.push((&file.target, old)),
                Err(error) => {
                    for (target, old) in replaced.into_iter().rev() {
                        _ = old.map_or_else(|| fs::remove_file(target), |old| rename(&old, target));
                    }
                    return Err(RunError::writing(&file.target)(error));
                }
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        remove_all(&mut temporary());
    }
}

/// Renames a file, with retries. Windows refuses while another program has either file open, but a
/// virus scanner soon lets go.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && matches!(
                error.raw_os_error(),
                Some(ACCESS_DENIED | SHARING_VIOLATION)
            )
    };
    for pause in [10, 50, 200, 500, 1000] {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    fs::rename(from, to).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("{error}; another program may have it open"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_files_of_a_transaction_that_is_gone_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let dead = [
            "0123456789abcdef.lock",
            "0123456789abcdef.1",
            "00000000000000aa.7",
        ];
        let [dead, others] = [dead, ["cache", "notes.1", "0123456789abcdef.txt"]]
            .map(|names| names.map(|name| folder.path().join(format!("{PREFIX}{name}"))));
        let mut staging = Staging::start();
        let (_, live) = staging.create(folder.path().join("pack")).unwrap();
        let (_, live_below) = staging.create(folder.path().join("below/pack")).unwrap();
        for path in dead.iter().chain(&others) {
            fs::write(path, "").unwrap();
        }
        clear_leftovers(folder.path());
        clear_leftovers(&folder.path().join("below"));
        assert!(dead.iter().all(|path| !path.exists()));
        assert!(
            others
                .iter()
                .chain([&live.hidden, &live_below.hidden])
                .all(|path| path.exists())
        );
    }
}
