//! A job summary. GitHub takes at most 1 MiB, so both tables are cut.

use std::io::{self, Write};

use puzzlepipe_api::text::printable;

use super::{Report, Summary, level_name, outcome_counts};

const BYTES_FOR_PACKS: usize = 100_000;
const BYTES_FOR_FINDINGS: usize = 800_000;

/// A user's text as it is, with nothing that Markdown, HTML or GitHub's own links would act on.
fn text(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '@' => "@&#8203;".to_owned(),
        _ if "\\`*_[]|~#$!".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    let escaped: String = printable(&text[..text.floor_char_boundary(1000)]).chars().map(escape).collect();
    escaped.replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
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
            return writeln!(out, "\n… and {} more, which the other report forms list.", 1 + rows.count());
        };
        room = left;
        writeln!(out, "{row}")?;
    }
    Ok(())
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## puzzlepipe\n\n{}", report.headline())?;
    let packs = report.packs.iter().map(|pack| {
        move || {
            let (path, Summary { levels, errors, warnings, .. }) =
                (text(&pack.source.path().to_string_lossy()), Summary::of([pack]));
            format!("| {path} | {levels} | {errors} | {warnings} | {} |", outcome_counts(pack))
        }
    });
    table(
        "| Pack | Levels | Errors | Warnings | Outcomes |\n| --- | ---: | ---: | ---: | --- |",
        packs,
        BYTES_FOR_PACKS,
        out,
    )?;
    if report.worst_first().next().is_none() {
        return Ok(());
    }
    let findings = report.worst_first().map(|finding| {
        move || {
            let (diagnostic, location) = (finding.diagnostic, finding.location());
            let line = location.as_ref().map(|at| format!(":{}", at.line)).unwrap_or_default();
            let place = text(&finding.path(location.as_ref()).to_string_lossy()) + &line;
            let level = text(&finding.level.map(level_name).unwrap_or_default());
            format!(
                "| {} | {} | {place} | {level} | {} |",
                diagnostic.severity,
                text(diagnostic.code),
                text(&diagnostic.message)
            )
        }
    });
    table(
        "| Severity | Code | Place | Level | Message |\n| --- | --- | --- | --- | --- |",
        findings,
        BYTES_FOR_FINDINGS,
        out,
    )
}
