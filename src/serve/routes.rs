//! What is served at each path.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::routing::{MethodRouter, get, post};
use puzzlepipe_api::{Registry, Route};
use puzzlepipe_web::{Handler, files};
use serde_json::json;

use super::guard::{self, Origins};
use super::queue::{Queue, Turn};
use super::refusal::{self, Refusal};
use super::{job, run};

const MAX_BODY_BYTES: usize = 2 << 20;
/// The limit for the routes that carry screenshots and folders.
const MAX_BODY_BYTES_WITH_FILES: usize = 48 << 20;

fn asset(kind: &'static str, bytes: &'static [u8]) -> MethodRouter<Arc<Queue>> {
    get(([(header::CONTENT_TYPE, kind)], bytes))
}

fn search(
    max_bytes: usize,
    handler: impl Fn(&[u8], &Turn) -> Result<String, Refusal> + Copy + Send + Sync + 'static,
) -> MethodRouter<Arc<Queue>> {
    post(async move |State(queue): State<Arc<Queue>>, body: Body| {
        queue
            .answer(body, max_bytes, handler)
            .await
            .map(|answer| refusal::json(StatusCode::OK, answer))
    })
}

fn handler(turn: &Turn) -> Handler<'_> {
    Handler {
        registry: &turn.registry,
        host: turn,
        memory: turn.memory,
        searches: Some(turn.searches),
    }
}

pub(super) fn router(registry: &Registry, queue: Queue, origins: Origins) -> Router {
    let formats: Vec<_> = registry
        .formats()
        .map(|format| json!({"name": format.name(), "about": format.about()}))
        .collect();
    let formats = json!({"formats": formats}).to_string();
    let mut routes = BTreeMap::new();
    routes.extend(files::served().map(|file| (file.path, asset(file.content_type, file.bytes))));
    routes.insert(
        "/api/formats".to_owned(),
        get(async move || refusal::json(StatusCode::OK, formats)),
    );
    routes.insert("/api/run".to_owned(), search(MAX_BODY_BYTES, run::answer));
    routes.insert(
        "/api/job".to_owned(),
        search(MAX_BODY_BYTES_WITH_FILES, job::answer),
    );
    let of_app = |body: &[u8], turn: &Turn| handler(turn).answer(body).map_err(Refusal::bad);
    routes.insert(
        "/api/app".to_owned(),
        search(MAX_BODY_BYTES_WITH_FILES, of_app),
    );
    for route in registry.games().iter().flat_map(|game| game.routes) {
        if let Route::Search { path, .. } = *route {
            let of_game = move |body: &[u8], turn: &Turn| {
                handler(turn).route(path, body).map_err(Refusal::bad)
            };
            routes
                .entry(path.to_owned())
                .or_insert(search(MAX_BODY_BYTES, of_game));
        }
    }
    routes
        .into_iter()
        .fold(Router::new(), |router, (path, route)| {
            router.route(&path, route)
        })
        .fallback(async || Refusal::NotFound)
        .method_not_allowed_fallback(async || Refusal::OtherMethod)
        .layer(axum::middleware::from_fn_with_state(origins, guard::guard))
        .with_state(Arc::new(queue))
}
