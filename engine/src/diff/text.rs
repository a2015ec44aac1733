//! A diff for people.

use std::io::{self, Write};

use anstyle::AnsiColor;

use super::Diff;
use super::wording::{self, Kind};
use crate::report::Style;

/// The boards that are drawn for one pack, unless all are asked for.
const MAX_DRAWN: usize = 20;

fn label(kind: Kind, style: Style) -> String {
    let colour = match kind {
        Kind::Added => AnsiColor::Green,
        Kind::Removed => AnsiColor::Red,
        Kind::Edited => AnsiColor::Yellow,
        Kind::Renamed | Kind::Moved => AnsiColor::Cyan,
    };
    style.paint(colour.on_default().bold(), format!("{:7}", kind.name()))
}

pub(super) fn write(diff: &Diff, style: Style, out: &mut dyn Write) -> io::Result<()> {
    for pack in &diff.0 {
        writeln!(out, "{}", style.bold(wording::heading(pack)))?;
        for sentence in wording::pack_sentences(pack) {
            writeln!(out, "{} {sentence}", label(Kind::Edited, style))?;
        }
        let mut drawn = 0;
        for item in wording::items(pack) {
            writeln!(out, "{} {}", label(item.kind, style), item.sentence)?;
            if let Some(boards) = (style.unfolded || drawn < MAX_DRAWN)
                .then(|| item.boards(style, "        "))
                .flatten()
            {
                writeln!(out, "{boards}")?;
                drawn += 1;
            }
        }
        if !style.unfolded && drawn == MAX_DRAWN {
            writeln!(
                out,
                "Only the first {MAX_DRAWN} boards are drawn; `--all` draws every one."
            )?;
        }
        if let Some(warning) = wording::warning(pack) {
            writeln!(
                out,
                "{}: {warning}",
                style.paint(AnsiColor::Yellow.on_default().bold(), "warning")
            )?;
        }
        writeln!(out)?;
    }
    if style.quiet {
        Ok(())
    } else {
        writeln!(out, "{}", wording::totals(diff))
    }
}
