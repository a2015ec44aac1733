//! Reads the JSON files that have a format version, such as baselines and reports.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Why a versioned file can't be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unusable {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("it is version {found}, and this puzzlepipe reads {known}")]
    Version { found: u32, known: u32 },
}

/// Parses a file whose `version` must be `known`. The version is checked first, since a later one may
/// have another shape.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Unusable> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    match serde_json::from_str::<Header>(text)?.version {
        found if found == known => Ok(serde_json::from_str(text)?),
        found => Err(Unusable::Version { found, known }),
    }
}
