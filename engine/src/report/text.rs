//! The report for people.

use std::io::{self, Write};

use puzzlepipe_api::text::{PathText, count, list, printable};
use puzzlepipe_api::{Level, Outcome, Pack, Puzzle, Severity};

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Entry, entries, level_name, levels, outcome_counts, way_back};
use super::snippet::Message;
use super::style::{BOLD, DIM, Show, Style};
use super::{Report, analysis, boards};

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
        code: Some(&*diagnostic.code),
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
fn help<'a>(entry: Entry<'a>, report: &'a Report) -> Option<&'a str> {
    let is_dead = entry
        .level
        .and_then(|level| level.outcome.as_ref())
        .is_some_and(|outcome| outcome.is_dead());
    // The help of such a code is `fix`, which can do nothing for a level without a solution.
    let is_past_help = is_dead && entry.diagnostic.is_about_answer();
    let of_code = || {
        Some(
            report
                .registry
                .code(&entry.diagnostic.code)
                .ok()
                .filter(|_| !is_past_help)?
                .help,
        )
    };
    let is_error = entry.diagnostic.severity == Severity::Error;
    entry
        .diagnostic
        .help()
        .or_else(of_code)
        .filter(|_| is_error)
}

/// Writes the diagnostics of a pack, and folds those of a code that repeats.
fn write_entries(
    report: &Report,
    pack: &Pack,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    fn kind_of<'a>(entry: &Entry<'a>) -> (Severity, &'a str) {
        (entry.diagnostic.severity, &entry.diagnostic.code)
    }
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
            let help = help(entry, report).filter(|help| helped.insert(*help));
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
    let solution = outcome
        .moves_to_make()
        .or(way_back(level).filter(|_| style.show == Show::Steps));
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
