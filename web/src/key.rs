//! Names for levels by their content, so that the page can't pair a result or an edit with another level.

use puzzlepipe_api::{Level, Options, Registry, Scope};
use serde_json::{Value, json};

/// 128 bits of the hash of `content`.
fn key_of(content: &Value) -> String {
    blake3::hash(content.to_string().as_bytes()).to_hex()[..32].to_owned()
}

/// It covers all that a search of `level` depends on, but for its budget. A level that can't be played
/// has none.
pub(crate) fn of_search(level: &Level, options: &Options, registry: &Registry) -> Option<String> {
    let puzzle = level
        .puzzle
        .as_ref()
        .filter(|puzzle| puzzle.fault().is_none())?;
    let game = registry.game(puzzle.game().name).ok()?;
    Some(key_of(&json!([
        game.info.name,
        game.info.solver_version,
        options.taken_by(game.options, Scope::Solving),
        puzzle.to_json(),
        level.has_unknown_rule,
        level.solution,
        level.shorter,
        level.par,
    ])))
}

/// It covers what an editor shows of `level`.
pub(crate) fn of_edit(level: &Level) -> String {
    // A title without a span comes of the level's place, and changes with that.
    let title = level.spans.title.and(level.title.as_ref());
    key_of(&json!([
        title,
        level.puzzle.as_ref().map(|puzzle| puzzle.to_json())
    ]))
}
