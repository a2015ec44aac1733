//! The Flipper Zero port.

use puzzlepipe_api::text::{self, count};
use puzzlepipe_api::{Level, LineEnding, Output, Pack, Severity, codes};
use puzzlepipe_vexed::{Board, Event, Tile, parse_moves};

use super::{board_quirk, check_board, check_count, has_mark, reject};
use crate::plain::{named_metadata, solve_hint};
use crate::vexed::frame::{self, Framed, HEIGHT, Inner, Misfit, WIDTH};

const DEVICE: &str = "Flipper";
const NEEDS_PLAIN_TEXT: &str = "Flipper can't read UTF-16 or a byte-order mark";
const NEEDS_LINE_FEEDS: &str = "Flipper needs each line ended by LF or CRLF";
const MISREADS_FIFTH_FIELD: &str = "Flipper misreads a fifth field";

/// Flipper looks for these anywhere in every line that begins with `#`.
const LABELS: [&str; 3] = ["Author:", "URL:", "Description:"];

/// Describes Flipper's bug at `event`, if it has one.
fn bug(event: Event) -> Option<&'static str> {
    match event {
        Event::Fall(_, 0) => Some("never drops a block from the top row"),
        Event::Fall(0, _) => Some("never drops a block in the first column"),
        Event::Match(_, 7) => Some("hangs on a match in the bottom row"),
        _ => None,
    }
}

fn bug_in_solution(framed: &Framed) -> Option<(usize, &'static str)> {
    let mut board = framed.board.clone();
    parse_moves(framed.solution.as_ref()?)
        .ok()?
        .into_iter()
        .zip(1..)
        .find_map(|((step, _), number)| {
            let mut found = None;
            board
                .slide(step, |event| found = found.or(bug(event)))
                .ok()?;
            Some((number, found?))
        })
}

/// A bug at any cell that some block could slide or fall to.
fn bug_in_reach(board: &Board) -> Option<&'static str> {
    let mut reached: Vec<_> = board.blocks().map(|(x, y, _)| (x, y)).collect();
    let mut next = 0;
    while let Some(&(x, y)) = reached.get(next) {
        let falls = (board.at(x, y + 1) != Tile::WALL).then(|| bug(Event::Fall(x, y)));
        if let Some(found) = falls.flatten().or(bug(Event::Match(x, y))) {
            return Some(found);
        }
        for cell in [(x.wrapping_sub(1), y), (x + 1, y), (x, y + 1)] {
            if board.at(cell.0, cell.1) != Tile::WALL && !reached.contains(&cell) {
                reached.push(cell);
            }
        }
        next += 1;
    }
    None
}

/// How badly Flipper plays a level.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    None,
    ToSomePlayers,
    ToTheSolution,
}

fn harm(framed: &Framed) -> Harm {
    if bug_in_solution(framed).is_some() {
        Harm::ToTheSolution
    } else if bug_in_reach(&framed.board).is_some() {
        Harm::ToSomePlayers
    } else {
        Harm::None
    }
}

/// Frames a level: in the middle, or else where Flipper plays it best. A board that fills the frame
/// is unchanged.
pub(in crate::vexed) fn framed(level: &Level) -> Result<Framed, Misfit> {
    let inner = Inner::of(level)?;
    let (columns, rows) = inner.room();
    // The last column has no bug, so one spare column goes on the left.
    let mut best = inner.at(if columns == 1 { 1 } else { columns / 2 }, rows / 2)?;
    if frame::board(level).is_some_and(|board| (board.width(), board.height()) == (WIDTH, HEIGHT)) {
        return Ok(best);
    }
    let mut min = harm(&best);
    let cropped = Inner::cropped(level)?;
    let (columns, rows) = cropped.room();
    for top in [rows / 2, rows.div_ceil(2)] {
        if min != Harm::None
            && let Ok(other) = cropped.at(columns.div_ceil(2), top)
            && harm(&other) < min
        {
            min = harm(&other);
            best = other;
        }
    }
    Ok(best)
}

fn check_play(level: &Level, framed: &Framed, out: &mut Output) {
    if let Some((number, bug)) = bug_in_solution(framed) {
        let message = format!("Flipper {bug}, which move {number} of the solution needs");
        out.report(Some(level), codes::TARGET_MISPLAYS.says(message));
    } else if let Some(bug) = bug_in_reach(&framed.board) {
        let message = format!("Flipper {bug}, which a player may come to here");
        out.report(
            Some(level),
            codes::TARGET_MISPLAYS
                .says(message)
                .with_severity(Severity::Warning),
        );
    }
}

