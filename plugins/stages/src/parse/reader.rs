//! From one source to one pack: telling its format, and reading it.

use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::text::{self, list};
use puzzlepipe_api::{
    Cutoff, Diagnostic, Format, Level, MemoryPool, Pack, ReadOptions, Registry, Source, codes,
    interrupted,
};
use rayon::prelude::*;

use super::find::extension;

/// Reads sources into packs.
pub struct Reader<'a> {
    /// The formats and games.
    pub registry: &'a Registry,
    /// The format, where it should not be told from the content.
    pub format: Option<&'a str>,
    /// What a file can't say about itself.
    pub options: ReadOptions,
    /// Where the levels take their room from.
    pub memory: MemoryPool,
}

/// The first format that uses the extension of `path`.
pub(super) fn by_extension<'a>(path: &Path, registry: &'a Registry) -> Option<&'a dyn Format> {
    let extension = extension(path);
    registry
        .formats()
        .find(|format| format.info().extensions.contains(&extension.as_str()))
}

/// The format that is surest of `source`.
pub(super) fn by_content<'a>(source: &Source, registry: &'a Registry) -> Option<&'a dyn Format> {
    let scored = registry
        .formats()
        .map(|format| (format.sniff(source), format));
    let (_, format) = scored
        .filter(|(score, _)| *score > 0)
        .max_by_key(|(score, _)| *score)?;
    Some(format)
}

/// Checks that a level's solutions can be read, whatever its format.
fn check_solutions(level: &mut Level) {
    let Some(puzzle) = level.puzzle.clone() else {
        return;
    };
    let error_in = |solution: Option<&str>| puzzle.count_moves(solution?).err();
    let errors = [
        (error_in(level.solution.as_deref()), level.spans.solution),
        (error_in(level.shorter.as_deref()), level.spans.shorter),
    ];
    for (error, span) in errors {
        if let Some(error) = error {
            level.damaged = true;
            level.report_within(span, error);
        }
    }
}

impl<'a> Reader<'a> {
    /// A reader that tells each format from the content, with no options and no cap on memory.
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            format: None,
            options: ReadOptions::default(),
            memory: MemoryPool::default(),
        }
    }

    fn format_of(&self, source: &Source) -> Result<&'a dyn Format, Diagnostic> {
        let is_binary = source.binary().is_some();
        if !is_binary && source.text().trim().is_empty() {
            return Err(codes::SYNTAX.says("the file is empty"));
        }
        let named = self.format.and_then(|name| self.registry.format(name).ok());
        // With nothing to go by in the content, the extension's reader can say best what is wrong.
        let has_telling_extension = !is_binary && extension(source.path()) != "txt";
        let guessed =
            || by_extension(source.path(), self.registry).filter(|_| has_telling_extension);
        named
            .or_else(|| by_content(source, self.registry))
            .or_else(guessed)
            .ok_or_else(|| {
                let formats = list(self.registry.formats().map(|format| format.info().name), 20);
                let what = if is_binary {
                    "binary, damaged or cut short, and in"
                } else {
                    "in"
                };
                let message = format!(
                    "the file is {what} none of the formats ({formats}); `--from` names one"
                );
                let first_line = text::lines(source.text()).next();
                codes::SYNTAX
                    .says(message)
                    .at(first_line.map(|line| source.span(line)))
            })
    }

    /// Reads one source into a pack. Whatever is wrong with it is in the pack's diagnostics.
    pub fn read(&self, source: Arc<Source>) -> Pack {
        let mut pack = Pack::new(source.clone());
        let format = match self.format_of(&source) {
            Ok(format) => format,
            Err(error) => {
                pack.reject(error);
                return pack;
            }
        };
        let info = format.info();
        pack.format = Some(info.name.to_owned());
        pack.origin = info.game.map(|_| info.name.to_owned());
        pack.game = info
            .game
            .and_then(|name| self.registry.game(name).ok())
            .map(|game| game.info);
        pack.limit_memory(self.memory.clone());
        format.read(&source, &self.options, self.registry, &mut pack);

        if pack.cutoff() == Some(Cutoff::Errors) {
            let message =
                "the file has 10,000 syntax errors up to here, and was not read any further";
            let last_level = pack.levels.last().and_then(|level| level.spans.level);
            pack.damaged = true;
            pack.diagnostics
                .push(codes::LIMIT_EXCEEDED.says(message).at(last_level));
        }
        if pack.levels.is_empty() && !pack.damaged && info.game.is_some() && !interrupted() {
            let what = if source.binary().is_some() {
                "is binary, and has"
            } else {
                "has"
            };
            let message = format!("the file {what} no level in the `{}` format", info.name);
            pack.reject(codes::SYNTAX.says(message));
        }
        // Writing the pack over its file would lose a heading, as it would a comment.
        let heading = pack
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is(&codes::LINE_SKIPPED));
        if let Some(span) = heading.and_then(|heading| heading.span) {
            pack.note_comment(span);
        }
        pack.levels.shrink_to_fit();
        pack.levels
            .par_iter_mut()
            .filter(|_| !interrupted())
            .for_each(check_solutions);
        pack
    }
}
