//! What the Palm game and the Flipper Zero port refuse, or play wrongly.

use encoding_rs::WINDOWS_1252;
use puzzlepipe_api::text::{self, count};
use puzzlepipe_api::{Encoding, Level, LineEnding, Output, Pack, Severity, Span, codes};
use puzzlepipe_vexed::{Board, Event, Tile, parse_moves};

use super::frame::{self, Framed, framed};

/// Runs a check for a writer. Its findings don't fail the run, since other ports load the file.
pub(super) fn as_warnings(out: &mut Output, check: impl FnOnce(&mut Output)) {
    let before = out.findings.len();
    check(out);
    out.findings[before..].iter_mut().for_each(|(_, finding)| finding.severity = Severity::Warning);
}

fn rejects(out: &mut Output, level: Option<&Level>, span: Option<Span>, message: String) {
    out.report(level, codes::TARGET_REJECTS.says(message).at(span));
}

/// Checks the size and colours of each board, and passes on those that fit.
fn each_board(
    pack: &Pack,
    device: &str,
    out: &mut Output,
    mut check: impl FnMut(&Level, Framed, &mut Output),
) {
    let is_palm_file = matches!(pack.format.as_deref(), Some("palm" | "pdb" | super::vxl::NAME));
    for (level, board) in pack.levels.iter().filter_map(|level| Some((level, frame::board(level)?))) {
        let framed = framed(level).ok();
        let (width, height) = (board.width(), board.height());
        // A writer frames any board that fits, but a file that is already in Palm notation is loaded as it is.
        if (width, height) != (10, 8)
            && (framed.is_none() || is_palm_file && out.text.is_empty() && out.binary.is_none())
        {
            rejects(
                out,
                Some(level),
                None,
                format!("{device} takes only boards of 10 × 8, and this one is {width} × {height}"),
            );
        }
        if let Some((_, _, tile)) = board.blocks().find(|cell| cell.2.colour() >= Some(8)) {
            rejects(
                out,
                Some(level),
                None,
                format!("{device} has only the colours `a` to `h`, not `{}`", tile.letter()),
            );
        }
        if let Some(framed) = framed {
            check(level, framed, out);
        }
    }
}

pub(super) fn palm(pack: &Pack, out: &mut Output) {
    let check_text =
        |out: &mut Output, level: Option<&Level>, what: &str, text: Option<&str>, most: usize| {
            let (text, span) = (text.unwrap_or_default(), level.and_then(|level| level.spans.title));
            let length = text.chars().count();
            if length > most {
                rejects(
                    out,
                    level,
                    span,
                    format!(
                        "the Palm game takes a {what} of at most {most} bytes, and this one has {length}"
                    ),
                );
            } else if WINDOWS_1252.encode(text).2 {
                rejects(
                    out,
                    level,
                    span,
                    format!("the Palm game shows only Windows-1252, which can't hold this {what}"),
                );
            }
        };
    check_text(out, None, "pack name", Some(&pack.name()), 31);
    check_text(out, None, "pack author", pack.metadata.author.as_deref(), 127);
    check_text(out, None, "pack URL", pack.metadata.url.as_deref(), 127);
    check_text(out, None, "description", pack.metadata.description.as_deref(), 511);
    each_board(pack, "the Palm game", out, |level, _, out| {
        check_text(out, Some(level), "title", level.title.as_deref(), 63);
        if let Some(par) = level.solution_length().or(level.par).filter(|&par| par > 127) {
            let span = level.spans.solution.or(level.spans.par);
            rejects(
                out,
                Some(level),
                span,
                format!("the Palm game takes a par of at most 127, and this one is {par}"),
            );
        }
    });
}

pub(super) fn flipper_levels(pack: &Pack, out: &mut Output) {
    if pack.levels.len() > 100 {
        rejects(
            out,
            None,
            None,
            format!("Flipper takes at most 100 levels, and the pack has {}", pack.levels.len()),
        );
    }
    each_board(pack, "Flipper", out, |level, framed, out| {
        if level.title.as_ref().is_some_and(|title| !title.is_ascii() || title.contains(';')) {
            rejects(
                out,
                Some(level),
                level.spans.title,
                "Flipper needs a title in ASCII and without `;`".to_owned(),
            );
        }
        let moves = level.solution_length().unwrap_or(0);
        if !(1..=255).contains(&moves) {
            let has = if moves == 0 { "none; `--solve` finds one".to_owned() } else { count(moves, "move") };
            rejects(
                out,
                Some(level),
                level.spans.solution,
                format!("Flipper needs a solution of 1 to 255 moves, and this level has {has}"),
            );
        }
        if let Some((number, fault)) = fault_in_solution(&framed) {
            let message = format!("Flipper {fault}, which move {number} of the solution needs");
            out.report(Some(level), codes::TARGET_MISPLAYS.says(message));
        } else if let Some(fault) = fault_in_reach(&framed.board) {
            let message = format!("Flipper {fault}, which a player may come to here");
            out.report(Some(level), codes::TARGET_MISPLAYS.says(message).with_severity(Severity::Warning));
        }
    });
}

