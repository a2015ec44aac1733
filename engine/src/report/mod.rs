//! What a run found, and one small renderer for each form.

mod analysis;
mod boards;
mod concise;
mod csv;
mod curve;
mod furthest;

pub(crate) mod entry;
mod github;
mod gitlab;
mod html;
mod identity;
pub mod json;
mod junit;
pub(crate) mod markdown;
pub mod merge;
pub(crate) mod panel;
mod sarif;
pub mod snippet;
mod style;
mod summary;
mod text;
pub mod view;

use std::io::{self, Write};

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Ending, Host, Pack, Registry, Run, Severity, Shard};
use schemars::JsonSchema;
use serde::Deserialize;

use self::entry::{Finding, entries};
pub use self::json::Recipe;
pub use self::style::{Show, Style};
pub use self::summary::{Failure, Summary};
use crate::outputs::is_stale_entry;

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    /// For people
    Text,
    /// For scripts, and for `merge`
    Json,
    /// JUnit XML, with a case for each level
    Junit,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// GitLab's Code Quality report
    Gitlab,
    /// A job summary
    Markdown,
    /// One page that plays the solutions
    Html,
    /// `file:line:column: message` lines, for editors
    Concise,
    /// A row for each level, for spreadsheets
    Csv,
}

/// What a run found.
pub struct Report<'a> {
    /// The packs, with their outcomes and diagnostics.
    pub packs: &'a [Pack],
    /// The registry, for the help of each code.
    pub registry: &'a Registry,
    /// The host, for making paths relative to the working folder.
    pub host: &'a dyn Host,
    /// The totals.
    pub summary: Summary,
    /// What went wrong with the run itself.
    pub failures: Vec<Failure>,
    /// The run's shard and what it did, if it was one of several.
    pub shard: Option<(Shard, Recipe)>,
}

impl<'a> Report<'a> {
    /// The report of a complete run.
    pub fn new(packs: &'a [Pack], registry: &'a Registry, host: &'a dyn Host) -> Self {
        Self {
            packs,
            registry,
            host,
            summary: Summary::of(packs),
            failures: Vec::new(),
            shard: None,
        }
    }

    /// The report of `run`, however far it came.
    pub fn of_run(run: &'a Run, registry: &'a Registry, host: &'a dyn Host) -> Self {
        let mut report = Self::new(&run.packs, registry, host);
        report.summary.baselined = run.suppressed;
        report.summary.unread = run.failures.len();
        report.summary.unfinished = !matches!(run.ending, Ending::Finished);
        report.failures = run.failures.iter().map(Failure::from).collect();
        match &run.ending {
            Ending::Failed(failure) => report.failures.push(failure.into()),
            Ending::Interrupted | Ending::InterruptedWhileReading => report.interrupt(),
            _ => {}
        }
        report
    }

    /// Whether every input was read and checked, and none has an error.
    pub fn passes(&self) -> bool {
        self.summary.is_complete() && self.summary.errors == 0
    }

    /// Renders the report in `form`, without colour.
    pub fn to_bytes(&self, form: Form) -> Vec<u8> {
        let mut bytes = Vec::new();
        // Writing to memory can't fail.
        _ = self.write(form, Style::default(), &mut bytes);
        bytes
    }

    /// Records that a signal has stopped the run.
    pub fn interrupt(&mut self) {
        self.summary.interrupted = true;
        self.failures.push(Failure::new("the run was interrupted"));
    }

    /// Renders the report.
    pub fn write(&self, form: Form, style: Style, out: &mut dyn Write) -> io::Result<()> {
        match form {
            Form::Text => text::write(self, style, out),
            Form::Json => json::write(self, out),
            Form::Junit => junit::write(self, out),
            Form::Sarif => sarif::write(self, out),
            Form::Github => github::write(self, out),
            Form::Gitlab => gitlab::write(self, out),
            Form::Markdown => markdown::write(self, out),
            Form::Concise => concise::write(self, out),
            Form::Csv => csv::write(self, out),
            Form::Html => html::write(self, out),
        }
    }

    /// Every diagnostic: errors, then warnings, then notes.
    fn worst_first(&self) -> impl Iterator<Item = Finding<'a>> + use<'a> {
        let packs = self.packs;
        let of = move |severity| {
            packs
                .iter()
                .flat_map(entries)
                .filter(move |entry| entry.diagnostic.severity == severity)
        };
        [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .flat_map(of)
    }

    /// The packs that were read, without the files that are only reported as stale.
    fn inputs(&self) -> impl Iterator<Item = &'a Pack> + use<'a> {
        self.packs.iter().filter(|pack| !is_stale_entry(pack))
    }

    fn summary_of(&self, pack: &Pack) -> Summary {
        Summary {
            unfinished: self.summary.unfinished,
            ..Summary::of([pack])
        }
    }

    /// The size of the run, such as `120 levels in 2 packs`.
    fn extent(&self) -> String {
        format!(
            "{} in {}",
            count(self.summary.levels, "level"),
            count(self.inputs().count(), "pack")
        )
    }

    /// The last line of the report, such as `120 levels in 2 packs: 1 error`.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.extent(), self.summary)
    }
}
