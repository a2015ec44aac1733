//! What is wrong, and where.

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
    /// Odd, but playable.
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
    /// One line, without a full stop.
    pub summary: &'static str,
    /// What it means.
    pub explanation: &'static str,
    /// What to do about it.
    pub help: &'static str,
}

impl Code {
    /// A diagnostic of this kind.
    pub fn says(&self, message: impl Into<Box<str>>) -> Diagnostic {
        Diagnostic::new(self.name.into(), self.severity, message.into())
    }
}

/// One diagnostic. It is kept small, since a file may hold millions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The name of its [`Code`].
    pub code: Cow<'static, str>,
    /// How much it matters.
    pub severity: Severity,
    /// The cause.
    pub message: Box<str>,
    /// The place in the pack's source.
    pub span: Option<Span>,
    /// Show the position after this many moves of the stored solution. It is drawn only when
    /// reported.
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

    /// Whether `name` is fit to be the code of a [`Diagnostic::foreign`].
    pub fn is_code(name: &str) -> bool {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
        (1..=64).contains(&name.len()) && name.bytes().all(is_allowed)
    }

    /// Places it in the pack's source, unless it has a place already.
    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.span = self.span.or(span.into());
        self
    }

    /// Places it by line and column, for a source that is not at hand.
    pub fn located(mut self, location: Location) -> Self {
        self.rare.get_or_insert_default().location = Some(location);
        self
    }

    /// Adds lines to show below the message.
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.rare.get_or_insert_default().detail = Some(detail.into());
        self
    }

    /// Gives it advice of its own, in place of its code's. An empty one says that there is none.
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

    /// Changes its severity.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Whether it is of this kind.
    pub fn is(&self, code: &Code) -> bool {
        self.code == code.name
    }

    /// Whether it is of one of these kinds.
    pub fn is_any(&self, codes: &[&Code]) -> bool {
        codes.iter().any(|code| self.is(code))
    }

    /// Whether it is about the stored solution or the par, so that new ones would repair it.
    pub fn is_about_answer(&self) -> bool {
        self.is_any(&crate::codes::ABOUT_SOLUTION) || self.is_any(&crate::codes::ABOUT_PAR)
    }

    /// The lines given to [`Diagnostic::with_detail`].
    pub fn detail(&self) -> Option<&str> {
        self.rare.as_ref()?.detail.as_deref()
    }

    /// Its line and column, given the source of its pack.
    pub fn location(&self, source: &Source) -> Option<Location> {
        let stored = self.rare.as_ref().and_then(|rare| rare.location.clone());
        stored.or_else(|| source.locate(self.span?))
    }
}
