//! The one place where files are written: all of them, or none.
//!
//! Each file is first written beside its target under a hidden name. Only when all are whole are
//! they renamed into place. If a rename fails, the files that were already replaced are put back.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Context, Run, RunError, interrupted};
use puzzlepipe_engine::outputs;

use super::host::Disk;
use super::paths::{check_writable, is_stream, resolve};
use super::stdout;
use crate::patience::{Phase, Watched};

type Content<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

struct Job<'a> {
    path: &'a Path,
    content: Content<'a>,
    /// Whether it was made from what the run read there.
    is_update: bool,
}

/// Files to write together.
pub(crate) struct Transaction<'a> {
    disk: &'a Disk,
    jobs: Vec<Job<'a>>,
    printed: Vec<&'a [u8]>,
    /// Reports are written even after an interrupt, since they tell of it. Nothing else is.
    has_only_reports: bool,
}

impl<'a> Transaction<'a> {
    pub fn new(disk: &'a Disk) -> Self {
        Self {
            disk,
            jobs: Vec::new(),
            printed: Vec::new(),
            has_only_reports: true,
        }
    }

    /// Adds a file that must not take the place of one that the run has read. `-` is standard
    /// output.
    pub fn create(&mut self, path: &'a Path, bytes: &'a [u8]) -> Result<(), RunError> {
        if path == "-" {
            self.has_only_reports = false;
            self.printed.push(bytes);
            return stdout::check_printable(bytes);
        }
        self.disk.check_no_input(path, "an output")?;
        self.add_bytes(path, bytes, false)
    }

    /// Adds new bytes for a file that the run has read or found missing. It must still be as it was
    /// then.
    pub fn update(&mut self, path: &'a Path, bytes: &'a [u8]) -> Result<(), RunError> {
        self.add_bytes(path, bytes, true)
    }

    /// Adds the files of a run. One that takes the place of an input must lose nothing of it.
    pub fn emit(&mut self, run: &'a Run, context: Context) -> Result<(), RunError> {
        let updates = outputs::updates(run, context)?;
        for file in &run.files {
            if updates.contains(&file.path) {
                self.update(&file.path, &file.bytes)?;
            } else {
                self.create(&file.path, &file.bytes)?;
            }
        }
        Ok(())
    }

    /// Adds a report, which is made while it is written.
    pub fn report(
        &mut self,
        path: &'a Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a,
    ) -> Result<(), RunError> {
        self.disk.check_no_input(path, "a report")?;
        check_writable(path)?;
        self.jobs.push(Job {
            path,
            content: Box::new(content),
            is_update: false,
        });
        Ok(())
    }

    fn add_bytes(
        &mut self,
        path: &'a Path,
        bytes: &'a [u8],
        is_update: bool,
    ) -> Result<(), RunError> {
        check_writable(path)?;
        self.has_only_reports = false;
        self.jobs.push(Job {
            path,
            content: Box::new(|out| out.write_all(bytes)),
            is_update,
        });
        Ok(())
    }

    /// Writes everything. After an error, every file is as it was.
    pub fn commit(self) -> Result<(), RunError> {
        let check_wanted = || {
            if interrupted() && !self.has_only_reports {
                Err(RunError::Interrupted)
            } else {
                Ok(())
            }
        };
        let _cleaner = Cleaner::start();
        let (streams, files): (Vec<_>, Vec<_>) =
            self.jobs.into_iter().partition(|job| is_stream(job.path));
        let mut staged = Vec::new();
        let mut updated = Vec::new();
        for job in files {
            check_wanted()?;
            updated.extend(job.is_update.then_some(job.path));
            staged.push(Staged::write(job.path, job.content).map_err(RunError::writing(job.path))?);
        }
        // What has gone into a pipe or a device can't be taken back, so those come as late as they
        // can.
        for job in streams {
            check_wanted()?;
            let _phase = Phase::waiting();
            let sent = File::options()
                .append(true)
                .open(job.path)
                .and_then(|file| fill(&file, job.content));
            sent.map_err(RunError::writing(job.path))?;
        }
        for bytes in self.printed {
            check_wanted()?;
            let _phase = Phase::reporting();
            stdout::write(|out| out.write_all(bytes))?;
        }
        if let Some(path) = updated.iter().find(|path| self.disk.has_changed(path)) {
            return Err(RunError::Usage(format!(
                "{} was changed while this run was working; nothing was written, so run it again",
                path.shown()
            )));
        }
        if staged.is_empty() {
            return Ok(());
        }
        check_wanted()?;
        put_in_place(&staged)?;
        if let Some(sightings) = &self.disk.sightings {
            staged
                .iter()
                .for_each(|file| sightings.add_output(&file.target));
        }
        self.disk
            .has_written
            .fetch_or(!self.has_only_reports, Relaxed);
        Ok(())
    }
}

