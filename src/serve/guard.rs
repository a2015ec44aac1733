//! Keeping other sites' pages out.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::refusal::Refusal;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Another site can point a name of its own at this machine, but not `localhost` or an address.
fn is_own_host(host: &str) -> bool {
    let is_own = |name: &str| {
        name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    };
    host.parse::<Authority>()
        .is_ok_and(|authority| is_own(authority.host()))
}

fn check(request: &Request) -> Result<(), Refusal> {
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
        || get("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site))
            && !follows_link;
    if is_foreign {
        return Err(Refusal::OtherSite);
    }
    Ok(())
}

pub(super) async fn guard(request: Request, next: Next) -> Response {
    let mut response = match check(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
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
