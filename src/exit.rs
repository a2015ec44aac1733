//! Exit codes.

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Clean = 0,
    Errors = 1,
    CouldNotRun = 2,
    Interrupted = 130,
}
