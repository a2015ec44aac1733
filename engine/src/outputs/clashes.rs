//! Outputs whose path is taken, by another output or by an input.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::emitted::Origin;
use puzzlepipe_api::text::{PathText, count};
use puzzlepipe_api::{Host, Pack, PathKind, PendingFile, Run, RunError};

/// Refuses two outputs with one path. `others` are reports and baselines. Letter case is ignored,
/// as it is on many disks.
pub fn check_distinct(
    files: &[PendingFile],
    others: &[&Path],
    host: &dyn Host,
) -> Result<(), RunError> {
    let emitted = files.iter().map(|file| (&*file.path, file.from.path()));
    let mut owners = HashMap::new();
    for (path, owner) in emitted.chain(
        others
            .iter()
            .map(|&path| (path, Path::new("a report or baseline"))),
    ) {
        let (key, name) = if path == "-" {
            ("-".to_owned(), Path::new("standard output"))
        } else {
            (host.resolve(path).to_string_lossy().to_lowercase(), path)
        };
        if let Some(first) = owners.insert(key, owner) {
            let [first, owner, name] = [first, owner, name].map(Path::shown);
            return Err(RunError::Usage(format!(
                "{first} and {owner} would both be written to {name}; nothing was written"
            )));
        }
    }
    Ok(())
}

/// What is lost of an input when a file takes its place.
#[derive(Debug, thiserror::Error)]
enum Loss<'a> {
    #[error("it is not made from that pack")]
    OtherPack,
    #[error("{} would be left out", count(*.0, "level"))]
    Levels(usize),
    #[error("the parts that can't be read would be left out")]
    Unreadable,
    #[error("nobody can tell what its reader passes over")]
    Unknown,
    #[error("{0}")]
    Field(&'a str),
    #[error("its comments would be lost, the first of them in line {0}")]
    Comments(u32),
}

fn loss<'a>(input: &Pack, origin: &'a Origin) -> Option<Loss<'a>> {
    let Some(part) = origin
        .parts
        .iter()
        .find(|part| Arc::ptr_eq(&part.source, &input.source))
    else {
        return Some(Loss::OtherPack);
    };
    let kept = part
        .levels
        .iter()
        .filter(|level| level.index <= input.levels_read())
        .count();
    let missing = (input.levels_read() as usize).saturating_sub(kept);
    if missing > 0 {
        return Some(Loss::Levels(missing));
    }
    if input.damaged {
        return Some(Loss::Unreadable);
    }
    if input.is_partly_read {
        return Some(Loss::Unknown);
    }
    if let Some(dropped) = &origin.dropped {
        return Some(Loss::Field(dropped));
    }
    let comment = input.source.locate(input.first_comment?)?;
    Some(Loss::Comments(comment.line))
}

/// The paths of the files in `run` that are new versions of something it read: indexes, and packs
/// that are rewritten in place. Fails if such a pack would lose something, unless that is forced.
pub fn updates(run: &Run, host: &dyn Host) -> Result<HashSet<PathBuf>, RunError> {
    let mut updates = HashSet::new();
    if run.files.is_empty() {
        return Ok(updates);
    }
    let inputs: HashMap<_, _> = run
        .packs
        .iter()
        .map(|pack| (host.resolve(pack.source.path()), pack))
        .collect();
    for file in run.files.iter().filter(|file| file.path != *"-") {
        let origin = run.origins.get(&file.path);
        let is_file = || matches!(host.kind(&file.path), Ok(PathKind::File(_)));
        let input = inputs.get(&host.resolve(&file.path)).filter(|_| is_file());
        if let (Some(input), Some(origin)) = (input, origin.filter(|origin| !origin.force))
            && let Some(loss) = loss(input, origin)
        {
            return Err(RunError::Usage(format!(
                "{} is an input, and the output would replace it with less: {loss}.\n\
                 Nothing was written. Name another file, or pass `--force` (in a config, `force = true`)",
                file.path.shown()
            )));
        }
        if input.is_some() || origin.is_some_and(|origin| origin.is_index) {
            updates.insert(file.path.clone());
        }
    }
    Ok(updates)
}
