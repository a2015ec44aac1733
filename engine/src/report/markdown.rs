//! A job summary. GitHub takes at most 1 MiB, so each table is cut. The errors come before the first `###`.

use std::io::{self, Write};

use puzzlepipe_api::Severity;
use puzzlepipe_api::text::{PathText, printable};

use super::entry::{Finding, level_name, outcome_counts};
use super::{Report, Summary};

const MAX_FAILURES: usize = 10;
const BYTES_FOR_PACKS: usize = 100_000;
const BYTES_FOR_DIAGNOSTICS: usize = 800_000;

/// Escapes a user's text, so that Markdown, HTML and GitHub's automatic links leave it alone.
pub(crate) fn text(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '@' => "@&#8203;".to_owned(),
        _ if "\\`*_[]|~#$!".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    let escaped: String = printable(&text[..text.floor_char_boundary(1000)])
        .chars()
        .map(escape)
        .collect();
    escaped
        .replace("://", ":&#8203;//")
        .replace("www.", "www&#8203;.")
}

fn table(
    head: &str,
    mut rows: impl Iterator<Item = impl FnOnce() -> String>,
    mut room: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "\n{head}")?;
    while let Some(row) = rows.next().map(|row| row()) {
        let Some(left) = room.checked_sub(row.len() + 1) else {
            return writeln!(
                out,
                "\n… and {} more, which the other report forms list.",
                1 + rows.count()
            );
        };
        room = left;
        writeln!(out, "{row}")?;
    }
    Ok(())
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## puzzlepipe\n\n{}", report.headline())?;
    for failure in report.failures.iter().take(MAX_FAILURES) {
        writeln!(out, "\n**error**: {}", text(&failure.message))?;
    }
    let room = BYTES_FOR_DIAGNOSTICS / 2;
    let is_error = |entry: &Finding| entry.diagnostic.severity == Severity::Error;
    diagnostics("", report.worst_first().filter(is_error), room, out)?;
    diagnostics(
        "### Warnings and notes\n\n",
        report.worst_first().filter(|entry| !is_error(entry)),
        room,
        out,
    )?;
    let packs = report.inputs().map(|pack| {
        move || {
            let path = text(&pack.source.path().portable());
            let Summary {
                levels,
                errors,
                warnings,
                ..
            } = Summary::of([pack]);
            format!(
                "| {path} | {levels} | {errors} | {warnings} | {} |",
                outcome_counts(pack)
            )
        }
    });
    table(
        "### Packs\n\n| Pack | Levels | Errors | Warnings | Outcomes |\n| --- | ---: | ---: | ---: | --- |",
        packs,
        BYTES_FOR_PACKS,
        out,
    )
}

fn diagnostics<'a>(
    heading: &str,
    entries: impl Iterator<Item = Finding<'a>>,
    room: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut entries = entries.peekable();
    if entries.peek().is_none() {
        return Ok(());
    }
    let rows = entries.map(|entry| {
        move || {
            let diagnostic = entry.diagnostic;
            let location = entry.location();
            let line = location
                .as_ref()
                .map(|at| format!(":{}", at.line))
                .unwrap_or_default();
            let place = text(&entry.path(location.as_ref()).portable()) + &line;
            let level = text(&entry.level.map(level_name).unwrap_or_default());
            format!(
                "| {} | {} | {place} | {level} | {} |",
                diagnostic.severity,
                text(&diagnostic.code),
                text(&diagnostic.message)
            )
        }
    });
    table(
        &format!(
            "{heading}| Severity | Code | Place | Level | Message |\n| --- | --- | --- | --- | --- |"
        ),
        rows,
        room,
        out,
    )
}
