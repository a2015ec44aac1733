//! Reads the JSON model one value at a time, so that each value keeps its span.

use puzzlepipe_api::text::unknown;
use puzzlepipe_api::{
    Diagnostic, Extra, GameEntry, Level, Pack, PuzzleError, Registry, Source, codes,
};

use super::write::VERSION;
use crate::plain::skipped_header;
use puzzlepipe_document::{Document, Kind, Node};

/// The message of a serde_json error without its line and column, which refer to a generated text
/// and not to the user's file.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&place).unwrap_or(&message).to_owned()
}

fn extras(object: Node) -> Result<Vec<Extra>, Diagnostic> {
    let members = if object.kind() == Kind::Null {
        Vec::new()
    } else {
        object.members("`extra`")?
    };
    Ok(members
        .into_iter()
        .map(|member| member.to_extra(member.key()))
        .collect())
}

/// Keeps an unknown key as an extra key, unless it looks like a typo of a known one.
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

pub(super) fn read_level(
    node: Node,
    game: &GameEntry,
    level: &mut Level,
) -> Result<(), Diagnostic> {
    let mut puzzle = None;
    for value in node.members("a level")? {
        let key = value.key().into_owned();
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
    // No puzzle within the limits is nearly this large. The check bounds what a game's reader may
    // allocate.
    if puzzle.raw().len() > 1 << 20 {
        return Err(codes::LIMIT_EXCEEDED.says("the puzzle is larger than any within the limits"));
    }
    level.puzzle = Some((game.read)(&puzzle.to_json()).map_err(unreadable_puzzle)?);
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

pub(super) fn read(
    source: &Source,
    registry: &Registry,
    pack: &mut Pack,
) -> Result<(), Diagnostic> {
    let document = Document::json(source)?;
    pack.diagnostics
        .extend(document.headings().map(|line| skipped_header(line, source)));
    let mut values = document.values();
    let root = values
        .next()
        .ok_or_else(|| codes::SYNTAX.says("the file is empty"))?;
    let members = root.members("a pack")?;
    if let Some(more) = values.next() {
        return Err(more.error("there is more text after the pack"));
    }
    let get = |name: &str| {
        let found = members.iter().find(|member| member.key() == name);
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
    for value in members.iter().cloned() {
        let key = value.key().into_owned();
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
    if levels.kind() != Kind::List {
        return Err(levels.error("`levels` must be an array"));
    }
    for node in levels.children() {
        let mut level = Level::default();
        level.spans.level = Some(node.span());
        if let Err(error) = read_level(node, game, &mut level) {
            level.reject(error);
        }
        pack.push(level);
        if pack.cutoff().is_some() {
            break;
        }
    }
    Ok(())
}
