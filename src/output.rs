//! Writing files so that a failure leaves the old ones as they were.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, path};

use puzzlepipe_api::{PendingFile, Run, RunError, codes};
use puzzlepipe_stages::temporary_beside;

/// Held while temporary files exist, so that the process is not ended under them.
pub(crate) fn lock() -> MutexGuard<'static, ()> {
    static WRITING: Mutex<()> = Mutex::new(());
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn is_stdout(path: &Path) -> bool {
    path == "-"
}

/// One spelling for all ways to name a file that may not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

/// `path` as seen from the folder `from`, with `/` between its parts.
pub(crate) fn relative(path: &Path, from: &Path) -> String {
    let relative = pathdiff::diff_paths(resolved(path), resolved(from)).unwrap_or_else(|| path.to_owned());
    relative.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// Refuses two outputs with one path. Letter case is ignored, as it is on many disks.
pub(crate) fn check_distinct<'a>(
    files: &'a [PendingFile],
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<(), RunError> {
    let emitted = files.iter().map(|file| (&*file.path, file.from.path().display().to_string()));
    let mut owners = HashMap::new();
    for (path, owner) in
        emitted.chain(others.into_iter().map(|path| (path, "a report or baseline".to_owned())))
    {
        let key =
            if is_stdout(path) { "-".to_owned() } else { resolved(path).to_string_lossy().to_lowercase() };
        if let Some(first) = owners.insert(key, owner.clone()) {
            let path = if is_stdout(path) { "standard output".into() } else { path.to_string_lossy() };
            return Err(RunError::Usage(format!(
                "{first} and {owner} would both be written to {path}; nothing was written"
            )));
        }
    }
    Ok(())
}

/// Reports each emitted file that differs from the one on disk.
pub(crate) fn report_out_of_date(run: &mut Run) {
    for file in run.files.iter().filter(|file| !is_stdout(&file.path)) {
        let state = match fs::read(&file.path) {
            Ok(bytes) if bytes == file.bytes => continue,
            Ok(_) => "out of date",
            Err(_) => "missing",
        };
        if let Some(pack) = run.packs.iter_mut().find(|pack| Arc::ptr_eq(&pack.source, &file.from)) {
            pack.diagnostics.push(codes::OUT_OF_DATE.says(format!("{} is {state}", file.path.display())));
        }
    }
}

/// Writes to standard output. A closed pipe is no error: the reader has what it wanted.
pub(crate) fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), RunError> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(RunError::writing("standard output")(error))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print(text: &str) -> Result<(), RunError> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}

/// Files that have been written beside their targets. Dropping them leaves no trace.
pub(crate) struct Staged {
    renames: Vec<(tempfile::TempPath, PathBuf)>,
    _lock: MutexGuard<'static, ()>,
}

impl Staged {
    pub fn new() -> Self {
        Self { renames: Vec::new(), _lock: lock() }
    }

    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), RunError> {
        let stage = || {
            let existing = fs::metadata(path).ok();
            if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
                // A device or a pipe can't be replaced, and a folder fails here.
                let mut out = BufWriter::new(fs::OpenOptions::new().write(true).open(path)?);
                return write(&mut out).and_then(|()| out.flush());
            }
            // Renaming over a link would cut it, so the file behind it is replaced.
            let target = resolved(path);
            let mut out = BufWriter::with_capacity(1 << 16, temporary_beside(&target)?);
            write(&mut out)?;
            let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.as_file().sync_all()?;
            self.renames.push((file.into_temp_path(), target));
            Ok(())
        };
        stage().map_err(RunError::writing(path))
    }

    /// Puts every file in its place.
    pub fn commit(self) -> Result<(), RunError> {
        self.renames.into_iter().try_for_each(|(file, path)| {
            file.persist(&path).map_err(|failure| RunError::writing(path)(failure.error))
        })
    }
}

/// Writes all of the files, or none if one fails or the run is interrupted.
pub(crate) fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<(), RunError> {
    let (to_print, to_save): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| is_stdout(path));
    let mut staged = Staged::new();
    for (path, bytes) in to_save {
        staged.add(path, |out| out.write_all(bytes))?;
        if puzzlepipe_api::interrupted() {
            return Ok(());
        }
    }
    staged.commit()?;
    to_print.into_iter().try_for_each(|(_, bytes)| {
        if bytes.contains(&0) && io::IsTerminal::is_terminal(&io::stdout()) {
            return Err(RunError::Usage(
                "the output is binary and would garble the terminal; name a file with `-o`".to_owned(),
            ));
        }
        to_stdout(|out| out.write_all(bytes))
    })
}
