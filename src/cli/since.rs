//! `--since`: hiding the warnings and notes of the levels that a git revision has too.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Fingerprint, Level, Pack, Registry, Severity, Source};
use puzzlepipe_engine::Error;
use puzzlepipe_stages::Reader;

use crate::disk::{Disk, Revision};

/// The git revision of this name. It is opened before the run, so that a wrong name costs no search.
pub(super) fn open<'a>(name: &str, disk: &'a Disk) -> Result<Revision<'a>, Error> {
    Revision::whole(name, disk)
        .map_err(|cause| Error::usage(format!("`--since` can't use {}: {cause}", quoted(name))))
}

/// All that a file says about a level, wherever in the file it is.
fn content(level: &Level) -> (Option<Fingerprint>, String) {
    let keys: Vec<_> = level
        .extra
        .iter()
        .map(|extra| (&extra.key, extra.value.get()))
        .collect();
    let values = serde_json::json!([level.title, level.par, level.solution, level.shorter, keys]);
    (
        level.puzzle.as_ref().map(|puzzle| puzzle.fingerprint()),
        values.to_string(),
    )
}

/// For each level of `file`, whether the revision has it in the same file. `None` if the file itself is the same.
fn unchanged_levels(file: &Pack, revision: &Revision, registry: &Registry) -> Option<Vec<bool>> {
    let path: &Path = file.source.path();
    let old = Source::new(path, revision.file(path).unwrap_or_default());
    if old.text() == file.source.text() && old.binary() == file.source.binary() {
        return None;
    }
    let read = |source| Reader::like(file, registry).read(source).levels;
    let mut left = HashMap::new();
    for level in read(Arc::new(old)).iter().filter(|level| !level.damaged) {
        *left.entry(content(level)).or_insert(0_usize) += 1;
    }
    // Each old level accounts for one new one, so a further copy is new.
    let take = |level: &Level| {
        let count = left.get_mut(&content(level)).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    };
    Some(read(file.source.clone()).iter().map(take).collect())
}

/// Removes the warnings and notes of unchanged levels and files, and returns how many there were.
pub(super) fn hide_old(packs: &mut [Pack], revision: &Revision, registry: &Registry) -> usize {
    let mut hidden = 0;
    let mut hide = |diagnostics: &mut Vec<Diagnostic>| {
        hidden += diagnostics
            .extract_if(.., |found| found.severity != Severity::Error)
            .count();
    };
    for pack in packs.iter_mut().filter(|pack| pack.format.is_some()) {
        let mut unchanged = Vec::new();
        let mut is_all_unchanged = true;
        let whole = pack.as_read.is_empty().then_some(&*pack);
        for file in pack.as_read.iter().map(|file| &**file).chain(whole) {
            let levels = unchanged_levels(file, revision, registry);
            is_all_unchanged &= levels.is_none();
            unchanged.extend(levels.unwrap_or_else(|| vec![true; file.levels.len()]));
        }
        if is_all_unchanged {
            hide(&mut pack.diagnostics);
        }
        for level in &mut pack.levels {
            let place = (level.index as usize).saturating_sub(1);
            if is_all_unchanged || unchanged.get(place) == Some(&true) {
                hide(&mut level.diagnostics);
            }
        }
    }
    hidden
}
