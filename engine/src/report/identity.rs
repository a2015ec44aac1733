//! The identifiers by which code scanners track a file and a diagnostic between runs.

use std::path::{Path, PathBuf};

use puzzlepipe_api::Host;
use rustc_hash::FxHashMap;

use super::entry::Finding;
use super::summary::Failure;
use crate::fingerprint::{Subject, fingerprint, short_hash};
use crate::paths::relative;

pub(super) struct Identities<'a> {
    host: &'a dyn Host,
    paths: FxHashMap<PathBuf, String>,
    /// How often each fingerprint has been given.
    given: FxHashMap<String, u32>,
}

impl<'a> Identities<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            paths: FxHashMap::default(),
            given: FxHashMap::default(),
        }
    }

    /// `path` as seen from the working folder.
    pub fn path(&mut self, path: &Path) -> &str {
        self.paths
            .entry(path.to_owned())
            .or_insert_with(|| relative(path, Path::new("."), self.host))
    }

    /// Scanners want a file for everything, so a failure that has none is put at the working
    /// folder.
    pub fn path_of_failure(&mut self, failure: &Failure) -> String {
        failure
            .path
            .as_ref()
            .map_or(".", |path| self.path(Path::new(path)))
            .to_owned()
    }

    /// A hash that stays the same when lines move. Equal diagnostics in one file are distinguished
    /// by their order.
    pub fn fingerprint(&mut self, entry: Finding) -> String {
        let Finding {
            pack,
            level,
            diagnostic,
        } = entry;
        // A merged report has no source text by which to know an unreadable level.
        let readable = level.filter(|level| level.puzzle.is_some());
        let subject = fingerprint(&pack.source, readable, diagnostic, Subject::of(diagnostic));
        let path = self.path(pack.source.path());
        let hashed = format!("{path} {} {subject}", diagnostic.code);
        self.unique(&hashed)
    }

    pub fn unique(&mut self, text: &str) -> String {
        let times = self.given.entry(short_hash(text)).or_default();
        *times += 1;
        short_hash(&format!("{text} {times}"))
    }
}
