//! Listing the files below a folder.

use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Cancel, RunError};
use walkdir::{DirEntry, WalkDir};

use super::git::Ignores;
use super::paths::resolve;

/// Which files of a folder to list. Hidden ones never are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Walk {
    pub folder: PathBuf,
    pub depth: usize,
    /// Whether it looks for packs. It then leaves out what git ignores, and traces all that it
    /// leaves out.
    pub is_for_packs: bool,
}

impl Walk {
    /// The files as paths from the folder, in the order of their names. It enters no folder that
    /// `may_enter` refuses, and gives that refusal in its place.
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
        let resolved = resolve(&root);
        let mut ignores = Ignores::default();
        // Whoever names an ignored folder wants what is in it.
        let heeds_git = self.is_for_packs && !ignores.has(&resolved, true);
        let is_listed = |entry: &DirEntry| {
            let path = below(entry.path());
            let reason = if entry.file_name().as_encoded_bytes().starts_with(b".") {
                "it is hidden"
            } else if heeds_git && ignores.has(&resolved.join(&path), entry.file_type().is_dir()) {
                "git ignores it"
            } else {
                return true;
            };
            if self.is_for_packs {
                tracing::info!("passed over {}: {reason}", self.folder.join(path).shown());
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
                Ok(entry) if entry.file_type().is_file() => files.push(Ok(below(entry.path()))),
                Ok(entry)
                    if entry.file_type().is_dir()
                        && entry.path_is_symlink()
                        && entry.depth() < self.depth =>
                {
                    if let Err(refusal) = may_enter(&self.folder.join(below(entry.path()))) {
                        files.push(Err(refusal));
                        entries.skip_current_dir();
                    }
                }
                Ok(_) => {}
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