fn flipper_fault(event: Event) -> Option<&'static str> {
    match event {
        Event::Fall(_, 0) => Some("never drops a block from the top row"),
        Event::Fall(0, _) => Some("never drops a block in the first column"),
        Event::Match(_, 7) => Some("hangs on a match in the bottom row"),
        _ => None,
    }
}

fn fault_in_solution(framed: &Framed) -> Option<(usize, &'static str)> {
    let mut board = framed.board.clone();
    parse_moves(framed.solution.as_ref()?).ok()?.into_iter().zip(1..).find_map(|((step, _), number)| {
        let mut fault = None;
        board.slide(step, |event| fault = fault.or(flipper_fault(event))).ok()?;
        Some((number, fault?))
    })
}

/// A fault at any cell that some block could slide or fall to.
fn fault_in_reach(board: &Board) -> Option<&'static str> {
    let mut reached: Vec<_> = board.blocks().map(|(x, y, _)| (x, y)).collect();
    let mut next = 0;
    while let Some(&(x, y)) = reached.get(next) {
        let falls = (board.at(x, y + 1) != Tile::WALL).then(|| flipper_fault(Event::Fall(x, y)));
        if let Some(fault) = falls.flatten().or(flipper_fault(Event::Match(x, y))) {
            return Some(fault);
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

const NEEDS_PLAIN_TEXT: &str = "Flipper can't read UTF-16 or a byte-order mark";
const NEEDS_LINE_FEEDS: &str = "Flipper needs each line ended by LF or CRLF";
const MISREADS_FIFTH_FIELD: &str = "Flipper misreads a fifth field";

fn has_mark(encoding: Encoding) -> bool {
    !matches!(encoding, Encoding::Utf8 | Encoding::Windows1252)
}

/// Checks how a VXL file is about to be written.
pub(super) fn flipper_options(out: &mut Output) {
    let options = out.options.clone();
    let faults = [
        (has_mark(options.encoding), NEEDS_PLAIN_TEXT),
        (options.line_ending == LineEnding::Cr, NEEDS_LINE_FEEDS),
        (options.kvexed, MISREADS_FIFTH_FIELD),
    ];
    faults
        .into_iter()
        .filter(|fault| fault.0)
        .for_each(|(_, message)| rejects(out, None, None, message.to_owned()));
}

/// Checks how a VXL file was saved.
pub(super) fn flipper_file(pack: &Pack, out: &mut Output) {
    let source = &pack.source;
    let lines = || text::lines(source.text());
    let is_plain = |line: &str| {
        let numbered = line.split_once(';').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        line.starts_with('#')
            || numbered && line.split(';').skip(2).all(|field| !field.contains([' ', '\t', '"']))
    };
    let faults = [
        (lines().next().filter(|_| source.encoding().is_some_and(has_mark)), NEEDS_PLAIN_TEXT),
        (lines().last().filter(|_| !source.text().ends_with('\n')), NEEDS_LINE_FEEDS),
        (lines().find(|line| line.trim().is_empty()), "Flipper can't read a blank line"),
        (
            lines().find(|line| !line.trim().is_empty() && !is_plain(line)),
            "Flipper needs plain `number;title;board;solution` lines",
        ),
    ];
    for (line, message) in faults.into_iter().filter_map(|(line, message)| Some((line?, message))) {
        rejects(out, None, Some(source.span(line)), message.to_owned());
    }
    for level in &pack.levels {
        if level.spans.shorter.is_some() {
            rejects(out, Some(level), level.spans.shorter, MISREADS_FIFTH_FIELD.to_owned());
        }
        if let Some(misnumbered) = level.diagnostics.iter().find(|finding| finding.is(&codes::MISNUMBERED)) {
            rejects(
                out,
                Some(level),
                misnumbered.span,
                "Flipper needs levels numbered from 0 without gaps".to_owned(),
            );
        }
    }
}
