//! Why a command could not run.

use std::collections::HashMap;
use std::path::PathBuf;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Location, OptionError, RunError, Source, Span};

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

/// What is wrong in a job, and the keys that lead there.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub message: String,
    keys: Vec<String>,
    /// Whether the last key itself is wrong, and not its value.
    is_in_key: bool,
}

impl Mistake {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            keys: Vec::new(),
            is_in_key: false,
        }
    }

    pub fn in_key(key: &str, message: impl Into<String>) -> Self {
        Self {
            is_in_key: true,
            ..Self::new(message).within([key])
        }
    }

    /// The same mistake, with `keys` put before its path.
    pub fn within<const N: usize>(mut self, keys: [&str; N]) -> Self {
        self.keys.splice(..0, keys.map(String::from));
        self
    }
}

impl From<OptionError> for Mistake {
    fn from(error: OptionError) -> Self {
        Self::new(error.message).within([error.key])
    }
}

impl From<serde_path_to_error::Error<serde_json::Error>> for Mistake {
    fn from(error: serde_path_to_error::Error<serde_json::Error>) -> Self {
        let key = |segment: &serde_path_to_error::Segment| match segment {
            serde_path_to_error::Segment::Seq { index } => index.to_string(),
            segment => segment.to_string(),
        };
        Self {
            keys: error.path().iter().map(key).collect(),
            ..Self::new(error.inner().to_string())
        }
    }
}

/// The spans of a key and its value in a config.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub key: Span,
    pub value: Span,
}

/// The text of a config, and the places in it.
#[derive(Debug)]
pub(crate) struct ConfigFile {
    pub source: Source,
    /// The spans, by the path of keys that leads to them. Keys are spelled with `-`, not `_`.
    pub places: HashMap<Vec<String>, Place>,
}

impl ConfigFile {
    pub fn error_at(&self, span: Option<Span>, message: String) -> Error {
        let location = span.and_then(|span| self.source.locate(span));
        Error::Config {
            path: self.source.path().to_owned(),
            message,
            location: location.map(Box::new),
        }
    }

    /// The error for `mistake`, at its span or else at that of the nearest enclosing table.
    pub fn error(&self, mistake: Mistake) -> Error {
        let keys: Vec<String> = mistake
            .keys
            .iter()
            .map(|key| key.replace('_', "-"))
            .collect();
        let place = (0..=keys.len())
            .rev()
            .find_map(|length| self.places.get(&keys[..length]));
        match place {
            Some(place) => self.error_at(
                Some(if mistake.is_in_key {
                    place.key
                } else {
                    place.value
                }),
                mistake.message,
            ),
            // A config that came as JSON has no lines.
            None => Error::usage(format!(
                "{}: {}",
                [&["config".to_owned()], &keys[..]].concat().join("."),
                mistake.message
            )),
        }
    }
}
