//! A run as the web pages show it. The types of their scripts are generated from the types here.

use std::cell::RefCell;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Analysis, Diagnostic, Level, Meaning, Outcome, Pack, Severity, Status};
use puzzlepipe_pictures::pages::{Drawings, Legend, Replay};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::curve::jumps_of;
use super::entry::{Finding, levels, outcome_counts};
use super::json::Streamed;
use super::{Failure, Report, Summary};

/// A report as the scripts take it.
#[derive(JsonSchema)]
#[schemars(with = "RunView<'a, Vec<PackView<'a, Vec<LevelView<'a>>>>, Legend>")]
pub struct View<'a>(pub &'a Report<'a>);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "View")]
struct RunView<'a, Packs, Drawn> {
    headline: String,
    failures: &'a [Failure],
    packs: Packs,
    #[serde(flatten)]
    legend: Drawn,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Pack")]
struct PackView<'a, Levels> {
    path: String,
    format: Option<&'a str>,
    summary: Summary,
    outcomes: String,
    diagnostics: Vec<DiagnosticView>,
    levels: Levels,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Level")]
struct LevelView<'a> {
    index: u32,
    title: &'a str,
    par: Option<u32>,
    length: Option<u32>,
    lower_bound: Option<u32>,
    /// The rule that the length and the bound apply to.
    rule: Option<&'a str>,
    status: Option<Status>,
    outcome: Option<String>,
    diagnostics: Vec<DiagnosticView>,
    board: Option<Replay>,
    stored: Option<Replay>,
    found: Option<Replay>,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysis: Option<&'a Analysis>,
    /// Which of the length and the difficulty jump at this level.
    #[serde(skip_serializing_if = "Option::is_none")]
    jump: Option<&'static str>,
}

/// A diagnostic as the pages show it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Diagnostic")]
pub struct DiagnosticView {
    /// The diagnostic's code.
    pub code: String,
    /// The severity.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The line, from 1.
    pub line: Option<u32>,
    /// What the file may mean, if it is ambiguous.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub meanings: Vec<Meaning>,
}

impl From<&Diagnostic> for DiagnosticView {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            code: diagnostic.code.to_string(),
            severity: diagnostic.severity,
            message: diagnostic.message.to_string(),
            line: None,
            meanings: diagnostic.meanings().to_vec(),
        }
    }
}

fn diagnostic_views(pack: &Pack, level: Option<&Level>) -> Vec<DiagnosticView> {
    let view = |diagnostic| DiagnosticView {
        line: Finding {
            pack,
            level,
            diagnostic,
        }
        .location()
        .map(|at| at.line),
        ..diagnostic.into()
    };
    level
        .map_or(&pack.diagnostics, |level| &level.diagnostics)
        .iter()
        .map(view)
        .collect()
}

fn level_view<'a>(
    pack: &Pack,
    level: &'a Level,
    jump: Option<&'static str>,
    drawings: &mut Drawings,
) -> LevelView<'a> {
    let outcome = level.outcome.as_deref();
    let puzzle = level.puzzle.as_ref();
    let mut replay = |moves: Option<&str>| drawings.replay(puzzle?, moves?);
    let stored = replay(level.solution.as_deref());
    let mut found = replay(outcome.and_then(Outcome::moves_to_make));
    // Advised moves are not meant to win.
    let is_advice = outcome.is_some_and(|outcome| outcome.status == Status::Advice);
    if let Some(replay) = found.as_mut().filter(|_| is_advice) {
        replay.fault = None;
    }
    let needs_still = found.is_none() && (stored.is_none() || is_advice);
    LevelView {
        index: level.index,
        title: level.title.as_deref().unwrap_or_default(),
        par: level.effective_par(),
        length: outcome.and_then(|outcome| outcome.length),
        lower_bound: outcome.and_then(|outcome| outcome.lower_bound),
        rule: outcome.and_then(|outcome| outcome.rule.as_deref()),
        status: outcome.map(|outcome| outcome.status),
        outcome: outcome.map(ToString::to_string),
        diagnostics: diagnostic_views(pack, Some(level)),
        board: puzzle
            .filter(|_| needs_still)
            .map(|puzzle| drawings.still(puzzle, outcome)),
        stored,
        found,
        analysis: level.analysis.as_deref(),
        jump,
    }
}

/// The legend of whatever has been drawn by the time that it is written.
struct LateLegend<'a>(&'a RefCell<Drawings>);

impl Serialize for LateLegend<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.take().into_legend().serialize(serializer)
    }
}

/// Each level is drawn while it is written, so that a million of them need no more memory than one.
impl<'a> Serialize for View<'a> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.0;
        let drawings = &RefCell::new(Drawings::default());
        let pack_view = |pack: &'a Pack| PackView {
            path: pack.source.path().portable(),
            format: pack.format.as_deref(),
            summary: report.summary_of(pack),
            outcomes: outcome_counts(pack),
            diagnostics: diagnostic_views(pack, None),
            levels: Streamed(move || {
                let jumps = jumps_of(pack).into_iter().chain(std::iter::repeat(None));
                levels(pack).zip(jumps).map(move |(level, jump)| {
                    level_view(pack, level, jump, &mut drawings.borrow_mut())
                })
            }),
        };
        let view = RunView {
            headline: report.headline(),
            failures: &report.failures,
            packs: Streamed(|| report.packs.iter().map(pack_view)),
            legend: LateLegend(drawings),
        };
        view.serialize(serializer)
    }
}
