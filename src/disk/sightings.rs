//! All that a run has looked at, so that `--watch` can tell when another run would differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use notify::RecursiveMode;

use super::paths::resolve;
use super::walk::Walk;

#[derive(Default)]
struct Seen {
    /// Each file with the hash of its bytes; `None` if it was missing.
    files: BTreeMap<PathBuf, Option<blake3::Hash>>,
    /// The files in each folder, down to some depth.
    listings: BTreeMap<Walk, BTreeSet<PathBuf>>,
    /// The run's own outputs, which are no reason to run again.
    written: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub(super) struct Sightings(Mutex<Seen>);

fn digest(path: &Path) -> Option<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    Some(
        hasher
            .update_reader(std::fs::File::open(path).ok()?)
            .ok()?
            .finalize(),
    )
}

impl Sightings {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a file that is about to be read. A pipe can't be read twice, and is left out.
    pub fn add_file(&self, path: &Path) {
        if path != "-" && (path.is_file() || !path.exists()) {
            let digest = digest(path);
            self.seen().files.entry(resolve(path)).or_insert(digest);
        }
    }

    pub fn add_listing(&self, walk: Walk, files: BTreeSet<PathBuf>) {
        self.seen().listings.entry(walk).or_insert(files);
    }

    /// Records that the run has written `path`, which is resolved.
    pub fn add_output(&self, path: &Path) {
        let mut seen = self.seen();
        seen.files
            .entry(path.to_owned())
            .and_modify(|known| *known = digest(path));
        seen.written.insert(path.to_owned());
    }

    /// The folders in which a change could matter. Editors replace a file, so its folder is watched
    /// and not itself.
    pub fn folders(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        let seen = self.seen();
        let nearest = |path: &Path| {
            path.ancestors()
                .find(|folder| folder.is_dir())
                .map(Path::to_owned)
        };
        let of_files = seen.files.keys().filter_map(|file| nearest(file));
        let mut folders: BTreeMap<_, _> = of_files
            .map(|folder| (folder, RecursiveMode::NonRecursive))
            .collect();
        for Walk { folder, depth, .. } in seen.listings.keys() {
            if let Some(folder) = nearest(&resolve(&Path::new(".").join(folder))) {
                let mode = folders.entry(folder).or_insert(RecursiveMode::NonRecursive);
                if *depth > 1 {
                    *mode = RecursiveMode::Recursive;
                }
            }
        }
        folders
    }

    /// Whether a file has changed, or `list` now gives other files for a folder.
    pub fn is_outdated(&self, list: impl Fn(&Walk) -> BTreeSet<PathBuf>) -> bool {
        let seen = self.seen();
        let has_other_files = |(walk, files): (&Walk, &BTreeSet<PathBuf>)| {
            let now = list(walk);
            now.symmetric_difference(files)
                .any(|file| !seen.written.contains(&resolve(&walk.folder.join(file))))
        };
        let is_changed =
            |(path, then): (&PathBuf, &Option<_>)| path.is_dir() || digest(path) != *then;
        seen.files.iter().any(is_changed) || seen.listings.iter().any(has_other_files)
    }
}
