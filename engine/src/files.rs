//! Hosts whose files are in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Access, Cancel, Host, Isolated, PathKind, ProgramError, RunError};

/// Files in memory, for running a pipeline on text or bytes that you already have. It runs no
/// program and keeps no cache.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<PathBuf, Vec<u8>>);

impl Files {
    /// Creates an empty set of files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. Its folders need not be added.
    pub fn with(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(self.resolve(path.as_ref()), content.into());
        self
    }
}

impl Host for Files {
    fn check_access(&self, access: Access) -> Result<(), RunError> {
        match access {
            Access::Run(program) => Err(RunError::Usage(format!(
                "the config would run {}, and no program can be run here",
                quoted(program)
            ))),
            _ => Ok(()),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let path = self.resolve(path);
        if let Some(bytes) = self.0.get(&path) {
            Ok(PathKind::File(bytes.len() as u64))
        } else if self.0.keys().any(|file| file.starts_with(&path)) {
            Ok(PathKind::Folder)
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        let folder = self.resolve(folder);
        let is_visible = |file: &&Path| {
            file.iter()
                .all(|part| !part.as_encoded_bytes().starts_with(b"."))
        };
        let below = self
            .0
            .keys()
            .filter_map(|file| file.strip_prefix(&folder).ok())
            .filter(is_visible);
        below
            .filter(|file| (1..=depth).contains(&file.iter().count()))
            .map(|file| Ok(file.to_owned()))
            .collect()
    }

    fn read(&self, path: &Path, max: u64) -> io::Result<Vec<u8>> {
        let bytes = self
            .0
            .get(&self.resolve(path))
            .ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..max.min(bytes.len() as u64) as usize].to_vec())
    }
}

/// A host with the files of a request, and the clock and threads of another host. A run on it can
/// read no other file, and can name no output outside its own folder.
pub struct Sandbox<'a> {
    /// The only files that can be read.
    pub files: Files,
    /// The host for the clock and the threads. It is never asked for a file or a program.
    pub outer: &'a dyn Host,
}

impl Host for Sandbox<'_> {
    fn check_access(&self, access: Access) -> Result<(), RunError> {
        let is_below = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        match access {
            Access::Read(path) | Access::Write(path) | Access::WriteBelow(path)
                if !path.components().all(is_below) =>
            {
                Err(RunError::Forbidden {
                    path: path.to_owned(),
                    reason: "is outside of the files of the request".to_owned(),
                })
            }
            _ => self.files.check_access(access),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        self.files.kind(path)
    }

    fn files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        self.files.files_in(folder, depth)
    }

    fn read(&self, path: &Path, max: u64) -> io::Result<Vec<u8>> {
        self.files.read(path, max)
    }

    fn run_isolated(&self, task: Isolated) -> Option<Result<Vec<u8>, ProgramError>> {
        self.outer.run_isolated(task)
    }

    fn now(&self) -> Duration {
        self.outer.now()
    }

    fn with_threads(&self, work: &mut (dyn FnMut() + Send)) {
        self.outer.with_threads(work);
    }

    fn free_memory(&self) -> Option<u64> {
        self.outer.free_memory()
    }

    fn cancel(&self) -> &Cancel {
        self.outer.cancel()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_follow_from_the_paths_of_the_files() {
        let files = Files::new()
            .with("./a/one", "1")
            .with("a/b/two", "")
            .with("a/.hidden", "");
        let listed = |depth| {
            files
                .files_in(Path::new("a"), depth)
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
        };
        assert_eq!(listed(1), [Path::new("one")]);
        assert_eq!(listed(2), [Path::new("b/two"), Path::new("one")]);
        assert_eq!(files.kind(Path::new("a/b")).unwrap(), PathKind::Folder);
        assert!(files.kind(Path::new("b")).is_err());
    }
}
