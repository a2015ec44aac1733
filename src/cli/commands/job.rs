//! `job`: answers a job in JSON from standard input. It is private to the package for Python.

use std::io;
use std::path::Path;

use puzzlepipe_api::Host;
use puzzlepipe_engine::job::CONFIG_NAME;
use puzzlepipe_engine::job::request::{JobRequest, reply};
use puzzlepipe_engine::{Error, Sandbox};

use crate::cli::app::App;
use crate::disk::{Distrust, stdout};
use crate::exit::Exit;

pub(in crate::cli) fn run(app: &App) -> Result<Exit, Error> {
    let body = io::read_to_string(io::stdin()).map_err(|error| Error::usage(error.to_string()))?;
    let (job, files) = JobRequest::from_json(body.as_bytes())?.open(&app.registry)?;
    // Without files of its own, a job has those that a config in the working folder may read.
    app.disk
        .trust()
        .confine(Some((Path::new(CONFIG_NAME), Distrust::Job)));
    job.start_threads(&app.disk)?;
    let sandbox = files.map(|files| Sandbox {
        files,
        outer: &app.disk,
    });
    let host: &dyn Host = match &sandbox {
        Some(sandbox) => sandbox,
        None => &app.disk,
    };
    let finished = puzzlepipe_engine::run(&job, &app.registry, host, &())?.or_failure()?;
    let reply = reply(&job, &finished)?;
    stdout::write(|out| out.write_all(reply.as_bytes()))?;
    Ok(Exit::Clean)
}
