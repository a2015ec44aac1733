//! What every command is given.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use puzzlepipe_api::{Options, Registry};
use puzzlepipe_engine::Error;
use puzzlepipe_stages::MemoryCap;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::terminal::Terminal;
use crate::disk::Disk;

const MOST_THREADS: usize = 1024;

pub(super) struct App {
    pub registry: Arc<Registry>,
    pub terminal: Terminal,
    pub jobs: Option<NonZeroUsize>,
    /// What the flags give for the options of games and formats.
    pub options: Options,
    /// The long flags on the command line, without their `--`.
    pub given_flags: Vec<String>,
    pub disk: Disk,
    /// Under `--watch`, the cache for a run that names none.
    pub watch_cache: Option<PathBuf>,
}

impl App {
    /// Gives the host as many threads as `--jobs` or else the config asks for, and as fit under
    /// `cap`.
    pub fn start_threads(
        &self,
        configured: Option<NonZeroUsize>,
        cap: MemoryCap,
    ) -> Result<&ThreadPool, Error> {
        let wanted = self
            .jobs
            .or(configured)
            .or(std::thread::available_parallelism().ok());
        let threads = wanted
            .map_or(1, NonZeroUsize::get)
            .min(cap.threads())
            .min(MOST_THREADS);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Error::usage(format!("can't start the threads: {error}")))?;
        Ok(self.disk.threads.get_or_init(|| pool))
    }
}
