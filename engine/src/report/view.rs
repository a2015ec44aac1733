//! A run as the browser pages show it. Every position is worked out here, so that the pages need no
//! rules.

use std::cell::RefCell;
use std::hash::Hash;

use puzzlepipe_api::{
    Analysis, Cell, Frame, Level, Look, Pack, Picture, Puzzle, Rgb, Severity, Status,
};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::curve::jumps_of;
use super::entry::{Entry, levels, moves_of, outcome_counts};
use super::json::Streamed;
use super::{Report, Summary};

/// Longer solutions are played only this far.
const MOST_STEPS: usize = 1000;

/// Past this many drawn cells in all, levels show their start but don't play.
const MOST_CELLS: usize = 40_000_000;

/// A report as the scripts take it. The types are described again, for them, in `assets/types.js`.
pub struct View<'a>(pub &'a Report<'a>);

#[derive(Serialize)]
struct PackView<'a, Levels> {
    path: String,
    format: Option<&'a str>,
    summary: Summary,
    outcomes: String,
    #[serde(rename = "findings")]
    diagnostics: Vec<DiagnosticView<'a>>,
    levels: Levels,
}

#[derive(Serialize)]
struct LevelView<'a> {
    index: u32,
    title: &'a str,
    par: Option<u32>,
    length: Option<u32>,
    status: Option<Status>,
    outcome: Option<String>,
    #[serde(rename = "findings")]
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
struct DiagnosticView<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    line: Option<u32>,
}

#[derive(Serialize)]
struct CellView {
    text: String,
    look: &'static str,
    colour: Option<String>,
    light: bool,
    risk: Option<u8>,
    marked: bool,
}

/// Positions in playing order.
#[derive(Default, Serialize)]
struct Replay<'a> {
    notation: &'a str,
    columns: usize,
    start: Vec<usize>,
    /// For each position its caption, then by turns the place and the cell of each change from the
    /// one before.
    frames: Vec<Vec<usize>>,
    /// Why it stops short of a win.
    fault: Option<String>,
}

struct Numbered<T>(FxHashMap<T, usize>);

impl<T: Eq + Hash> Numbered<T> {
    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> impl Iterator<Item = T> {
        let mut items: Vec<_> = self.0.into_iter().collect();
        items.sort_unstable_by_key(|item| item.1);
        items.into_iter().map(|item| item.0)
    }
}

struct Drawings {
    cells: Numbered<Cell>,
    captions: Numbered<String>,
    drawn: usize,
}

impl Drawings {
    fn add(
        &mut self,
        replay: &mut Replay,
        shown: &mut Vec<usize>,
        picture: Picture,
        caption: String,
    ) {
        replay.columns = picture
            .rows
            .iter()
            .map(Vec::len)
            .fold(replay.columns, usize::max);
        let padded = picture.rows.into_iter().flat_map(|row| {
            row.into_iter()
                .chain(std::iter::repeat(Cell::label("")))
                .take(replay.columns)
        });
        let cells: Vec<usize> = padded.map(|cell| self.cells.number(cell)).collect();
        self.drawn += cells.len();
        if replay.frames.is_empty() {
            replay.start.clone_from(&cells);
        }
        let changes = cells
            .iter()
            .zip(&*shown)
            .enumerate()
            .filter(|(_, (new, old))| new != old)
            .flat_map(|(place, (&new, _))| [place, new]);
        replay.frames.push(
            [self.captions.number(caption)]
                .into_iter()
                .chain(changes)
                .collect(),
        );
        *shown = cells;
    }

    fn still<'a>(&mut self, picture: Picture) -> Replay<'a> {
        let mut replay = Replay::default();
        self.add(&mut replay, &mut Vec::new(), picture, String::new());
        replay
    }

