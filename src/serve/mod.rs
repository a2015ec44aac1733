//! `serve`: the browser pages and their JSON routes. No request names a file or a program, so none can reach one.

mod guard;
mod run;
mod tiles;

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use puzzlepipe_api::{Registry, RunError};
use puzzlepipe_stages::Seconds;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::cli::Exit;
use crate::{Error, output};

const MOST_BODY_BYTES: usize = 2 << 20;
const TIME_TO_SEND: Duration = Duration::from_secs(10);
const TIME_TO_QUEUE: Duration = Duration::from_secs(5);
/// Requests that may be sending or waiting at once.
const MOST_WAITING: usize = 32;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: [(&str, &str, &str); 12] = [
    ("/", HTML, include_str!("../../assets/index.html")),
    ("/voltorb", HTML, include_str!("../../assets/voltorb.html")),
    ("/packs", HTML, include_str!("../../assets/packs.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../../assets/style.css")),
    ("/api.js", SCRIPT, include_str!("../../assets/api.js")),
    ("/browser.js", SCRIPT, include_str!("../../assets/browser.js")),
    ("/dom.js", SCRIPT, include_str!("../../assets/dom.js")),
    ("/editor.js", SCRIPT, include_str!("../../assets/editor.js")),
    ("/packs.js", SCRIPT, include_str!("../../assets/packs.js")),
    ("/player.js", SCRIPT, include_str!("../../assets/player.js")),
    ("/plot.js", SCRIPT, include_str!("../../assets/plot.js")),
    ("/voltorb.js", SCRIPT, include_str!("../../assets/voltorb.js")),
];

#[derive(clap::Args)]
#[group(id = "serve")]
pub(crate) struct Args {
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// Search time for a whole request
    #[arg(long, value_name = "TIME", default_value = "10s")]
    time_limit: Seconds,
    /// Search memory for each request
    #[arg(long, value_name = "SIZE", default_value = "512MiB")]
    memory: puzzlepipe_stages::Bytes,
}

struct Server {
    registry: Registry,
    time_limit: Duration,
    memory: u64,
    searches: Arc<Semaphore>,
    waiting: Semaphore,
}

/// A request that is not answered, and why.
struct Refusal(StatusCode, String);

impl Refusal {
    fn bad(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }
}

fn json(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        json(self.0, serde_json::json!({"error": self.1}).to_string())
    }
}

/// Turns a request's body into the JSON of the reply.
type Handler = fn(&[u8], &Server) -> Result<String, Refusal>;

async fn work(handler: Handler, server: Arc<Server>, body: Body) -> Result<Response, Refusal> {
    let busy = || {
        Refusal(StatusCode::TOO_MANY_REQUESTS, "the server is busy with other searches; try again".to_owned())
    };
    let waiting = server.waiting.try_acquire().map_err(|_| busy())?;
    let body: Bytes = timeout(TIME_TO_SEND, axum::body::to_bytes(body, MOST_BODY_BYTES))
        .await
        .map_err(|_| Refusal(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive".to_owned()))?
        .map_err(|_| guard::too_large())?;
    let turn = timeout(TIME_TO_QUEUE, server.searches.clone().acquire_owned()).await.map_err(|_| busy())?;
    drop(waiting);
    // The turn goes with the work, so that a client who hangs up does not free it early.
    let done = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
        Some(pool.install(|| handler(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body), &server)))
    });
    let failed = Refusal(StatusCode::INTERNAL_SERVER_ERROR, "the search could not be run".to_owned());
    Ok(json(StatusCode::OK, done.await.ok().flatten().ok_or(failed)??))
}

fn route(handler: Handler) -> MethodRouter<Arc<Server>> {
    post(move |State(server): State<Arc<Server>>, body: Body| work(handler, server, body))
}

fn router(server: Server) -> Router {
    let formats: Vec<_> = server
        .registry
        .formats()
        .map(|format| serde_json::json!({"name": format.info().name, "about": format.info().about}))
        .collect();
    let formats = serde_json::json!({"formats": formats}).to_string();
    let with_asset = |router: Router<_>, (path, kind, text)| {
        router.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    };
    ASSETS
        .into_iter()
        .fold(Router::new(), with_asset)
        .route("/api/formats", get(async move || json(StatusCode::OK, formats)))
        .route("/api/solve", route(tiles::answer))
        .route("/api/run", route(run::answer))
        .fallback(async || Refusal(StatusCode::NOT_FOUND, "there is no such page or route".to_owned()))
        .method_not_allowed_fallback(async || {
            Refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "pages take GET, and routes that search take POST".to_owned(),
            )
        })
        .layer(axum::middleware::from_fn(guard::guard))
        .with_state(Arc::new(server))
}

pub(crate) fn run(args: Args, jobs: Option<NonZeroUsize>, registry: Registry) -> Result<Exit, Error> {
    let address = SocketAddr::new(args.host, args.port);
    let failed = |error: std::io::Error| RunError::Usage(format!("can't serve on {address}: {error}"));
    let searches = jobs
        .or(std::thread::available_parallelism().ok())
        .map_or(1, |jobs| jobs.get().min(if args.host.is_loopback() { 64 } else { 8 }));
    let server = Server {
        registry,
        time_limit: args.time_limit.0.min(Duration::from_secs(86_400)),
        memory: args.memory.0,
        searches: Arc::new(Semaphore::new(searches)),
        waiting: Semaphore::new(MOST_WAITING),
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?.block_on(async {
        let listener = tokio::net::TcpListener::bind(address).await.map_err(failed)?;
        output::print(&format!("http://{}\n", listener.local_addr().map_err(failed)?))?;
        axum::serve(listener, router(server)).await.map_err(failed)
    })?;
    Ok(Exit::Clean)
}
