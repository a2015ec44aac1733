//! Drawings with their headings, side by side in text.

use puzzlepipe_api::Picture;
use unicode_width::UnicodeWidthStr;

use super::style::Style;

const GAP: usize = 4;

/// Lines of text, each with the columns that it takes on a screen.
#[derive(Default)]
pub(crate) struct Panel(Vec<(String, usize)>);

impl Panel {
    /// A compact drawing below a heading, which must be printable.
    pub fn new(heading: &str, picture: Option<&Picture>, style: Style) -> Self {
        let mut lines = vec![(style.bold(heading), heading.width())];
        if let Some(picture) = picture {
            let painted = style.compact_picture(picture);
            lines.extend(
                painted
                    .lines()
                    .map(|line| (line.to_owned(), visible_width(line))),
            );
        }
        Self(lines)
    }

    /// The panel's width, including the gap after it.
    pub fn pitch(&self) -> usize {
        self.0.iter().map(|(_, width)| *width).max().unwrap_or(0) + GAP
    }
}

/// The width of a line without its colour codes.
fn visible_width(line: &str) -> usize {
    let mut parts = line.split('\u{1b}');
    let before = parts.next().unwrap_or_default().width();
    before
        + parts
            .map(|part| part.split_once('m').map_or(0, |(_, text)| text.width()))
            .sum::<usize>()
}

/// The lines of `panels` beside each other, each after `indent`.
pub(crate) fn side_by_side(panels: &[Panel], indent: &str) -> String {
    let height = panels.iter().map(|panel| panel.0.len()).max().unwrap_or(0);
    let mut text = String::new();
    for row in 0..height {
        let mut line = indent.to_owned();
        for panel in panels {
            let (part, width) = panel
                .0
                .get(row)
                .map_or(("", 0), |(part, width)| (part, *width));
            line += part;
            line.extend(std::iter::repeat_n(' ', panel.pitch() - width));
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
