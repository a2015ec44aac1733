//! Joining the JSON reports of shards into the packs that one run would have had.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, list};
use puzzlepipe_api::{Diagnostic, Host, Level, Location, Pack, Registry, RunError, Source};

use super::json::{Item, LevelEntry, PackEntry, Stored, VERSION};
use super::{Failure, Summary};
use crate::versioned;

/// Why some files are not all the shards of one run.
#[derive(Debug, thiserror::Error)]
enum Mismatch<'a> {
    #[error("there is no report to merge")]
    Nothing,
    #[error("{} and {} are not shards of the same run: {difference}", one.shown(), other.shown())]
    OtherRun {
        one: &'a Path,
        other: &'a Path,
        difference: String,
    },
    #[error("shard {index}/{count} is repeated, in {} and {}", one.shown(), other.shown())]
    Repeated {
        index: u32,
        count: u32,
        one: &'a Path,
        other: &'a Path,
    },
    #[error("missing shard: {}", list(.0, 10))]
    Missing(Vec<String>),
}

/// The report of one shard. An unsharded report counts as the only shard of its run.
struct ShardReport<'a> {
    path: &'a Path,
    index: u32,
    count: u32,
    report: Stored,
}

impl<'a> ShardReport<'a> {
    fn read(path: &'a Path, host: &dyn Host) -> Result<Self, RunError> {
        let source = Source::new(
            path,
            host.read(path, u64::MAX).map_err(RunError::reading(path))?,
        );
        let unusable = |cause: &dyn std::fmt::Display| {
            RunError::Usage(format!(
                "{} is not a JSON report that can be merged: {cause}",
                path.shown()
            ))
        };
        let report: Stored =
            versioned::parse(source.text(), VERSION).map_err(|cause| unusable(&cause))?;
        if report.summary.interrupted {
            return Err(unusable(&"its run was interrupted"));
        }
        let (index, count) = report
            .shard
            .as_ref()
            .map_or((1, 1), |of| (of.shard.index, of.shard.count));
        Ok(Self {
            path,
            index,
            count,
            report,
        })
    }

    /// The reason why the two shards are from different runs, if they are.
    fn difference(&self, other: &Self) -> Option<String> {
        let [own_shard, other_shard] = [self, other].map(|part| part.report.shard.as_ref());
        let [own_inputs, other_inputs] =
            [own_shard, other_shard].map(|shard| shard.map(|shard| &shard.inputs));
        if self.count != other.count {
            return Some(format!(
                "one is of {} shards, and the other of {}",
                self.count, other.count
            ));
        }
        if own_inputs != other_inputs || self.report.packs.len() != other.report.packs.len() {
            return Some("their inputs differ".to_owned());
        }
        match [own_shard, other_shard].map(|shard| shard.and_then(|shard| shard.pipeline.as_ref()))
        {
            [Some(own), Some(other)] if own.stages != other.stages => Some(format!(
                "one ran {}, and the other {}",
                own.stages.join(" > "),
                other.stages.join(" > ")
            )),
            [Some(own), Some(other)] => (own != other).then(|| {
                "their layouts, options, budgets, severities or baselines differ".to_owned()
            }),
            // A stored report may not record its stages, and can then be compared only by its inputs.
            _ => None,
        }
    }
}

/// Checks that `parts`, which are in order, are all the shards of one run, each once.
fn check_complete<'a>(parts: &[ShardReport<'a>]) -> Result<(), Mismatch<'a>> {
    let first = parts.first().ok_or(Mismatch::Nothing)?;
    let count = first.count;
    let has_recipe = |part: &&ShardReport| {
        part.report
            .shard
            .as_ref()
            .is_some_and(|of| of.pipeline.is_some())
    };
    let one = parts.iter().find(has_recipe).unwrap_or(first);
    for other in parts {
        if let Some(difference) = one.difference(other) {
            return Err(Mismatch::OtherRun {
                one: one.path,
                other: other.path,
                difference,
            });
        }
    }
    if let Some([one, other]) = parts
        .array_windows()
        .find(|[one, other]| one.index == other.index)
    {
        return Err(Mismatch::Repeated {
            index: one.index,
            count,
            one: one.path,
            other: other.path,
        });
    }
    let is_missing = |index: &u32| {
        parts
            .binary_search_by_key(index, |part| part.index)
            .is_err()
    };
    let missing: Vec<_> = (1..=count)
        .filter(is_missing)
        .take(100)
        .map(|index| format!("{index}/{count}"))
        .collect();
    if missing.is_empty() {
        Ok(())
    } else {
        Err(Mismatch::Missing(missing))
    }
}

