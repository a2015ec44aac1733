//! Keeping links that came with a checkout from leading out of it.
//!
//! A path that the user or a trusted config names may lead anywhere. A path that puzzlepipe arrives at
//! by itself, below a named folder, must stay inside that folder's repository, or inside the folder if
//! there is no repository.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use puzzlepipe_api::RunError;

use super::git::work_tree;
use super::paths::resolve;

/// The files of a repository without its `.git`, or else those of a folder.
pub(crate) struct Boundary {
    root: PathBuf,
}

impl Boundary {
    /// The repository that holds `folder`, or else `folder` itself.
    pub fn around(folder: &Path) -> Self {
        let folder = resolve(&Path::new(".").join(folder));
        Self {
            root: work_tree(&folder).unwrap_or(&folder).to_owned(),
        }
    }

    /// Whether `path`, which is absolute, lies below the root, even if it is in `.git`.
    pub(super) fn is_above(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    /// Whether `path`, which is absolute, lies inside.
    pub fn holds(&self, path: &Path) -> bool {
        // Some disks ignore letter case, and Windows ignores dots and spaces at the end of a name.
        let is_git = |part: &OsStr| {
            part.to_string_lossy()
                .trim_end_matches(['.', ' '])
                .eq_ignore_ascii_case(".git")
        };
        path.strip_prefix(&self.root)
            .is_ok_and(|below| !below.iter().any(is_git))
    }

    /// Fails if a link on the way to `path` leads outside.
    pub fn check(&self, path: &Path) -> Result<(), RunError> {
        let leads_out = |path: &Path| !self.holds(&resolve(path));
        let mut outside = path.ancestors().take_while(|path| leads_out(path));
        match outside.find(|path| path.is_symlink()) {
            Some(link) => Err(RunError::Link {
                path: link.to_owned(),
                is_folder: link.is_dir(),
            }),
            None => Ok(()),
        }
    }
}

/// The outputs that the user or the config has named.
#[derive(Default)]
pub(super) struct NamedOutputs {
    pub files: HashSet<PathBuf>,
    /// The folders below which puzzlepipe chooses the names.
    pub folders: HashSet<PathBuf>,
}

impl NamedOutputs {
    /// Fails if `path` was not named, and a link would lead it out of the folder that was.
    pub fn check(&self, path: &Path) -> Result<(), RunError> {
        if self.files.contains(path) {
            return Ok(());
        }
        let named = path.ancestors().find(|above| self.folders.contains(*above));
        // An index is written beside a named file.
        Boundary::around(named.or(path.parent()).unwrap_or(path)).check(path)
    }
}
