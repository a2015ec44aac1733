//! Outputs and reports whose path is that of a pack.

use std::collections::HashSet;
use std::path::Path;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Context, Host, PathKind, Run, RunError, Source};
use puzzlepipe_stages::holds_a_pack;

/// Marks the files that are new versions of the run's inputs.
pub fn mark_updates(run: &mut Run, host: &dyn Host) {
    let files = run
        .packs
        .iter()
        .flat_map(|pack| pack.as_read.iter().map(|file| &**file).chain([pack]));
    let paths = files
        .map(|file| file.source.path())
        .filter(|path| !run.files.is_empty() && matches!(host.kind(path), Ok(PathKind::File(_))));
    let inputs: HashSet<_> = paths.map(|path| host.resolve(path)).collect();
    for file in run.files.iter_mut().filter(|file| file.path != *"-") {
        file.is_update |= inputs.contains(&host.resolve(&file.path));
    }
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
    if context.settings.force || !context.host.look_at(path).is_some_and(is_pack) {
        return Ok(());
    }
    Err(RunError::Usage(format!(
        "{} is a pack, and the report would replace it.\n\
         Nothing was written. Name another file, or pass `--force`",
        path.shown()
    )))
}
