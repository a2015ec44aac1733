//! Putting the lines of a `grid` file together into levels.

use puzzlepipe_api::text;
use puzzlepipe_api::{
    AnyLayout, Diagnostic, Level, OptionValues, Pack, Puzzle, ReadOptions, Source, codes,
};
use puzzlepipe_document::Fit;
use puzzlepipe_vexed::{Board, MAX_SIDE};
use serde::Serialize;

use super::grammar::{self, Line};
use super::rows;
use crate::grammar::trim;
use crate::keyed::{read_keys, span_over};
use crate::plain::{MAX_HEADINGS, MAX_KEYS, is_mostly_puzzles, skipped_header};
use crate::vexed::cells;

/// A board's rows, and the lines that belong with them.
#[derive(Default)]
struct Drawing<'a> {
    first: Option<&'a str>,
    last: &'a str,
    /// The lines of prose. The last one is the title, unless a key gives the title.
    prose: Vec<&'a str>,
    keys: Vec<(&'a str, &'a str)>,
    rows: Vec<&'a str>,
    /// Whether a key has appeared below the rows.
    is_closed: bool,
}

fn read_rows(rows: &[&str], wall: Option<&str>) -> Result<(Board, Option<Diagnostic>), Diagnostic> {
    cells::read(&rows::cells(rows), wall)
}

impl<'a> Drawing<'a> {
    fn has_key(&self, key: &str) -> bool {
        self.keys
            .iter()
            .take(1000)
            .any(|(own, _)| own.eq_ignore_ascii_case(key))
    }

    /// Whether `line` belongs to the next drawing. Keys directly below the rows belong to those
    /// rows, except for a title.
    fn ends_before(&self, line: Line) -> bool {
        match line {
            _ if self.rows.is_empty() => false,
            Line::Comment => false,
            Line::Key(key, _) => key.eq_ignore_ascii_case("title") || self.has_key(key),
            Line::Row(_) => self.is_closed,
            Line::Blank | Line::Prose(_) => true,
        }
    }

    fn add(&mut self, text: &'a str, line: Line<'a>) {
        match line {
            Line::Blank | Line::Comment => return,
            Line::Prose(prose) if self.prose.len() < MAX_HEADINGS => self.prose.push(prose),
            Line::Key(key, value) if self.keys.len() <= MAX_KEYS => {
                self.keys.push((key, value));
                self.is_closed = !self.rows.is_empty();
            }
            Line::Row(row) if self.rows.len() < MAX_SIDE + 3 => self.rows.push(row),
            _ => {}
        }
        self.first.get_or_insert(trim(text));
        self.last = trim(text);
    }

    /// Drops a first row that only gives the width and the height of the others.
    fn drop_size(&mut self) {
        let [first, rest @ ..] = &self.rows[..] else {
            return;
        };
        let numbers = first
            .split([' ', '\t', ',', 'x'])
            .filter(|number| !number.is_empty());
        let Ok(size) = numbers.map(str::parse).collect::<Result<Vec<usize>, _>>() else {
            return;
        };
        let width = rows::cells(rest).first().map_or(0, Vec::len);
        if width > 2 && (size == [width, rest.len()] || size == [rest.len(), width]) {
            self.rows.remove(0);
        }
    }

    /// Takes the first row for the title if it has no wall or free cell, and the board fits better
    /// without it, as with `steps` or `12`.
    fn find_title(&mut self, wall: Option<&str>) {
        self.drop_size();
        let [first, rest @ ..] = &self.rows[..] else {
            return;
        };
        if rest.is_empty() || first.contains(['#', '.', '~']) || self.has_key("title") {
            return;
        }
        let has_walls =
            first.contains("XX") || (first.trim().starts_with('X') && first.ends_with('X'));
        let is_digits = first
            .chars()
            .all(|c| c.is_ascii_digit() || c.is_whitespace() || c == ',');
        let could_be_title =
            !has_walls && (!is_digits || first.chars().filter(char::is_ascii_digit).count() <= 4);
        if could_be_title
            && cells::fit(&read_rows(rest, wall)) > cells::fit(&read_rows(&self.rows, wall))
        {
            self.prose.push(trim(self.rows.remove(0)));
        }
    }

    fn push(mut self, source: &Source, wall: Option<&str>, pack: &mut Pack) {
        self.find_title(wall);
        let title = if self.has_key("title") || self.rows.is_empty() {
            None
        } else {
            self.prose.pop()
        };
        let room = MAX_HEADINGS.saturating_sub(pack.diagnostics.len());
        pack.diagnostics.extend(
            self.prose
                .iter()
                .take(room)
                .map(|line| skipped_header(line, source)),
        );
        let Some(first) = self
            .first
            .filter(|_| !self.rows.is_empty() || !self.keys.is_empty())
        else {
            return;
        };
        let mut level = Level::default();
        level.spans.level = Some(span_over(first, self.last, source));
        level.title = title.map(String::from);
        level.spans.title = title.map(|title| source.span(title));
        read_keys(&self.keys, source, &mut level);
        let rows = self.rows.first().zip(self.rows.last());
        level.spans.puzzle = rows.map(|(top, bottom)| span_over(trim(top), bottom, source));
        match rows.map(|_| read_rows(&self.rows, wall)) {
            None => level.reject(codes::SYNTAX.says("there is no board for these keys")),
            Some(Err(error)) => level.reject(error),
            Some(Ok((board, ragged))) => {
                level.puzzle = Some(Puzzle::new(board));
                if let Some(warning) = ragged {
                    level.report(warning);
                }
            }
        }
        pack.push(level);
    }
}

