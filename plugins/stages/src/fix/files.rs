//! The new versions of the files that `fix` changes.

use std::sync::Arc;

use itertools::Itertools;
use puzzlepipe_api::pending::{Edited, HeldBackBy};
use puzzlepipe_api::text::{PathText, count, printable};
use puzzlepipe_api::{
    Change, Context, Diagnostic, Field, Level, Output, Pack, PendingFile, RunError, Span, codes,
};

use super::moves::Move;
use crate::writer::{self, Base, Plan};

/// A file with its new levels.
pub(super) struct NewFile {
    pub pending: PendingFile,
    /// The pack that the new bytes read back as.
    pub read_back: Pack,
}

fn log_line(step: &Move, change: &Change, rule: Option<&str>) -> String {
    let old = &step.from.file.levels[step.from.place];
    let moves = |text: &str| {
        old.puzzle
            .as_ref()
            .and_then(|puzzle| puzzle.count_moves(text).ok())
            .unwrap_or(0)
    };
    let rule = rule
        .map(|rule| format!(" under the {rule} rule"))
        .unwrap_or_default();
    let field = |(field, text): &(Field, String)| match field {
        Field::Title => "new title".to_owned(),
        Field::Par => format!("new {} {text}", change.par_key.as_deref().unwrap_or("par")),
        _ => format!("new solution of {}{rule}", count(moves(text), "move")),
    };
    let keys = change
        .keys
        .iter()
        .map(|extra| format!("new {} {}", extra.key, extra.value));
    let place = match Arc::ptr_eq(&step.from.file, &step.to.file) {
        true => format!("now level {}", step.number),
        false => format!("now in {}", step.to.file.source.path().portable()),
    };
    let what = change
        .fields
        .iter()
        .map(field)
        .chain(keys)
        .chain((!step.stays()).then_some(place))
        .join(" and ")
        .replace(" and new ", " and ");
    let title = old
        .title
        .as_ref()
        .map(|title| format!(" {title}"))
        .unwrap_or_default();
    format!(
        "{}: {}",
        step.from.file.source.path().shown(),
        printable(&format!("level {}{title}: {what}", old.index))
    )
}

/// The file that all of `steps` lead into, or why it can't be written.
pub(super) fn new_file(
    steps: &[(&Move, &Change)],
    context: Context,
) -> Result<Result<NewFile, Diagnostic>, RunError> {
    let (file, target) = (&steps[0].0.from.file, &steps[0].0.to.file.source);
    let format = context
        .registry
        .format(file.format.as_deref().unwrap_or_default())
        .map_err(RunError::Usage)?;
    let mut wanted = Pack::clone(file);
    let mut base = Base::new(file, (0..file.levels.len()).map(Some).collect());
    for (step, change) in steps {
        let level = &mut wanted.levels[step.to.place];
        *level = file.levels[step.from.place].clone();
        change.apply(level);
        level.index = step.to.place as u32 + 1;
        base.homes[step.to.place] = Some(step.from.place);
    }
    let plan = Plan {
        path: target.path(),
        format,
        pack: &wanted,
        base: Some(base),
    };
    let mut out = Output::default();
    let written = writer::write(plan, context, &mut out)?;
    let problem = out
        .diagnostics
        .iter()
        .find(|(_, found)| found.is_any(&[&codes::UNWRITABLE, &codes::DATA_DROPPED]));
    let (None, Some(bytes), Some(read_back)) = (problem, out.bytes(), written.read_back) else {
        let level = problem
            .and_then(|(index, _)| *index)
            .map(|index| format!("level {index}: "))
            .unwrap_or_default();
        let cause = problem.map_or("its encoding lacks a character", |(_, found)| {
            &found.message
        });
        let help =
            "`convert --solve --to FORMAT` writes the pack from scratch, with found solutions.";
        return Ok(Err(codes::NOT_WRITTEN
            .says(format!("the file was not fixed: {level}{cause}"))
            .with_help(help)));
    };
    let edits = written.edits.filter(|_| Arc::ptr_eq(&file.source, target));
    let rule_of = |step: &Move| read_back.levels.get(step.to.place)?.puzzle.as_ref()?.rule();
    let mut pending = PendingFile::new(target.path(), bytes, target.clone());
    // Repairs are written even if the file has other errors.
    pending.held_back_by = HeldBackBy::Nothing;
    pending.is_update = true;
    pending.edited = Some(Edited {
        before: target.clone(),
        edits: edits.unwrap_or_else(|| writer::difference(target, &read_back.source)),
        log: steps
            .iter()
            .map(|(step, change)| log_line(step, change, rule_of(step)))
            .collect(),
    });
    Ok(Ok(NewFile { pending, read_back }))
}

/// Moves the diagnostics of `level` from its spans in the old file to the spans of `after`.
pub(super) fn relocate(level: &mut Level, before: &Level, after: &Level) {
    let is_still_said = |old: &Diagnostic| {
        after
            .diagnostics
            .iter()
            .any(|new| new.message == old.message)
    };
    level
        .diagnostics
        .retain(|old| !before.diagnostics.contains(old) || is_still_said(old));
    let parts = |level: &Level| {
        [
            level.spans.solution,
            level.spans.shorter,
            level.spans.par,
            level.spans.title,
            level.spans.puzzle,
            level.spans.level,
        ]
    };
    let pairs = parts(before)
        .into_iter()
        .zip(parts(after))
        .filter_map(|(old, new)| Some((old?.range(), new?)))
        .collect_vec();
    for diagnostic in &mut level.diagnostics {
        let moved = |span: Span| {
            let span = span.range();
            let (old, new) = pairs
                .iter()
                .find(|(old, _)| (old.start..=old.end).contains(&span.start))?;
            Some(new.narrow(
                (span != *old).then(|| Span::new(span.start - old.start..span.end - old.start)),
            ))
        };
        diagnostic.span = diagnostic
            .span
            .and_then(moved)
            .or(diagnostic.span.and(after.spans.level));
    }
    level.spans = after.spans;
    level.index = after.index;
}
