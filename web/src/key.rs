//! Names for levels by their content, so that the page can't pair a result or an edit with another level.

use puzzlepipe_api::{Level, Options, Registry, Scope};
use serde_json::{Value, json};

/// 128 bits of the hash of `content`.
fn key_of(content: &Value) -> String {
    blake3::hash(content.to_string().as_bytes()).to_hex()[..32].to_owned()
}

/// The key of a level's search. It covers everything that the result depends on, except the budget.
/// An unplayable level has no key.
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

/// The key of a level for editing. It covers what an editor shows of the level.
pub(crate) fn of_edit(level: &Level) -> String {
    // A title without a span is derived from the level's position, and changes when the level
    // moves.
    let title = level.spans.title.and(level.title.as_ref());
    key_of(&json!([
        title,
        level.puzzle.as_ref().map(|puzzle| puzzle.to_json())
    ]))
}
