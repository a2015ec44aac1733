//! The report for people.

use std::io::{self, Write};

use anstyle::{Ansi256Color, AnsiColor};
use puzzlepipe_api::text::{PathText, count, list, printable};
use puzzlepipe_api::{Level, Look, Outcome, Pack, Picture, Puzzle, Rgb, Severity, codes};
use puzzlepipe_stages::GoOn;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Entry, entries, level_name, levels, moves_of, outcome_counts, way_back};
use super::snippet::Message;
use super::{Report, Summary, analysis, boards};

/// How much is said of each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// Only its diagnostics.
    #[default]
    Diagnostics,
    /// Its start, drawn.
    Boards,
    /// Its outcome and solution.
    Solutions,
    /// Every position of its solution.
    Steps,
    /// The first move of its solution.
    Hint,
}

/// How the text form looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style<'a> {
    /// The long flags that were given, without their `--`. Help does not suggest them.
    pub given_flags: &'a [String],
    /// How much is said of each level.
    pub show: Show,
    /// The width of the screen. With 0, drawings stand one below the other.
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

const BOLD: anstyle::Style = anstyle::Style::new().bold();
const DIM: anstyle::Style = anstyle::Style::new().dimmed();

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

    fn verdict(self, summary: &Summary) -> String {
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

fn write_entry(
    entry: Entry,
    help: Option<&str>,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let diagnostic = entry.diagnostic;
    let location = entry.location();
    let label = entry
        .level
        .map(|level| format!("level {}", level_name(level)));
    let message = Message {
        severity: diagnostic.severity,
        code: Some(diagnostic.code),
        text: &diagnostic.message,
        path: &entry.path(location.as_ref()).portable(),
        location: location.as_ref(),
        label: label.as_deref(),
    };
    writeln!(out, "{}", message.render(style.colour))?;
    if let Some(picture) = entry.picture() {
        write!(out, "{}", style.picture(&picture))?;
    } else {
        for line in diagnostic.detail().unwrap_or_default().lines() {
            writeln!(out, "    {}", printable(line))?;
        }
    }
    if let Some(help) = help
        .map(|help| without_given(help, style))
        .filter(|help| !help.is_empty())
    {
        writeln!(out, "  {} {help}", style.paint(BOLD, "help:"))?;
    }
    writeln!(out)
}

/// `help` without the sentences that suggest a flag which was given.
fn without_given(help: &str, style: Style) -> String {
    let is_news = |sentence: &&str| {
        style
            .given_flags
            .iter()
            .all(|flag| !sentence.contains(&format!("`--{flag}`")))
    };
    help.split_inclusive(". ")
        .filter(is_news)
        .collect::<String>()
        .trim_end()
        .to_owned()
}

/// What to do about an error.
fn help<'a>(entry: Entry, report: &'a Report) -> Option<&'a str> {
    let is_dead = entry
        .level
        .and_then(|level| level.outcome.as_ref())
        .is_some_and(|outcome| outcome.is_dead());
    // The help of such a code is `fix`, which can do nothing for a level without a solution.
    let is_past_help = is_dead && entry.diagnostic.is_about_answer();
    let has_own_help =
        entry.diagnostic.is(&codes::NOT_WRITTEN) && entry.diagnostic.detail().is_some();
    // Help is about files, and a player's moves stand in none.
    let is_about_play = entry
        .location()
        .is_some_and(|at| at.file.as_deref() == Some(GoOn::SOURCE));
    if entry.diagnostic.severity != Severity::Error || is_past_help || has_own_help || is_about_play
    {
        return None;
    }
    report
        .registry
        .code(entry.diagnostic.code)
        .ok()
        .map(|code| code.help)
}

/// Writes the diagnostics of a pack, and folds those of a code that repeats.
fn write_entries(
    report: &Report,
    pack: &Pack,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let kind_of = |entry: &Entry| (entry.diagnostic.severity, entry.diagnostic.code);
    let mut totals = FxHashMap::default();
    for entry in entries(pack) {
        *totals.entry(kind_of(&entry)).or_insert(0_usize) += 1;
    }
    let mut seen = FxHashMap::default();
    let mut helped = FxHashSet::default();
    for entry in entries(pack) {
        let kind @ (severity, code) = kind_of(&entry);
        let total = totals[&kind];
        let place = *seen.entry(kind).and_modify(|seen| *seen += 1).or_insert(1);
        let shown = match severity {
            _ if style.unfolded || total <= 2 || entry.level.is_none() && total <= 12 => total,
            Severity::Error => 25,
            _ => 1,
        };
        if place <= shown {
            let help = help(entry, report).filter(|_| helped.insert(code));
            write_entry(entry, help, style, out)?;
        }
        if place == shown && total > shown {
            let rest = entries(pack)
                .filter(|other| kind_of(other) == kind)
                .skip(shown);
            let numbers = list(rest.filter_map(|other| Some(other.level?.index)), 20);
            let numbers = if numbers.is_empty() {
                numbers
            } else {
                format!(", in levels {numbers}")
            };
            let folded = format!(
                "… and {} more [{}]{numbers} (`--all` shows them)",
                total - shown,
                printable(code)
            );
            writeln!(out, "{}\n", style.paint(DIM, folded))?;
        }
    }
    Ok(())
}

