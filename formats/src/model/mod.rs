//! The common model as JSON: lossless and versioned.

mod read;
mod write;

use puzzlepipe_api::{
    Edit, EditError, Editor, Field, Format, FormatInfo, Output, Pack, Puzzle, ReadOptions,
    Registry, Source,
};

pub use self::write::model_schema;
use crate::document::{Document, Kind, first_value};
use crate::layout::editor::{DocumentEditor, NoEditor, Spelling};
use crate::layout::{Path, Places, Record, Step};
use crate::rank::claim;

/// The `json` format.
pub struct Model;

struct ModelSpelling;

impl Spelling for ModelSpelling {
    fn takes_name(&self) -> bool {
        false
    }

    fn holder_of_keys(&self) -> Option<&'static str> {
        Some("extra")
    }

    fn puzzle(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        _: &mut Vec<(String, String)>,
    ) -> Result<Vec<Edit>, EditError> {
        let old = record
            .node
            .get("puzzle")
            .ok_or_else(|| EditError::no_place("a puzzle"))?;
        let new = puzzle.to_json();
        // A puzzle that only gains a key, such as its rule, keeps its own text.
        let is_kept = |member: crate::document::Node| {
            new.get(&*member.key()).map(ToString::to_string) == Some(member.to_json())
        };
        let gained = new
            .as_object()
            .filter(|_| old.kind == Kind::Map && old.children().all(is_kept))
            .and_then(|members| {
                let gained = members.iter().filter(|(key, _)| old.get(key).is_none());
                old.add_members(
                    &gained
                        .map(|(key, value)| (key.clone(), value.to_string()))
                        .collect::<Vec<_>>(),
                )
            });
        Ok(gained.unwrap_or_else(|| vec![old.replace(&new.to_string())]))
    }
}

impl Format for Model {
    fn info(&self) -> &'static FormatInfo {
        use Field::*;
        &FormatInfo {
            name: "json",
            about: "Any game: the common model, lossless and versioned",
            extensions: &["json"],
            game: None,
            holds: &[
                Name,
                Author,
                Url,
                Description,
                PackExtra,
                Title,
                Solution,
                Shorter,
                Par,
                LevelExtra,
            ],
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        let has = |text: &str, key: &str| {
            text.match_indices(key)
                .any(|(at, _)| text[at + key.len()..].trim_start().starts_with(':'))
        };
        let object =
            first_value(source).filter(|(text, _)| text.starts_with('{') && has(text, "\"game\""));
        match object {
            Some((text, _)) if has(text, "\"puzzle\"") => claim::MODEL_WITH_LEVELS,
            Some((text, _)) if has(text, "\"version\"") => claim::MODEL_WITHOUT_LEVELS,
            _ => 0,
        }
    }

    fn highest_score(&self) -> u8 {
        claim::MODEL_WITH_LEVELS
    }

    fn read(&self, source: &Source, _: &ReadOptions, registry: &Registry, pack: &mut Pack) {
        if let Err(error) = read::read(source, registry, pack) {
            pack.reject(error);
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        write::write(pack, out);
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        let Ok(document) = Document::json(&pack.source) else {
            return Box::new(NoEditor(pack));
        };
        let key = |key: &str| Path(vec![Step::Key(key.to_owned())]);
        let places = Places {
            levels: key("levels").then(&[Step::Any]).into(),
            puzzle: key("puzzle").into(),
            is_own: true,
            ..Places::default()
        };
        Box::new(DocumentEditor::new(pack, &document, places, ModelSpelling))
    }
}
