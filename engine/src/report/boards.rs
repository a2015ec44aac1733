//! The levels of a pack, drawn in text.

use std::io::{self, Write};

use puzzlepipe_api::Pack;

use super::entry::{level_name, levels};
use super::panel::{Panel, side_by_side};
use super::style::Style;

/// Draws as many levels in a row as the screen has room for.
pub(super) fn write(pack: &Pack, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let mut row: Vec<Panel> = Vec::new();
    for level in levels(pack) {
        let Some(puzzle) = &level.puzzle else {
            continue;
        };
        let par = level.effective_par().map(|par| format!(" (par {par})"));
        let heading = format!("Level {}{}", level_name(level), par.unwrap_or_default());
        let panel = Panel::new(&heading, Some(&puzzle.draw(None)), style);
        if !row.is_empty()
            && row.iter().chain([&panel]).map(Panel::pitch).sum::<usize>() > style.columns
        {
            writeln!(out, "{}", side_by_side(&std::mem::take(&mut row), ""))?;
        }
        row.push(panel);
    }
    if !row.is_empty() {
        writeln!(out, "{}", side_by_side(&row, ""))?;
    }
    Ok(())
}
