//! Writing the model. The same types give its schema.

use std::collections::BTreeMap;
use std::fmt::Write;

use puzzlepipe_api::{Extra, GameEntry, Output, Pack, Registry};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value;

pub(super) const VERSION: u32 = 1;

/// Keys and their JSON, in order.
#[derive(JsonSchema)]
#[schemars(with = "BTreeMap<String, Value>", inline)]
struct Extras<'a>(&'a [Extra]);

impl Extras<'_> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Extras<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|extra| (&extra.key, &extra.value)))
    }
}

/// A puzzlepipe level pack.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Pack", deny_unknown_fields)]
struct Head<'a> {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    version: u32,
    /// The game of every level.
    game: Option<&'a str>,
    /// The format that the levels were first read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    /// Keys that the model has no field for.
    #[serde(skip_serializing_if = "Extras::is_empty")]
    extra: Extras<'a>,
    /// Data that only one format can use, under that format's name.
    #[serde(skip_serializing_if = "Extras::is_empty")]
    private: Extras<'a>,
}

/// One level.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Level", deny_unknown_fields)]
struct LevelJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    /// The starting position, in the game's own form.
    puzzle: Value,
    /// The stored solution, in the game's notation.
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<&'a str>,
    /// A second, shorter solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    shorter: Option<&'a str>,
    /// The par, where one is stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    par: Option<u32>,
    /// Keys that the model has no field for.
    #[serde(skip_serializing_if = "Extras::is_empty")]
    extra: Extras<'a>,
}

/// The JSON Schema of a pack, with the puzzles of every game in `registry`.
pub fn model_schema(registry: &Registry) -> Schema {
    let mut generator = schemars::generate::SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator();
    let puzzle = |game: &GameEntry, generator: &mut SchemaGenerator| {
        json_schema!({
            "if": {"properties": {"game": {"const": game.info.name}}},
            "then": {"properties": {"levels": {"items": {"properties": {"puzzle": (game.schema)(generator)}}}}},
        })
    };
    let puzzles: Vec<Schema> = registry
        .games()
        .iter()
        .map(|game| puzzle(game, &mut generator))
        .collect();
    let level = generator.subschema_for::<LevelJson>();
    let mut schema = generator.into_root_schema_for::<Head>().to_value();
    schema["properties"]["levels"] = serde_json::json!({"type": "array", "items": level});
    schema["required"] = serde_json::json!(["version", "game", "levels"]);
    schema["allOf"] = serde_json::json!(puzzles);
    schema.try_into().unwrap_or_default()
}

/// Writes one line for each level, so that a change to one level is a one-line diff.
pub(super) fn write(pack: &Pack, out: &mut Output) {
    let metadata = &pack.metadata;
    let head = Head {
        version: VERSION,
        game: pack.game.map(|game| game.name),
        origin: pack.origin.as_deref(),
        name: metadata.name.as_deref(),
        author: metadata.author.as_deref(),
        url: metadata.url.as_deref(),
        description: metadata.description.as_deref(),
        extra: Extras(&metadata.extra),
        private: Extras(&metadata.private),
    };
    let head = serde_json::to_string_pretty(&head).unwrap_or_default();
    _ = write!(
        out.text,
        "{},\n  \"levels\": [",
        head.strip_suffix("\n}").unwrap_or(&head)
    );
    for (place, level) in pack.levels.iter().enumerate() {
        let entry = LevelJson {
            title: level.title.as_deref(),
            puzzle: level
                .puzzle
                .as_ref()
                .map(|puzzle| puzzle.to_json())
                .unwrap_or_default(),
            solution: level.solution.as_deref(),
            shorter: level.shorter.as_deref(),
            par: level.par,
            extra: Extras(&level.extra),
        };
        let line = serde_json::to_string(&entry).unwrap_or_default();
        _ = write!(
            out.text,
            "{}\n    {line}",
            if place == 0 { "" } else { "," }
        );
    }
    out.text += "\n  ]\n}\n";
    crate::objects::escape_for_encoding(out);
}
