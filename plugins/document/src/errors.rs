//! Diagnostics that documents and the text formats have in common.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Source, codes};

/// The most keys in one section, board or object.
pub const MAX_KEYS: usize = 100_000;

/// The deepest that lists and maps may be nested.
pub(crate) const MAX_DEPTH: usize = 64;

/// The error for more than [`MAX_KEYS`] keys.
pub fn too_many_keys() -> Diagnostic {
    codes::LIMIT_EXCEEDED.says("there are more keys here than the limit of 100,000")
}

pub(crate) fn too_deep() -> Diagnostic {
    codes::LIMIT_EXCEEDED.says(format!(
        "lists and objects are nested deeper than the limit of {MAX_DEPTH}"
    ))
}

/// The error for a key that appears twice.
pub fn duplicate_key(key: &str) -> Diagnostic {
    codes::SYNTAX.says(format!("duplicate key {}", quoted(key)))
}

/// The error for `text` where a whole number is needed. `what` names the value, as in "par".
pub fn not_a_whole_number(what: &str, text: &str) -> Diagnostic {
    codes::SYNTAX.says(format!(
        "the {what} {} is not a whole number from 0 to {}",
        quoted(text),
        u32::MAX
    ))
}

/// The note for a line of prose above the levels.
pub fn skipped_header(line: &str, source: &Source) -> Diagnostic {
    codes::LINE_SKIPPED
        .says(format!("{} was taken for a heading", quoted(line)))
        .at(source.span(line))
}
