//! Reading the packs that an option of a stage names.

use std::path::Path;

use puzzlepipe_api::text::{PathText, printable};
use puzzlepipe_api::{Access, Context, Input, Pack, Run, RunError, Severity, Stage};

use crate::Parse;

/// Reads the file or folder at `path` as the config would. If a pack can't be read, or fails
/// `is_usable`, the error says that it can't `serve`, as in "can't be a sketch".
pub(crate) fn read(
    path: &Path,
    serve: &str,
    is_usable: fn(&Pack) -> bool,
    context: Context,
) -> Result<Vec<Pack>, RunError> {
    let path = context.settings.base.join(path);
    context.host.check_access(Access::Read(&path))?;
    let mut settings = context.settings.clone();
    settings.inputs = vec![Input::Path(path)];
    settings.shard = None;
    let mut run = Run::default();
    let parse = Parse {
        folder_as_pack: true,
        ..Parse::default()
    };
    parse.run(
        &mut run,
        Context::new(context.registry, &settings, context.host),
    )?;
    if let Some(failure) = run.failures.pop() {
        return Err(failure);
    }
    for pack in run
        .packs
        .iter()
        .filter(|pack| pack.damaged || !is_usable(pack))
    {
        if let Some((_, error)) = pack
            .all_diagnostics()
            .find(|(_, found)| found.severity == Severity::Error)
        {
            return Err(RunError::Usage(format!(
                "{} can't {serve}: {}",
                pack.source.path().shown(),
                printable(&error.message)
            )));
        }
    }
    Ok(run.packs)
}

/// The pack at `path`, read as the config reads it. It is an error unless there is exactly one.
pub(crate) fn read_one(
    path: &Path,
    serve: &str,
    is_usable: fn(&Pack) -> bool,
    context: Context,
) -> Result<Pack, RunError> {
    let mut packs = read(path, serve, is_usable, context)?;
    let several = || {
        RunError::Usage(format!(
            "{} can't {serve}: it has several folders or formats of levels",
            path.shown()
        ))
    };
    packs.pop().filter(|_| packs.is_empty()).ok_or_else(several)
}
