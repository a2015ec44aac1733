//! GitHub Actions annotations. Errors come first, since only ten of a kind are shown.

use std::io::{self, Write};

use puzzlepipe_api::Severity;
use puzzlepipe_api::text::is_control;

use super::entry::level_name;
use super::identity::Identities;
use super::{Failure, Report};

fn message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace(is_control, "\u{fffd}")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut identities = Identities::new(report.host);
    for failure in &report.failures {
        writeln!(
            out,
            "::error title={}::{}",
            Failure::CODE,
            message(&failure.message)
        )?;
    }
    for entry in report.worst_first() {
        let diagnostic = entry.diagnostic;
        let location = entry.location();
        let command = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let file = property(identities.path(entry.path(location.as_ref())));
        let place = location.map(|at| {
            format!(
                ",line={},col={},endColumn={}",
                at.line, at.column, at.end_column
            )
        });
        let level = entry
            .level
            .map(|level| format!("level {}: ", level_name(level)))
            .unwrap_or_default();
        let detail = entry
            .detail()
            .map(|detail| format!("\n{detail}"))
            .unwrap_or_default();
        let text = message(&format!("{level}{}{detail}", diagnostic.message));
        writeln!(
            out,
            "::{command} file={file}{},title={}::{text}",
            place.unwrap_or_default(),
            property(&diagnostic.code)
        )?;
    }
    Ok(())
}
