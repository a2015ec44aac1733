//! The report for people.

use std::io::{self, Write};

use anstyle::{Ansi256Color, AnsiColor};
use puzzlepipe_api::text::{count, list, printable};
use puzzlepipe_api::{Level, Look, Outcome, Pack, Picture, Puzzle, Rgb, Severity};
use rustc_hash::FxHashMap;

use super::snippet::Message;
use super::{Finding, Report, Summary, findings, level_name, levels, outcome_counts};

/// How much is said of each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Show {
    /// Only findings.
    #[default]
    Findings,
    /// Its outcome and solution.
    Solutions,
    /// Every position of its solution.
    Steps,
    /// The first move of its solution.
    Hint,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub show: Show,
    pub colour: bool,
    /// Show every finding, however often its code repeats.
    pub unfolded: bool,
}

const BOLD: anstyle::Style = anstyle::Style::new().bold();
const DIM: anstyle::Style = anstyle::Style::new().dimmed();

impl Style {
    fn paint(self, style: anstyle::Style, text: impl std::fmt::Display) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    fn verdict(self, summary: &Summary) -> String {
        let colour = match (summary.errors + summary.unread, summary.warnings) {
            (0, 0) => AnsiColor::Green,
            (0, _) => AnsiColor::Yellow,
            _ => AnsiColor::Red,
        };
        self.paint(colour.on_default().bold(), summary)
    }

    /// The lines of a picture, indented.
    pub fn picture(self, picture: &Picture) -> String {
        let filled = |colour: Rgb| {
            let step = |part: u8| part.saturating_sub(35) / 40;
            let paper = Ansi256Color(16 + 36 * step(colour.0) + 6 * step(colour.1) + step(colour.2));
            Ansi256Color(if colour.is_light() { 16 } else { 231 }).on(paper)
        };
        let drawn = picture.render(|cell, text, drawn| {
            let style = match cell.look {
                Look::Piece(colour) => filled(colour),
                Look::Wall => Ansi256Color(243).on(Ansi256Color(240)),
                Look::Risk(0) => AnsiColor::Green.on_default(),
                Look::Risk(1..50) => AnsiColor::Yellow.on_default(),
                Look::Risk(_) => AnsiColor::Red.on_default(),
                _ => DIM,
            };
            *drawn += &self.paint(if cell.marked { style.bold().underline() } else { style }, text);
        });
        drawn.lines().map(|line| format!("    {line}\n")).collect()
    }
}

fn write_finding(finding: Finding, help: Option<&str>, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let (diagnostic, location) = (finding.diagnostic, finding.location());
    let label = finding.level.map(|level| format!("level {}", level_name(level)));
    let message = Message {
        severity: diagnostic.severity,
        code: Some(diagnostic.code),
        text: &diagnostic.message,
        path: &finding.path(location.as_ref()).to_string_lossy(),
        location: location.as_ref(),
        label: label.as_deref(),
    };
    writeln!(out, "{}", message.render(style.colour))?;
    match finding.picture() {
        Some(picture) => write!(out, "{}", style.picture(&picture))?,
        None => diagnostic
            .detail()
            .unwrap_or_default()
            .lines()
            .try_for_each(|line| writeln!(out, "    {}", printable(line)))?,
    }
    help.iter().try_for_each(|help| writeln!(out, "  {} {help}", style.paint(BOLD, "help:")))?;
    writeln!(out)
}

fn write_findings(report: &Report, pack: &Pack, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let mut totals = FxHashMap::default();
    let kind = |finding: &Finding| (finding.diagnostic.severity, finding.diagnostic.code);
    findings(pack).for_each(|finding| *totals.entry(kind(&finding)).or_insert(0_usize) += 1);
    let mut seen = FxHashMap::default();
    for finding in findings(pack) {
        let (severity, code) = kind(&finding);
        let (total, place) = (
            totals[&(severity, code)],
            *seen.entry((severity, code)).and_modify(|seen| *seen += 1).or_insert(1),
        );
        let shown = match severity {
            _ if style.unfolded || total <= 2 || finding.level.is_none() && total <= 12 => total,
            Severity::Error => 25,
            _ => 1,
        };
        if place <= shown {
            let help = report.registry.code(code).ok().filter(|_| place == 1 && severity == Severity::Error);
            write_finding(finding, help.map(|code| code.help), style, out)?;
        }
        if place == shown && total > shown {
            let rest = findings(pack).filter(|other| kind(other) == (severity, code)).skip(shown);
            let numbers = list(rest.filter_map(|other| Some(other.level?.index)), 20);
            let numbers = if numbers.is_empty() { numbers } else { format!(", in levels {numbers}") };
            let folded =
                format!("… and {} more [{}]{numbers} (`--all` shows them)", total - shown, printable(code));
            writeln!(out, "{}\n", style.paint(DIM, folded))?;
        }
    }
    Ok(())
}

fn write_steps(puzzle: &Puzzle, solution: &str, style: Style, out: &mut dyn Write) -> io::Result<()> {
    for (frame, number) in
        puzzle.frames(solution, 0).zip(1..).take(if style.show == Show::Hint { 1 } else { usize::MAX })
    {
        let heading = match (frame.next, style.show) {
            (Some(step), Show::Hint) => format!("Next, {}", printable(&step)),
            (Some(step), _) => format!("Move {number}, {}", printable(&step)),
            (None, _) => "Solved".to_owned(),
        };
        write!(out, "\n  {heading}\n{}", style.picture(&frame.picture))?;
    }
    writeln!(out)
}

fn write_outcome(level: &Level, outcome: &Outcome, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let par = level.effective_par().map(|par| format!(" (par {par})")).unwrap_or_default();
    writeln!(
        out,
        "{}: {}{par}",
        style.paint(BOLD, format!("level {}", level_name(level))),
        printable(&outcome.to_string())
    )?;
    if let Some(solution) =
        outcome.solution.as_ref().filter(|solution| style.show != Show::Hint && !solution.is_empty())
    {
        writeln!(out, "  {}", printable(solution))?;
    }
    match (&level.puzzle, &outcome.solution, style.show) {
        (Some(puzzle), Some(solution), Show::Steps | Show::Hint) => write_steps(puzzle, solution, style, out),
        (Some(puzzle), None, _) if outcome.status == puzzlepipe_api::Status::Advice => {
            writeln!(out, "{}", style.picture(&puzzle.draw(Some(outcome))))
        }
        _ => Ok(()),
    }
}

pub(super) fn write(report: &Report, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let path = |pack: &Pack| style.paint(BOLD, printable(&pack.source.path().to_string_lossy()));
    for pack in report.packs {
        let mut outcomes =
            levels(pack).filter_map(|level| Some((level, level.outcome.as_deref()?))).peekable();
        if style.show != Show::Findings && outcomes.peek().is_some() {
            if report.packs.len() > 1 {
                writeln!(out, "{}", path(pack))?;
            }
            outcomes.try_for_each(|(level, outcome)| write_outcome(level, outcome, style, out))?;
            writeln!(out)?;
        }
        write_findings(report, pack, style, out)?;
    }
    for pack in report.packs {
        let summary = Summary::of([pack]);
        let format =
            pack.format.as_ref().map(|format| format!(" ({})", printable(format))).unwrap_or_default();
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
        "{} in {}: {}",
        count(report.summary.levels, "level"),
        count(report.packs.len(), "pack"),
        style.verdict(&report.summary)
    )
}
