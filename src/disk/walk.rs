//! Listing the files below a folder.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Cancel, RunError};
use walkdir::{DirEntry, WalkDir};

use super::git;
use super::links::Boundary;
use super::paths::resolve;

/// Which files of a folder to list. Hidden ones never are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Walk {
    pub folder: PathBuf,
    pub depth: usize,
    /// Whether the walk looks for packs. If so, it skips what git ignores, and logs everything that
    /// it skips.
    pub is_for_packs: bool,
}

impl Walk {
    /// The files as paths from the folder, in the order of their names. A folder that `may_enter`
    /// refuses, and a link that leads out of the project, each give an error instead.
    pub fn files(
        &self,
        cancel: &Cancel,
        may_enter: impl Fn(&Path) -> Result<(), RunError>,
    ) -> Vec<Result<PathBuf, RunError>> {
        if let Err(refusal) = may_enter(&self.folder) {
            return vec![Err(refusal)];
        }
        let root = Path::new(".").join(&self.folder);
        let below = |path: &Path| path.strip_prefix(&root).unwrap_or(path).to_owned();
        let boundary = OnceCell::new();
        let check_link = |link: &Path| boundary.get_or_init(|| Boundary::around(&root)).check(link);
        let mut ignored = HashSet::new();
        let mut ask_git = Some(PathBuf::new()).filter(|_| self.is_for_packs);
        let is_listed = |entry: &DirEntry| {
            // Git is asked about a folder only once the walk has entered it.
            if let Some(folder) = ask_git.take() {
                let found = git::ignored_below(&resolve(&root.join(&folder)));
                ignored.extend(found.into_iter().map(|path| folder.join(path)));
            }
            let path = below(entry.path());
            let reason = if entry.file_name().as_encoded_bytes().starts_with(b".") {
                "it is hidden"
            } else if ignored.contains(&path) {
                "git ignores it"
            } else {
                // Git's list stops at a link, and at another repository.
                let is_unlisted = || entry.path_is_symlink() || entry.path().join(".git").exists();
                if self.is_for_packs
                    && entry.file_type().is_dir()
                    && is_unlisted()
                    && check_link(entry.path()).is_ok()
                {
                    ask_git = Some(path);
                }
                return true;
            };
            if self.is_for_packs {
                tracing::info!("skipped {}: {reason}", self.folder.join(path).shown());
            }
            false
        };
        let walk = WalkDir::new(&root)
            .follow_links(true)
            .min_depth(1)
            .max_depth(self.depth)
            .sort_by_file_name();
        let mut files = Vec::new();
        let mut entries = walk.into_iter().filter_entry(is_listed);
        while let Some(entry) = entries.next().filter(|_| !cancel.is_interrupted()) {
            match entry {
                Ok(entry) => {
                    let path = below(entry.path());
                    let is_entered = entry.file_type().is_dir() && entry.depth() < self.depth;
                    let is_file = entry.file_type().is_file();
                    let mut allowed = Ok(());
                    if entry.path_is_symlink() && (is_file || is_entered) {
                        let link = self.folder.join(&path);
                        allowed = check_link(&link).and_then(|()| may_enter(&link));
                    }
                    if allowed.is_err() && entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                    if is_file || allowed.is_err() {
                        files.push(allowed.map(|()| path));
                    }
                }
                Err(error) => {
                    let path = self.folder.join(below(error.path().unwrap_or(&root)));
                    let path: PathBuf = path.components().collect();
                    // A link back to a folder above has no such cause, and hides no file.
                    files.extend(error.into_io_error().map(RunError::reading(path)).map(Err));
                }
            }
        }
        files
    }
}
