//! Replies in JSON, and requests that get no answer.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

/// Why a request is not answered.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("{0}")]
    Bad(String),
    #[error("reach this server by `localhost` or by its address, not by another name")]
    OtherHost,
    #[error("requests from other sites' pages are refused; `serve --allow-origin` lets one in")]
    OtherSite,
    #[error("there is no such page or route")]
    NotFound,
    #[error("pages take GET, and routes that search take POST")]
    OtherMethod,
    #[error("the request took too long to arrive")]
    TooSlow,
    #[error("a request may have at most {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the server is busy with other searches; try again")]
    Busy,
    #[error("the search could not be run")]
    Failed,
}

impl Refusal {
    pub fn bad(cause: impl ToString) -> Self {
        Self::Bad(cause.to_string())
    }

    fn status(&self) -> StatusCode {
        match self {
            Self::Bad(_) => StatusCode::BAD_REQUEST,
            Self::OtherHost | Self::OtherSite => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::OtherMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Busy => StatusCode::TOO_MANY_REQUESTS,
            Self::Failed => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

pub(super) fn json(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        json(
            self.status(),
            serde_json::json!({"error": self.to_string()}).to_string(),
        )
    }
}