/// Calls `take` for each drawing, until it returns `false`.
fn each_drawing<'a>(source: &'a Source, mut take: impl FnMut(Drawing<'a>) -> bool) {
    let mut drawing = Drawing::default();
    for text in text::lines(source.text()) {
        let line = grammar::line(text);
        if drawing.ends_before(line) && !take(std::mem::take(&mut drawing)) {
            return;
        }
        drawing.add(text, line);
    }
    take(drawing);
}

/// How a file of drawings is read.
#[derive(Clone, Serialize)]
pub(super) struct GridLayout {
    /// The symbol of a wall, if it is not a usual one.
    pub wall: Option<String>,
}

fn propose(source: &Source, flags: &ReadOptions) -> GridLayout {
    let mut boards = Vec::new();
    each_drawing(source, |drawing| {
        let owned = |row: Vec<&str>| row.into_iter().map(String::from).collect();
        boards.push(rows::cells(&drawing.rows).into_iter().map(owned).collect());
        boards.len() < cells::MAX_SAMPLES
    });
    GridLayout {
        wall: flags
            .text(&cells::WALL)
            .or_else(|| cells::wall_of_file(&boards, None)),
    }
}

pub(super) fn read(source: &Source, flags: &ReadOptions, pack: &mut Pack) {
    let settled = flags
        .settled
        .as_ref()
        .and_then(AnyLayout::get::<GridLayout>);
    let layout = settled.cloned().unwrap_or_else(|| propose(source, flags));
    each_drawing(source, |drawing| {
        drawing.push(source, layout.wall.as_deref(), pack);
        pack.cutoff().is_none()
    });
    pack.layout.used = Some(AnyLayout::new(layout));
}

/// How many drawings are inspected to recognise the format.
const SNIFFED_DRAWINGS: usize = 8;

/// Calls `take` with the fit of each of the first drawings, until it returns `false`. The second
/// argument says whether the drawing has more prose than a title and a heading, as an example in
/// notes has.
fn each_fit(source: &Source, mut take: impl FnMut(Fit, bool) -> bool) {
    let mut seen = 0;
    each_drawing(source, |mut drawing| {
        if drawing.first.is_none() {
            return true;
        }
        drawing.find_title(None);
        let fit = match cells::fit(&read_rows(&drawing.rows, None)) {
            Fit::No if looks_drawn(&drawing.rows) => Fit::Near,
            fit => fit,
        };
        seen += 1;
        take(fit, drawing.prose.len() > 2) && seen < SNIFFED_DRAWINGS
    });
}

/// How well the best of the first drawings fits.
pub(super) fn best_fit(source: &Source) -> Fit {
    let mut best = Fit::No;
    each_fit(source, |fit, is_example| {
        best = best.max(if is_example { fit.min(Fit::Near) } else { fit });
        best != Fit::Valid
    });
    best
}

pub(super) fn is_mostly_boards(source: &Source) -> bool {
    let mut fits = Vec::new();
    each_fit(source, |fit, is_example| {
        fits.push(if is_example { Fit::No } else { fit });
        true
    });
    is_mostly_puzzles(&fits)
}

/// Whether the file has drawings, and the first of them are all valid.
pub(super) fn starts_valid(source: &Source) -> bool {
    let mut is_valid = false;
    each_fit(source, |fit, is_example| {
        is_valid = fit == Fit::Valid && !is_example;
        is_valid
    });
    is_valid
}

/// Whether rows that are not a valid board still look like a drawing: a rectangle with free cells
/// and a floor, or with `.`.
fn looks_drawn(rows: &[&str]) -> bool {
    let cells = rows::cells(rows);
    let Some(bottom) = cells.last() else {
        return false;
    };
    let is_rectangle =
        (3..=MAX_SIDE).contains(&bottom.len()) && cells.iter().all(|row| row.len() == bottom.len());
    let has_floor = cells.len() > 2 && bottom.iter().all(|cell| *cell == bottom[0]);
    let has = |marks: &[&str]| cells.iter().flatten().any(|cell| marks.contains(cell));
    let is_symbols = cells
        .iter()
        .flatten()
        .all(|cell| cell.len() == 1 && !"-:,;/".contains(cell));
    is_rectangle
        && is_symbols
        && ((has_floor && has(&[".", "~", "0", " "]))
            || (has(&[".", "~"]) && (cells.len() > 1 || bottom.len() <= 4)))
}
