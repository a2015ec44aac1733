//! Reads one source into one pack, after detecting its format.

use std::sync::Arc;

use puzzlepipe_api::text::{self, list};
use puzzlepipe_api::{
    Context, Cutoff, Diagnostic, Format, Host, Level, MemoryPool, Pack, ParseSettings, ReadOptions,
    Registry, RunError, Source, codes,
};
use rayon::prelude::*;

use super::find::{covers, declared_for};
use super::ranking::{by_content, nearest};
use crate::keys::mark_unknown_rules;

/// Reads sources into packs.
pub struct Reader<'a> {
    /// The formats and games.
    pub registry: &'a Registry,
    /// The format, instead of detecting it from the content.
    pub format: Option<&'a str>,
    /// The options for reading.
    pub options: ReadOptions,
    /// The pool that the levels take their memory from.
    pub memory: MemoryPool,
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

/// The error for a file that no format reads.
fn unknown_format(source: &Source, registry: &Registry) -> Diagnostic {
    let brand = source
        .binary()
        .and_then(|bytes| bytes.get(4..12)?.strip_prefix(b"ftyp"));
    let picture = match brand {
        Some(b"avif" | b"avis") => Some("an AVIF"),
        Some([b'h', b'e', ..] | b"mif1" | b"msf1") => Some("a HEIC"),
        _ => None,
    };
    if let Some(kind) = picture {
        return codes::SYNTAX
            .says(format!(
                "the file is {kind} picture, which can't be read; save it as PNG"
            ))
            .with_help("");
    }
    let formats = list(
        registry
            .formats()
            .filter(|format| format.traits().reads)
            .map(|format| format.name()),
        20,
    );
    let what = if source.binary().is_some() {
        "binary, damaged or cut short, and in"
    } else {
        "in"
    };
    let first_line = text::lines(source.text())
        .next()
        .map(|line| source.span(line));
    codes::SYNTAX
        .says(format!(
            "the file is {what} none of the formats ({formats})"
        ))
        .at(first_line)
        .with_help(codes::OTHER_WAYS_TO_READ)
}

/// Adds advice to the errors of a file in which no level can be read, since its format may have
/// been detected wrongly.
fn offer_a_way_on(pack: &mut Pack, format: &str) {
    let of_levels = pack
        .levels
        .iter_mut()
        .flat_map(|level| &mut level.diagnostics);
    for error in pack
        .diagnostics
        .iter_mut()
        .chain(of_levels)
        .filter(|error| error.is(&codes::SYNTAX) && error.help().is_none())
    {
        let help = format!(
            "Correct the marked text. If the file is not meant to be `{format}`, there are other ways to read it. {}",
            codes::OTHER_WAYS_TO_READ
        );
        *error = error.clone().with_help(help);
    }
}