fn write_steps(
    puzzle: &Puzzle,
    solution: &str,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (frame, number) in puzzle
        .frames(solution, 0)
        .zip(1..)
        .take(if style.show == Show::Hint {
            1
        } else {
            usize::MAX
        })
    {
        let heading = match (frame.next, style.show) {
            (Some(step), Show::Hint) => format!("Next, {}", printable(&step)),
            (Some(step), _) => format!("Move {number}, {}", printable(&step)),
            (None, _) if frame.fault.is_some() => "Then".to_owned(),
            (None, _) => "Solved".to_owned(),
        };
        write!(out, "\n  {heading}\n{}", style.picture(&frame.picture))?;
    }
    writeln!(out)
}

fn write_outcome(
    level: &Level,
    outcome: &Outcome,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let par = level
        .effective_par()
        .map(|par| format!(" (par {par})"))
        .unwrap_or_default();
    writeln!(
        out,
        "{}: {}{par}",
        style.paint(BOLD, format!("level {}", level_name(level))),
        printable(&outcome.to_string())
    )?;
    if let Some(solution) = outcome
        .solution
        .as_ref()
        .filter(|solution| style.show != Show::Hint && !solution.is_empty())
    {
        writeln!(out, "  {}", printable(solution))?;
    }
    if let Some(instead) = way_back(level).filter(|_| style.show != Show::Hint) {
        writeln!(
            out,
            "  from before the move that lost it: {}",
            printable(instead)
        )?;
    }
    // The error draws the hint for a level that is lost.
    let solution = moves_of(outcome).or(way_back(level).filter(|_| style.show == Show::Steps));
    match (&level.puzzle, solution, style.show) {
        (Some(puzzle), Some(solution), Show::Steps | Show::Hint) => {
            write_steps(puzzle, solution, style, out)
        }
        (Some(puzzle), ..) if outcome.status == puzzlepipe_api::Status::Advice => {
            writeln!(out, "{}", style.picture(&puzzle.draw(Some(outcome))))
        }
        _ => Ok(()),
    }
}

pub(super) fn write(report: &Report, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let path = |pack: &Pack| style.paint(BOLD, pack.source.path().shown());
    for pack in report.packs {
        let mut outcomes = levels(pack)
            .filter_map(|level| Some((level, level.outcome.as_deref()?)))
            .peekable();
        let has_outcomes =
            !matches!(style.show, Show::Diagnostics | Show::Boards) && outcomes.peek().is_some();
        let has_analyses = levels(pack).any(|level| level.analysis.is_some());
        if report.packs.len() > 1 && (has_outcomes || has_analyses || style.show == Show::Boards) {
            writeln!(out, "{}", path(pack))?;
        }
        if style.show == Show::Boards {
            boards::write(pack, style, out)?;
        }
        if has_analyses {
            analysis::write(pack, style, out)?;
        }
        if has_outcomes {
            outcomes.try_for_each(|(level, outcome)| write_outcome(level, outcome, style, out))?;
            writeln!(out)?;
        }
        write_entries(report, pack, style, out)?;
    }
    for failure in report.failures.iter().filter(|_| !style.hides_failures) {
        writeln!(
            out,
            "{}: {}\n",
            style.paint(BOLD, "error"),
            printable(&failure.message)
        )?;
    }
    if style.quiet || style.show == Show::Boards && report.summary.errors == 0 {
        return Ok(());
    }
    for pack in report.inputs() {
        let summary = report.summary_of(pack);
        let format = pack
            .format
            .as_ref()
            .map(|format| format!(" ({})", printable(format)))
            .unwrap_or_default();
        let outcomes = Some(outcome_counts(pack))
            .filter(|counts| !counts.is_empty())
            .map(|counts| format!(", {counts}"));
        writeln!(
            out,
            "{}{format}: {}{}; {}",
            path(pack),
            count(summary.levels, "level"),
            outcomes.unwrap_or_default(),
            style.verdict(&summary)
        )?;
    }
    writeln!(
        out,
        "{}: {}",
        report.extent(),
        style.verdict(&report.summary)
    )
}
