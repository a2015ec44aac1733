//! How text for people looks: how much it says, its colours, and its drawings.

use anstyle::{Ansi256Color, AnsiColor};
use puzzlepipe_api::{Look, Picture, Rgb};

use super::summary::Summary;

/// How much the report shows of each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// Only the level's diagnostics.
    #[default]
    Diagnostics,
    /// The level's analysis.
    Analyses,
    /// A drawing of the level's starting position.
    Boards,
    /// The level's outcome and solution.
    Solutions,
    /// Every position of the solution.
    Steps,
    /// The first move of the solution.
    Hint,
}

/// How the text form looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style<'a> {
    /// The long flags that were given, without their `--`. Help does not suggest them.
    pub given_flags: &'a [String],
    /// The long flags that the command has. Help suggests no other, unless this is empty.
    pub known_flags: &'a [String],
    /// How much the report shows of each level.
    pub show: Show,
    /// The width of the screen. With 0, each drawing is below the previous one.
    pub columns: usize,
    /// Use a terminal's colours.
    pub colour: bool,
    /// Show every diagnostic, however often its code repeats.
    pub unfolded: bool,
    /// Leave out the lines that sum up.
    pub quiet: bool,
    /// Leave out the failures of the run, since they are on the same screen already.
    pub hides_failures: bool,
}

pub(super) const BOLD: anstyle::Style = anstyle::Style::new().bold();
pub(super) const DIM: anstyle::Style = anstyle::Style::new().dimmed();

impl Style<'_> {
    pub(crate) fn paint(self, style: anstyle::Style, text: impl std::fmt::Display) -> String {
        if self.colour {
            format!("{style}{text}{style:#}")
        } else {
            text.to_string()
        }
    }

    /// `text` in bold, where there is colour.
    pub fn bold(self, text: impl std::fmt::Display) -> String {
        self.paint(BOLD, text)
    }

    pub(super) fn verdict(self, summary: &Summary) -> String {
        let colour = if summary.errors > 0 || !summary.is_complete() {
            AnsiColor::Red
        } else if summary.warnings > 0 {
            AnsiColor::Yellow
        } else {
            AnsiColor::Green
        };
        self.paint(colour.on_default().bold(), summary)
    }

    /// The lines of a picture, indented.
    pub fn picture(self, picture: &Picture) -> String {
        self.render(picture, 0)
            .lines()
            .map(|line| format!("    {line}\n"))
            .collect()
    }

    /// The lines of a picture that has no mark, with one space between its cells.
    pub(crate) fn compact_picture(self, picture: &Picture) -> String {
        self.render(picture, 1)
    }

    /// The lines of a picture, without the first `skipped` characters of each cell's padding.
    fn render(self, picture: &Picture, skipped: usize) -> String {
        let filled = |colour: Rgb| {
            let step = |part: u8| part.saturating_sub(35) / 40;
            let paper =
                Ansi256Color(16 + 36 * step(colour.0) + 6 * step(colour.1) + step(colour.2));
            Ansi256Color(if colour.is_light() { 16 } else { 231 }).on(paper)
        };
        picture.render(|cell, text, drawn| {
            let style = match cell.look {
                Look::Piece(colour) => filled(colour),
                Look::Wall => Ansi256Color(243).on(Ansi256Color(240)),
                Look::Risk(0) => AnsiColor::Green.on_default(),
                Look::Risk(1..50) => AnsiColor::Yellow.on_default(),
                Look::Risk(_) => AnsiColor::Red.on_default(),
                _ => DIM,
            };
            *drawn += &self.paint(
                if cell.marked {
                    style.bold().underline()
                } else {
                    style
                },
                &text[skipped..],
            );
        })
    }
}
