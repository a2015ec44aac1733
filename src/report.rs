//! Reports for programs that use puzzlepipe as a library.

use puzzlepipe_api::{Registry, Run, interrupted};
use puzzlepipe_engine::report::text::Style;
use puzzlepipe_engine::report::{self as engine, Failure, Form};

/// What a run found, in any of the command line's forms.
pub struct Report<'a>(engine::Report<'a>);

impl<'a> Report<'a> {
    /// The report of `run`. The registry gives the help for each code.
    pub fn new(run: &'a Run, registry: &'a Registry) -> Self {
        let mut report = engine::Report::new(&run.packs, registry, &());
        report.summary.unread = run.failures.len();
        report.failures = run.failures.iter().map(Failure::from).collect();
        if interrupted() {
            report.summary.unfinished = true;
            report.interrupt();
        }
        Self(report)
    }

    /// Whether the command line would exit with 0: every input was read and checked, and none has
    /// an error.
    pub fn passes(&self) -> bool {
        self.0.summary.is_complete() && self.0.summary.errors == 0
    }

    /// The report as text, without colour.
    pub fn render(&self, form: Form) -> String {
        let mut bytes = Vec::new();
        // Writing to memory can't fail.
        _ = self.0.write(form, Style::default(), &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
