//! `POST /api/run`: the job of `check`, `solve` or `convert` for one pack, in fewer words.

use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Ending, Input, Options, Registry, Source};
use puzzlepipe_engine::job::request::{Content, File};
use puzzlepipe_engine::job::{Checks, Mode, StageTable};
use puzzlepipe_engine::report::json;
use puzzlepipe_engine::report::view::View;
use puzzlepipe_engine::{Files, Job, Sandbox};
use puzzlepipe_stages::{Emit, Seconds, Solve};
use serde::{Deserialize, Serialize};

use super::job;
use super::queue::Turn;
use super::refusal::Refusal;

/// The body of a request.

#[derive(Default, Deserialize)]
#[serde(default)]
struct RunRequest {
    /// The pack as text, or else its bytes.
    text: Option<String>,
    base64: Option<String>,
    /// Only a label, and the stem of the output's name.
    name: Option<String>,
    from: Option<String>,
    solve: bool,
    time_limit: Option<Seconds>,
    to: Option<String>,
    substitute: bool,
    allow_errors: bool,
    view: bool,
    /// The options of games and formats.
    #[serde(flatten)]
    options: Options,
}

impl RunRequest {
    fn source(&mut self) -> Result<Source, Refusal> {
        let content = match (self.text.take(), self.base64.take()) {
            (Some(text), None) => Content::Text(text),
            (None, Some(base64)) => Content::Bytes { base64 },
            _ => return Err(Refusal::bad("give the pack as either `text` or `base64`")),
        };
        let name = self.name.as_deref().unwrap_or("pack");
        let bytes = content.into_bytes(name).map_err(Refusal::bad)?;
        Ok(Source::new(Path::new(name), bytes))
    }

    fn into_job(mut self, registry: &Registry) -> Result<Job, Refusal> {
        let mut job = Job::reading(vec![Input::Source(Arc::new(self.source()?))]);
        if let Some(format) = &self.from {
            job = job.reading_as(format);
        }
        let emit = |format: String| {
            StageTable::of::<Emit>()
                .with("format", format)
                .with("output", "{stem}.{ext}")
                .with("index", false)
                .with("substitute", self.substitute)
                .with("allow-errors", self.allow_errors)
                .with(
                    "solutions",
                    self.solve
                        .then(|| Emit::solutions_when_solved(&self.options, registry)),
                )
        };
        job = job
            .checking(Checks::with_search(
                self.solve.then(StageTable::of::<Solve>),
            ))
            .then_all(self.to.map(emit));
        job.mode = Mode::Preview;
        job.flags.time_limit = self.time_limit.map(|limit| limit.0);
        job.with_options(self.options, registry)
            .map_err(Refusal::bad)
    }
}

#[derive(Serialize)]
struct Reply<'a, R> {
    report: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<View<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Output<'a>>,
}

#[derive(Serialize)]
struct Output<'a> {
    name: String,
    #[serde(flatten)]
    file: File<'a>,
}

pub(super) fn answer(body: &[u8], turn: &Turn) -> Result<String, Refusal> {
    let request: RunRequest = serde_json::from_slice(body).map_err(Refusal::bad)?;
    let wants_view = request.view;
    let host = Sandbox {
        files: Files::new(),
        outer: turn,
    };
    let finished = job::run(&mut request.into_job(&turn.registry)?, &host, turn)?;
    if let Ending::Failed(failure) = &finished.run.ending {
        return Err(Refusal::bad(failure));
    }
    let report = finished.report();
    let output = finished.run.files.first().map(|file| Output {
        name: file.path.portable(),
        file: File::new(&file.bytes),
    });
    let reply = Reply {
        report: json::value(&report),
        view: wants_view.then_some(View(&report)),
        output,
    };
    serde_json::to_string(&reply).map_err(Refusal::bad)
}
