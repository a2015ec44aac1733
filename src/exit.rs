//! Exit codes.

use puzzlepipe_engine::report::Report;

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Clean = 0,
    Errors = 1,
    CouldNotRun = 2,
    Interrupted = 130,
}

impl Exit {
    pub fn of(report: &Report) -> Self {
        if !report.summary.is_complete() {
            Self::CouldNotRun
        } else if report.passes() {
            Self::Clean
        } else {
            Self::Errors
        }
    }
}
