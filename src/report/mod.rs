//! What a run found, and one small renderer for each form.

mod github;
mod html;
pub(crate) mod json;
mod junit;
mod markdown;
pub(crate) mod merge;
mod sarif;
pub(crate) mod snippet;
pub(crate) mod text;
pub(crate) mod view;

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use puzzlepipe_api::text::{count, printable};
use puzzlepipe_api::{Diagnostic, Level, Location, Pack, Picture, Registry, Severity, Shard};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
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
    /// A job summary
    Markdown,
    /// One page that plays the solutions
    Html,
}

/// The totals of a run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Summary {
    pub levels: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Findings that the baseline excused.
    #[serde(default, skip_serializing_if = "is_default")]
    pub baselined: usize,
    /// Whether the run was stopped before its end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupted: bool,
    /// Inputs that could not be opened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread: usize,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Summary {
    pub fn of<'a>(packs: impl IntoIterator<Item = &'a Pack>) -> Self {
        let mut summary = Self::default();
        for pack in packs {
            summary.levels += levels(pack).count();
            for finding in findings(pack) {
                summary.errors += usize::from(finding.diagnostic.severity == Severity::Error);
                summary.warnings += usize::from(finding.diagnostic.severity == Severity::Warning);
            }
        }
        summary
    }
}

/// `1 error, 2 warnings`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            Some(if self.errors == 0 { "no errors".to_owned() } else { count(self.errors, "error") }),
            (self.warnings > 0).then(|| count(self.warnings, "warning")),
            (self.baselined > 0).then(|| format!("{} in the baseline", self.baselined)),
            (self.unread > 0).then(|| format!("{} not read", count(self.unread, "input"))),
            self.interrupted.then(|| "interrupted".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

pub(crate) struct Report<'a> {
    pub packs: &'a [Pack],
    pub registry: &'a Registry,
    pub summary: Summary,
    pub shard: Option<Shard>,
}

impl<'a> Report<'a> {
    pub fn new(packs: &'a [Pack], registry: &'a Registry) -> Self {
        Self { packs, registry, summary: Summary::of(packs), shard: None }
    }

    pub fn write(&self, form: Form, style: text::Style, out: &mut dyn Write) -> io::Result<()> {
        match form {
            Form::Text => text::write(self, style, out),
            Form::Json => json::write(self, out),
            Form::Junit => junit::write(self, out),
            Form::Sarif => sarif::write(self, out),
            Form::Github => github::write(self, out),
            Form::Markdown => markdown::write(self, out),
            Form::Html => html::write(self, out),
        }
    }

    /// Every finding: errors, then warnings, then notes.
    fn worst_first(&self) -> impl Iterator<Item = Finding<'a>> {
        let packs = self.packs;
        let of = move |severity| {
            packs.iter().flat_map(findings).filter(move |finding| finding.diagnostic.severity == severity)
        };
        [Severity::Error, Severity::Warning, Severity::Note].into_iter().flat_map(of)
    }

    /// `120 levels in 2 packs: 1 error`.
    pub fn headline(&self) -> String {
        format!(
            "{} in {}: {}",
            count(self.summary.levels, "level"),
            count(self.packs.len(), "pack"),
            self.summary
        )
    }
}

/// The levels that this run answers for.
fn levels(pack: &Pack) -> impl Iterator<Item = &Level> + Clone {
    pack.levels.iter().filter(|level| !level.elsewhere)
}

fn findings(pack: &Pack) -> impl Iterator<Item = Finding<'_>> {
    let own = pack.findings().filter(|(level, _)| level.is_none_or(|level| !level.elsewhere));
    own.map(move |(level, diagnostic)| Finding { pack, level, diagnostic })
}

/// `12 Kahlua`.
fn level_name(level: &Level) -> String {
    let title = level.title.as_deref().unwrap_or_default();
    format!("{} {}", level.index, printable(&title[..title.floor_char_boundary(200)])).trim_end().to_owned()
}

/// `58 optimal, 2 solved`; empty if no level has an outcome.
fn outcome_counts(pack: &Pack) -> String {
    let mut counts = std::collections::BTreeMap::new();
    levels(pack)
        .filter_map(|level| level.outcome.as_ref())
        .for_each(|outcome| *counts.entry(outcome.status).or_insert(0) += 1);
    counts.iter().map(|(status, count)| format!("{count} {status}")).collect::<Vec<_>>().join(", ")
}

/// A diagnostic with what it belongs to.
#[derive(Clone, Copy)]
struct Finding<'a> {
    pack: &'a Pack,
    level: Option<&'a Level>,
    diagnostic: &'a Diagnostic,
}

impl<'a> Finding<'a> {
    fn location(&self) -> Option<Location> {
        self.diagnostic.location(&self.pack.source)
    }

    /// The file that `location` is in.
    fn path<'b>(&self, location: Option<&'b Location>) -> &'b Path
    where
        'a: 'b,
    {
        location.and_then(|location| location.file.as_deref()).map_or(self.pack.source.path(), Path::new)
    }

    /// The position that the finding is about.
    fn picture(&self) -> Option<Picture> {
        let (level, from) = (self.level?, self.diagnostic.shows_move?);
        level
            .puzzle
            .as_ref()?
            .frames(level.solution.as_ref()?, from as usize)
            .next()
            .map(|frame| frame.picture)
    }

    /// The lines below the message, as plain text.
    fn detail(&self) -> Option<Cow<'a, str>> {
        self.diagnostic.detail().map(Cow::from).or_else(|| Some(self.picture()?.to_string().into()))
    }

    /// The message with its level in front.
    fn sentence(&self) -> String {
        let message = printable(&self.diagnostic.message);
        self.level.map_or(message.to_string(), |level| format!("level {}: {message}", level_name(level)))
    }

    /// The sentence, and the detail below it.
    fn paragraph(&self) -> String {
        self.sentence() + &self.detail().map(|detail| format!("\n{detail}")).unwrap_or_default()
    }
}

/// Paths as seen from the working folder, each worked out once.
#[derive(Default)]
struct RelativePaths(rustc_hash::FxHashMap<std::path::PathBuf, String>);

impl RelativePaths {
    fn get(&mut self, path: &Path) -> &str {
        self.0.entry(path.to_owned()).or_insert_with(|| crate::output::relative(path, Path::new(".")))
    }
}
