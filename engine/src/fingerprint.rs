//! What a diagnostic is about, as a hash that outlasts moving and renaming.
//!
//! It covers the level's puzzle, and for a diagnostic about a solution or par also that value.
//! Numbers, lines, titles and paths play no part. Baselines store these hashes, so they must never
//! change.

use puzzlepipe_api::{Diagnostic, Level, Source, codes};
use serde_json::json;

/// The value of a level that is hashed besides its puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Puzzle,
    Solution,
    Par,
}

impl Subject {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        if diagnostic.is_any(&codes::ABOUT_SOLUTION) || diagnostic.is(&codes::SYNTAX) {
            Self::Solution
        } else if diagnostic.is_any(&codes::ABOUT_PAR) {
            Self::Par
        } else {
            Self::Puzzle
        }
    }
}

pub(crate) fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}

pub(crate) fn fingerprint(
    source: &Source,
    level: Option<&Level>,
    diagnostic: &Diagnostic,
    subject: Subject,
) -> String {
    let hashed = match level.map(|level| (level, &level.puzzle)) {
        Some((level, Some(puzzle))) => {
            let solution = level
                .solution
                .as_ref()
                .filter(|_| subject == Subject::Solution);
            let par = level.effective_par().filter(|_| subject == Subject::Par);
            json!([puzzle.normalized().to_json(), solution, par])
        }
        // An unreadable level is known by its words.
        Some((level, None)) => {
            let text = level
                .spans
                .level
                .and_then(|span| source.text().get(span.range()))
                .unwrap_or_default();
            json!(text.split_whitespace().collect::<Vec<_>>())
        }
        None => json!([source.stem(), diagnostic.message]),
    };
    short_hash(&hashed.to_string())
}
