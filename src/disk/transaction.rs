//! The one place where files are written: all of them, or none.
//!
//! Each file is first written beside its target under a hidden name. Only when all are whole are
//! they renamed into place. If a rename fails, the files that were already replaced are put back.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Host, Run, RunError};
use puzzlepipe_engine::Job;
use puzzlepipe_engine::report::{Report, Style};

use super::host::Disk;
use super::paths::{is_stream, resolve};
use super::staging::{Staged, Staging, clear_leftovers};
use super::stdout;
use crate::shutdown::{Phase, Watched};

type Content<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

struct Planned<'a> {
    path: &'a Path,
    content: Content<'a>,
    /// Whether the content was made from what the run read at that path.
    is_update: bool,
}

/// Files to write together.
pub(crate) struct Transaction<'a> {
    disk: &'a Disk,
    planned: Vec<Planned<'a>>,
    printed: Vec<&'a [u8]>,
    /// Whether only reports are planned. Reports are written even after an interrupt, since they
    /// record it.
    has_only_reports: bool,
}

impl<'a> Transaction<'a> {
    pub fn new(disk: &'a Disk) -> Self {
        Self {
            disk,
            planned: Vec::new(),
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
        // A terminal may well be both read and written.
        if self.disk.is_input(path) && !is_stream(path) {
            return Err(RunError::Usage(format!(
                "{} is read by this run, and an output would replace it; nothing was written",
                path.shown()
            )));
        }
        self.add_bytes(path, bytes, false)
    }

    /// Adds new bytes for a file that the run has read or found missing. It must still be as it was
    /// then.
    pub fn update(&mut self, path: &'a Path, bytes: &'a [u8]) -> Result<(), RunError> {
        self.add_bytes(path, bytes, true)
    }

    /// Adds the files of a run.
    pub fn emit(&mut self, run: &'a Run) -> Result<(), RunError> {
        for file in &run.files {
            if file.is_update {
                self.update(&file.path, &file.bytes)?;
            } else {
                self.create(&file.path, &file.bytes)?;
            }
        }
        Ok(())
    }

    /// Adds those reports of `job` that go to files.
    pub fn reports(
        &mut self,
        job: &'a Job,
        report: &'a Report,
        style: Style<'a>,
    ) -> Result<(), RunError> {
        job.saved_reports().try_for_each(|(form, path)| {
            self.report(path, move |out| report.write(form, style, out))
        })
    }

    /// Adds a report, which is made while it is written. The engine has made sure that it replaces no
    /// pack.
    pub fn report(
        &mut self,
        path: &'a Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a,
    ) -> Result<(), RunError> {
        self.disk.check_output(path)?;
        self.planned.push(Planned {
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
        self.disk.check_output(path)?;
        self.has_only_reports = false;
        self.planned.push(Planned {
            path,
            content: Box::new(|out| out.write_all(bytes)),
            is_update,
        });
        Ok(())
    }

    /// Writes everything. After an error, every file is as it was.
    pub fn commit(self) -> Result<(), RunError> {
        let check_wanted = || {
            if self.disk.cancel().is_interrupted() && !self.has_only_reports {
                Err(RunError::Interrupted)
            } else {
                Ok(())
            }
        };
        for folder in self.disk.ledger.folders() {
            clear_leftovers(&folder);
        }
        let mut staging = Staging::start();
        let (streams, files): (Vec<_>, Vec<_>) = self
            .planned
            .into_iter()
            .partition(|file| is_stream(file.path));
        let mut staged = Vec::new();
        let mut updated = Vec::new();
        for file in files {
            check_wanted()?;
            let path = file.path;
            updated.extend(file.is_update.then_some(path));
            staged.push(file.stage(&mut staging).map_err(RunError::writing(path))?);
        }
        // What has gone into a pipe or a device can't be taken back, so those come as late as they
        // can.
        for file in streams {
            check_wanted()?;
            let _phase = Phase::waiting();
            let sent = File::options()
                .append(true)
                .open(file.path)
                .and_then(|stream| fill(&stream, file.content));
            sent.map_err(RunError::writing(file.path))?;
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
        staging.put_in_place(&staged)?;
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

/// Gives `file` the owner and the group of the one that it is to replace.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    // An owner can be in another group than the file, and can then do without it.
    _ = fchown(file, None, Some(old.gid()));
    if file.metadata()?.uid() == old.uid() {
        return Ok(());
    }
    let refusal = |error: io::Error| {
        io::Error::new(
            error.kind(),
            "it belongs to another user, and would become yours",
        )
    };
    fchown(file, Some(old.uid()), None).map_err(refusal)
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

impl Planned<'_> {
    fn stage(self, staging: &mut Staging) -> io::Result<Staged> {
        // Renaming over a link would cut it, so the file behind it is replaced.
        let (file, staged) = staging.create(resolve(self.path))?;
        if let Ok(old) = fs::metadata(&staged.target) {
            let kept = keep_owner(&file, &old);
            // An output belongs to whoever made it last, but a file that is edited stays its owner's.
            if self.is_update {
                kept?;
            }
            file.set_permissions(old.permissions())?;
        }
        fill(&file, self.content)?;
        file.sync_all()?;
        Ok(staged)
    }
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
