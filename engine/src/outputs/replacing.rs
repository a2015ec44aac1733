//! Outputs and reports whose path is that of a pack. Unless it is forced, none replaces a pack with
//! less.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::emitted::Origin;
use puzzlepipe_api::text::{PathText, count};
use puzzlepipe_api::{Context, Host, Level, Pack, PathKind, PendingFile, Run, RunError, Source};
use puzzlepipe_stages::{Reader, holds_a_pack};

use super::rewriting::{RewritingLoss, loss_in_rewriting};
use crate::report::entry::level_name;

/// What is lost of a pack when a file takes its place.
#[derive(Debug, thiserror::Error)]
enum Loss<'a> {
    #[error("it is not made from that pack")]
    OtherPack,
    #[error("{} would be left out", count(*.0, "level"))]
    Levels(usize),
    #[error("its level {0} is not in the output")]
    Level(String),
    #[error("{0}")]
    Field(&'a str),
    #[error(transparent)]
    Rewriting(RewritingLoss),
}

fn is_file(path: &Path, host: &dyn Host) -> bool {
    matches!(host.kind(path), Ok(PathKind::File(_)))
}

/// The file at `path`, which does not become an input of the run by being looked at.
fn existing(path: &Path, host: &dyn Host) -> Option<Source> {
    let source = is_file(path, host).then(|| host.read_source(path))?;
    host.pass_over(path);
    source.ok()
}

fn loss_of_input<'a>(input: &Pack, origin: &'a Origin, context: Context) -> Option<Loss<'a>> {
    let mut parts = origin.parts.iter();
    let Some(part) = parts.find(|part| Arc::ptr_eq(&part.source, &input.source)) else {
        return Some(Loss::OtherPack);
    };
    let levels = part.levels.iter();
    let kept = levels
        .filter(|level| level.index <= input.levels_read())
        .count();
    let missing = (input.levels_read() as usize).saturating_sub(kept);
    if missing > 0 {
        return Some(Loss::Levels(missing));
    }
    let in_writing = origin.dropped.as_deref().map(Loss::Field);
    if origin
        .written_into
        .as_ref()
        .is_some_and(|kept| Arc::ptr_eq(kept, &input.source))
    {
        return in_writing;
    }
    in_writing.or_else(|| {
        loss_in_rewriting(input, &origin.options, context.registry).map(Loss::Rewriting)
    })
}

/// What is lost of a pack that the run has not read. Nothing is, if that is an earlier version of
/// `file`: each of its levels is still there, by its puzzle or by its title, and it holds nothing
/// that was added by hand.
fn loss_of_neighbour(
    file: &PendingFile,
    origin: &Origin,
    context: Context,
) -> Option<Loss<'static>> {
    let old =
        existing(&file.path, context.host).filter(|old| holds_a_pack(old, context.registry))?;
    let reader = Reader::new(context.registry);
    let old = reader.read(Arc::new(old));
    let new = reader.read(Arc::new(Source::new(&file.path, &*file.bytes)));
    let puzzle = |level: &Level| Some(level.puzzle.as_ref()?.normalized().fingerprint());
    let puzzles: HashSet<_> = new.levels.iter().filter_map(puzzle).collect();
    let titles: HashSet<_> = new
        .levels
        .iter()
        .filter_map(|level| level.title.as_ref())
        .collect();
    let is_lost = |level: &&Level| {
        let has_title = level
            .title
            .as_ref()
            .is_some_and(|title| titles.contains(title));
        !has_title && puzzle(level).is_some_and(|puzzle| !puzzles.contains(&puzzle))
    };
    if let Some(level) = old.levels.iter().find(is_lost) {
        return Some(Loss::Level(level_name(level)));
    }
    let writer = context.registry.format(&origin.format).ok()?;
    if writer.traits().is_lossy || origin.written_into.is_some() && old.format == new.format {
        // Its files were never meant to be read back, or else have the comments of their mould.
        None
    } else if old.format.as_deref() == Some(&*origin.format) {
        loss_in_rewriting(&old, &origin.options, context.registry).map(Loss::Rewriting)
    } else {
        (old.format != new.format).then_some(Loss::OtherPack)
    }
}

fn refusal(path: &Path, what_it_is: &str, loss: &Loss) -> RunError {
    RunError::Usage(format!(
        "{} is {what_it_is}, and the output would replace it with less: {loss}.\n\
         Nothing was written. Name another file, or pass `--force` (in a config, `force = true`)",
        path.shown()
    ))
}

/// The paths of the files in `run` that are new versions of something it read: indexes, and packs
/// that are rewritten in place.
///
/// Fails if a pack would lose something: an input, or another pack in the folder of one. In any
/// other folder, a file that has the name of an output is taken for an earlier output.
pub fn updates(run: &Run, context: Context) -> Result<HashSet<PathBuf>, RunError> {
    let mut updates = HashSet::new();
    if run.files.is_empty() {
        return Ok(updates);
    }
    let host = context.host;
    let from_files = run
        .packs
        .iter()
        .filter(|pack| is_file(pack.source.path(), host));
    let inputs: HashMap<_, _> = from_files
        .map(|pack| (host.resolve(pack.source.path()), pack))
        .collect();
    let input_folders: HashSet<_> = inputs.keys().map(|path| path.parent()).collect();
    for file in run.files.iter().filter(|file| file.path != *"-") {
        let resolved = host.resolve(&file.path);
        let input = inputs.get(&resolved);
        let origin = run.origins.get(&file.path);
        if input.is_some()
            || origin.is_some_and(|origin| origin.is_index || origin.edited.is_some())
        {
            updates.insert(file.path.clone());
        }
        let Some(origin) =
            origin.filter(|origin| !origin.force && !origin.is_index && origin.edited.is_none())
        else {
            continue;
        };
        if let Some(input) = input {
            if let Some(loss) = loss_of_input(input, origin, context) {
                return Err(refusal(&file.path, "an input", &loss));
            }
        } else if input_folders.contains(&resolved.parent())
            && let Some(loss) = loss_of_neighbour(file, origin, context)
        {
            return Err(refusal(&file.path, "a pack beside the inputs", &loss));
        }
    }
    Ok(updates)
}

/// Fails if a report at `path` would replace a file that the run has read or, unless that is forced,
/// any other pack.
pub fn check_report_path(path: &Path, context: Context) -> Result<(), RunError> {
    let is_stream = matches!(context.host.kind(path), Ok(PathKind::Stream));
    // A terminal may well be both read and written.
    if context.host.is_input(path) && !is_stream {
        return Err(RunError::Usage(format!(
            "{} is read by this run, and a report would replace it; nothing was written",
            path.shown()
        )));
    }
    let is_pack = |source: Source| holds_a_pack(&source, context.registry);
    if context.settings.force || !existing(path, context.host).is_some_and(is_pack) {
        return Ok(());
    }
    Err(RunError::Usage(format!(
        "{} is a pack, and the report would replace it.\n\
         Nothing was written. Name another file, or pass `--force`",
        path.shown()
    )))
}
