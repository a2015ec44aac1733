//! Prevents a pack with an error from being written.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use puzzlepipe_api::pending::{HeldBackBy, WrittenInput, WrittenLevel};
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Diagnostic, Level, Pack, PendingFile, Run, Severity, Source, codes};

/// The errors of one input.
#[derive(Default)]
struct Errors<'a> {
    of_pack: Vec<&'a Diagnostic>,
    /// By the level's index.
    of_levels: HashMap<u32, (&'a Level, Vec<&'a Diagnostic>)>,
}

impl<'a> Errors<'a> {
    fn of(pack: &'a Pack) -> Self {
        let mut errors = Self::default();
        for (level, diagnostic) in pack.all_diagnostics() {
            // A failure to make one output does not affect another.
            let is_about_output = diagnostic.is_any(&[&codes::UNWRITABLE, &codes::NOT_WRITTEN]);
            if diagnostic.severity != Severity::Error || is_about_output {
                continue;
            }
            match level {
                Some(level) => errors
                    .of_levels
                    .entry(level.index)
                    .or_insert((level, Vec::new()))
                    .1
                    .push(diagnostic),
                None => errors.of_pack.push(diagnostic),
            }
        }
        errors
    }

    fn is_empty(&self) -> bool {
        self.of_pack.is_empty() && self.of_levels.is_empty()
    }

    /// Whether one of these errors would be in the output file.
    fn reach(&self, part: &WrittenInput, skips_unreadable: bool) -> bool {
        let is_skipped = |error: &Diagnostic| {
            skips_unreadable && error.is_any(&[&codes::SYNTAX, &codes::LIMIT_EXCEEDED])
        };
        let is_bad = |written: &WrittenLevel| {
            self.of_levels
                .get(&written.index)
                .is_some_and(|(level, errors)| {
                    let is_repaired = written.has_found_solution && !level.lacks_its_rule();
                    !is_repaired || errors.iter().any(|error| !error.is_about_answer())
                })
        };
        self.of_pack.iter().any(|error| !is_skipped(error)) || part.levels.iter().any(is_bad)
    }
}

/// Removes the files that would contain an error from `run`, and returns them.
pub fn hold_back(run: &mut Run) -> Vec<PendingFile> {
    if run.files.is_empty() {
        return Vec::new();
    }
    let errors: HashMap<*const Source, Errors> = run
        .packs
        .iter()
        .map(|pack| (Arc::as_ptr(&pack.source), Errors::of(pack)))
        .collect();
    let errors_of = |source: &Arc<Source>| errors.get(&Arc::as_ptr(source));
    let has_errors = |file: &mut PendingFile| match &file.held_back_by {
        HeldBackBy::Nothing => false,
        HeldBackBy::ErrorsIn {
            parts,
            skips_unreadable,
        } => parts.iter().any(|part| {
            errors_of(&part.source).is_some_and(|errors| errors.reach(part, *skips_unreadable))
        }),
        HeldBackBy::AnyError => errors_of(&file.from).is_some_and(|errors| !errors.is_empty()),
    };
    run.files.extract_if(.., has_errors).collect()
}

/// Reports in each pack which of its files were not written.
pub fn report_held_back(files: &[PendingFile], packs: &mut [Pack]) {
    let mut by_source: HashMap<_, _> = packs
        .iter_mut()
        .map(|pack| (Arc::as_ptr(&pack.source), pack))
        .collect();
    let mut reported = HashSet::new();
    for file in files.iter().filter(|file| reported.insert(&file.path)) {
        let name = if file.path == *"-" {
            "the output".into()
        } else {
            file.path.shown()
        };
        if let Some(pack) = by_source.get_mut(&Arc::as_ptr(&file.from)) {
            let message =
                format!("{name} was not written, because of the errors in what it is made from");
            pack.diagnostics.push(codes::NOT_WRITTEN.says(message));
        }
    }
}
