//! The common model as JSON: lossless and versioned.

mod read;
mod write;

use puzzlepipe_api::{
    Diagnostic, EditError, Editor, Field, Format, FormatInfo, GameEntry, Level, Output, Pack,
    Puzzle, ReadOptions, Registry, Source,
};
use puzzlepipe_document::{
    Document, Kind, Layout, LevelPaths, Members, Node, Path, Paths, Record, Site, Step, first_value,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::write::model_schema;
use crate::rank::claim;

/// The `json` format.
pub struct Model;

/// The layout of the model, which is the same for every file.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct ModelLayout {
    paths: LevelPaths,
    puzzle: Paths,
    #[serde(skip)]
    game: Option<GameEntry>,
}

impl Default for ModelLayout {
    fn default() -> Self {
        let mut paths = LevelPaths::default();
        paths.levels = Some(Path::key("levels").then(&[Step::Any]).into());
        paths.par = Some(Path::key("par").into());
        paths.is_native = true;
        Self {
            paths,
            puzzle: Path::key("puzzle").into(),
            game: None,
        }
    }
}

impl Layout for ModelLayout {
    const OTHER_KEYS_UNDER: Option<&'static str> = Some("extra");

    fn paths(&self) -> &LevelPaths {
        &self.paths
    }

    fn puzzle(&self) -> Option<&Paths> {
        Some(&self.puzzle)
    }

    fn at(&self, _: &Site) -> Self {
        self.clone()
    }

    fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic> {
        read::read_level(
            record.node,
            self.game
                .as_ref()
                .ok_or_else(|| record.node.error("the pack has no `game`"))?,
            level,
        )
    }

    fn edit(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let old = record
            .node
            .get("puzzle")
            .ok_or_else(|| EditError::no_place("a puzzle"))?;
        let new = puzzle.to_json();
        // A puzzle that only gains a key, such as its rule, keeps its own text.
        let is_kept = |member: Node| {
            new.get(&*member.key()).map(ToString::to_string) == Some(member.to_json())
        };
        let gained = new
            .as_object()
            .filter(|_| old.kind() == Kind::Map && old.children().all(is_kept))
            .and_then(|members| {
                let gained = members.iter().filter(|(key, _)| old.get(key).is_none());
                old.add_members(
                    &gained
                        .map(|(key, value)| (key.clone(), value.to_string()))
                        .collect::<Vec<_>>(),
                )
            });
        gained
            .unwrap_or_else(|| vec![old.replace(&new.to_string())])
            .into_iter()
            .for_each(|edit| members.push(edit));
        Ok(())
    }
}

impl Format for Model {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "json",
            about: "Any game: the common model, lossless and versioned",
            extensions: &["json"],
            game: None,
            holds: Field::ALL,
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
        puzzlepipe_document::layout::editor(
            pack,
            Document::json(&pack.source)
                .ok()
                .zip(Some(ModelLayout::default())),
        )
    }
}
