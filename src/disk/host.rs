//! The files, programs and threads of this machine, as the host of a run.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockWriteGuard};

use notify::RecursiveMode;
use puzzlepipe_api::{Access, Cancel, Host, Isolated, PathKind, Program, ProgramError, RunError};

use super::cache::{self, Key, KeyError};
use super::ledger::Ledger;
use super::links::{Boundary, NamedOutputs};
use super::locks::FolderLocks;
use super::sightings::Sightings;
use super::trust::Trust;
use super::walk::Walk;
use super::{git, memory, paths, process};

/// The host of one run.
#[derive(Default)]
pub(crate) struct Disk {
    pub(super) ledger: Ledger,
    pub(super) sightings: Option<Sightings>,
    pub(super) has_written: AtomicBool,
    /// Whether this process is the command line. If so, it owns its threads, and can start itself
    /// again to render a template. A library uses its caller's threads.
    is_command_line: bool,
    cancel: Cancel,
    trust: RwLock<Trust>,
    threads: OnceLock<rayon::ThreadPool>,
    free_memory: OnceLock<Option<u64>>,
    named_outputs: Mutex<NamedOutputs>,
    cache_key: OnceLock<Result<Key, KeyError>>,
    locks: Mutex<Option<FolderLocks>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_at_most(path: &Path, max: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().lock().take(max).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.try_reserve_exact(file.metadata()?.len().min(max) as usize)?;
        file.take(max).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

impl Disk {
    /// Creates the host for the command line. If it `is_watched`, it records enough to detect when
    /// its run is out of date.
    pub fn of_command_line(cancel: Cancel, is_watched: bool) -> Self {
        Self {
            sightings: is_watched.then(Sightings::default),
            is_command_line: true,
            cancel,
            ..Self::default()
        }
    }

    /// The permissions of the run, for changing them.
    pub fn trust(&self) -> RwLockWriteGuard<'_, Trust> {
        self.trust.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn check_trust(&self, access: Access) -> Result<(), RunError> {
        self.trust
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .check(access)
    }

    /// Checks `access` against the trust in the config, and refuses it with an I/O error.
    fn permit(&self, access: Access) -> io::Result<()> {
        self.check_trust(access)
            .map_err(|refusal| io::Error::new(io::ErrorKind::PermissionDenied, refusal))
    }

    /// The folders in which a change could make the run out of date.
    pub fn folders_to_watch(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        self.sightings
            .as_ref()
            .map(Sightings::folders)
            .unwrap_or_default()
    }

    /// Whether another run would read something else.
    pub fn is_outdated(&self) -> bool {
        let list = |walk: &Walk| self.list(walk).into_iter().flatten().collect();
        self.sightings
            .as_ref()
            .is_some_and(|sightings| sightings.is_outdated(list))
    }

    fn list(&self, walk: &Walk) -> Vec<Result<PathBuf, RunError>> {
        walk.files(&self.cancel, |folder| {
            self.check_trust(Access::Read(folder))
        })
    }

    fn walk(
        &self,
        folder: &Path,
        depth: usize,
        is_for_packs: bool,
    ) -> Vec<Result<PathBuf, RunError>> {
        let walk = Walk {
            folder: folder.to_owned(),
            depth,
            is_for_packs,
        };
        let files = self.list(&walk);
        if let Some(sightings) = &self.sightings {
            sightings.add_listing(walk, files.iter().flatten().cloned().collect());
        }
        files
    }

    /// The key for an entry of a cache, if that may be touched.
    fn key_for(&self, cache: &Path, name: &str) -> io::Result<&Key> {
        let entry = cache::entry_path(cache, name);
        self.permit(Access::Cache(&entry))?;
        if let Some(subfolder) = entry.parent().filter(|subfolder| subfolder.is_symlink()) {
            Boundary::around(cache)
                .check(subfolder)
                .map_err(io::Error::other)?;
        }
        let key = self.cache_key.get_or_init(Key::load).as_ref();
        key.map_err(|error| io::Error::other(error.to_string()))
    }

    /// Fails unless `path` may be written, and can be. The links on the way to an input were checked
    /// when it was found.
    pub(super) fn check_output(&self, path: &Path) -> Result<(), RunError> {
        self.check_trust(Access::Write(path))?;
        if !self.is_input(path) {
            locked(&self.named_outputs).check(path)?;
        }
        paths::check_writable(path)
    }

    /// Whether the run has put any file in place, reports aside.
    pub fn has_written(&self) -> bool {
        self.has_written.load(Relaxed)
    }

    /// Releases the locks of [`Host::lock`].
    pub fn unlock(&self) {
        locked(&self.locks).take();
    }
}

impl Host for Disk {
    fn check_access(&self, access: Access) -> Result<(), RunError> {
        self.check_trust(access)?;
        match access {
            Access::Write(path) if path != "-" => {
                locked(&self.named_outputs).files.insert(path.to_owned());
                paths::check_writable(path)
            }
            Access::WriteBelow(folder) => {
                locked(&self.named_outputs)
                    .folders
                    .insert(folder.to_owned());
                paths::check_folder(folder)
            }
            _ => Ok(()),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        if path == "-" {
            return Ok(PathKind::Stream);
        }
        self.permit(Access::Read(path))?;
        if let Some(sightings) = self
            .sightings
            .as_ref()
            .filter(|_| path != "" && !path.exists())
        {
            sightings.add_file(path);
        }
        Ok(match fs::metadata(Path::new(".").join(path))? {
            found if found.is_file() => PathKind::File(found.len()),
            found if found.is_dir() => PathKind::Folder,
            _ => PathKind::Stream,
        })
    }

    fn files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        self.walk(folder, depth, false)
    }

    fn unignored_files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        self.walk(folder, depth, true)
    }

    fn is_ignored(&self, file: &Path) -> bool {
        git::is_ignored(&paths::resolve(file))
    }

    fn read(&self, path: &Path, max: u64) -> io::Result<Vec<u8>> {
        self.permit(Access::Read(path))?;
        if let Some(sightings) = &self.sightings {
            sightings.add_file(path);
        }
        let read = read_at_most(path, max);
        let whole = read
            .as_deref()
            .ok()
            .filter(|bytes| (bytes.len() as u64) < max);
        // The shell may have put a file on standard input.
        let file = if path == "-" {
            Path::new("/dev/stdin")
        } else {
            path
        };
        self.ledger.add(file, whole);
        read
    }

    fn forget_input(&self, path: &Path) {
        self.ledger.remove(path);
    }

    fn is_input(&self, path: &Path) -> bool {
        self.ledger.has(path)
    }

    fn has_changed(&self, path: &Path) -> bool {
        self.ledger.has_changed(path)
    }

    fn lock(&self, files: &[PathBuf]) -> Result<(), RunError> {
        files.iter().try_for_each(|file| {
            self.check_trust(Access::Write(file))?;
            locked(&self.named_outputs).check(file)
        })?;
        *locked(&self.locks) = Some(FolderLocks::of(files, &self.cancel)?);
        Ok(())
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        paths::resolve(path)
    }

    fn cached(&self, cache: &Path, key: &str) -> Option<Vec<u8>> {
        cache::read(cache, key, self.key_for(cache, key).ok()?)
    }

    fn store(&self, cache: &Path, key: &str, value: &[u8]) -> io::Result<()> {
        cache::write(cache, key, value, self.key_for(cache, key)?)
    }

    fn run_program(&self, program: Program) -> Result<Vec<u8>, ProgramError> {
        let name = program.command.first().map_or("", String::as_str);
        self.permit(Access::Run(name))
            .map_err(ProgramError::Start)?;
        process::run(program, &self.cancel)
    }

    fn run_isolated(&self, task: Isolated) -> Option<Result<Vec<u8>, ProgramError>> {
        self.is_command_line
            .then(|| process::run_isolated(task, &self.cancel))
    }

    fn start_threads(&self, threads: usize) -> Result<(), RunError> {
        if self.is_command_line && self.threads.get().is_none() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            _ =
                self.threads.set(pool.map_err(|error| {
                    RunError::Usage(format!("can't start the threads: {error}"))
                })?);
        }
        Ok(())
    }

    fn with_threads(&self, work: &mut (dyn FnMut() + Send)) {
        match self.threads.get() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    fn free_memory(&self) -> Option<u64> {
        *self.free_memory.get_or_init(memory::free)
    }

    fn cancel(&self) -> &Cancel {
        &self.cancel
    }
}
