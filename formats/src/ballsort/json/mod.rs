//! Ball Sort JSON: one puzzle, a list or an object of them, or one a line.

mod read;
mod tubes;

use std::sync::Arc;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Edit, Extra, Field, Format, FormatInfo, Game, Level, Mend, Output, Pack, PluginOption, Puzzle,
    ReadOptions, Registry, Source, codes,
};
use puzzlepipe_ballsort::Tubes;
use serde_json::{Value, json};

use self::read::{NO_EMPTY, Puzzles, known_key};
use super::listed::{contradicts, looks_blank, place};
use super::options;
use crate::fit::Fit;
use crate::json::{self, first_value, levels};
use crate::rank::{claim, likeness};

/// The `ballsort` format.
pub struct BallSort;

fn members(level: &Level, out: &mut Output) -> Vec<(&'static str, Value)> {
    let Some(tubes) = level.puzzle.as_ref().and_then(Puzzle::get::<Tubes>) else {
        return Vec::new();
    };
    let named = tubes.named();
    if let Some(name) = named
        .iter()
        .flatten()
        .find(|name| place((**name).into()).is_none())
    {
        out.refuse(
            level,
            format!(
                "the colour {} would be read back as padding; rename it",
                quoted(name)
            ),
        );
    }
    let is_rectangle = named.iter().all(|tube| tube.len() == named[0].len());
    let has_zero = named.iter().flatten().any(|name| *name == "0");
    // A reader would otherwise take some colour for padding, or ask for the empty tubes.
    let has_blank_name = named.iter().flatten().any(|name| looks_blank(name));
    let may_look_padded = tubes.free_places() == 0
        || is_rectangle && has_zero
        || tubes.is_odd() && !tubes.is_uneven() && has_blank_name;
    vec![
        ("title", json!(level.title)),
        ("tubes", json!(named)),
        (NO_EMPTY, json!(may_look_padded.then_some(0))),
        (
            "capacity",
            if tubes.is_uneven() {
                json!(tubes.heights())
            } else {
                json!(tubes.capacity())
            },
        ),
        ("rule", json!(tubes.rule())),
        ("par", json!(level.par)),
        ("solution", json!(level.solution)),
    ]
}

fn fit(source: &Source) -> Option<Fit> {
    levels::fit_of_file(source, &Puzzles(&ReadOptions::default()))
}

impl Format for BallSort {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "ballsort",
                about: "Ball Sort and Water Sort, JSON or JSON Lines",
                extensions: &["json", "jsonl"],
                game: Some(Tubes::INFO.name),
                holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
            }
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        options::ALL
    }

    fn sniff(&self, source: &Source) -> u8 {
        let Some((text, _)) = first_value(source) else {
            return 0;
        };
        let start = text[..text.floor_char_boundary(1 << 16)].to_lowercase();
        if ["\"tubes\"", "\"bottles\"", "\"balls\""]
            .iter()
            .any(|key| start.contains(key))
        {
            return claim::NAMED_TUBES;
        }
        let is_bare = start
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with(['[', '"', ']', '/']));
        match fit(source) {
            Some(Fit::Valid) => claim::TUBES_IN_JSON,
            Some(Fit::Near) | None if is_bare => claim::BARE_LISTS,
            // It is a valid puzzle, though too small to tell by.
            _ if is_bare && reads_cleanly(source) => claim::BARE_LISTS,
            _ => 0,
        }
    }

    fn highest_score(&self) -> u8 {
        claim::NAMED_TUBES
    }

    fn resembles(&self, source: &Source) -> u8 {
        if let Some(fit) = fit(source) {
            return fit.score(Fit::Near, likeness::TUBES_IN_JSON);
        }
        // Broken JSON is reported as such, whatever it was meant to hold.
        let Some((text, _)) = first_value(source).filter(|(_, headings)| headings.is_empty())
        else {
            return 0;
        };
        let extension = source.path().extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("json") {
            likeness::BROKEN_JSON_FILE
        } else if text.starts_with('{') {
            likeness::BROKEN_JSON
        } else {
            0
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        levels::read(source, &Puzzles(options), pack);
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        let is_taken = |level: &Level, extra: &Extra| {
            let tubes = level.puzzle.as_ref().and_then(Puzzle::get);
            known_key(&extra.key).is_some()
                || tubes.is_some_and(|tubes| contradicts(&extra.key, extra.value.get(), tubes))
        };
        json::write_objects(pack, members, is_taken, out);
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        json::edit(source, level, mend, level.spans.level)
    }
}

/// Whether the first level is a valid puzzle, or is past a limit.
fn reads_cleanly(source: &Source) -> bool {
    let start = &source.text()[..source.text().floor_char_boundary(1 << 20)];
    let mut pack = Pack::new(Arc::new(Source::new("", start)));
    levels::read(
        &pack.source.clone(),
        &Puzzles(&ReadOptions::default()),
        &mut pack,
    );
    let is_past_limit = pack
        .all_diagnostics()
        .any(|(_, error)| error.is(&codes::LIMIT_EXCEEDED));
    is_past_limit
        || pack
            .levels
            .first_mut()
            .is_some_and(|level| level.playable().is_some())
}
