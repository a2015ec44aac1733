//! Diagnostics: what is wrong in a pack, and where.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Location, Meaning, Source, Span};

/// How much a diagnostic matters. Only errors fail a run.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Fails the run.
    Error,
    /// Something is odd, but the level can be played.
    Warning,
    /// For information.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// A kind of diagnostic, with its documentation.
#[derive(Debug)]
pub struct Code {
    /// The stable name, in kebab case.
    pub name: &'static str,
    /// The severity unless the config says otherwise.
    pub severity: Severity,
    /// A one-line summary, without a full stop.
    pub summary: &'static str,
    /// What the diagnostic means.
    pub explanation: &'static str,
    /// What the user can do about the diagnostic.
    pub help: &'static str,
}

impl Code {
    /// Creates a diagnostic with this code.
    pub fn says(&self, message: impl Into<Box<str>>) -> Diagnostic {
        Diagnostic::new(self.name.into(), self.severity, message.into())
    }
}

/// One diagnostic. It is kept small, since a file may hold millions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The name of the diagnostic's [`Code`].
    pub code: Cow<'static, str>,
    /// How much the diagnostic matters.
    pub severity: Severity,
    /// The message, which names the cause.
    pub message: Box<str>,
    /// The place in the pack's source.
    pub span: Option<Span>,
    /// If set, the report shows the position after this many moves of the stored solution. The
    /// position is drawn only when it is reported.
    pub shows_move: Option<u32>,
    rare: Option<Box<Rare>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Rare {
    detail: Option<String>,
    help: Option<String>,
    location: Option<Location>,
    meanings: Vec<Meaning>,
}

impl Diagnostic {
    fn new(code: Cow<'static, str>, severity: Severity, message: Box<str>) -> Self {
        Self {
            code,
            severity,
            message,
            span: None,
            shows_move: None,
            rare: None,
        }
    }

    /// A diagnostic whose code is known only at run time, such as one from an external program.
    pub fn foreign(code: &str, severity: Severity, message: impl Into<Box<str>>) -> Self {
        Self::new(code.to_owned().into(), severity, message.into())
    }

    /// Whether `name` is a valid code for [`Diagnostic::foreign`].
    pub fn is_code(name: &str) -> bool {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
        (1..=64).contains(&name.len()) && name.bytes().all(is_allowed)
    }

    /// Sets the span in the pack's source, unless the diagnostic already has one.
    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.span = self.span.or(span.into());
        self
    }

    /// Sets the line and column directly, for a file other than the pack's source.
    pub fn located(mut self, location: Location) -> Self {
        self.rare.get_or_insert_default().location = Some(location);
        self
    }

    /// Adds lines to show below the message.
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.rare.get_or_insert_default().detail = Some(detail.into());
        self
    }

    /// Replaces the advice of the diagnostic's code. An empty text removes the advice.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.rare.get_or_insert_default().help = Some(help.into());
        self
    }

    /// The advice given to [`Diagnostic::with_help`].
    pub fn help(&self) -> Option<&str> {
        self.rare.as_ref()?.help.as_deref()
    }

    /// Lists what an ambiguous input may mean, for a front end that lets the user choose.
    pub fn with_meanings(mut self, meanings: impl IntoIterator<Item = Meaning>) -> Self {
        self.rare.get_or_insert_default().meanings.extend(meanings);
        self
    }

    /// The meanings that were given to [`Diagnostic::with_meanings`].
    pub fn meanings(&self) -> &[Meaning] {
        self.rare.as_ref().map_or(&[], |rare| &rare.meanings)
    }

    /// Sets the severity.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Whether the diagnostic has this code.
    pub fn is(&self, code: &Code) -> bool {
        self.code == code.name
    }

    /// Whether the diagnostic has one of these codes.
    pub fn is_any(&self, codes: &[&Code]) -> bool {
        codes.iter().any(|code| self.is(code))
    }

    /// Whether the diagnostic is about the stored solution or the par, so that a new solution or
    /// par would fix it.
    pub fn is_about_answer(&self) -> bool {
        self.is_any(&crate::codes::ABOUT_SOLUTION) || self.is_any(&crate::codes::ABOUT_PAR)
    }

    /// The lines given to [`Diagnostic::with_detail`].
    pub fn detail(&self) -> Option<&str> {
        self.rare.as_ref()?.detail.as_deref()
    }

    /// The diagnostic's line and column, given the source of its pack.
    pub fn location(&self, source: &Source) -> Option<Location> {
        let stored = self.rare.as_ref().and_then(|rare| rare.location.clone());
        stored.or_else(|| source.locate(self.span?))
    }
}
