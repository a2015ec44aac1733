//! A hash of what a diagnostic is about, which stays the same when levels are moved or renamed.
//!
//! The hash covers the level's puzzle and, for a diagnostic about a solution or par, that value
//! too. It ignores numbers, lines, titles and paths. Baselines store these hashes, so they must
//! never change.

use puzzlepipe_api::{Code, Diagnostic, Level, Puzzle, Source, codes};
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
        Self::of_code(&diagnostic.code)
    }

    pub fn of_code(name: &str) -> Self {
        let is_among = |codes: &[&Code]| codes.iter().any(|code| code.name == name);
        if is_among(&codes::ABOUT_SOLUTION) || name == codes::SYNTAX.name {
            Self::Solution
        } else if is_among(&codes::ABOUT_PAR) {
            Self::Par
        } else {
            Self::Puzzle
        }
    }
}

/// The fingerprint of any diagnostic about this `subject` of a level that can be read.
pub(crate) fn level_fingerprint(level: &Level, puzzle: &Puzzle, subject: Subject) -> String {
    let solution = level
        .solution
        .as_ref()
        .filter(|_| subject == Subject::Solution);
    let par = level.effective_par().filter(|_| subject == Subject::Par);
    short_hash(&json!([puzzle.normalized().to_json(), solution, par]).to_string())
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
        Some((level, Some(puzzle))) => return level_fingerprint(level, puzzle, subject),
        // An unreadable level is identified by its words.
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
