//! Which levels go into which file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, list};
use puzzlepipe_api::{Context, Format, Pack, Registry, RunError};

use super::options::Emit;
use super::pattern::Pattern;

/// Where a level is in the run.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pack: usize,
    pub level: usize,
}

/// The file that gives an output its shape.
#[derive(Clone)]
pub(super) enum Mould {
    /// That of its first pack.
    Own,
    Like(Arc<Pack>),
}

impl Mould {
    pub fn source<'a>(&'a self, own: &'a Pack) -> &'a Arc<puzzlepipe_api::Source> {
        match self {
            Self::Own => &own.source,
            Self::Like(like) => &like.source,
        }
    }
}

/// The pack that `like` names.
fn read_like(path: &Path, context: Context) -> Result<Arc<Pack>, RunError> {
    let has_a_model = |pack: &Pack| pack.levels.iter().any(|level| !level.damaged);
    crate::named::read(path, "give its shape", has_a_model, context).map(Arc::new)
}

/// One output file.
pub(super) struct Target<'a> {
    pub path: PathBuf,
    pub format: &'a dyn Format,
    /// The packs that it is made from. Diagnostics about the whole file go to the first.
    pub packs: Vec<usize>,
    pub levels: Vec<Place>,
    /// Its number from 1, if it is one of several that a pack was split into.
    pub part: Option<usize>,
    /// The file whose text it is written into, if it is not written anew.
    pub mould: Option<Mould>,
}

fn game_name(pack: &Pack) -> Option<&'static str> {
    pack.game.map(|game| game.name)
}

fn format_for<'a>(
    pack: &Pack,
    named: Option<&str>,
    registry: &'a Registry,
) -> Result<&'a dyn Format, RunError> {
    let name = named.or(pack.format.as_deref()).unwrap_or_default();
    let format = registry.format(name).map_err(RunError::Usage)?;
    if !format.traits().writes {
        return Err(RunError::Usage(format!(
            "the format `{name}` can only be read; name another to write"
        )));
    }
    let fits = |format: &&dyn Format| {
        format.traits().writes
            && format
                .game()
                .is_none_or(|game| Some(game) == game_name(pack))
    };
    if fits(&format) {
        return Ok(format);
    }
    Err(RunError::Usage(format!(
        "{} holds {} levels, and `{}` is a format for {}; these formats would work: {}",
        pack.source.path().shown(),
        game_name(pack).unwrap_or_default(),
        format.name(),
        format.game().unwrap_or_default(),
        list(
            registry.formats().filter(fits).map(|format| format.name()),
            20
        ),
    )))
}

/// All targets as one.
fn join<'a>(targets: Vec<Target<'a>>, packs: &[Pack]) -> Result<Option<Target<'a>>, RunError> {
    let mut targets = targets.into_iter();
    let Some(mut joined) = targets.next() else {
        return Ok(None);
    };
    let first = &packs[joined.packs[0]];
    for target in targets {
        let other = &packs[target.packs[0]];
        if game_name(first) != game_name(other) {
            return Err(RunError::Usage(format!(
                "{} and {} are of different games, and can't be joined; set `game`, or name the packs of one game",
                first.source.path().shown(),
                other.source.path().shown(),
            )));
        }
        joined.packs.extend(target.packs);
        joined.levels.extend(target.levels);
    }
    // A file that could not be read at all may have been meant for the joined pack.
    joined
        .packs
        .extend((0..packs.len()).filter(|&at| packs[at].game.is_none()));
    joined
        .levels
        .sort_by_key(|place| packs[place.pack].levels[place.level].rank);
    Ok(Some(joined))
}

/// The files that `emit` makes of `packs`.
pub(super) fn plan<'a>(
    emit: &Emit,
    packs: &[Pack],
    pattern: &Pattern,
    context: Context<'a>,
) -> Result<Vec<Target<'a>>, RunError> {
    let is_wanted = |game: &str| {
        emit.game
            .as_ref()
            .is_none_or(|name| name.eq_ignore_ascii_case(game))
    };
    let placed = |path: PathBuf| {
        if path.as_os_str() == "-" {
            path
        } else {
            context.settings.base.join(path)
        }
    };
    let like = emit
        .like
        .as_deref()
        .map(|path| read_like(path, context))
        .transpose()?;
    let named = like
        .as_ref()
        .map_or(emit.format.as_deref(), |like| like.format.as_deref());
    let mut targets = Vec::new();
    for (at, pack) in packs.iter().enumerate() {
        if !game_name(pack).is_some_and(is_wanted) {
            continue;
        }
        let format = format_for(pack, named, context.registry)?;
        let is_text =
            pack.source.binary().is_none() && !pack.source.is_empty() && !format.traits().is_lossy;
        // A part of a pack is another file than the one that it came from. Another tool's shape has no other writer, though.
        let is_whole =
            !pattern.splits() && emit.max_levels.is_none() && pack.source.parts().is_empty();
        let own = (named.is_none() && is_text && (is_whole || pack.layout.is_foreign))
            .then_some(Mould::Own);
        let mould = like
            .clone()
            .filter(|like| like.source.binary().is_none())
            .map(Mould::Like)
            .or(own);
        let shape = mould.as_ref().map(|mould| mould.source(pack));
        let target = |only: Option<Place>, levels| Target {
            path: placed(pattern.path(
                pack,
                only.map(|place| &pack.levels[place.level]),
                1,
                format,
                shape,
            )),
            format,
            packs: vec![at],
            levels,
            part: None,
            mould: mould.clone(),
        };
        let own_levels = (0..pack.levels.len()).filter(|&level| !pack.levels[level].elsewhere);
        let places = own_levels.map(|level| Place { pack: at, level });
        if pattern.splits() {
            targets.extend(places.map(|place| target(Some(place), vec![place])));
        } else {
            targets.push(target(None, places.collect()));
        }
    }
    if emit.join {
        targets = join(targets, packs)?.into_iter().collect();
    }
    let Some(max) = emit.max_levels else {
        return Ok(targets);
    };
    let mut parts = Vec::new();
    for whole in targets {
        let first = &packs[whole.packs[0]];
        for (levels, number) in whole.levels.chunks(max.get()).zip(1..) {
            parts.push(Target {
                path: placed(pattern.path(
                    first,
                    None,
                    number,
                    whole.format,
                    whole.mould.as_ref().map(|mould| mould.source(first)),
                )),
                mould: whole.mould.clone(),
                format: whole.format,
                packs: whole.packs.clone(),
                levels: levels.to_vec(),
                part: (whole.levels.len() > max.get()).then_some(number),
            });
        }
    }
    Ok(parts)
}
