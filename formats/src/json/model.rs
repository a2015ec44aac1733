//! The common model as JSON: lossless and versioned.

use std::collections::BTreeMap;
use std::fmt::Write;

use puzzlepipe_api::text::unknown;
use puzzlepipe_api::{
    Diagnostic, Edit, Extra, Field, Format, FormatInfo, GameEntry, Level, Mend, Output, Pack,
    PuzzleError, ReadOptions, Registry, Source, codes,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value;

use super::{Cleaned, Node, cause, first_value};

/// The `json` format.
pub struct Model;

const VERSION: u32 = 1;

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
    /// What only one format can use, under that format's name.
    #[serde(skip_serializing_if = "Extras::is_empty")]
    private: Extras<'a>,
}

/// One level.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Level", deny_unknown_fields)]
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    /// The start, in the game's own form.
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
    let level = generator.subschema_for::<Entry>();
    let mut schema = generator.into_root_schema_for::<Head>().to_value();
    schema["properties"]["levels"] = serde_json::json!({"type": "array", "items": level});
    schema["required"] = serde_json::json!(["version", "game", "levels"]);
    schema["allOf"] = serde_json::json!(puzzles);
    schema.try_into().unwrap_or_default()
}

fn extras(object: Node) -> Result<Vec<Extra>, Diagnostic> {
    let members = if object.is_null() {
        Vec::new()
    } else {
        object.members("`extra`")?
    };
    Ok(members
        .into_iter()
        .map(|(key, value)| value.to_extra(key))
        .collect())
}

/// Keeps a key that the model does not know among the others, unless it looks like a typo of one
/// that it does.
fn keep_unknown(
    extra: &mut Vec<Extra>,
    key: String,
    value: Node,
    known: &[&str],
) -> Result<(), Diagnostic> {
    if extra.iter().take(1000).any(|extra| extra.key == key)
        || known.iter().any(|known| known.eq_ignore_ascii_case(&key))
    {
        return Err(value.error(unknown("key", &key, known.iter().copied())));
    }
    extra.push(value.to_extra(key));
    Ok(())
}

fn read_level(node: Node, game: &GameEntry, level: &mut Level) -> Result<(), Diagnostic> {
    let mut puzzle = None;
    for (key, value) in node.members("a level")? {
        let span = Some(value.inner_span());
        match key.as_str() {
            "title" => {
                level.title = value.string("a title")?;
                level.spans.title = span;
            }
            "puzzle" => {
                puzzle = Some(value);
                level.spans.puzzle = span;
            }
            "solution" => {
                level.solution = value.string("a solution")?;
                level.spans.solution = span;
            }
            "shorter" => {
                level.shorter = value.string("a solution")?.map(Into::into);
                level.spans.shorter = span;
            }
            "par" => {
                level.par = value.number("par")?;
                level.spans.par = span;
            }
            "extra" => level.extra.extend(extras(value)?),
            _ => keep_unknown(
                &mut level.extra,
                key,
                value,
                &["title", "puzzle", "solution", "shorter", "par", "extra"],
            )?,
        }
    }
    let puzzle = puzzle.ok_or_else(|| node.error("the level has no `puzzle`"))?;
    // No puzzle within the limits comes near this, and it bounds what a game's reader may allocate.
    if puzzle.json.len() > 1 << 20 {
        return Err(codes::LIMIT_EXCEEDED.says("the puzzle is larger than any within the limits"));
    }
    level.puzzle = Some((game.read)(puzzle.json).map_err(unreadable_puzzle)?);
    Ok(())
}

fn unreadable_puzzle(error: PuzzleError) -> Diagnostic {
    let (code, cause) = match &error {
        PuzzleError::Json(error) => (&codes::SYNTAX, cause(error)),
        PuzzleError::Refused(refusal) if refusal.is(&codes::LIMIT_EXCEEDED) => {
            (&codes::LIMIT_EXCEEDED, error.to_string())
        }
        _ => (&codes::SYNTAX, error.to_string()),
    };
    code.says(format!("the puzzle can't be read: {cause}"))
}

fn read(source: &Source, registry: &Registry, pack: &mut Pack) -> Result<(), Diagnostic> {
    let (cleaned, start) = Cleaned::of_file(source, pack)?;
    let file = cleaned.text();
    let root = Node::parse(&file[start..], file)?;
    let after =
        file[root.span().range().end..].trim_matches(|c: char| c.is_whitespace() || c == ',');
    if !after.is_empty() {
        return Err(codes::SYNTAX
            .says("there is more text after the pack")
            .at(puzzlepipe_api::Span::of(after, file)));
    }
    let members = root.members("a pack")?;
    let get = |name: &str| {
        let found = members
            .iter()
            .find(|member| member.0 == name)
            .map(|member| member.1);
        found.ok_or_else(|| root.error(format!("the pack has no `{name}`")))
    };
    let version = get("version")?;
    let game = get("game")?;
    let levels = get("levels")?;
    if version.number("version")? != Some(VERSION) {
        return Err(version.error(format!(
            "this puzzlepipe reads version {VERSION} of the model; a later one needs a later puzzlepipe"
        )));
    }
    let game = registry
        .game(&game.string("`game`")?.unwrap_or_default())
        .map_err(|message| game.error(message))?;
    pack.game = Some(game.info);
    let metadata = &mut pack.metadata;
    for (key, value) in members.iter().cloned() {
        match key.as_str() {
            "version" | "game" | "levels" | "$schema" => {}
            "origin" => pack.origin = value.string("`origin`")?,
            "name" => metadata.name = value.string("`name`")?,
            "author" => metadata.author = value.string("`author`")?,
            "url" => metadata.url = value.string("`url`")?,
            "description" => metadata.description = value.string("`description`")?,
            "extra" => metadata.extra.extend(extras(value)?),
            "private" => metadata.private = extras(value)?,
            _ => keep_unknown(
                &mut metadata.extra,
                key,
                value,
                &["origin", "name", "author", "url", "description", "extra"],
            )?,
        }
    }
    if !levels.is_array() {
        return Err(levels.error("`levels` must be an array"));
    }
    levels.each(|_, node| {
        let mut level = Level::default();
        level.spans.level = Some(node.span());
        if let Err(error) = read_level(node, game, &mut level) {
            level.reject(error);
        }
        pack.push(level);
        pack.cutoff().is_none()
    })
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
        let is_ours = |text: &str| {
            text.starts_with('{')
                && has(text, "\"game\"")
                && (has(text, "\"puzzle\"") || has(text, "\"version\"") && !has(text, "\"tubes\""))
        };
        if first_value(source).is_some_and(|(text, _)| is_ours(text)) {
            85
        } else {
            0
        }
    }

    fn read(&self, source: &Source, _: &ReadOptions, registry: &Registry, pack: &mut Pack) {
        if let Err(error) = read(source, registry, pack) {
            pack.reject(error);
        }
    }

    /// One line for each level, so that a change to a level is a change to a line.
    fn write(&self, pack: &Pack, out: &mut Output) {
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
            let entry = Entry {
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
        super::escape_for_encoding(out);
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        super::edit(source, level, mend)
    }
}
