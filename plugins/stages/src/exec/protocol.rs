//! What an `exec` program is sent, and what it may answer.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Level, Outcome, ProgramError, Severity};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::derived::Derived;

pub(super) const VERSION: u32 = 1;

/// How a program misbehaved. Each message is worded to follow the program's name.
#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(transparent)]
    Program(#[from] ProgramError),
    #[error("could not be sent the pack: {0}")]
    ProgramRequest(#[from] serde_json::Error),
    #[error("printed no valid answer ({error}): {}", quoted(start))]
    Nonsense {
        error: serde_json::Error,
        start: String,
    },
    #[error("speaks protocol {0}, and this puzzlepipe speaks {VERSION}")]
    Version(u32),
    #[error("gave the code {}, which is not a short name such as `long-title`", quoted(.0))]
    Code(String),
    #[error("named level {0}, which it was not sent")]
    Level(usize),
    #[error("gave a pack that can't be read: {0}")]
    Unreadable(String),
    #[error("gave a pack of another game")]
    OtherGame,
}

#[derive(Serialize)]
pub(super) struct ProgramRequest<'a> {
    pub protocol: u32,
    pub path: &'a str,
    /// The name that the pack states, or else the stem of its file.
    pub name: &'a str,
    pub options: &'a serde_json::Map<String, serde_json::Value>,
    pub pack: &'a RawValue,
    pub outcomes: Vec<Option<&'a Outcome>>,
    pub analyses: Vec<Option<&'a puzzlepipe_api::Analysis>>,
    /// The derived values. They are outside the pack, so that a program which returns the pack adds
    /// nothing to it.
    pub levels: Vec<Derived>,
}

#[derive(Deserialize)]
pub(super) struct Answer<'a> {
    #[serde(rename = "protocol")]
    _protocol: u32,
    #[serde(default)]
    pub diagnostics: Vec<Item>,
    #[serde(borrow)]
    pub pack: Option<&'a RawValue>,
}

/// A diagnostic as a program gives it.
#[derive(Deserialize)]
pub(super) struct Item {
    code: String,
    severity: Severity,
    message: String,
    /// The level's place in the pack that was sent, from 1.
    pub level: Option<usize>,
    field: Option<MarkedField>,
    help: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum MarkedField {
    Title,
    Puzzle,
    Solution,
    Par,
    /// The level as a whole is underlined.
    #[serde(other)]
    Other,
}

impl<'a> Answer<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Versioned {
            protocol: u32,
        }
        let nonsense = |error| {
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).into_owned();
            Problem::Nonsense { error, start }
        };
        match serde_json::from_slice(bytes).map_err(nonsense)? {
            Versioned { protocol: VERSION } => serde_json::from_slice(bytes).map_err(nonsense),
            Versioned { protocol } => Err(Problem::Version(protocol)),
        }
    }
}

impl Item {
    /// Converts the item to a diagnostic, with its span in `level` as that was sent.
    pub fn into_diagnostic(self, level: Option<&Level>) -> Result<Diagnostic, Problem> {
        if !Diagnostic::is_code(&self.code) {
            return Err(Problem::Code(self.code));
        }
        let spans = level.map(|level| level.spans).unwrap_or_default();
        let span = self.field.and_then(|part| match part {
            MarkedField::Title => spans.title,
            MarkedField::Puzzle => spans.puzzle,
            MarkedField::Solution => spans.solution,
            MarkedField::Par => spans.par,
            MarkedField::Other => None,
        });
        let span = span.or(spans.puzzle).or(spans.level);
        let diagnostic = Diagnostic::foreign(&self.code, self.severity, self.message).at(span);
        let help = self.help.map(|help| format!("help: {help}"));
        Ok(help.into_iter().fold(diagnostic, Diagnostic::with_detail))
    }
}
