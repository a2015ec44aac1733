//! A run as the browser pages show it. Every position is worked out here, so that the pages need no rules.

use std::hash::Hash;

use puzzlepipe_api::{Cell, Frame, Level, Look, Pack, Picture, Puzzle, Rgb, Severity, Status};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Finding, Report, Summary, levels, outcome_counts};

/// Longer solutions are played only this far.
const MOST_STEPS: usize = 1000;

/// Past this many drawn cells in all, levels show their start but don't play.
const MOST_CELLS: usize = 40_000_000;

/// The types are described again, for the scripts, in `assets/types.js`.
#[derive(Serialize)]
pub(crate) struct View<'a> {
    headline: String,
    packs: Vec<PackView<'a>>,
    /// Cells and captions repeat, so each is given once and named by its place.
    cells: Vec<CellView>,
    captions: Vec<String>,
}

#[derive(Serialize)]
struct PackView<'a> {
    path: String,
    format: Option<&'a str>,
    summary: Summary,
    outcomes: String,
    findings: Vec<FindingView<'a>>,
    levels: Vec<LevelView<'a>>,
}

#[derive(Serialize)]
struct LevelView<'a> {
    index: u32,
    title: &'a str,
    par: Option<u32>,
    length: Option<u32>,
    status: Option<Status>,
    outcome: Option<String>,
    findings: Vec<FindingView<'a>>,
    board: Option<Film<'a>>,
    stored: Option<Film<'a>>,
    found: Option<Film<'a>>,
}

#[derive(Serialize)]
struct FindingView<'a> {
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
struct Film<'a> {
    notation: &'a str,
    columns: usize,
    start: Vec<usize>,
    /// For each position its caption, then by turns the place and the cell of each change from the one before.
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

struct Studio {
    cells: Numbered<Cell>,
    captions: Numbered<String>,
    drawn: usize,
}

impl Studio {
    fn add(&mut self, film: &mut Film, shown: &mut Vec<usize>, picture: Picture, caption: String) {
        film.columns = picture.rows.iter().map(Vec::len).fold(film.columns, usize::max);
        let padded = picture
            .rows
            .into_iter()
            .flat_map(|row| row.into_iter().chain(std::iter::repeat(Cell::label(""))).take(film.columns));
        let cells: Vec<usize> = padded.map(|cell| self.cells.number(cell)).collect();
        self.drawn += cells.len();
        if film.frames.is_empty() {
            film.start.clone_from(&cells);
        }
        let changes = cells
            .iter()
            .zip(&*shown)
            .enumerate()
            .filter(|(_, (new, old))| new != old)
            .flat_map(|(place, (&new, _))| [place, new]);
        film.frames.push([self.captions.number(caption)].into_iter().chain(changes).collect());
        *shown = cells;
    }

    fn still<'a>(&mut self, picture: Picture) -> Film<'a> {
        let mut film = Film::default();
        self.add(&mut film, &mut Vec::new(), picture, String::new());
        film
    }

    fn film<'a>(&mut self, puzzle: Option<&Puzzle>, solution: Option<&'a str>) -> Option<Film<'a>> {
        let (puzzle, notation) =
            (puzzle.filter(|puzzle| puzzle.fault().is_none() && self.drawn < MOST_CELLS)?, solution?);
        let (mut film, mut shown) = (Film { notation, ..Film::default() }, Vec::new());
        for Frame { picture, next, fault, .. } in puzzle.frames(notation, 0).take(MOST_STEPS + 1) {
            let cut = next.as_ref().map(|_| format!("is not shown: only {MOST_STEPS} moves are played here"));
            film.fault = fault.or(cut).map(|fault| {
                if next.is_some() {
                    format!("This move {fault}.")
                } else {
                    format!("No move is left, and {fault}.")
                }
            });
            self.add(&mut film, &mut shown, picture, next.unwrap_or_default());
        }
        Some(film)
    }

    fn level<'a>(&mut self, pack: &'a Pack, level: &'a Level) -> LevelView<'a> {
        let (outcome, puzzle) = (level.outcome.as_deref(), level.puzzle.as_ref());
        let stored = self.film(puzzle, level.solution.as_deref());
        let found = self.film(puzzle, outcome.and_then(|outcome| outcome.solution.as_deref()));
        let needs_still = stored.is_none() && found.is_none()
            || outcome.is_some_and(|outcome| outcome.status == Status::Advice);
        LevelView {
            index: level.index,
            title: level.title.as_deref().unwrap_or_default(),
            par: level.effective_par(),
            length: outcome.and_then(|outcome| outcome.length),
            status: outcome.map(|outcome| outcome.status),
            outcome: outcome.map(ToString::to_string),
            findings: finding_views(pack, Some(level)),
            board: puzzle.filter(|_| needs_still).map(|puzzle| self.still(puzzle.draw(outcome))),
            stored,
            found,
        }
    }
}

fn finding_views<'a>(pack: &'a Pack, level: Option<&'a Level>) -> Vec<FindingView<'a>> {
    let view = |diagnostic| {
        let line = Finding { pack, level, diagnostic }.location().map(|at| at.line);
        FindingView {
            code: diagnostic.code,
            severity: diagnostic.severity,
            message: &diagnostic.message,
            line,
        }
    };
    level.map_or(&pack.diagnostics, |level| &level.diagnostics).iter().map(view).collect()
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

impl<'a> View<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        let mut studio = Studio {
            cells: Numbered(FxHashMap::default()),
            captions: Numbered(FxHashMap::default()),
            drawn: 0,
        };
        let pack_view = |pack: &'a Pack| PackView {
            path: pack.source.path().to_string_lossy().into_owned(),
            format: pack.format.as_deref(),
            summary: Summary::of([pack]),
            outcomes: outcome_counts(pack),
            findings: finding_views(pack, None),
            levels: levels(pack).map(|level| studio.level(pack, level)).collect(),
        };
        let packs = report.packs.iter().map(pack_view).collect();
        Self {
            headline: report.headline(),
            packs,
            cells: studio.cells.into_list().map(cell_view).collect(),
            captions: studio.captions.into_list().collect(),
        }
    }
}
