//! Joining the JSON reports of shards into the packs that one run would have had.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::text::list;
use puzzlepipe_api::{Diagnostic, Level, Location, Pack, Registry, RunError, Source};

use super::Summary;
use super::json::{Item, LevelEntry, PackEntry, Stored, VERSION};

fn read(path: &Path) -> Result<Stored, RunError> {
    let source = Source::new(path, std::fs::read(path).map_err(RunError::reading(path))?);
    let unusable = |cause: String| {
        RunError::Usage(format!("{} is not a JSON report that can be merged: {cause}", path.display()))
    };
    let report: Stored = serde_json::from_str(source.text()).map_err(|error| unusable(error.to_string()))?;
    match report {
        _ if report.version != VERSION => {
            Err(unusable(format!("it is version {}, and this puzzlepipe reads {VERSION}", report.version)))
        }
        _ if report.summary.interrupted => Err(unusable("its run was interrupted".to_owned())),
        _ => Ok(report),
    }
}

/// Checks that `reports` are all the shards of one run, each once. An unsharded report is the only shard of its run.
fn check_complete(reports: &[(&PathBuf, Stored)]) -> Result<(), String> {
    let number =
        |report: &Stored| report.shard.as_ref().map_or((1, 1), |of| (of.shard.index, of.shard.count));
    let run = |report: &Stored| {
        (number(report).1, report.shard.as_ref().map(|of| of.inputs.clone()), report.packs.len())
    };
    let Some((first_path, first)) = reports.first() else {
        return Err("there is no report to merge".to_owned());
    };
    let total = number(first).1;
    if let Some((path, _)) = reports.iter().find(|(_, report)| run(report) != run(first)) {
        return Err(format!(
            "{} and {} are not shards of the same run",
            first_path.display(),
            path.display()
        ));
    }
    if let Some([(one, report), (other, _)]) =
        reports.array_windows().find(|[a, b]| number(&a.1) == number(&b.1))
    {
        return Err(format!(
            "shard {}/{total} is repeated, in {} and {}",
            number(report).0,
            one.display(),
            other.display()
        ));
    }
    let is_given = |index: &u32| reports.binary_search_by_key(index, |(_, report)| number(report).0).is_ok();
    let missing: Vec<_> = (1..=total)
        .filter(|index| !is_given(index))
        .take(100)
        .map(|index| format!("{index}/{total}"))
        .collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("missing shard: {}", list(missing, 10))) }
}

fn diagnostic(item: Item) -> Diagnostic {
    let mut diagnostic = Diagnostic::foreign(&item.code, item.severity, item.message);
    if let (Some(line), Some(column)) = (item.line, item.column) {
        let (excerpt, excerpt_column) = (item.excerpt.unwrap_or_default(), item.excerpt_column.unwrap_or(1));
        let end_column = item.end_column.unwrap_or(column);
        diagnostic = diagnostic.located(Location {
            line,
            column,
            end_column,
            excerpt,
            excerpt_column,
            file: item.file,
        });
    }
    item.detail.into_iter().fold(diagnostic, Diagnostic::with_detail)
}

fn pack(mut entry: PackEntry<Vec<LevelEntry>>, registry: &Registry) -> Result<Pack, String> {
    let game = entry.game.map(|name| registry.game(&name)).transpose()?;
    let mut pack = Pack::new(Arc::new(Source::new(entry.path, "")));
    (pack.format, pack.game) = (entry.format, game.map(|game| game.info));
    pack.diagnostics = entry.diagnostics.into_iter().map(diagnostic).collect();
    entry.levels.sort_by_key(|level| level.for_merge.as_ref().map(|more| more.position));
    for entry in entry.levels {
        let mut level = Level::default();
        (level.index, level.title, level.par) = (entry.index, entry.title.map(Into::into), entry.par);
        level.outcome = entry.outcome.map(|outcome| Box::new(outcome.into_owned()));
        level.diagnostics = entry.diagnostics.into_iter().map(diagnostic).collect();
        if let Some(more) = entry.for_merge {
            level.puzzle =
                more.puzzle.zip(game).and_then(|(json, game)| (game.from_json)(&json.to_string()).ok());
            level.solution = more.solution;
        }
        pack.levels.push(level);
    }
    Ok(pack)
}

/// The packs and the summary of the whole run.
pub(crate) fn merge(paths: &[PathBuf], registry: &Registry) -> Result<(Vec<Pack>, Summary), RunError> {
    let mut reports =
        paths.iter().map(|path| Ok((path, read(path)?))).collect::<Result<Vec<_>, RunError>>()?;
    reports.sort_by_key(|(_, report)| report.shard.as_ref().map(|of| of.shard.index));
    check_complete(&reports).map_err(RunError::Usage)?;
    let baselined = reports.iter().map(|(_, report)| report.summary.baselined).fold(0, usize::saturating_add);
    let unread = reports.iter().map(|(_, report)| report.summary.unread).fold(0, usize::max);
    let joined = reports.into_iter().map(|(_, report)| report.packs).reduce(|mut all, shard| {
        for (whole, mut part) in all.iter_mut().zip(shard) {
            part.diagnostics.retain(|item| !whole.diagnostics.contains(item));
            whole.diagnostics.extend(part.diagnostics);
            whole.levels.extend(part.levels);
        }
        all
    });
    let packs = joined
        .into_iter()
        .flatten()
        .map(|entry| pack(entry, registry))
        .collect::<Result<Vec<_>, _>>()
        .map_err(RunError::Usage)?;
    let summary = Summary { baselined, unread, ..Summary::of(&packs) };
    Ok((packs, summary))
}
