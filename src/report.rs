//! Reports for programs that use puzzlepipe as a library.

use puzzlepipe_api::{Registry, Run};
use puzzlepipe_engine::report::{self as engine, Form};

/// What a run found, in any of the command line's forms.
pub struct Report<'a>(engine::Report<'a>);

impl<'a> Report<'a> {
    /// The report of `run`. The registry gives the help for each code.
    pub fn new(run: &'a Run, registry: &'a Registry) -> Self {
        Self(engine::Report::of_run(run, registry, &()))
    }

    /// Whether the command line would exit with 0: every input was read and checked, and none has
    /// an error.
    pub fn passes(&self) -> bool {
        self.0.passes()
    }

    /// The report as text, without colour.
    pub fn render(&self, form: Form) -> String {
        String::from_utf8_lossy(&self.0.to_bytes(form)).into_owned()
    }
}
