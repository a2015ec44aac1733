//! Adding a level to the end of one of the page's files, or to a new one.

use std::borrow::Cow;
use std::sync::Arc;

use puzzlepipe_api::{Field, Format, Level, Output, Pack, Registry, Severity, Source};
use puzzlepipe_stages::{Wanted, WriteBackError, write_back};
use serde::Deserialize;
use serde_json::Value;

use crate::input::{Input, Runner};
use crate::refusal::Refusal;
use crate::upload::Upload;

#[derive(Deserialize)]
pub(crate) struct AddLevel {
    /// With the file to add to, or with none.
    input: Input,
    /// Those of a new file.
    name: String,
    format: String,
    game: String,
    puzzle: Value,
    title: String,
    solution: String,
}

/// Why a file is left as it is.
#[derive(Debug, thiserror::Error)]
enum NotAdded {
    #[error("the file is no pack of this game, or can't be read")]
    OtherPack,
    #[error("the file's format can't hold this level: {0}")]
    Unwritable(Box<str>),
    #[error("the level can't go into this file, since {0}; choose a new pack")]
    NoPlace(#[from] WriteBackError),
}

fn with_level(
    mut pack: Pack,
    level: Level,
    format: &dyn Format,
    registry: &Registry,
) -> Result<Vec<u8>, NotAdded> {
    if !pack.levels.is_empty() && pack.source.binary().is_none() {
        let old = pack.levels.iter().enumerate().map(|(place, level)| Wanted {
            level: Cow::Borrowed(level),
            home: Some(place),
        });
        let wanted = old
            .chain([Wanted {
                level: Cow::Owned(level),
                home: None,
            }])
            .collect();
        return Ok(write_back(&pack, wanted, None, registry)?.bytes);
    }
    pack.push(level);
    let mut out = Output::default();
    format.write(&pack, &mut out);
    match out
        .diagnostics
        .iter()
        .find(|(_, found)| found.severity == Severity::Error)
    {
        Some((_, cause)) => Err(NotAdded::Unwritable(cause.message.clone())),
        None => Ok(out.bytes().ok_or(WriteBackError::Unencodable)?),
    }
}

impl AddLevel {
    pub fn answer(self, runner: &Runner) -> Result<Upload, Refusal> {
        let game = runner.registry.game(&self.game).map_err(Refusal::because)?;
        let puzzle = (game.read)(&self.puzzle.to_string()).map_err(Refusal::because)?;
        let pack = if self.input.files.is_empty() {
            let mut pack = Pack::new(Arc::new(Source::new(&self.name, "")));
            pack.format = Some(self.format);
            pack.game = Some(game.info);
            Some(pack)
        } else {
            runner.run(self.input.reading(), &self.input)?.packs.pop()
        };
        let is_whole =
            |pack: &Pack| !pack.damaged && pack.levels.iter().all(|level| !level.damaged);
        let pack = pack
            .filter(|pack| is_whole(pack) && pack.game.is_some_and(|own| own.name == self.game));
        let pack = pack.ok_or_else(|| Refusal::because(NotAdded::OtherPack))?;
        let format = runner
            .registry
            .format(pack.format.as_deref().unwrap_or_default())
            .map_err(Refusal::because)?;

        let holds = |field| format.info().holds.contains(&field);
        let length = puzzle.count_moves(&self.solution).ok();
        let mut level = Level::new(puzzle);
        level.title = Some(self.title).filter(|title| !title.is_empty());
        level.par = length.filter(|_| holds(Field::Par) && !holds(Field::Solution));
        level.solution = holds(Field::Solution).then_some(self.solution);
        let path = pack.source.path().to_owned();
        let bytes = with_level(pack, level, format, &runner.registry).map_err(Refusal::because)?;
        Ok(Upload::of_bytes(&path, &bytes))
    }
}