fn fill(file: &File, content: Content) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, Watched(file));
    content(&mut out)?;
    out.flush()
}

/// What has been made so far, in order, and must not stay if the transaction fails.
static LITTER: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn litter() -> MutexGuard<'static, Vec<PathBuf>> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes hidden files, and the folders that are still empty.
fn sweep(litter: &mut Vec<PathBuf>) {
    for path in litter.drain(..).rev() {
        _ = fs::remove_file(&path).or_else(|_| fs::remove_dir(&path));
    }
}

/// Sweeps when it is dropped. Transactions of one process take turns, since they share the list.
struct Cleaner {
    _turn: MutexGuard<'static, ()>,
}

impl Cleaner {
    fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        Self {
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
        }
    }
}

impl Drop for Cleaner {
    fn drop(&mut self) {
        sweep(&mut litter());
    }
}

/// Ends the process with no file half written. Renames that are under way are finished first.
pub(crate) fn abandon(exit_code: i32) -> ! {
    let mut litter = litter();
    sweep(&mut litter);
    std::process::exit(exit_code)
}

/// Makes something under a new hidden name beside `target`, and lists it as litter.
fn beside<T>(
    target: &Path,
    litter: &mut Vec<PathBuf>,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, PathBuf)> {
    let folder = target.parent().unwrap_or(target);
    let missing: Vec<_> = folder
        .ancestors()
        .take_while(|ancestor| !ancestor.exists())
        .collect();
    litter.extend(missing.into_iter().rev().map(Path::to_owned));
    fs::create_dir_all(folder)?;
    let (made, path) = tempfile::Builder::new()
        .prefix(".puzzlepipe-")
        .make_in(folder, make)?
        .keep()?;
    litter.push(path.clone());
    Ok((made, path))
}

/// A whole file that waits beside its target.
struct Staged {
    hidden: PathBuf,
    target: PathBuf,
}

impl Staged {
    fn write(path: &Path, content: Content) -> io::Result<Self> {
        // Renaming over a link would cut it, so the file behind it is replaced.
        let target = resolve(path);
        let (file, hidden) = beside(&target, &mut litter(), |path| File::create_new(path))?;
        if let Ok(existing) = fs::metadata(&target) {
            file.set_permissions(existing.permissions())?;
        }
        fill(&file, content)?;
        file.sync_all()?;
        Ok(Self { hidden, target })
    }

    /// Replaces the target, and gives the place where its old content is kept until the sweep.
    fn replace(&self, litter: &mut Vec<PathBuf>) -> io::Result<Option<PathBuf>> {
        let keep = |copy: &Path| {
            fs::hard_link(&self.target, copy).or_else(|_| fs::copy(&self.target, copy).map(drop))
        };
        let old = if self.target.exists() {
            Some(beside(&self.target, litter, keep)?.1)
        } else {
            None
        };
        rename(&self.hidden, &self.target)?;
        Ok(old)
    }
}

/// Windows refuses while another program has either file open. A virus scanner soon lets go.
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

fn put_in_place(staged: &[Staged]) -> Result<(), RunError> {
    let mut litter = litter();
    let mut replaced: Vec<(&Path, Option<PathBuf>)> = Vec::new();
    for file in staged {
        match file.replace(&mut litter) {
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

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Host;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn a_failed_rename_puts_the_earlier_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, late] = ["old", "deep/new", "late"].map(|name| folder.path().join(name));
        fs::write(&old, "before").unwrap();
        let disk = Disk::default();
        let mut transaction = Transaction::new(&disk);
        transaction.create(&old, b"after").unwrap();
        transaction.create(&new, b"after").unwrap();
        // A folder turns up in the last file's place while that is being written.
        transaction
            .report(&late, |_| fs::create_dir(&late))
            .unwrap();
        assert!(transaction.commit().is_err());
        assert_eq!(fs::read_to_string(&old).unwrap(), "before");
        assert_eq!(names(folder.path()), ["late", "old"]);
    }

    #[test]
    fn a_file_that_was_read_is_only_updated_and_only_while_it_is_unchanged() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pack");
        fs::write(&path, "read").unwrap();
        let disk = Disk::default();
        disk.read(&path, 100).unwrap();
        let mut transaction = Transaction::new(&disk);
        assert!(transaction.create(&path, b"ours").is_err());
        transaction.update(&path, b"ours").unwrap();
        fs::write(&path, "edit").unwrap();
        assert!(transaction.commit().is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "edit");
        assert_eq!(names(folder.path()), ["pack"]);
    }
}
