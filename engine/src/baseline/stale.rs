//! Finds the entries of a baseline that can be removed.
//!
//! An unused entry is not always stale: the run may not have read its pack, or may not have checked
//! its code.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use puzzlepipe_api::text::{printable, quoted};
use puzzlepipe_api::{Code, Context, Pack, Run, Source, codes};

use super::{KnownDiagnostic, Suppressed};
use crate::fingerprint::{Subject, level_fingerprint};

fn is_among(codes: &[&Code], entry: &KnownDiagnostic) -> bool {
    codes.iter().any(|code| code.name == entry.code)
}

/// The fingerprints that a search could find something about in `packs`.
fn subjects_of_searches(packs: &[Pack]) -> HashSet<String> {
    let mut subjects = HashSet::new();
    for level in packs.iter().flat_map(|pack| &pack.levels) {
        if let Some(puzzle) = &level.puzzle {
            subjects.extend(
                [Subject::Puzzle, Subject::Par]
                    .map(|subject| level_fingerprint(level, puzzle, subject)),
            );
        }
    }
    subjects
}

fn is_whole(pack: &Pack) -> bool {
    !pack.damaged && pack.levels.len() >= pack.levels_read() as usize
}

impl Suppressed<'_> {
    /// The baseline as an empty pack, with a warning for each stale entry. `ran_programs` says that
    /// the run could have found codes that are in no registry.
    pub fn stale_entries(
        mut self,
        run: &Run,
        ran_programs: bool,
        context: Context,
    ) -> Option<Pack> {
        let baseline = self.baseline;
        let whole = run.packs.iter().filter(|pack| is_whole(pack));
        let whole: HashSet<String> = whole
            .map(|pack| baseline.path_of(pack, context.host))
            .collect();
        let subjects = LazyCell::new(|| subjects_of_searches(&run.packs));
        let mut gone = HashMap::new();
        let mut would_have_been_found = |entry: &KnownDiagnostic| {
            let is_gone = *gone
                .entry(entry.path.clone())
                .or_insert_with(|| baseline.is_gone(&entry.path, context.host));
            if !is_gone && !whole.contains(&entry.path) {
                false
            } else if is_among(&codes::OF_SEARCHING, entry) {
                // A longer search might find it again, as long as the level is as it was.
                !subjects.contains(&entry.fingerprint)
            } else {
                let is_foreign = context.registry.code(&entry.code).is_err();
                is_gone || is_among(&run.checked_codes, entry) || (is_foreign && ran_programs)
            }
        };
        let is_unused =
            |entry: &&KnownDiagnostic| self.unused[&*entry.code][&*entry.fingerprint].total > 0;
        let unused = baseline.file.entries.iter().filter(is_unused);
        let (judged, unjudged): (Vec<_>, Vec<_>) =
            unused.partition(|entry| would_have_been_found(entry));
        let mut take = |entry: &KnownDiagnostic| {
            let same = self
                .unused
                .get_mut(&*entry.code)?
                .get_mut(&*entry.fingerprint)?;
            same.take(Some(&entry.path)).then_some(())
        };
        // Among equal entries, assume that the unused ones are those that this run can't check.
        for entry in unjudged {
            take(entry);
        }
        let mut pack = Pack::new(Arc::new(Source::new(&baseline.path, "")));
        for entry in judged.into_iter().filter(|entry| take(entry).is_some()) {
            let level = entry
                .title
                .as_deref()
                .map(|title| format!("{} in ", quoted(title)));
            pack.diagnostics.push(codes::STALE_BASELINE.says(format!(
                "the entry for {} of {}{} suppresses nothing any more; `--update-baseline` removes it",
                quoted(&entry.code),
                level.unwrap_or_default(),
                printable(&entry.path)
            )));
        }
        (!pack.diagnostics.is_empty()).then_some(pack)
    }
}
