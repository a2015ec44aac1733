//! The totals of a run, and the failures that stopped it.

use std::fmt;

use puzzlepipe_api::text::{PathText, count};
use puzzlepipe_api::{Pack, RunError, Severity, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::{entries, levels};

/// The totals of a run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Levels, unreadable ones included.
    pub levels: usize,
    /// Diagnostics that fail the run.
    pub errors: usize,
    /// Warnings, which don't fail the run. Notes are not counted.
    pub warnings: usize,
    /// Levels that were searched, and for which no solution and no disproof was found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub undecided: usize,
    /// Diagnostics that the baseline suppressed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub baselined: usize,
    /// Whether a signal stopped the run before its end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupted: bool,
    /// Inputs that could not be opened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread: usize,
    /// Whether some stage did not run to its end, so that a level without errors may still have
    /// some.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unfinished: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Summary {
    /// The counts of `packs`.
    pub fn of<'a>(packs: impl IntoIterator<Item = &'a Pack>) -> Self {
        let mut summary = Self::default();
        for pack in packs {
            summary.levels += levels(pack).count();
            let outcomes = levels(pack).filter_map(|level| level.outcome.as_ref());
            summary.undecided += outcomes
                .filter(|outcome| outcome.status == Status::Unknown)
                .count();
            for entry in entries(pack) {
                summary.errors += usize::from(entry.diagnostic.severity == Severity::Error);
                summary.warnings += usize::from(entry.diagnostic.severity == Severity::Warning);
            }
        }
        summary
    }

    /// Whether every input was read, and every stage ran.
    pub fn is_complete(&self) -> bool {
        self.unread == 0 && !self.unfinished && !self.interrupted
    }
}

/// Writes the totals, such as `1 error, 2 warnings`. Only a complete run says `no errors`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.errors == 0 && self.is_complete()).then(|| "no errors".to_owned()),
            (self.errors > 0).then(|| count(self.errors, "error")),
            (self.warnings > 0).then(|| count(self.warnings, "warning")),
            (self.undecided > 0).then(|| format!("{} undecided", self.undecided)),
            (self.baselined > 0).then(|| format!("{} in the baseline", self.baselined)),
            (self.unread > 0).then(|| format!("{} not read", count(self.unread, "input"))),
            self.interrupted.then(|| "interrupted".to_owned()),
            self.unfinished.then(|| "not fully checked".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Something that went wrong with the run itself. Every form of report shows it as an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The file that the failure is about, if there is one.
    pub path: Option<String>,
    /// The cause.
    pub message: String,
}

impl Failure {
    /// The code of a failure in the forms of report that need one.
    pub const CODE: &str = "run-failed";

    /// Creates a failure that is not about a file.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            path: None,
            message: message.into(),
        }
    }
}

impl From<&RunError> for Failure {
    fn from(error: &RunError) -> Self {
        let path = match error {
            RunError::Io { path, .. } | RunError::Memory { path, .. } => Some(path.portable()),
            _ => None,
        };
        Self {
            path,
            message: error.to_string(),
        }
    }
}
