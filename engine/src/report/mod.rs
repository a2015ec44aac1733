//! What a run found, and one small renderer for each form.

mod analysis;
mod boards;
mod curve;
pub(crate) mod drawings;
pub(crate) mod entry;
mod github;
mod gitlab;
pub mod html;
mod identity;
pub mod json;
mod junit;
pub(crate) mod markdown;
pub mod merge;
pub(crate) mod panel;
mod sarif;
pub mod snippet;
mod summary;
pub mod text;
pub mod view;

use std::io::{self, Write};

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Host, Pack, Registry, Severity, Shard};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::entry::moves_of;
use self::entry::{Entry, entries};
pub use self::summary::{Failure, Summary};
use crate::outputs::is_stale_entry;
use crate::pipeline::Recipe;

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
}

/// What a run found.
pub struct Report<'a> {
    /// The packs, with their outcomes and diagnostics.
    pub packs: &'a [Pack],
    /// For the help of each code.
    pub registry: &'a Registry,
    /// For paths from the working folder.
    pub host: &'a dyn Host,
    /// The totals.
    pub summary: Summary,
    /// What went wrong with the run itself.
    pub failures: Vec<Failure>,
    /// The share of the levels that the run had, and what it did to them.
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

    /// Records that a signal has stopped the run.
    pub fn interrupt(&mut self) {
        self.summary.interrupted = true;
        self.failures.push(Failure::new("the run was interrupted"));
    }

    /// Renders it.
    pub fn write(&self, form: Form, style: text::Style, out: &mut dyn Write) -> io::Result<()> {
        match form {
            Form::Text => text::write(self, style, out),
            Form::Json => json::write(self, out),
            Form::Junit => junit::write(self, out),
            Form::Sarif => sarif::write(self, out),
            Form::Github => github::write(self, out),
            Form::Gitlab => gitlab::write(self, out),
            Form::Markdown => markdown::write(self, out),
            Form::Html => html::write(self, out),
        }
    }

    /// Every diagnostic: errors, then warnings, then notes.
    fn worst_first(&self) -> impl Iterator<Item = Entry<'a>> + use<'a> {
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

    /// `120 levels in 2 packs`.
    fn extent(&self) -> String {
        format!(
            "{} in {}",
            count(self.summary.levels, "level"),
            count(self.inputs().count(), "pack")
        )
    }

    /// `120 levels in 2 packs: 1 error`.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.extent(), self.summary)
    }
}
