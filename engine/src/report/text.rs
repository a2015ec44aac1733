//! The report for people.

use std::io::{self, Write};

use puzzlepipe_api::text::{PathText, count, list, printable};
use puzzlepipe_api::{Level, Outcome, Pack, Puzzle, Severity};

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Finding, entries, level_name, levels, outcome_counts, way_back};
use super::furthest::Furthest;
use super::snippet::Message;
use super::style::{BOLD, DIM, Show, Style};
use super::{Report, analysis, boards};

fn write_entry(
    entry: Finding,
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

/// `help` without the sentences that suggest a flag which was given, or which the command lacks.
fn without_given(help: &str, style: Style) -> String {
    let is_news = |sentence: &&str| {
        sentence.split("`--").skip(1).all(|rest| {
            let flag = rest.split(['`', ' ']).next().unwrap_or_default().to_owned();
            let was_given =
                style.given_flags.contains(&flag) && rest[flag.len()..].starts_with('`');
            !was_given && (style.known_flags.is_empty() || style.known_flags.contains(&flag))
        })
    };
    help.split_inclusive(". ")
        .filter(is_news)
        .collect::<String>()
        .trim_end()
        .to_owned()
}

/// What to do about an error.
fn help<'a>(entry: Finding<'a>, report: &'a Report) -> Option<&'a str> {
    let is_dead = entry
        .level
        .and_then(|level| level.outcome.as_ref())
        .is_some_and(|outcome| outcome.is_dead());
    // The usual help suggests `fix`, which can't repair a level that has no solution.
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

/// Writes the errors of a pack, or else its other diagnostics, and folds those of a code that repeats.
fn write_entries(
    report: &Report,
    pack: &Pack,
    are_errors: bool,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    fn kind_of<'a>(entry: &Finding<'a>) -> (Severity, &'a str) {
        (entry.diagnostic.severity, &entry.diagnostic.code)
    }
    let mut totals = FxHashMap::default();
    for entry in entries(pack) {
        *totals.entry(kind_of(&entry)).or_insert(0_usize) += 1;
    }
    let mut seen = FxHashMap::default();
    let mut helped = FxHashSet::default();
    for entry in
        entries(pack).filter(|entry| (entry.diagnostic.severity == Severity::Error) == are_errors)
    {
        let kind @ (severity, code) = kind_of(&entry);
        let total = totals[&kind];
        let place = *seen.entry(kind).and_modify(|seen| *seen += 1).or_insert(1);
        let shown = match severity {
            _ if style.unfolded || total <= 2 || (entry.level.is_none() && total <= 12) => total,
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
        (Some(puzzle), None, Show::Steps) if outcome.is_dead() && puzzle.is_open_to_play() => {
            let Furthest {
                position,
                moves,
                is_exact,
            } = Furthest::from(puzzle);
            let which = if is_exact {
                "that can be reached"
            } else {
                "that a short search reaches"
            };
            let after = if moves.is_empty() {
                "is the start".to_owned()
            } else {
                format!("comes after {}", printable(&moves.join(" ")))
            };
            writeln!(
                out,
                "\n  The furthest position {which} {after}\n{}",
                style.picture(&position.draw(None))
            )
        }
        (Some(puzzle), ..) if outcome.status == puzzlepipe_api::Status::Advice => {
            writeln!(out, "{}", style.picture(&puzzle.draw(Some(outcome))))
        }
        _ => Ok(()),
    }
}

/// With more packs than this, only those that have something to report get a line.
const MAX_LISTED_PACKS: usize = 8;

/// Writes what was asked for about the levels of a pack, and then its warnings and notes.
fn write_pack(report: &Report, pack: &Pack, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let mut outcomes = levels(pack)
        .filter_map(|level| Some((level, level.outcome.as_deref()?)))
        .peekable();
    let has_outcomes = matches!(style.show, Show::Solutions | Show::Steps | Show::Hint)
        && outcomes.peek().is_some();
    let has_analyses = (style.show == Show::Analyses || style.unfolded)
        && levels(pack).any(|level| level.analysis.is_some());
    if report.packs.len() > 1 && (has_outcomes || has_analyses || style.show == Show::Boards) {
        writeln!(out, "{}", style.paint(BOLD, pack.source.path().shown()))?;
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
    write_entries(report, pack, false, style, out)
}

/// Writes `a.txt (android): 3 levels, 3 optimal; no errors`.
fn write_status(report: &Report, pack: &Pack, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let summary = report.summary_of(pack);
    let format = pack
        .format
        .as_ref()
        .map(|format| format!(" ({})", printable(format)));
    let outcomes = Some(outcome_counts(pack))
        .filter(|counts| !counts.is_empty())
        .map(|counts| format!(", {counts}"));
    writeln!(
        out,
        "{}{}: {}{}; {}",
        style.paint(BOLD, pack.source.path().shown()),
        format.unwrap_or_default(),
        count(summary.levels, "level"),
        outcomes.unwrap_or_default(),
        style.verdict(&summary)
    )
}

/// Writes the text report. The errors come last, so that they stay on the screen.
pub(super) fn write(report: &Report, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let has_totals = !(style.quiet || (style.show == Show::Boards && report.summary.errors == 0));
    let has_few_packs = report.inputs().nth(MAX_LISTED_PACKS).is_none();
    for pack in report.packs {
        write_pack(report, pack, style, out)?;
    }
    if has_totals && !has_few_packs {
        let has_news = |pack: &&Pack| {
            let summary = report.summary_of(pack);
            style.unfolded || summary.errors + summary.warnings + summary.undecided > 0
        };
        let listed: Vec<&Pack> = report.inputs().filter(has_news).collect();
        listed
            .iter()
            .try_for_each(|pack| write_status(report, pack, style, out))?;
        if !listed.is_empty() {
            writeln!(out)?;
        }
    }
    for pack in report.packs {
        write_entries(report, pack, true, style, out)?;
    }
    for failure in report.failures.iter().filter(|_| !style.hides_failures) {
        writeln!(
            out,
            "{}: {}\n",
            style.paint(BOLD, "error"),
            printable(&failure.message)
        )?;
    }
    if !has_totals {
        return Ok(());
    }
    for pack in report.inputs().filter(|_| has_few_packs) {
        write_status(report, pack, style, out)?;
    }
    writeln!(
        out,
        "{}: {}",
        report.extent(),
        style.verdict(&report.summary)
    )
}
