//! The common model as JSON: lossless and versioned.

mod read;
mod write;

use puzzlepipe_api::{
    Edit, Field, Format, FormatInfo, Level, Mend, Output, Pack, ReadOptions, Registry, Source,
};

pub use self::write::model_schema;
use super::first_value;
use crate::rank::claim;

/// The `json` format.
pub struct Model;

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

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        super::edit(source, level, mend, level.spans.puzzle)
    }
}
