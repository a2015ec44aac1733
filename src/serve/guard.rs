//! Keeping other sites' pages out, but for those that the user allows.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::refusal::Refusal;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A site as a browser names it in the header `Origin`.
#[derive(Clone, Debug)]
pub(super) struct Origin(String);

/// The other sites whose pages may call the routes.
pub(super) type Origins = Arc<[Origin]>;

#[derive(Debug, thiserror::Error)]
#[error("expected a scheme and a host with no path, such as http://localhost:5173")]
pub(super) struct NotAnOrigin;

impl FromStr for Origin {
    type Err = NotAnOrigin;

    fn from_str(text: &str) -> Result<Self, NotAnOrigin> {
        let uri: Uri = text.to_lowercase().parse().map_err(|_| NotAnOrigin)?;
        let (scheme, authority) = uri
            .scheme_str()
            .zip(uri.authority())
            .filter(|_| uri.path() == "/")
            .ok_or(NotAnOrigin)?;
        Ok(Self(match (scheme, authority.port_u16()) {
            // A browser leaves the usual port out.
            ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{}", authority.host()),
            _ => format!("{scheme}://{authority}"),
        }))
    }
}

/// Another site can point a name of its own at this machine, but not `localhost` or an address.
fn is_own_host(host: &str) -> bool {
    let is_own = |name: &str| {
        name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    };
    host.parse::<Authority>()
        .is_ok_and(|authority| is_own(authority.host()))
}

fn check(request: &Request, is_allowed: bool) -> Result<(), Refusal> {
    let get = |name: &str| {
        request
            .headers()
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let host = get("host").unwrap_or("localhost");
    if !is_own_host(host) {
        return Err(Refusal::OtherHost);
    }
    let follows_link = request.method() == Method::GET && get("sec-fetch-mode") == Some("navigate");
    let is_foreign = get("origin")
        .is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
        || (get("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site))
            && !follows_link);
    if is_foreign && !is_allowed {
        return Err(Refusal::OtherSite);
    }
    Ok(())
}

pub(super) async fn guard(
    State(origins): State<Origins>,
    request: Request,
    next: Next,
) -> Response {
    let origin = request.headers().get(header::ORIGIN);
    let allowed = origin
        .filter(|origin| origins.iter().any(|allowed| allowed.0 == **origin))
        .cloned();
    let mut response = match check(&request, allowed.is_some()) {
        // A browser asks first before it sends JSON to another site.
        Ok(()) if allowed.is_some() && request.method() == Method::OPTIONS => {
            let permits = [
                (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
                (header::ACCESS_CONTROL_ALLOW_HEADERS, "content-type"),
            ];
            (StatusCode::NO_CONTENT, permits).into_response()
        }
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    response
        .headers_mut()
        .extend(allowed.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
