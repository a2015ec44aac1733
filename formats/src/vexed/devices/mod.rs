//! What the Palm game and the Flipper Zero port refuse, or play wrongly.

pub(super) mod flipper;
pub(super) mod palm;

use puzzlepipe_api::{Encoding, Level, Output, Pack, Severity, Span, codes};
use puzzlepipe_vexed::Notation;

use super::frame::{self, HEIGHT, Inner, WIDTH};

/// The formats whose boards a device loads as they are. Those of any other are framed by a writer
/// first.
const FRAMED_FORMATS: [&str; 3] = ["palm", "pdb", "vxl"];

/// Runs a check for a writer, and turns its errors into warnings, since other ports can load the
/// file.
pub(super) fn as_warnings(out: &mut Output, check: impl FnOnce(&mut Output)) {
    let before = out.diagnostics.len();
    check(out);
    for (_, diagnostic) in &mut out.diagnostics[before..] {
        diagnostic.severity = Severity::Warning;
    }
}

pub(super) fn reject(
    level: Option<&Level>,
    span: Option<Span>,
    message: impl Into<Box<str>>,
    out: &mut Output,
) {
    out.report(level, codes::TARGET_REJECTS.says(message).at(span));
}

fn has_mark(encoding: Encoding) -> bool {
    !matches!(encoding, Encoding::Utf8 | Encoding::Windows1252)
}

fn check_count(pack: &Pack, max: usize, device: &str, out: &mut Output) {
    if pack.levels.len() > max {
        reject(
            None,
            None,
            format!(
                "{device} takes at most {max} levels, and the pack has {}",
                pack.levels.len()
            ),
            out,
        );
    }
}

/// Checks the size and the colours of a board.
fn check_board(level: &Level, pack: &Pack, device: &str, out: &mut Output) {
    let Some(board) = frame::board(level) else {
        return;
    };
    let is_loaded_as_it_is = pack
        .format
        .as_deref()
        .is_some_and(|name| FRAMED_FORMATS.contains(&name));
    let size @ (width, height) = (board.width(), board.height());
    if size != (WIDTH, HEIGHT) && (is_loaded_as_it_is || Inner::of(level).is_err()) {
        let message = format!(
            "{device} takes only boards of {WIDTH} × {HEIGHT}, and this one is {width} × {height}"
        );
        reject(Some(level), None, message, out);
    }
    if let Some((_, _, tile)) = board.blocks().find(|(_, _, tile)| tile.colour() >= Some(8)) {
        reject(
            Some(level),
            None,
            format!(
                "{device} has only the colours `a` to `h`, not `{}`",
                tile.letter()
            ),
            out,
        );
    }
}

/// What a device requires of a board's text, if puzzlepipe can read the text but the device can't.
fn board_quirk(text: &str) -> Option<&'static str> {
    let (board, ragged) = Notation::Palm.read(text).ok()?;
    if ragged.is_some() {
        Some("every row whole")
    } else if text.ends_with('/') {
        Some("no `/` after the last row")
    } else if Notation::Palm.write(&board) != text {
        Some("each run of walls as one plain number")
    } else {
        None
    }
}
