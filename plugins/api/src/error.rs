//! The errors that stop a run.

use std::io;
use std::path::PathBuf;

use crate::text::{PathText, printable};

/// An option that has the right type but can't be used.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct OptionError {
    /// The key of the option that is wrong.
    pub key: &'static str,
    /// What is wrong with the option.
    pub message: String,
}

impl OptionError {
    /// An error at `key`.
    pub fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self {
            key,
            message: message.into(),
        }
    }

    /// Turns any error into one at `key`.
    pub fn at<E: ToString>(key: &'static str) -> impl FnOnce(E) -> Self {
        move |error| Self::new(key, error.to_string())
    }
}

impl From<OptionError> for RunError {
    fn from(error: OptionError) -> Self {
        Self::Usage(error.message)
    }
}

/// An error that stops a run. A problem in a pack is a [`Diagnostic`](crate::Diagnostic) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A path can't be read or written.
    #[error("can't {action} {}: {source}", path.shown())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The path.
        path: PathBuf,
        /// The operating system's error.
        source: io::Error,
    },
    /// A config that is not trusted leads to a path outside its project.
    #[error("{} {reason}", path.shown())]
    Forbidden {
        /// The path.
        path: PathBuf,
        /// Why the path is forbidden, and what would allow it.
        reason: String,
    },
    /// A link that nobody named leads out of the repository, or out of the named folder.
    #[error(
        "the link {} leads out of the project, so it was not followed; remove it, or name it yourself",
        path.shown()
    )]
    Link {
        /// The link.
        path: PathBuf,
        /// Whether the link leads to a folder.
        is_folder: bool,
    },
    /// What was asked for can't be done.
    #[error("{0}")]
    Usage(String),
    /// An external program or a game's solver misbehaved.
    #[error("plugin `{}` {problem}", printable(name))]
    Plugin {
        /// The program or game.
        name: String,
        /// What went wrong, worded to follow the name.
        problem: String,
    },
    /// Some work on a file would take more memory than the run may have.
    #[error("can't {action} {} within the memory cap; raise `--memory`, or split the pack", path.shown())]
    Memory {
        /// The work, such as `read`.
        action: &'static str,
        /// The file.
        path: PathBuf,
    },
    /// The user stopped the run before its files were in place.
    #[error("interrupted; nothing was written")]
    Interrupted,
}

impl RunError {
    /// Turns an error from reading `path` into this type.
    pub fn reading(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io {
            action: "read",
            path: path.into(),
            source,
        }
    }

    /// Turns an error from writing `path` into this type.
    pub fn writing(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io {
            action: "write",
            path: path.into(),
            source,
        }
    }
}
