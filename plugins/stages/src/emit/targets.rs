//! Which levels go into which file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, list};
use puzzlepipe_api::{Context, Format, Level, Pack, PathKind, Registry, RunError};

use super::options::Emit;
use super::pattern::Pattern;

/// Where a level is in the run.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pack: usize,
    pub level: usize,
}

/// The file whose text an output is written into.
#[derive(Clone)]
pub(super) struct Shape {
    pub file: Arc<Pack>,
    /// The pack that `like` or `append` names. `None` if the file is the input itself.
    pub named: Option<Arc<Pack>>,
    /// Shared by all outputs in this shape.
    pub conventions: Arc<std::sync::OnceLock<crate::writer::Conventions>>,
    /// How many new levels earlier outputs get in this shape.
    pub new_before: usize,
}

impl Shape {
    /// The shape of the file at `path`, or of the last file in the folder there.
    fn named(path: &Path, context: Context) -> Result<Self, RunError> {
        let has_a_model = |pack: &Pack| pack.levels.iter().any(|level| !level.damaged);
        let pack = Arc::new(crate::named::read_one(
            path,
            "give its shape",
            has_a_model,
            context,
        )?);
        let files = pack.as_read.iter().filter(|file| has_a_model(file));
        let last = files.max_by_key(|file| file.levels.iter().any(|level| !level.has_unknown_rule));
        Ok(Self {
            file: last.unwrap_or(&pack).clone(),
            named: Some(pack),
            conventions: Arc::default(),
            new_before: 0,
        })
    }

    /// The shape of the file that holds all levels of `pack`, or `only` one level. Part of a native
    /// file is written from scratch, but another tool's shape is kept, since no writer can produce
    /// it.
    fn own(pack: &Pack, only: Option<&Level>, is_part: bool) -> Option<Self> {
        let file = match (only, &pack.as_read[..]) {
            (Some(level), _) => pack.home_of(level.index)?.0,
            (None, [file, ..]) => file,
            (None, []) => return None,
        };
        let is_whole = if only.is_some() {
            file.levels.len() == 1
        } else {
            !is_part && pack.as_read.len() == 1
        };
        (is_whole || file.layout.is_foreign).then(|| Self {
            file: file.clone(),
            named: None,
            conventions: Arc::default(),
            new_before: 0,
        })
    }
}

/// One output file.
pub(super) struct Target<'a> {
    pub path: PathBuf,
    pub format: &'a dyn Format,
    /// The packs that the file is made from. Diagnostics about the whole file go to the first.
    pub packs: Vec<usize>,
    pub levels: Vec<Place>,
    /// The file's number from 1, if it is one of several parts of a pack.
    pub part: Option<usize>,
    /// The file whose shape is kept, or `None` to write from scratch.
    pub shape: Option<Shape>,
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

/// The format that an output's `extension` selects, if the format of `pack` does not use that
/// extension.
fn format_by_extension<'a>(
    extension: &str,
    pack: &Pack,
    registry: &'a Registry,
) -> Option<&'a str> {
    let own_extension = pack
        .as_read
        .first()
        .map_or(&pack.source, |file| &file.source)
        .extension();
    let own = registry
        .format(pack.origin.as_ref().or(pack.format.as_ref())?)
        .ok()?;
    let read_by = registry.format(pack.format.as_ref()?).ok()?;
    let has = |format: &dyn Format, extension: &str| format.extensions().contains(&extension);
    if extension == own_extension
        || (has(read_by, extension) && (own_extension.is_empty() || has(read_by, &own_extension)))
    {
        return None;
    }
    let fits = |format: &&dyn Format| {
        format.traits().writes
            && has(*format, extension)
            && format
                .game()
                .is_none_or(|game| Some(game) == game_name(pack))
    };
    // The model loses nothing, so it is the first choice for `.json` after the pack's own format.
    [read_by, own]
        .into_iter()
        .filter(|format| format.info().name == format.name())
        .chain(registry.format(extension).ok())
        .chain(registry.formats())
        .find(fits)
        .map(Format::name)
}

