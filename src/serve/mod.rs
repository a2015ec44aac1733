//! `serve`: the browser pages and their JSON routes. A request reaches no file and no program
//! of this machine.

mod guard;
mod job;
mod queue;
mod refusal;
mod routes;
mod run;

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use puzzlepipe_api::{Registry, RunError};
use puzzlepipe_engine::Error;
use puzzlepipe_stages::Seconds;
use tokio::net::TcpListener;

use self::queue::{Queue, TIME_TO_SEND};
use crate::disk::stdout;
use crate::exit::Exit;

#[derive(clap::Args)]
#[group(id = "serve")]
pub(crate) struct Args {
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
    /// Open the app in your browser
    #[arg(long)]
    open: bool,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// Let the pages of this site call the routes, such as http://localhost:5173; it may be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<guard::Origin>,
    /// Search time for a whole request
    #[arg(long, value_name = "TIME", default_value = "10s")]
    time_limit: Seconds,
    /// Search memory for each request
    #[arg(long, value_name = "SIZE", default_value = "512MiB")]
    memory: puzzlepipe_stages::Bytes,
}

/// Serves connections for ever. axum's own loop has no limit on the time that a request's head may
/// take.
async fn accept_all(mut listener: TcpListener, router: Router) -> ! {
    loop {
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        let mut connection = http1::Builder::new();
        connection
            .timer(TokioTimer::new())
            .header_read_timeout(TIME_TO_SEND);
        tokio::spawn(connection.serve_connection(
            TokioIo::new(stream),
            TowerToHyperService::new(router.clone()),
        ));
    }
}

pub(crate) fn run(
    args: Args,
    jobs: Option<NonZeroUsize>,
    registry: Arc<Registry>,
) -> Result<Exit, Error> {
    let address = SocketAddr::new(args.host, args.port);
    let failed =
        |error: std::io::Error| RunError::Usage(format!("can't serve on {address}: {error}"));
    let max_searches = if args.host.is_loopback() { 64 } else { 8 };
    let searches = jobs
        .or(std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let time_limit = args.time_limit.0.min(Duration::from_secs(86_400));
    let queue = Queue::new(
        registry.clone(),
        time_limit,
        args.memory.0,
        searches.min(max_searches),
    );
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(failed)?;
    runtime.block_on(async {
        let listener = TcpListener::bind(address).await.map_err(failed)?;
        stdout::print(&format!(
            "http://{}\n",
            listener.local_addr().map_err(failed)?
        ))?;
        if args.open {
            let mut own = listener.local_addr().map_err(failed)?;
            if own.ip().is_unspecified() {
                own.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
            }
            if let Err(error) = open::that_detached(format!("http://{own}")) {
                eprintln!("warning: can't open a browser: {error}");
            }
        }
        accept_all(
            listener,
            routes::router(&registry, queue, args.allow_origin.into()),
        )
        .await
    })
}
