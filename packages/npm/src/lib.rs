//! The WebAssembly module of the npm package. It takes a job as JSON, runs it on files in memory,
//! and returns the report.
#![cfg(target_family = "wasm")]

use puzzlepipe_engine::job::request::{JobRequest, reply};
use puzzlepipe_engine::{Error, Sandbox, builtin, run};
use puzzlepipe_web::module::worker::{MEMORY, Worker};

fn answer_job(question: &[u8]) -> Result<String, Error> {
    let registry = builtin();
    let (mut job, files) = JobRequest::from_json(question)?.open(&registry)?;
    job.keep_memory_under(MEMORY);
    let host = Sandbox {
        files: files.unwrap_or_default(),
        outer: &Worker,
    };
    reply(&job, &run(&job, &registry, &host, &())?)
}

puzzlepipe_web::module_exports!(answer_job);
