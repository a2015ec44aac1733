//! Why a question has no answer.

use puzzlepipe_api::RunError;

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The JSON is not a valid question.
    #[error("the question can't be read: {0}")]
    Json(#[from] serde_json::Error),
    /// A file's bytes are garbled.
    #[error("a file is not Base64: {0}")]
    Base64(#[from] base64::DecodeError),
    /// A character was typed that the file's encoding lacks.
    #[error(
        "the encoding of {0} lacks a character that was typed; take that out, or choose another encoding"
    )]
    Unencodable(String),
    /// The question's job could not be started.
    #[error(transparent)]
    Job(#[from] puzzlepipe_engine::Error),
    /// A stage failed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// Several files could not be packed into one.
    #[error("the archive could not be made: {0}")]
    Archive(#[from] rawzip::Error),
}

impl Refusal {
    pub(crate) fn because(cause: impl ToString) -> Self {
        RunError::Usage(cause.to_string()).into()
    }
}
