//! `POST /api/job`: runs a config on the files that come with it.

use puzzlepipe_engine::job::Finished;
use puzzlepipe_engine::job::request::{JobRequest, reply};
use puzzlepipe_engine::{Job, Sandbox};

use super::queue::Turn;
use super::refusal::Refusal;

/// The most levels in a request, which bounds the work and the size of the reply.
const MAX_LEVELS: usize = 5000;

/// Runs `job` within the limits of a request.
pub(super) fn run<'a>(
    job: &mut Job,
    host: &'a Sandbox,
    turn: &'a Turn,
) -> Result<Finished<'a>, Refusal> {
    job.keep_memory_under(turn.memory);
    job.flags.max_levels_read = Some(MAX_LEVELS);
    puzzlepipe_engine::run(job, &turn.registry, host, &()).map_err(Refusal::bad)
}

pub(super) fn answer(body: &[u8], turn: &Turn) -> Result<String, Refusal> {
    let request = JobRequest::from_json(body).map_err(Refusal::bad)?;
    let (mut job, files) = request.open(&turn.registry).map_err(Refusal::bad)?;
    let host = Sandbox {
        files: files.unwrap_or_default(),
        outer: turn,
    };
    let finished = run(&mut job, &host, turn)?;
    reply(&job, &finished).map_err(Refusal::bad)
}
