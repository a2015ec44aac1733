//! Reading files and keeping caches.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use notify::RecursiveMode;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Host, Isolated, PathKind, Program, ProgramError, RunError};

use super::cache::{self, Key, KeyError};
use super::git::Ignores;
use super::ledger::Ledger;
use super::sightings::Sightings;
use super::walk::Walk;
use super::{memory, paths, process};

/// The files, programs and threads of this machine, for one run.
#[derive(Default)]
pub(crate) struct Disk {
    pub(super) ledger: Ledger,
    pub(super) sightings: Option<Sightings>,
    pub(super) has_written: AtomicBool,
    /// Without a pool of its own, a run uses that of its caller.
    pub threads: OnceLock<rayon::ThreadPool>,
    free_memory: OnceLock<Option<u64>>,
    ignores: Mutex<Ignores>,
    cache_key: OnceLock<Result<Key, KeyError>>,
    /// Whether this process is the command line, which can be started again to render a template.
    is_command_line: bool,
}

fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().lock().take(most).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.try_reserve_exact(file.metadata()?.len().min(most) as usize)?;
        file.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

impl Disk {
    /// One for the command line. If it `is_watched`, it remembers enough to say when its run is out of
    /// date.
    pub fn of_command_line(is_watched: bool) -> Self {
        Self {
            sightings: is_watched.then(Sightings::default),
            is_command_line: true,
            ..Self::default()
        }
    }

    /// The folders in which a change could outdate its run.
    pub fn folders_to_watch(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        self.sightings
            .as_ref()
            .map(Sightings::folders)
            .unwrap_or_default()
    }

    /// Whether another run would read something else.
    pub fn is_outdated(&self) -> bool {
        self.sightings.as_ref().is_some_and(Sightings::is_outdated)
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
        let files = walk.files();
        if let Some(sightings) = &self.sightings {
            sightings.add_listing(walk, files.iter().flatten().cloned().collect());
        }
        files
    }

    fn cache_key(&self) -> io::Result<&Key> {
        let key = self.cache_key.get_or_init(Key::load).as_ref();
        key.map_err(|error| io::Error::other(error.to_string()))
    }

    /// Whether the run has read this file.
    pub fn is_input(&self, path: &Path) -> bool {
        self.ledger.has(path)
    }

    /// Fails if a file that is new in this run, such as a report, would take the place of one that
    /// it has read.
    pub fn check_no_input(&self, path: &Path, what: &str) -> Result<(), RunError> {
        // A terminal may well be both read and written.
        if !self.is_input(path) || path.exists() && !path.is_file() {
            return Ok(());
        }
        let path = path.shown();
        Err(RunError::Usage(format!(
            "{path} is read by this run, and {what} would replace it; nothing was written"
        )))
    }

    /// Whether the run has put any file in place, reports aside.
    pub fn has_written(&self) -> bool {
        self.has_written.load(Relaxed)
    }

    /// Whether a file is no longer as the run read it.
    pub fn has_changed(&self, path: &Path) -> bool {
        self.ledger.has_changed(path)
    }
}

impl Host for Disk {
    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        if path == "-" {
            return Ok(PathKind::Stream);
        }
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
        let mut ignores = self.ignores.lock().unwrap_or_else(PoisonError::into_inner);
        ignores.has(&paths::resolve(file), false)
    }

    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        if let Some(sightings) = &self.sightings {
            sightings.add_file(path);
        }
        let read = read_at_most(path, most);
        let whole = read
            .as_deref()
            .ok()
            .filter(|bytes| (bytes.len() as u64) < most);
        // The shell may have put a file on standard input.
        let file = if path == "-" {
            Path::new("/dev/stdin")
        } else {
            path
        };
        self.ledger.add(file, whole);
        read
    }

    fn pass_over(&self, path: &Path) {
        self.ledger.remove(path);
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        paths::resolve(path)
    }

    fn cached(&self, cache: &Path, key: &str) -> Option<Vec<u8>> {
        cache::read(cache, key, self.cache_key().ok()?)
    }

    fn store(&self, cache: &Path, key: &str, value: &[u8]) -> io::Result<()> {
        cache::write(cache, key, value, self.cache_key()?)
    }

    fn run_program(&self, program: Program) -> Result<Vec<u8>, ProgramError> {
        process::run(program)
    }

    fn run_isolated(&self, task: Isolated) -> Option<Result<Vec<u8>, ProgramError>> {
        self.is_command_line.then(|| process::run_isolated(task))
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
}
