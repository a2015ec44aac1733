//! Ball Sort as text, one tube a line.

mod edit;
mod grammar;
mod paragraph;
mod read;

use std::fmt::Write;
use std::sync::Arc;

use puzzlepipe_api::{
    Editor, Extra, Field, Format, FormatInfo, Game, Level, Output, Pack, PluginOption, Puzzle,
    ReadOptions, Registry, Source,
};
use puzzlepipe_ballsort::Tubes;
use puzzlepipe_document::Fit;

use self::grammar::Line;
use self::paragraph::OWN_KEYS;
use self::read::{HEADER, NATIVE_KEYS};
use super::layout::OPTIONS;
use super::stated::contradicts;
use crate::keyed::{self, write_keys};
use crate::plain::{is_mostly_puzzles, sniffed};
use crate::rank::{claim, likeness};

/// The `tubes` format.
pub struct TubesText;

/// The lines of a puzzle, with `between` between the balls. `is_explicit` adds keys that remove any
/// ambiguity.
fn lines(tubes: &Tubes, between: &str, is_explicit: bool) -> String {
    let mut text = String::new();
    if let Some(rule) = tubes.rule() {
        _ = writeln!(text, "rule: {}", rule.name());
    }
    if tubes.is_uneven() {
        let heights: Vec<String> = tubes.heights().iter().map(usize::to_string).collect();
        _ = writeln!(text, "capacity: {}", heights.join(" "));
    } else if tubes.capacity().is_some() || is_explicit {
        _ = writeln!(text, "capacity: {}", tubes.height());
    }
    if tubes.free_places() == 0 {
        text += "empty: 0\n";
    }
    for tube in tubes.named() {
        match tube[..] {
            [] => text += if is_explicit { "empty" } else { "-" },
            [only] if is_explicit => _ = write!(text, "{only},"),
            _ => text += &tube.join(between),
        }
        text.push('\n');
    }
    text
}

fn reads_back(text: &str, tubes: &Tubes) -> bool {
    let source = Arc::new(Source::new("written.tubes", text));
    let mut pack = Pack::new(source.clone());
    read::read(&source, &ReadOptions::default(), &mut pack);
    let is_same = |read: &Tubes| read.named() == tubes.named() && read.heights() == tubes.heights();
    matches!(&pack.levels[..], [level] if level.extra.is_empty() && level.puzzle.as_ref().and_then(Puzzle::get).is_some_and(is_same))
}

fn write_level(level: &Level, tubes: &Tubes, out: &mut Output) {
    if tubes.rules().is_some() {
        return out.refuse(
            level,
            "the level has `rules`, which plain text has no place for; `ballsort` holds them",
        );
    }
    let is_taken = |extra: &Extra| {
        let is_label = !matches!(grammar::line(&format!("{}: 1", extra.key)), Line::Key(..));
        is_label
            || OWN_KEYS.contains(&&*extra.key.to_lowercase())
            || contradicts(&extra.key, keyed::bare(extra.to_text().trim()), tubes)
    };
    write_keys(level, is_taken, out);
    // Without a key, tubes that are not clearly a puzzle might be read as part of the next one.
    let is_clear = read::best_fit(&Source::new("", lines(tubes, ", ", false))) == Fit::Valid;
    let sized = Tubes::with_heights(&tubes.named(), &tubes.heights(), tubes.rule());
    let tubes = sized.as_ref().ok().filter(|_| !is_clear).unwrap_or(tubes);
    let mut ways = [(" ", false), (", ", false), (", ", true)]
        .into_iter()
        .map(|(between, is_explicit)| lines(tubes, between, is_explicit));
    match ways.find(|text| !text.contains(|c| c != '\n' && puzzlepipe_api::text::is_control(c)) && reads_back(text, tubes)) {
        Some(text) => out.text += &text,
        None => out.refuse(level, "the names of the colours would be read back otherwise from plain text; `ballsort` holds any name"),
    }
}

impl Format for TubesText {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "tubes",
                about: "Ball Sort and Water Sort, one tube a line",
                extensions: &["tubes"],
                game: Some(Tubes::INFO.name),
                holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
            }
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        OPTIONS
    }

    fn sniff(&self, source: &Source) -> u8 {
        if sniffed(source).is_some_and(|start| read::starts_valid(&start)) {
            claim::LISTED_TUBES
        } else {
            0
        }
    }

    fn highest_score(&self) -> u8 {
        claim::LISTED_TUBES
    }

    fn resembles(&self, source: &Source) -> u8 {
        let has_own_keys = || {
            source.text().lines().take(50).any(|line| {
                OWN_KEYS
                    .iter()
                    .any(|key| line.starts_with(&format!("{key}: ")))
            })
        };
        let fits: Vec<Fit> =
            sniffed(source).map_or(Vec::new(), |start| read::fits(&start).collect());
        match fits.iter().max() {
            Some(Fit::Valid | Fit::Near) if !is_mostly_puzzles(&fits) => likeness::TUBES_IN_NOTES,
            Some(Fit::Valid) => likeness::LATER_LISTED_TUBES,
            Some(Fit::Near) => likeness::LISTED_TUBES,
            _ if has_own_keys() => likeness::KEY_OF_TUBES,
            _ => 0,
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        read::read(source, options, pack);
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        for (place, level) in pack.levels.iter().enumerate() {
            out.text += if place == 0 { "" } else { "\n" };
            if let Some(tubes) = level.puzzle.as_ref().and_then(Puzzle::get) {
                write_level(level, tubes, out);
            }
        }
        let is_native_key = |line: &str| {
            line.split_once(':')
                .is_some_and(|(key, _)| NATIVE_KEYS.contains(&key))
        };
        if !out
            .text
            .lines()
            .take_while(|line| !line.is_empty())
            .any(is_native_key)
        {
            out.text.insert_str(0, &format!("{HEADER}\n\n"));
        }
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(edit::TubesEditor::new(pack))
    }
}