/// Checks what a pack holds, whatever its format.
pub(in crate::vexed) fn check_levels(pack: &Pack, out: &mut Output) {
    check_count(pack, 100, DEVICE, out);
    for level in &pack.levels {
        check_board(level, pack, DEVICE, out);
        let Ok(framed) = framed(level) else { continue };
        if level
            .title
            .as_ref()
            .is_some_and(|title| !title.is_ascii() || title.contains(';'))
        {
            reject(
                Some(level),
                level.spans.title,
                "Flipper needs a title in ASCII and without `;`",
                out,
            );
        }
        let moves = level.solution_length().unwrap_or(0);
        if !(1..=255).contains(&moves) {
            let has = if moves == 0 {
                format!("none{}", solve_hint(level))
            } else {
                count(moves, "move")
            };
            let message =
                format!("Flipper needs a solution of 1 to 255 moves, and this level has {has}");
            reject(Some(level), level.spans.solution, message, out);
        }
        check_play(level, &framed, out);
    }
}

/// Checks how a VXL file is about to be written.
pub(in crate::vexed) fn check_options(has_fifth_field: bool, out: &mut Output) {
    if has_mark(out.options.encoding) {
        reject(None, None, NEEDS_PLAIN_TEXT, out);
    }
    if out.options.line_ending == LineEnding::Cr {
        reject(None, None, NEEDS_LINE_FEEDS, out);
    }
    if has_fifth_field {
        reject(None, None, MISREADS_FIFTH_FIELD, out);
    }
}

/// What goes wrong if a `#` line has a label anywhere but at its start. `line` is without the `#`.
fn stray_label(line: &str) -> Option<String> {
    let line = line.trim_start_matches(['#', ' ', '\t']);
    let is_stray = |label: &&str| line.find(label).is_some_and(|at| at > 0);
    let label = LABELS.into_iter().find(is_stray)?;
    Some(format!(
        "Flipper takes what follows `{label}` in any `#` line for the pack's own `{label}`"
    ))
}

/// Checks the `#` lines that a writer makes for the pack.
pub(in crate::vexed) fn check_header(pack: &Pack, out: &mut Output) {
    for (key, value) in named_metadata(&pack.metadata) {
        if let Some(message) = stray_label(&format!("{key}: {value}")) {
            reject(None, None, message, out);
        }
    }
}

fn is_plain(line: &str) -> bool {
    let is_numbered = line
        .split_once(';')
        .is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    line.starts_with('#')
        || (is_numbered
            && line
                .split(';')
                .skip(2)
                .all(|field| !field.contains([' ', '\t', '"'])))
}

/// Checks how a VXL file was saved.
pub(in crate::vexed) fn check_file(pack: &Pack, out: &mut Output) {
    let source = &pack.source;
    let lines = || text::lines(source.text());
    let is_unended = |line: &&str| {
        let after = &source.text()[source.span(line).range().end..];
        !after.starts_with('\n') && !after.starts_with("\r\n")
    };
    let bad_lines = [
        (
            lines()
                .next()
                .filter(|_| source.encoding().is_some_and(has_mark)),
            NEEDS_PLAIN_TEXT,
        ),
        (lines().find(is_unended), NEEDS_LINE_FEEDS),
        (
            lines().find(|line| line.trim().is_empty()),
            "Flipper can't read a blank line",
        ),
        (
            lines().find(|line| !line.trim().is_empty() && !is_plain(line)),
            "Flipper needs plain `number;title;board;solution` lines",
        ),
    ];
    for (line, message) in bad_lines {
        if let Some(line) = line {
            reject(None, Some(source.span(line)), message, out);
        }
    }
    let comments = lines().filter(|line| line.starts_with('#'));
    let strays = comments.filter_map(|line| Some((line, stray_label(line)?)));
    for (line, message) in strays.take(LABELS.len()) {
        reject(None, Some(source.span(line)), message, out);
    }
    for level in &pack.levels {
        if let Some(needed) = level
            .spans
            .puzzle
            .and_then(|span| board_quirk(source.text().get(span.range())?))
        {
            reject(Some(level), None, format!("Flipper needs {needed}"), out);
        }
        if level.spans.shorter.is_some() {
            reject(Some(level), level.spans.shorter, MISREADS_FIFTH_FIELD, out);
        }
        if let Some(misnumbered) = level
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is(&codes::MISNUMBERED))
        {
            reject(
                Some(level),
                misnumbered.span,
                "Flipper needs levels numbered from 0 without gaps",
                out,
            );
        }
    }
}