/// The name of the file that is `beyond` places after `last`: `level13.json` after `level12.json`.
fn name_after(last: &Path, beyond: usize) -> PathBuf {
    let stem = last.file_stem().unwrap_or_default().to_string_lossy();
    let end = stem
        .rfind(|c: char| c.is_ascii_digit())
        .map_or(stem.len(), |at| at + 1);
    let start = stem[..end]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    let number = stem[start..end]
        .parse::<usize>()
        .unwrap_or(1)
        .saturating_add(beyond);
    let extension = last
        .extension()
        .map(|extension| format!(".{}", extension.to_string_lossy()))
        .unwrap_or_default();
    last.with_file_name(format!(
        "{}{number:0width$}{}{extension}",
        &stem[..start],
        &stem[end..],
        width = end - start
    ))
}

/// The files that add the levels of `all` to a pack: its own file, or a new file for each level if it is a
/// folder.
fn appended<'a>(all: Target<'a>, context: Context) -> Result<Vec<Target<'a>>, RunError> {
    let shape = all
        .shape
        .clone()
        .filter(|_| matches!(context.host.kind(&all.path), Ok(PathKind::Folder)));
    let Some((shape, folder)) = shape.and_then(|shape| Some((shape.clone(), shape.named?))) else {
        return Ok(vec![all]);
    };
    if folder
        .as_read
        .iter()
        .chain([&shape.file])
        .any(|file| file.levels.len() > 1)
    {
        return Err(RunError::Usage(format!(
            "the files in {} have several levels each; name the one to add to",
            all.path.shown()
        )));
    }
    let last = folder.as_read.last().unwrap_or(&shape.file).source.path();
    let target = |(before, place): (usize, &Place)| {
        let path = name_after(last, before + 1);
        if context.host.kind(&path).is_ok() {
            return Err(RunError::Usage(format!(
                "{} exists already, and is no level like the others; nothing was written",
                path.shown()
            )));
        }
        let shape = Some(Shape {
            new_before: before,
            ..shape.clone()
        });
        Ok(Target {
            path,
            format: all.format,
            packs: vec![place.pack],
            levels: vec![*place],
            part: None,
            shape,
        })
    };
    all.levels.iter().enumerate().map(target).collect()
}

/// Joins all targets into one.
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
    let appended_to = emit
        .append
        .then(|| PathBuf::from(emit.output.replace("{{", "{")));
    let like = emit
        .like
        .as_ref()
        .or(appended_to.as_ref())
        .map(|path| Shape::named(path, context))
        .transpose()?;
    let named = like
        .as_ref()
        .map_or(emit.format.as_deref(), |like| like.file.format.as_deref());
    let extension = pattern.extension();
    let mut targets = Vec::new();
    for (at, pack) in packs.iter().enumerate() {
        if !game_name(pack).is_some_and(is_wanted) {
            continue;
        }
        let named =
            named.or_else(|| format_by_extension(extension.as_ref()?, pack, context.registry));
        let format = format_for(pack, named, context.registry)?;
        let is_own = named.is_none() && !format.traits().is_lossy;
        let target = |only: Option<Place>, levels| {
            let level = only.map(|place| &pack.levels[place.level]);
            let number = only.map_or(0, |place| place.level);
            let own = || Shape::own(pack, level, emit.max_levels.is_some()).filter(|_| is_own);
            let like = like
                .clone()
                .filter(|like| emit.append || like.file.source.binary().is_none());
            let shape = like
                .map(|like| Shape {
                    new_before: number,
                    ..like
                })
                .or_else(own);
            let path = pattern.path(
                pack,
                level,
                number + 1,
                format,
                shape.as_ref().map(|shape| &*shape.file),
            );
            Target {
                path: placed(path),
                format,
                packs: vec![at],
                levels,
                part: None,
                shape,
            }
        };
        let own_levels = (0..pack.levels.len()).filter(|&level| !pack.levels[level].elsewhere);
        let places = own_levels.map(|level| Place { pack: at, level });
        if pattern.splits() {
            targets.extend(places.map(|place| target(Some(place), vec![place])));
        } else {
            targets.push(target(None, places.collect()));
        }
    }
    if emit.append {
        return join(targets, packs)?.map_or(Ok(Vec::new()), |all| appended(all, context));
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
                    whole.shape.as_ref().map(|shape| &*shape.file),
                )),
                shape: whole.shape.clone().map(|shape| Shape {
                    new_before: (number - 1) * max.get(),
                    ..shape
                }),
                format: whole.format,
                packs: whole.packs.clone(),
                levels: levels.to_vec(),
                part: (whole.levels.len() > max.get()).then_some(number),
            });
        }
    }
    Ok(parts)
}
