//! Prevents an output from replacing a pack if data would be lost, unless the user forces it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::pending::WrittenInput;
use puzzlepipe_api::text::{PathText, count, quoted};
use puzzlepipe_api::{Context, Format, Host, Level, Pack, PathKind, Source, WriteOptions};

use super::rewriting::{RewritingLoss, loss_in_rewriting};
use crate::{Reader, holds_a_pack};

/// A finished output file, and how it was made.
pub(crate) struct Replacement<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub format: &'a dyn Format,
    pub options: &'a WriteOptions,
    /// The inputs that the file was made from.
    pub parts: &'a [WrittenInput],
    /// The first thing that the format could not hold.
    pub dropped: Option<&'a str>,
    /// The file whose text was kept.
    pub written_into: Option<&'a Arc<Source>>,
}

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

fn loss_of_input<'a>(input: &Pack, origin: &Replacement<'a>, context: Context) -> Option<Loss<'a>> {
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
    let in_writing = origin.dropped.map(Loss::Field);
    if origin
        .written_into
        .is_some_and(|kept| Arc::ptr_eq(kept, &input.source))
    {
        return in_writing;
    }
    in_writing
        .or_else(|| loss_in_rewriting(input, origin.options, context.registry).map(Loss::Rewriting))
}

/// What would be lost from a pack that the run has not read. Nothing is lost if that pack is an
/// earlier version of the output: each of its levels is still there, by puzzle or by title, and
/// nothing was added to it by hand.
fn loss_of_neighbour(origin: &Replacement, context: Context) -> Option<Loss<'static>> {
    let old = context
        .host
        .look_at(origin.path)
        .filter(|old| holds_a_pack(old, context.registry))?;
    let reader = Reader::for_file(
        &context.host.resolve(origin.path),
        &context.settings.readings,
        context,
    );
    let old = reader.read(Arc::new(old));
    let new = reader.read(Arc::new(Source::new(origin.path, origin.bytes)));
    // The content of an ambiguous file is unknown, so any of it could be lost.
    if !old.layout.candidates.is_empty() {
        return Some(Loss::OtherPack);
    }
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
        let title = level
            .title
            .as_deref()
            .map(|title| format!(" {}", quoted(title)))
            .unwrap_or_default();
        return Some(Loss::Level(format!("{}{title}", level.index)));
    }
    let writer = origin.format;
    if writer.traits().is_lossy || (origin.written_into.is_some() && old.format == new.format) {
        // A lossy format's files are not meant to be read back, and a shaped file has the comments
        // of its model.
        None
    } else if old.format.as_deref() == Some(writer.name()) {
        loss_in_rewriting(&old, origin.options, context.registry).map(Loss::Rewriting)
    } else {
        (old.format != new.format).then_some(Loss::OtherPack)
    }
}

/// The files that a run has read as packs, by their resolved paths.
pub(crate) struct Inputs {
    /// The index of each file among the packs of the run.
    places: HashMap<PathBuf, usize>,
    folders: HashSet<PathBuf>,
}

impl Inputs {
    pub fn of(packs: &[Pack], host: &dyn Host) -> Self {
        let files = packs
            .iter()
            .enumerate()
            .filter(|(_, pack)| is_file(pack.source.path(), host));
        let places: HashMap<_, _> = files
            .map(|(at, pack)| (host.resolve(pack.source.path()), at))
            .collect();
        Self {
            folders: places
                .keys()
                .filter_map(|path| Some(path.parent()?.to_owned()))
                .collect(),
            places,
        }
    }

    /// Why `file` must not be written, if it would lose data from an input or from another pack in
    /// an input's folder. In any other folder, a file with the name of an output is assumed to be
    /// an earlier output.
    pub fn loss(&self, file: &Replacement, packs: &[Pack], context: Context) -> Option<String> {
        let resolved = Some(file.path)
            .filter(|path| *path != "-")
            .map(|path| context.host.resolve(path))?;
        let (what_it_is, loss) = match self.places.get(&resolved) {
            Some(&at) => ("an input", loss_of_input(&packs[at], file, context)?),
            None if self.folders.contains(resolved.parent()?) => (
                "a pack beside the inputs",
                loss_of_neighbour(file, context)?,
            ),
            None => return None,
        };
        Some(format!(
            "{} is {what_it_is}, and the output would replace it with less: {loss}.\n\
             Nothing was written. Name another file, or pass `--force` (in a config, `force = true`)",
            file.path.shown()
        ))
    }
}