impl<'a> Reader<'a> {
    /// Creates a reader that detects each format from the content, with no options and no memory
    /// cap.
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            format: None,
            options: ReadOptions::default(),
            memory: MemoryPool::default(),
        }
    }

    /// The reader for the file at the resolved path `file`. It has the flags of the run, the options of the
    /// first of `readings` that covers the file, and the format that the config gives the file.
    pub(crate) fn for_file(
        file: &std::path::Path,
        readings: &'a [ParseSettings],
        context: Context<'a>,
    ) -> Self {
        let reading = readings
            .iter()
            .find(|reading| covers(reading, file, context.host));
        let flags = ReadOptions::new(context.settings.options.clone());
        Self {
            format: reading
                .and_then(|reading| reading.format.as_deref())
                .or_else(|| declared_for(file, context.registry)),
            options: reading.map_or(flags.clone(), |reading| flags.over(&reading.options)),
            ..Self::new(context.registry)
        }
    }

    /// Creates a reader with the format, options and layout that `pack` was read with. Nothing is
    /// proposed again.
    pub fn like(pack: &'a Pack, registry: &'a Registry) -> Self {
        let mut options = pack.read_options.clone();
        options.settled = pack.layout.used.clone();
        Self {
            format: pack.format.as_deref(),
            options,
            ..Self::new(registry)
        }
    }

    fn format_of(&self, source: &Source) -> Result<&'a dyn Format, Diagnostic> {
        let is_binary = source.binary().is_some();
        if source.is_empty() {
            return Err(codes::SYNTAX.says("the file is empty").with_help(""));
        }
        let named = self.format.and_then(|name| self.registry.format(name).ok());
        let guessed = || {
            by_content(source, self.registry)
                .or_else(|| nearest(source, self.registry).filter(|_| !is_binary))
        };
        named
            .or_else(guessed)
            .ok_or_else(|| unknown_format(source, self.registry))
    }

    /// Reads one source without a host. Any problem with it is in the pack's diagnostics.
    pub fn read(&self, source: Arc<Source>) -> Pack {
        self.read_on(&(), source.clone()).unwrap_or_else(|error| {
            let mut pack = Pack::new(source);
            pack.reject(codes::SYNTAX.says(error.to_string()));
            pack
        })
    }

    /// Reads one source on a host, which a format may need and which can cancel the reading. An
    /// error is a failure of the format, not a problem in the source.
    pub fn read_on(&self, host: &dyn Host, source: Arc<Source>) -> Result<Pack, RunError> {
        let pack = self.read_keeping_parsed(host, source.clone());
        source.forget_parsed();
        pack
    }

    fn read_keeping_parsed(&self, host: &dyn Host, source: Arc<Source>) -> Result<Pack, RunError> {
        let mut pack = Pack::new(source.clone());
        let format = match self.format_of(&source) {
            Ok(format) => format,
            Err(error) => {
                pack.reject(error);
                return Ok(pack);
            }
        };
        pack.format = Some(format.name().to_owned());
        pack.origin = format.game().map(|_| format.name().to_owned());
        pack.game = format
            .game()
            .and_then(|name| self.registry.game(name).ok())
            .map(|game| game.info);
        pack.read_options = self.options.clone();
        pack.limit(self.memory.clone(), host.cancel().clone());
        match format.hosted() {
            Some(hosted) => hosted.read_on(&source, self.registry, host, &mut pack)?,
            None => format.read(&source, &self.options, self.registry, &mut pack),
        }

        if pack.cutoff() == Some(Cutoff::Errors) {
            let message =
                "the file has 10,000 syntax errors up to here, and was not read any further";
            let last_level = pack.levels.last().and_then(|level| level.spans.level);
            pack.damaged = true;
            pack.diagnostics
                .push(codes::LIMIT_EXCEEDED.says(message).at(last_level));
        }
        if pack.levels.is_empty()
            && !pack.damaged
            && format.game().is_some()
            && !host.cancel().is_interrupted()
        {
            let what = if source.binary().is_some() {
                "is binary, and has"
            } else {
                "has"
            };
            let message = format!("the file {what} no level in the `{}` format", format.name());
            pack.reject(codes::SYNTAX.says(message));
        }

        if self.format.is_none()
            && source.binary().is_none()
            && pack.levels.iter().all(|level| level.puzzle.is_none())
        {
            offer_a_way_on(&mut pack, format.name());
        }
        pack.levels.shrink_to_fit();
        let options = pack.read_options.values().clone();
        crate::levels::apply_rules_to(&mut pack, &options, self.registry);
        pack.levels
            .par_iter_mut()
            .filter(|_| !host.cancel().is_interrupted())
            .for_each(check_solutions);
        if let Some(game) = pack
            .game
            .and_then(|game| self.registry.game(game.name).ok())
        {
            mark_unknown_rules(&mut pack, game);
        }
        Ok(pack)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use puzzlepipe_api::{FormatInfo, Output};

    use super::*;

    /// A format that gives every source the same score.
    struct Claim {
        info: &'static FormatInfo,
        score: u8,
        highest_score: u8,
        has_sniffed: Arc<AtomicBool>,
    }

    impl Format for Claim {
        fn info(&self) -> &'static FormatInfo {
            self.info
        }

        fn sniff(&self, _: &Source) -> u8 {
            self.has_sniffed.store(true, Ordering::Relaxed);
            self.score
        }

        fn highest_score(&self) -> u8 {
            self.highest_score
        }

        fn read(&self, _: &Source, _: &ReadOptions, _: &Registry, _: &mut Pack) {}

        fn write(&self, _: &Pack, _: &mut Output) {}
    }

    /// Which of the formats `a`, `b` and `c` wins, and which have sniffed, given the score of each
    /// and the most that it ever gives.
    fn contest(claims: [(u8, u8); 3]) -> (Option<&'static str>, [bool; 3]) {
        let has_sniffed: [Arc<AtomicBool>; 3] = Default::default();
        let mut registry = Registry::default();
        for (place, (score, highest_score)) in claims.into_iter().enumerate() {
            let info = Box::leak(Box::new(FormatInfo {
                name: ["a", "b", "c"][place],
                about: "",
                extensions: &[],
                game: None,
                holds: &[],
            }));
            registry = registry.with_format(Claim {
                info,
                score,
                highest_score,
                has_sniffed: has_sniffed[place].clone(),
            });
        }
        let winner = by_content(&Source::new("", "text"), &registry);
        (
            winner.map(|format| format.info().name),
            has_sniffed.map(|flag| flag.load(Ordering::Relaxed)),
        )
    }

    #[test]
    fn a_format_that_could_not_win_does_not_sniff() {
        assert_eq!(
            contest([(50, 50), (60, 90), (0, 70)]),
            (Some("b"), [false, true, true])
        );
    }

    #[test]
    fn of_equals_the_last_wins_whichever_sniffs_first() {
        assert_eq!(contest([(60, 90), (60, 60), (0, 10)]).0, Some("b"));
        assert_eq!(contest([(60, 70), (60, 90), (0, 10)]).0, Some("b"));
    }

    #[test]
    fn the_least_score_is_a_claim_and_zero_is_none() {
        assert_eq!(contest([(1, 1), (0, 90), (0, 90)]).0, Some("a"));
        assert_eq!(contest([(0, 90); 3]).0, None);
    }
}
