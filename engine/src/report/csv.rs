//! A row for each level, for spreadsheets.

use std::io::{self, Write};

use puzzlepipe_api::text::{PathText, printable};
use puzzlepipe_api::{Diagnostic, Severity};

use super::Report;
use super::entry::levels;

const HEADER: &str = "path,level,title,par,status,length,solution,difficulty,errors,warnings,rule";

/// A user's text as one field. A spreadsheet runs a field that starts like a formula, unless a `'` comes first.
fn text(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

fn value(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The columns `errors` and `warnings`.
fn counts(diagnostics: &[Diagnostic]) -> String {
    let count = |severity| {
        diagnostics
            .iter()
            .filter(|found| found.severity == severity)
            .count()
    };
    format!("{},{}", count(Severity::Error), count(Severity::Warning))
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    for pack in report.packs {
        let path = text(&pack.source.path().portable());
        // What is wrong with a file as a whole gets a row without a level.
        if pack
            .diagnostics
            .iter()
            .any(|found| found.severity != Severity::Note)
        {
            writeln!(out, "{path},,,,,,,,{},", counts(&pack.diagnostics))?;
        }
        for level in levels(pack) {
            let outcome = level.outcome.as_deref();
            let fields = [
                level.index.to_string(),
                text(level.title.as_deref().unwrap_or_default()),
                value(level.effective_par()),
                value(outcome.map(|outcome| outcome.status)),
                value(outcome.and_then(|outcome| outcome.length)),
                text(
                    outcome
                        .and_then(|outcome| outcome.solution.as_deref())
                        .unwrap_or_default(),
                ),
                value(level.difficulty()),
                counts(&level.diagnostics),
                text(
                    outcome
                        .and_then(|outcome| outcome.rule.as_deref())
                        .unwrap_or_default(),
                ),
            ];
            writeln!(out, "{path},{}", fields.join(","))?;
        }
    }
    for failure in &report.failures {
        writeln!(
            out,
            "{},,,,,,,,1,0,",
            text(failure.path.as_deref().unwrap_or_default())
        )?;
    }
    Ok(())
}
