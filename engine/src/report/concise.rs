//! One line for each diagnostic, in the form that editors know from compilers.

use std::io::{self, Write};

use puzzlepipe_api::text::printable;

use super::entry::entries;
use super::identity::Identities;
use super::{Failure, Report};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut identities = Identities::new(report.host);
    for entry in report.packs.iter().flat_map(entries) {
        let location = entry.location();
        let file = printable(identities.path(entry.path(location.as_ref())));
        // An editor skips a line that has no line and column.
        let (line, column) = location.as_ref().map_or((1, 1), |at| (at.line, at.column));
        let (severity, code) = (entry.diagnostic.severity, &*entry.diagnostic.code);
        let sentence = entry.sentence();
        writeln!(
            out,
            "{file}:{line}:{column}: {severity}: {sentence} [{}]",
            printable(code)
        )?;
    }
    for failure in &report.failures {
        let file = identities.path_of_failure(failure);
        let (file, message) = (printable(&file), printable(&failure.message));
        writeln!(out, "{file}:1:1: error: {message} [{}]", Failure::CODE)?;
    }
    Ok(())
}