fn diagnostic(item: Item) -> Diagnostic {
    let mut diagnostic = Diagnostic::foreign(&item.code, item.severity, item.message);
    if let (Some(line), Some(column)) = (item.line, item.column) {
        let excerpt = item.excerpt.unwrap_or_default();
        let excerpt_column = item.excerpt_column.unwrap_or(1);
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
    let diagnostic = item
        .help
        .into_iter()
        .fold(diagnostic, Diagnostic::with_help);
    item.detail
        .into_iter()
        .fold(diagnostic, Diagnostic::with_detail)
}

fn pack(mut entry: PackEntry<Vec<LevelEntry>>, registry: &Registry) -> Result<Pack, RunError> {
    let game = entry
        .game
        .map(|name| registry.game(&name))
        .transpose()
        .map_err(RunError::Usage)?;
    let mut pack = Pack::new(Arc::new(Source::new(entry.path, "")));
    pack.format = entry.format;
    pack.game = game.map(|game| game.info);
    pack.diagnostics = entry.diagnostics.into_iter().map(diagnostic).collect();
    entry
        .levels
        .sort_by_key(|level| level.for_merge.as_ref().map(|more| more.position));
    for entry in entry.levels {
        let mut level = Level::default();
        level.index = entry.index;
        level.title = entry.title.map(Into::into);
        level.par = entry.par;
        level.outcome = entry.outcome.map(|outcome| Box::new(outcome.into_owned()));
        level.analysis = entry
            .analysis
            .map(|analysis| Box::new(analysis.into_owned()));
        level.diagnostics = entry.diagnostics.into_iter().map(diagnostic).collect();
        if let Some(more) = entry.for_merge {
            level.puzzle = more
                .puzzle
                .zip(game)
                .and_then(|(json, game)| (game.read)(&json.to_string()).ok());
            level.solution = more.solution;
        }
        pack.levels.push(level);
    }
    Ok(pack)
}

/// The run that the shards make up.
pub struct Merged {
    /// The packs of all shards.
    pub packs: Vec<Pack>,
    /// The totals of all shards.
    pub summary: Summary,
    /// What went wrong in any shard.
    pub failures: Vec<Failure>,
}

/// Joins the reports at `paths`, which must be all the shards of one run.
pub fn merge(paths: &[PathBuf], registry: &Registry, host: &dyn Host) -> Result<Merged, RunError> {
    let mut parts = paths
        .iter()
        .map(|path| ShardReport::read(path, host))
        .collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| part.index);
    check_complete(&parts).map_err(|mismatch| RunError::Usage(mismatch.to_string()))?;
    let mut of_run = Summary::default();
    let mut failures = Vec::new();
    let mut entries: Vec<PackEntry<Vec<LevelEntry>>> = Vec::new();
    for ShardReport { mut report, .. } in parts {
        of_run.baselined = of_run.baselined.saturating_add(report.summary.baselined);
        of_run.unread = of_run.unread.max(report.summary.unread);
        of_run.unfinished |= report.summary.unfinished;
        report
            .failures
            .retain(|failure| !failures.contains(failure));
        failures.extend(report.failures);
        if entries.is_empty() {
            entries = report.packs;
            continue;
        }
        for (whole, mut part) in entries.iter_mut().zip(report.packs) {
            part.diagnostics
                .retain(|item| !whole.diagnostics.contains(item));
            whole.diagnostics.extend(part.diagnostics);
            whole.levels.extend(part.levels);
        }
    }
    if failures.is_empty() && !of_run.is_complete() {
        failures.push(Failure::new("a shard could not read all of its inputs"));
    }
    let packs = entries
        .into_iter()
        .map(|entry| pack(entry, registry))
        .collect::<Result<Vec<_>, _>>()?;
    let Summary {
        levels,
        errors,
        warnings,
        undecided,
        ..
    } = Summary::of(&packs);
    Ok(Merged {
        packs,
        summary: Summary {
            undecided,
            levels,
            errors,
            warnings,
            ..of_run
        },
        failures,
    })
}
