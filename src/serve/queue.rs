//! Takes a request from its body to its answer: receiving, waiting for a turn, and searching. Each
//! step is bounded, and a client that stalls in one step blocks nobody else.

use std::pin::Pin;
use std::sync::Arc;

use std::time::Duration;

use axum::body::{Body, HttpBody};
use puzzlepipe_api::{Cancel, Host, Isolated, ProgramError, Registry};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use super::refusal::Refusal;
use crate::disk::run_isolated;

/// The most bytes in all the bodies that are arriving or waiting.
const MAX_HELD_BYTES: usize = 256 << 20;
/// Whole requests that may wait for their turn at once.
const MAX_WAITING: usize = 32;

/// The time limit for sending a request's head, and again for its body.
pub(super) const TIME_TO_SEND: Duration = Duration::from_secs(10);
const TIME_TO_QUEUE: Duration = Duration::from_secs(5);

/// What one request may use. It is the host of its run, and offers no file and no program.
pub(super) struct Turn {
    pub registry: Arc<Registry>,
    pub memory: u64,
    /// How many requests are answered at once.
    pub searches: usize,
    time_limit: Duration,
    thread: rayon::ThreadPool,
    cancel: Cancel,
}

impl Host for Turn {
    fn run_isolated(&self, mut task: Isolated) -> Option<Result<Vec<u8>, ProgramError>> {
        task.timeout = task.timeout.min(self.time_limit);
        Some(run_isolated(task, &self.cancel))
    }

    /// One thread, so that `--jobs` requests use as many.
    fn with_threads(&self, work: &mut (dyn FnMut() + Send)) {
        self.thread.install(work);
    }

    fn cancel(&self) -> &Cancel {
        &self.cancel
    }
}

/// Stops the work when it is dropped, as it is when the connection closes.
struct Client(Cancel);

impl Drop for Client {
    fn drop(&mut self) {
        self.0.interrupt();
    }
}

pub(super) struct Queue {
    registry: Arc<Registry>,
    time_limit: Duration,
    memory: u64,
    bytes: Semaphore,
    waiting: Semaphore,
    searches: Arc<Semaphore>,
    max_searches: usize,
}

impl Queue {
    pub fn new(
        registry: Arc<Registry>,
        time_limit: Duration,
        memory: u64,
        searches: usize,
    ) -> Self {
        Self {
            registry,
            time_limit,
            memory,
            bytes: Semaphore::new(MAX_HELD_BYTES),
            waiting: Semaphore::new(MAX_WAITING),
            searches: Arc::new(Semaphore::new(searches)),
            max_searches: searches,
        }
    }

    /// Receives the whole body. Memory is reserved only for the bytes that have arrived.
    async fn receive(
        &self,
        mut body: Body,
        max_bytes: usize,
    ) -> Result<(Vec<u8>, SemaphorePermit<'_>), Refusal> {
        let mut bytes = Vec::new();
        let mut room = self.bytes.try_acquire_many(0).map_err(|_| Refusal::Busy)?;
        while let Some(frame) =
            std::future::poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
        {
            let data = frame.map_err(Refusal::bad)?.into_data().unwrap_or_default();
            if bytes.len() + data.len() > max_bytes {
                return Err(Refusal::TooLarge(max_bytes));
            }
            room.merge(
                self.bytes
                    .try_acquire_many(data.len() as u32)
                    .map_err(|_| Refusal::Busy)?,
            );
            bytes.extend(data);
        }
        Ok((bytes, room))
    }

    /// Receives the body, and runs `handler` on one thread to make the JSON of the reply.
    pub async fn answer(
        &self,
        body: Body,
        max_bytes: usize,
        handler: impl FnOnce(&[u8], &Turn) -> Result<String, Refusal> + Send + 'static,
    ) -> Result<String, Refusal> {
        let (body, _room) = timeout(TIME_TO_SEND, self.receive(body, max_bytes))
            .await
            .map_err(|_| Refusal::TooSlow)??;
        let waiting = self.waiting.try_acquire().map_err(|_| Refusal::Busy)?;
        let permit = timeout(TIME_TO_QUEUE, self.searches.clone().acquire_owned())
            .await
            .map_err(|_| Refusal::Busy)?;
        drop(waiting);
        let client = Client(Cancel::default());
        let turn = Turn {
            registry: self.registry.clone(),
            time_limit: self.time_limit,
            memory: self.memory,
            searches: self.max_searches,
            thread: rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .build()
                .map_err(|_| Refusal::Failed)?,
            cancel: client.0.clone(),
        };
        let mut work = tokio::task::spawn_blocking(move || {
            // The permit goes with the work, so that it is free only once the search has really stopped.
            let _permit = permit;
            let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
            turn.thread.install(|| handler(body, &turn))
        });
        let reply = match timeout(self.time_limit, &mut work).await {
            Ok(reply) => reply,
            Err(_) => {
                client.0.end_searches();
                work.await
            }
        };
        reply.map_err(|_| Refusal::Failed)?
    }
}
