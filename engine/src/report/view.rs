//! A run as the pages show it.

use std::cell::RefCell;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Analysis, Diagnostic, Level, Pack, Severity, Status};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::curve::jumps_of;
use super::drawings::{Drawings, Legend, Replay};
use super::entry::{Entry, levels, moves_of, outcome_counts};
use super::json::Streamed;
use super::{Report, Summary};

/// A report as the scripts take it. The types are described again, for them, in `assets/types.js`.
pub struct View<'a>(pub &'a Report<'a>);

#[derive(Serialize)]
struct PackView<'a, Levels> {
    path: String,
    format: Option<&'a str>,
    summary: Summary,
    outcomes: String,
    diagnostics: Vec<DiagnosticView<'a>>,
    levels: Levels,
}

#[derive(Serialize)]
struct LevelView<'a> {
    index: u32,
    title: &'a str,
    par: Option<u32>,
    length: Option<u32>,
    lower_bound: Option<u32>,
    status: Option<Status>,
    outcome: Option<String>,
    diagnostics: Vec<DiagnosticView<'a>>,
    board: Option<Replay<'a>>,
    stored: Option<Replay<'a>>,
    found: Option<Replay<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    analysis: Option<&'a Analysis>,
    /// What gets suddenly higher at this level.
    #[serde(skip_serializing_if = "Option::is_none")]
    jump: Option<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct DiagnosticView<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    line: Option<u32>,
}

impl Drawings {
    fn level<'a>(
        &mut self,
        pack: &'a Pack,
        level: &'a Level,
        jump: Option<&'static str>,
    ) -> LevelView<'a> {
        let outcome = level.outcome.as_deref();
        let puzzle = level.puzzle.as_ref();
        let stored = self.replay(puzzle, level.solution.as_deref());
        let mut found = self.replay(puzzle, outcome.and_then(moves_of));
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
            status: outcome.map(|outcome| outcome.status),
            outcome: outcome.map(ToString::to_string),
            diagnostics: diagnostic_views(pack, Some(level)),
            board: puzzle
                .filter(|_| needs_still)
                .map(|puzzle| self.still(puzzle, outcome)),
            stored,
            found,
            analysis: level.analysis.as_deref(),
            jump,
        }
    }
}

impl<'a> DiagnosticView<'a> {
    pub fn new(diagnostic: &'a Diagnostic, line: Option<u32>) -> Self {
        Self {
            code: diagnostic.code,
            severity: diagnostic.severity,
            message: &diagnostic.message,
            line,
        }
    }
}

fn diagnostic_views<'a>(pack: &'a Pack, level: Option<&'a Level>) -> Vec<DiagnosticView<'a>> {
    let view = |diagnostic| {
        let line = Entry {
            pack,
            level,
            diagnostic,
        }
        .location()
        .map(|at| at.line);
        DiagnosticView::new(diagnostic, line)
    };
    level
        .map_or(&pack.diagnostics, |level| &level.diagnostics)
        .iter()
        .map(view)
        .collect()
}

/// Each level is drawn while it is written, so that a million of them need no more memory than one.
impl<'a> Serialize for View<'a> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.0;
        let drawings = RefCell::new(Drawings::new());
        let level_view = |pack, (level, jump)| drawings.borrow_mut().level(pack, level, jump);
        let pack_view = |pack: &'a Pack| PackView {
            path: pack.source.path().portable(),
            format: pack.format.as_deref(),
            summary: report.summary_of(pack),
            outcomes: outcome_counts(pack),
            diagnostics: diagnostic_views(pack, None),
            levels: Streamed(move || {
                let jumps = jumps_of(pack).into_iter().chain(std::iter::repeat(None));
                levels(pack)
                    .zip(jumps)
                    .map(move |level| level_view(pack, level))
            }),
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("headline", &report.headline())?;
        if !report.failures.is_empty() {
            map.serialize_entry("failures", &report.failures)?;
        }
        map.serialize_entry("packs", &Streamed(|| report.packs.iter().map(pack_view)))?;
        let Legend { cells, captions } = drawings.into_inner().into_legend();
        map.serialize_entry("cells", &cells)?;
        map.serialize_entry("captions", &captions)?;
        map.end()
    }
}
