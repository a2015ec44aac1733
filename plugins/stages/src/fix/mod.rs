//! The `fix` stage. It mends solutions and pars where they stand, and changes no other byte.

mod goals;
mod rewritten;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use puzzlepipe_api::emitted::{Edited, Origin};
use puzzlepipe_api::{
    Context, Format, Level, Mend, Need, Pack, PathKind, PendingFile, Product, Registry, Run,
    RunError, Stage, StageInfo, codes,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::rewritten::{Rewritten, Unmended};
use crate::solve::Solve;

/// Mends broken solutions and unreachable pars in the files that they stand in. It searches the
/// levels that need it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fix {
    /// Also take shorter solutions and pars.
    shorten: bool,
    /// Also add missing solutions and pars.
    fill: bool,
}

/// The format of a pack that comes from a file, if its levels have solutions and pars.
fn format_of<'a>(pack: &Pack, registry: &'a Registry) -> Option<&'a dyn Format> {
    let has_par = pack.game.is_some_and(|game| game.has_par);
    let name = pack
        .format
        .as_ref()
        .filter(|_| has_par && !pack.source.is_empty())?;
    registry.format(name).ok()
}

impl Fix {
    /// The file of `pack` with its new values; `None` if it needs none.
    fn rewrite(&self, pack: &Pack, context: Context) -> Result<Option<Rewritten>, Unmended> {
        let Some(format) = format_of(pack, context.registry) else {
            return Ok(None);
        };
        let mendable = goals::mendable(pack);
        let levels = pack
            .levels
            .iter()
            .filter(|level| mendable.contains(&level.index));
        let mut mends: BTreeMap<u32, Mend> = levels
            .map(|level| (level.index, self.mend(level, format)))
            .collect();
        mends.retain(|_, mend| *mend != Mend::default());
        if mends.is_empty() {
            return Ok(None);
        }
        let path = pack.source.path();
        if matches!(context.host.kind(path), Ok(PathKind::File(_)))
            && context.host.has_changed(path)
        {
            return Err(Unmended::Changed);
        }
        Rewritten::new(pack, mends, format, context.registry).map(Some)
    }
}

impl Stage for Fix {
    const INFO: &'static StageInfo =
        &StageInfo::new("fix", "Mend broken solutions and unreachable pars in place");
    const PROVIDES: &'static [Product] = &[Product::Outcomes, Product::Files];

    fn needs(&self, _: Context) -> Vec<Need> {
        let reason = "`fix` changes the inputs, so it must come before any stage that writes";
        vec![Need::NotAfter {
            key: "type",
            products: &[Product::Files],
            reason,
        }]
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let mendable = |pack: &Pack| (pack.source.path().to_owned(), goals::mendable(pack));
        let mendable: HashMap<_, _> = run.packs.iter().map(mendable).collect();
        Solve::default().search_where(run, context, |pack, level| {
            let needs_search = |format| self.needs_search(level, format);
            level.outcome.is_none()
                && mendable[pack.source.path()].contains(&level.index)
                && format_of(pack, context.registry).is_some_and(needs_search)
        })?;
        for pack in run
            .packs
            .iter_mut()
            .take_while(|_| !context.is_interrupted())
        {
            let path = pack.source.path().to_owned();
            // The file is read again, so its levels are there twice.
            let mut room = run.memory.lease();
            let second_copy = pack.levels.iter().map(Level::footprint).sum();
            room.resize(second_copy).map_err(|_| RunError::Memory {
                action: "mend",
                path: path.clone(),
            })?;
            let rewritten = match self.rewrite(pack, context) {
                Ok(Some(rewritten)) => rewritten,
                Ok(None) => continue,
                Err(cause) => {
                    let error =
                        codes::NOT_WRITTEN.says(format!("the file was not mended: {cause}"));
                    pack.diagnostics.push(error.with_help(cause.help()));
                    continue;
                }
            };
            let before = Arc::clone(&pack.source);
            rewritten.pass_on_to(pack);
            let edited = Edited {
                before,
                edits: rewritten.edits,
                log: rewritten.log,
            };
            // What can be mended is, whatever else is wrong in the file.
            let origin = Origin {
                edited: Some(edited),
                allow_errors: true,
                ..Origin::default()
            };
            run.origins.insert(path.clone(), origin);
            run.files.push(PendingFile {
                path,
                bytes: rewritten.bytes,
                from: pack.source.clone(),
            });
        }
        Ok(())
    }
}
