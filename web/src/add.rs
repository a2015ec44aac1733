//! Adding a level to the end of one of the page's files, or to a new one.

use std::sync::Arc;

use puzzlepipe_api::{Edit, Field, Format, Level, Output, Pack, Severity, Source, Span};
use puzzlepipe_engine::outputs::loss_in_rewriting;
use puzzlepipe_stages::Reader;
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
    #[error("something in the file would be lost or changed; choose a new pack")]
    Lossy,
}

fn written(pack: &Pack, format: &dyn Format) -> Output {
    let mut out = Output::default();
    format.write(pack, &mut out);
    out
}

/// The file of `pack` with the last level of `longer` after its own text, every byte of which stays.
fn appended(pack: &Pack, longer: &Output, format: &dyn Format) -> Option<Vec<u8>> {
    let text = pack.source.text();
    let addition = longer.text.strip_prefix(&written(pack, format).text)?;
    let gap = if text.ends_with('\n') || text.is_empty() {
        ""
    } else {
        "\n"
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    pack.source.edited(vec![Edit {
        span: Span::new(text.len()..text.len()),
        text: format!("{gap}{addition}").replace('\n', line_end),
    }])
}

fn with_level(
    pack: &Pack,
    level: Level,
    format: &dyn Format,
    reader: &Reader,
) -> Result<Vec<u8>, NotAdded> {
    let mut longer = pack.clone();
    longer.push(level);
    let out = written(&longer, format);
    let whole = out.bytes();
    if let Some((_, cause)) = out
        .diagnostics
        .iter()
        .find(|(_, found)| found.severity == Severity::Error)
    {
        return Err(NotAdded::Unwritable(cause.message.clone()));
    }
    let is_same = |read: &Level, meant: &Level| {
        let puzzle = |level: &Level| {
            level
                .puzzle
                .as_ref()
                .map(|puzzle| puzzle.normalized().fingerprint())
        };
        puzzle(read) == puzzle(meant)
    };
    let reads_back = |bytes: &Vec<u8>| {
        let again = reader.read(Arc::new(Source::new(pack.source.path(), bytes.clone())));
        again.levels.len() == longer.levels.len()
            && again
                .levels
                .iter()
                .zip(&longer.levels)
                .all(|(read, meant)| is_same(read, meant))
    };
    let loses_nothing =
        pack.levels.is_empty() || loss_in_rewriting(pack, &out.options, reader.registry).is_none();
    let ways = [
        appended(pack, &out, format),
        whole.filter(|_| loses_nothing),
    ];
    ways.into_iter()
        .flatten()
        .find(reads_back)
        .ok_or(NotAdded::Lossy)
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
        let reader = Reader::like(&pack, &runner.registry);
        let bytes = with_level(&pack, level, format, &reader).map_err(Refusal::because)?;
        Ok(Upload::of_bytes(pack.source.path(), &bytes))
    }
}
