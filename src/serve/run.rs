//! `POST /api/run`: check, solve or convert a pack that comes with the request.

use std::sync::Arc;
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::{Context, Run, RunError, Settings, Source, Stage, StageInfo, Zero};
use puzzlepipe_engine::report::view::View;
use puzzlepipe_engine::report::{Report, json};
use puzzlepipe_engine::{Error, Pipeline};
use puzzlepipe_stages::{Emit, Parse, PruneCheck, Seconds, Solutions, Solve, Validate, Verify};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::queue::Job;
use super::refusal::Refusal;

const MOST_LEVELS: usize = 5000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Question {
    /// The pack as text, or else its bytes.
    text: Option<String>,
    base64: Option<String>,
    /// Only a label, and the stem of the output's name.
    name: Option<String>,
    from: Option<String>,
    top_first: bool,
    zero: Option<Zero>,
    rule: Option<String>,
    solve: bool,
    objective: Option<String>,
    strategy: Option<String>,
    time_limit: Option<Seconds>,
    to: Option<String>,
    substitute: bool,
    view: bool,
}

#[derive(Serialize)]
struct Answer<'a, R> {
    report: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<View<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    name: String,
    base64: String,
    /// The same, if it is text.
    text: Option<&'a str>,
}

/// Keeps the work and the reply in proportion.
#[derive(Debug, Deserialize, JsonSchema)]
struct CountLevels;

impl Stage for CountLevels {
    const INFO: &'static StageInfo =
        &StageInfo::new("count-levels", "Refuse a pack that is too long for a request");

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        match run.packs.iter().any(|pack| pack.levels.len() > MOST_LEVELS) {
            true => Err(RunError::Usage(format!(
                "a request may have at most {MOST_LEVELS} levels; the command line takes more"
            ))),
            false => Ok(()),
        }
    }
}

fn run(question: Question, job: &Job) -> Result<Run, Error> {
    let bytes = match (question.text, question.base64) {
        (Some(text), None) => text.into_bytes(),
        (None, Some(base64)) => BASE64_STANDARD
            .decode(base64)
            .map_err(|error| Error::usage(format!("`base64` is not Base64: {error}")))?,
        _ => return Err(Error::usage("give the pack as either `text` or `base64`")),
    };
    let source = Source::new(question.name.unwrap_or("pack".to_owned()), bytes);
    let mut settings = Settings::default();
    (settings.memory, settings.deadline) = (Some(job.memory), Some(Instant::now() + job.time_limit));
    let Question { from: format, rule, top_first, zero, objective, strategy, time_limit, substitute, .. } =
        question;
    let solutions = if question.solve { Solutions::Found } else { Solutions::Stored };
    let is_converting = question.to.is_some();
    let pipeline = Pipeline::new(&job.registry, settings)
        .reading(Parse {
            sources: vec![Arc::new(source)],
            format,
            rule,
            top_first,
            zero,
            inputs: Vec::new(),
        })?
        .then(CountLevels)?
        .then(Validate::default())?
        .then(PruneCheck::default())?
        .then_if(
            question.solve,
            Solve { objective, strategy, time_limit, extra_tubes: true, ..Solve::default() },
        )?
        .then(Verify::default())?
        .then_if(
            is_converting,
            Emit {
                format: question.to,
                output: "{stem}.{ext}".to_owned(),
                index: Some(false),
                // The file comes with its report, and replaces nothing.
                allow_errors: true,
                solutions,
                substitute,
                ..Emit::default()
            },
        )?;
    Ok(pipeline.run_stages(pipeline.context(job, &()))?)
}

pub(super) fn answer(body: &[u8], job: &Job) -> Result<String, Refusal> {
    let question: Question = serde_json::from_slice(body).map_err(Refusal::bad)?;
    let wants_view = question.view;
    let run = run(question, job).map_err(Refusal::bad)?;
    let report = Report::new(&run.packs, &job.registry, job);
    let output = run.files.first().map(|file| File {
        name: file.path.to_string_lossy().into_owned(),
        base64: BASE64_STANDARD.encode(&file.bytes),
        text: str::from_utf8(&file.bytes).ok().filter(|text| !text.contains('\0')),
    });
    serde_json::to_string(&Answer {
        report: json::value(&report),
        view: wants_view.then_some(View(&report)),
        output,
    })
    .map_err(Refusal::bad)
}
