//! What is served at each path.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::routing::{MethodRouter, get, post};
use puzzlepipe_api::{Budget, Meter, Registry, Route};
use puzzlepipe_stages::MemoryCap;
use serde_json::json;

use super::app::{self, HTML, SCRIPT};
use super::queue::{Job, Queue};
use super::refusal::{self, Refusal};
use super::{guard, run};

const MOST_BODY_BYTES: usize = 2 << 20;

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<Queue>> {
    get(([(header::CONTENT_TYPE, kind)], text))
}

fn search(
    most_bytes: usize,
    handler: impl Fn(&[u8], &Job) -> Result<String, Refusal> + Copy + Send + Sync + 'static,
) -> MethodRouter<Arc<Queue>> {
    post(async move |State(queue): State<Arc<Queue>>, body: Body| {
        queue
            .answer(body, most_bytes, handler)
            .await
            .map(|answer| refusal::json(StatusCode::OK, answer))
    })
}

/// The path of a game's route, and what serves it.
fn of_game(route: Route) -> Option<(&'static str, MethodRouter<Arc<Queue>>)> {
    match route {
        Route::Page { path, text } => Some((path, asset(HTML, text))),
        Route::Script { path, text } => Some((path, asset(SCRIPT, text))),
        Route::Search { path, answer } => {
            let within_limits = move |body: &[u8], job: &Job| {
                let memory = MemoryCap::new(Some(job.memory), job).for_searches(&[]);
                let budget = Budget {
                    states: None,
                    time: Some(job.time_limit),
                    memory,
                };
                answer(body, &mut Meter::on(job, &budget)).map_err(Refusal::bad)
            };
            Some((path, search(MOST_BODY_BYTES, within_limits)))
        }
        _ => None,
    }
}

pub(super) fn router(registry: &Registry, queue: Queue) -> Router {
    let infos = registry.formats().map(|format| format.info());
    let formats: Vec<_> = infos
        .map(|info| json!({"name": info.name, "about": info.about}))
        .collect();
    let formats = json!({"formats": formats}).to_string();
    let mut routes = BTreeMap::new();
    routes.extend(app::PAGE_PATHS.map(|path| (path.to_owned(), asset(HTML, app::PAGE))));
    routes.extend(app::files().map(|(path, kind, text)| (path, asset(kind, text))));
    routes.insert(
        "/api/formats".to_owned(),
        get(async move || refusal::json(StatusCode::OK, formats)),
    );
    routes.insert("/api/run".to_owned(), search(MOST_BODY_BYTES, run::answer));
    routes.insert(
        "/api/app".to_owned(),
        search(app::MOST_BODY_BYTES, app::answer),
    );
    for (path, route) in registry
        .games()
        .iter()
        .flat_map(|game| game.routes)
        .copied()
        .filter_map(of_game)
    {
        routes.entry(path.to_owned()).or_insert(route);
    }
    routes
        .into_iter()
        .fold(Router::new(), |router, (path, route)| {
            router.route(&path, route)
        })
        .fallback(async || Refusal::NotFound)
        .method_not_allowed_fallback(async || Refusal::OtherMethod)
        .layer(axum::middleware::from_fn(guard::guard))
        .with_state(Arc::new(queue))
}
