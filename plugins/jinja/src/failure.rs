//! The error of a template or an expression.

use minijinja::ErrorKind;
use serde::{Deserialize, Serialize};

/// What is wrong with a template or an expression as a whole.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub line: Option<usize>,
    pub cause: String,
}

impl Failure {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            line: None,
            cause: cause.into(),
        }
    }
}

impl From<minijinja::Error> for Failure {
    fn from(error: minijinja::Error) -> Self {
        let cause = match (error.kind(), error.detail()) {
            (ErrorKind::OutOfFuel, _) => "it takes too many steps; check its loops".to_owned(),
            (ErrorKind::WriteFailure, _) => "the template writes more than 256 MiB".to_owned(),
            (kind, Some(detail)) => format!("{kind}: {detail}"),
            (kind, None) => kind.to_string(),
        };
        Self {
            line: error.line(),
            cause,
        }
    }
}
