//! Why a command could not run.

use std::path::PathBuf;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Location, RunError};

/// Why a pipeline could not be built or finished. What is wrong in a pack is a diagnostic instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The config is wrong.
    #[error("{}:{}: {message}", path.shown(), location.as_ref().map_or(1, |location| location.line))]
    Config {
        /// The config file.
        path: PathBuf,
        /// The cause.
        message: String,
        /// The place.
        location: Option<Box<Location>>,
    },
    /// A stage, or reading or writing a file, failed.
    #[error(transparent)]
    Run(#[from] RunError),
}

impl Error {
    #[doc(hidden)]
    pub fn usage(message: impl Into<String>) -> Self {
        RunError::Usage(message.into()).into()
    }
}