    fn replay<'a>(
        &mut self,
        puzzle: Option<&Puzzle>,
        solution: Option<&'a str>,
    ) -> Option<Replay<'a>> {
        let notation = solution?;
        let puzzle = puzzle.filter(|puzzle| puzzle.fault().is_none() && self.drawn < MOST_CELLS)?;
        let mut replay = Replay {
            notation,
            ..Replay::default()
        };
        let mut shown = Vec::new();
        for Frame {
            picture,
            next,
            fault,
            ..
        } in puzzle.frames(notation, 0).take(MOST_STEPS + 1)
        {
            let cut = next
                .as_ref()
                .map(|_| format!("is not shown: only {MOST_STEPS} moves are played here"));
            replay.fault = fault.or(cut).map(|fault| {
                if next.is_some() {
                    format!("This move {fault}.")
                } else {
                    format!("No move is left, and {fault}.")
                }
            });
            self.add(&mut replay, &mut shown, picture, next.unwrap_or_default());
        }
        Some(replay)
    }

    fn level<'a>(
        &mut self,
        pack: &'a Pack,
        level: &'a Level,
        jump: Option<&'static str>,
    ) -> LevelView<'a> {
        let outcome = level.outcome.as_deref();
        let puzzle = level.puzzle.as_ref();
        let stored = self.replay(puzzle, level.solution.as_deref());
        let found = self.replay(puzzle, outcome.and_then(moves_of));
        // Advised moves are not meant to win.
        let is_advice = outcome.is_some_and(|outcome| outcome.status == Status::Advice);
        let found = found.map(|replay| Replay {
            fault: replay.fault.filter(|_| !is_advice),
            ..replay
        });
        let needs_still = stored.is_none() && found.is_none() || is_advice && found.is_none();
        LevelView {
            index: level.index,
            title: level.title.as_deref().unwrap_or_default(),
            par: level.effective_par(),
            length: outcome.and_then(|outcome| outcome.length),
            status: outcome.map(|outcome| outcome.status),
            outcome: outcome.map(ToString::to_string),
            diagnostics: diagnostic_views(pack, Some(level)),
            board: puzzle
                .filter(|_| needs_still)
                .map(|puzzle| self.still(puzzle.draw(outcome))),
            stored,
            found,
            analysis: level.analysis.as_deref(),
            jump,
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
        DiagnosticView {
            code: diagnostic.code,
            severity: diagnostic.severity,
            message: &diagnostic.message,
            line,
        }
    };
    level
        .map_or(&pack.diagnostics, |level| &level.diagnostics)
        .iter()
        .map(view)
        .collect()
}

fn cell_view(cell: Cell) -> CellView {
    let (look, colour, risk) = match cell.look {
        Look::Free => ("free", None, None),
        Look::Wall => ("wall", None, None),
        Look::Piece(colour) => ("piece", Some(colour), None),
        Look::Risk(percent) => ("risk", None, Some(percent)),
        _ => ("label", None, None),
    };
    let hex = colour.map(|Rgb(red, green, blue)| format!("#{red:02x}{green:02x}{blue:02x}"));
    CellView {
        text: cell.text.into_owned(),
        look,
        colour: hex,
        light: colour.is_some_and(Rgb::is_light),
        risk,
        marked: cell.marked,
    }
}

/// Each level is drawn while it is written, so that a million of them need no more memory than one.
impl<'a> Serialize for View<'a> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.0;
        let drawings = RefCell::new(Drawings {
            cells: Numbered(FxHashMap::default()),
            captions: Numbered(FxHashMap::default()),
            drawn: 0,
        });
        let level_view = |pack, (level, jump)| drawings.borrow_mut().level(pack, level, jump);
        let pack_view = |pack: &'a Pack| PackView {
            path: pack.source.path().to_string_lossy().into_owned(),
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
        // Cells and captions repeat, so each is given once and named by its place.
        let Drawings {
            cells, captions, ..
        } = drawings.into_inner();
        map.serialize_entry(
            "cells",
            &cells.into_list().map(cell_view).collect::<Vec<_>>(),
        )?;
        map.serialize_entry("captions", &captions.into_list().collect::<Vec<_>>())?;
        map.end()
    }
}
