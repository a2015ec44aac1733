//! Ball Sort in JSON, YAML, Unity's assets and source code. Its own shape is `{"tubes": […]}`.

mod models;
mod offers;
mod read;
mod rules;
mod shapes;
mod spelling;
mod tubes;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Editor, Extra, Field, Format, FormatInfo, Game, Level, Output, Pack, PluginOption, Puzzle,
    ReadOptions, Registry, Source,
};
use puzzlepipe_ballsort::Tubes;
use serde_json::{Value, json};

use self::read::{NO_EMPTY, Reader};
use self::shapes::TubeShapes;
use self::spelling::TubeSpelling;
use super::listed::{looks_blank, place};
use super::options;
use super::reading::needs_capacity;
use super::stated::contradicts;
use crate::document::{Document, Kind, Syntax, first_value};
use crate::fit::Fit;
use crate::layout::editor::{DocumentEditor, NoEditor};
use crate::layout::{self, NoPlaces, Path, Step};
use crate::objects::write_objects;
use crate::rank::{claim, likeness};

/// The `ballsort` format.
pub struct BallSort;

const KEYS: [&str; 7] = [
    "tubes", "bottles", "title", "rule", "capacity", "par", "solution",
];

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
    let capacity = match tubes.is_uneven() {
        true => json!(tubes.heights()),
        false => json!(
            tubes
                .capacity()
                .or(needs_capacity(tubes).then(|| tubes.height()))
        ),
    };
    // A reader would otherwise take some colour for padding, or ask for the empty tubes.
    let has_no_empty_tube = named.iter().all(|tube| !tube.is_empty());
    let may_be_padding =
        |name: &&str| super::listed::is_blank(name) || looks_blank(name) && has_no_empty_tube;
    let may_look_padded = tubes.free_places() == 0 || named.iter().flatten().any(may_be_padding);
    vec![
        ("title", json!(level.title)),
        ("tubes", json!(named)),
        (NO_EMPTY, json!(may_look_padded.then_some(0))),
        ("capacity", capacity),
        ("rule", json!(tubes.rule())),
        ("rules", json!(tubes.rules())),
        ("par", json!(level.par)),
        ("solution", json!(level.solution)),
    ]
}

/// Whether the start of a file has a key that names tubes.
fn names_tubes(source: &Source) -> bool {
    let (text, keys) = match Syntax::of(source) {
        Syntax::Json => (
            first_value(source).map_or("", |(text, _)| text),
            &["\"tubes\"", "\"bottles\"", "\"balls\""][..],
        ),
        Syntax::Yaml => (source.text(), &["tubes:", "bottles:"][..]),
        _ => return false,
    };
    let start = text[..text.floor_char_boundary(1 << 16)].to_lowercase();
    keys.iter().any(|key| start.contains(key))
}

/// Whether JSON is only lists, as tubes are.
fn is_bare(source: &Source) -> bool {
    let inside = first_value(source)
        .filter(|_| Syntax::of(source) == Syntax::Json)
        .and_then(|(text, _)| text.strip_prefix('['));
    inside.is_some_and(|inside| inside.trim_start().starts_with(['[', '"', ']', '/']))
}

/// Whether bare lists make a valid puzzle, though one that is too small to tell by.
fn is_small_puzzle(document: &Document) -> bool {
    let list = document
        .values()
        .next()
        .filter(|list| list.kind == Kind::List);
    let listed = list.and_then(|list| {
        tubes::listed(
            &tubes::tubes_at(&Path(vec![Step::Any]), &list),
            &Path::default(),
            Default::default(),
        )
        .ok()
    });
    let balls = listed
        .iter()
        .flat_map(|listed| &listed.tubes)
        .map(|tube| tube.iter().flatten().collect::<Vec<_>>());
    match Tubes::new(&balls.collect::<Vec<_>>(), None, None) {
        Ok(tubes) => tubes.fault().is_none() && tubes.colours() > 0,
        Err(error) => error.is(&puzzlepipe_api::codes::LIMIT_EXCEEDED),
    }
}

impl Format for BallSort {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "ballsort",
                about: "Ball Sort and Water Sort, in JSON, YAML, Unity assets or source code",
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
        if names_tubes(source) && Syntax::of(source) == Syntax::Json {
            return claim::NAMED_TUBES;
        }
        let Some(document) = Document::sniffed(source) else {
            return if is_bare(source) {
                claim::BARE_LISTS
            } else {
                0
            };
        };
        match layout::fit_of(&document, &TubeShapes) {
            Fit::Valid => claim::TUBES_IN_DOCUMENT,
            Fit::Near | Fit::Faint if is_bare(source) => claim::BARE_LISTS,
            _ if is_bare(source) && is_small_puzzle(&document) => claim::BARE_LISTS,
            _ => 0,
        }
    }

    fn highest_score(&self) -> u8 {
        claim::NAMED_TUBES
    }

    fn resembles(&self, source: &Source) -> u8 {
        if let Some(document) = Document::sniffed(source) {
            return layout::fit_of(&document, &TubeShapes)
                .score(Fit::Near, likeness::TUBES_IN_DOCUMENT);
        }
        // A broken document is reported as such, whatever it was meant to hold.
        let json = first_value(source).filter(|(_, headings)| headings.is_empty());
        match (Syntax::of(source), json) {
            (Syntax::Json, Some(_)) if source.extension() == "json" => likeness::BROKEN_JSON_FILE,
            (Syntax::Json, Some((text, _))) if text.starts_with('{') => likeness::BROKEN_DOCUMENT,
            (Syntax::Json, _) => 0,
            _ if names_tubes(source) || source.text().starts_with("%YAML") => {
                likeness::BROKEN_JSON_FILE
            }
            _ => likeness::BROKEN_DOCUMENT,
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let read = Document::parse(source)
            .map_err(NoPlaces::from)
            .and_then(|document| {
                Reader::infer(&document, options)?.read(&document, pack);
                Ok(())
            });
        if let Err(failure) = read {
            failure.report(pack);
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        let is_taken = |level: &Level, extra: &Extra| {
            let tubes = level.puzzle.as_ref().and_then(Puzzle::get);
            KEYS.iter()
                .any(|key| key.eq_ignore_ascii_case(extra.key.trim()))
                || tubes.is_some_and(|tubes| contradicts(&extra.key, &extra.to_text(), tubes))
                || extra.key.eq_ignore_ascii_case("rules") && tubes.and_then(Tubes::rules).is_some()
        };
        write_objects(pack, members, is_taken, out);
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        let document = Document::parse(&pack.source).ok();
        let reader = document
            .as_ref()
            .and_then(|document| Reader::infer(document, &pack.read_options).ok());
        let Some((document, reader)) = document.zip(reader) else {
            return Box::new(NoEditor(pack));
        };
        let places = reader.finder.places.clone();
        Box::new(DocumentEditor::new(
            pack,
            &document,
            places,
            TubeSpelling::new(reader, &document, pack),
        ))
    }
}
