//! What is served at each path.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::routing::{MethodRouter, get, post};
use puzzlepipe_api::Registry;
use puzzlepipe_engine::report::html;
use serde_json::json;

use super::queue::{Job, Queue};
use super::refusal::{self, Refusal};
use super::{guard, run, tiles};

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: [(&str, &str, &str); 8] = [
    ("/", HTML, include_str!("../../assets/index.html")),
    ("/voltorb", HTML, include_str!("../../assets/voltorb.html")),
    ("/packs", HTML, include_str!("../../assets/packs.html")),
    ("/style.css", "text/css; charset=utf-8", html::STYLE),
    ("/api.js", SCRIPT, include_str!("../../assets/api.js")),
    ("/editor.js", SCRIPT, include_str!("../../assets/editor.js")),
    ("/packs.js", SCRIPT, include_str!("../../assets/packs.js")),
    ("/voltorb.js", SCRIPT, include_str!("../../assets/voltorb.js")),
];

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<Queue>> {
    get(([(header::CONTENT_TYPE, kind)], text))
}

fn search(
    handler: impl Fn(&[u8], &Job) -> Result<String, Refusal> + Copy + Send + Sync + 'static,
) -> MethodRouter<Arc<Queue>> {
    post(async move |State(queue): State<Arc<Queue>>, body: Body| {
        queue.answer(body, handler).await.map(|answer| refusal::json(StatusCode::OK, answer))
    })
}

pub(super) fn router(registry: &Registry, queue: Queue) -> Router {
    let infos = registry.formats().map(|format| format.info());
    let formats: Vec<_> = infos.map(|info| json!({"name": info.name, "about": info.about})).collect();
    let formats = json!({"formats": formats}).to_string();
    let mut router = Router::new();
    for (path, kind, text) in ASSETS {
        router = router.route(path, asset(kind, text));
    }
    for (name, text) in html::MODULES {
        router = router.route(&format!("/{name}"), asset(SCRIPT, text));
    }
    router
        .route("/api/formats", get(async move || refusal::json(StatusCode::OK, formats)))
        .route("/api/solve", search(tiles::answer))
        .route("/api/run", search(run::answer))
        .fallback(async || Refusal::NotFound)
        .method_not_allowed_fallback(async || Refusal::OtherMethod)
        .layer(axum::middleware::from_fn(guard::guard))
        .with_state(Arc::new(queue))
}
