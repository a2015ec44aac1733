//! A diff for a pull request.

use std::io::{self, Write};

use super::wording::{self, Kind};
use super::{Diff, PackDiff};
use crate::report::Style;
use crate::report::markdown::text;

/// GitHub takes a comment of 65,536 characters.
const MAX_BYTES: usize = 60_000;

/// Past this, boards are left out so that more lines fit.
const MAX_BYTES_WITH_BOARDS: usize = 40_000;

/// Appends a pack to `page`, and returns whether all of it fitted.
fn write_pack(pack: &PackDiff, page: &mut String) -> bool {
    *page += &format!("\n### {}\n\n", text(&wording::heading(pack)));
    if let Some(warning) = wording::warning(pack) {
        *page += &format!("> **Warning:** {warning}\n\n");
    }
    for sentence in wording::pack_sentences(pack) {
        *page += &format!("- **{}** {}\n", Kind::Edited.name(), text(&sentence));
    }
    for item in wording::items(pack) {
        if page.len() > MAX_BYTES {
            return false;
        }
        *page += &format!("- **{}** {}\n", item.kind.name(), text(&item.sentence));
        // An indented block has no fence that a colour's name could close.
        let boards =
            (page.len() < MAX_BYTES_WITH_BOARDS).then(|| item.boards(Style::default(), "      "));
        if let Some(boards) = boards
            .flatten()
            .filter(|boards| page.len() + boards.len() < MAX_BYTES)
        {
            *page += &format!("\n{boards}\n");
        }
    }
    true
}

pub(super) fn write(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    let mut page = format!("## puzzlepipe diff\n\n{}\n", wording::totals(diff));
    if !diff
        .0
        .iter()
        .all(|pack| page.len() < MAX_BYTES && write_pack(pack, &mut page))
    {
        page += "\n… and more, which `puzzlepipe diff` lists.\n";
    }
    out.write_all(page.as_bytes())
}
