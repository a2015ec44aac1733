//! `POST /api/run`: check, solve or convert a pack that comes with the request.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::{
    Context, OptionValue, Options, Registry, Run, RunError, Scope, Settings, Source, Stage,
    StageInfo,
};
use puzzlepipe_engine::report::view::View;
use puzzlepipe_engine::report::{Report, json};
use puzzlepipe_engine::{Error, Pipeline};
use puzzlepipe_stages::{Emit, Parse, PruneCheck, Seconds, Solutions, Solve, Validate, Verify};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::queue::Job;
use super::refusal::Refusal;

const MOST_LEVELS: usize = 5000;

/// A request may give any option of a game or a format.
const SCOPES: [Scope; 4] = [
    Scope::Reading,
    Scope::Playing,
    Scope::Solving,
    Scope::Writing,
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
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
    view: bool,
    /// The options of games and formats, with `_` for `-` in their names.
    #[serde(flatten)]
    others: BTreeMap<String, Option<OptionValue>>,
}

impl Question {
    fn source(&mut self) -> Result<Source, Refusal> {
        let bytes = match (self.text.take(), self.base64.take()) {
            (Some(text), None) => text.into_bytes(),
            (None, Some(base64)) => BASE64_STANDARD
                .decode(base64)
                .map_err(|error| Refusal::bad(format!("`base64` is not Base64: {error}")))?,
            _ => return Err(Refusal::bad("give the pack as either `text` or `base64`")),
        };
        Ok(Source::new(self.name.as_deref().unwrap_or("pack"), bytes))
    }

    fn options(&self, registry: &Registry) -> Result<Options, Refusal> {
        let mut options = Options::new();
        for option in registry
            .options(&SCOPES)
            .iter()
            .filter(|option| option.first.is_on_when_served)
        {
            options = options.with(option.first.name, true);
        }
        for (key, value) in &self.others {
            if let Some(value) = value {
                options = options.with(&key.replace('_', "-"), value.clone());
            }
        }
        registry
            .check_options(&options, &SCOPES)
            .map_err(Refusal::bad)?;
        Ok(options)
    }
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
    const INFO: &'static StageInfo = &StageInfo::new(
        "count-levels",
        "Refuse a pack that is too long for a request",
    );

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        if run
            .packs
            .iter()
            .all(|pack| pack.levels.len() <= MOST_LEVELS)
        {
            return Ok(());
        }
        Err(RunError::Usage(format!(
            "a request may have at most {MOST_LEVELS} levels; the command line takes more"
        )))
    }
}

fn run(question: &Question, source: Source, options: Options, job: &Job) -> Result<Run, Error> {
    let mut settings = Settings::default();
    settings.memory = Some(job.memory);
    settings.deadline = Some(Instant::now() + job.time_limit);
    settings.set_options(options);
    let mut emit = Emit {
        format: question.to.clone(),
        output: "{stem}.{ext}".to_owned(),
        index: Some(false),
        // The file comes with its report, and replaces nothing.
        allow_errors: true,
        substitute: question.substitute,
        ..Emit::default()
    };
    let pipeline = Pipeline::new(&job.registry, settings);
    if question.solve {
        let keeps_stored = emit.wants_second_solution(pipeline.context(job, &()));
        emit.solutions = if keeps_stored {
            Solutions::Missing
        } else {
            Solutions::Found
        };
    }
    let pipeline = pipeline
        .reading(Parse {
            sources: vec![Arc::new(source)],
            format: question.from.clone(),
            ..Parse::default()
        })?
        .then(CountLevels)?
        .then(Validate::default())?
        .then(PruneCheck::default())?
        .then_if(
            question.solve,
            Solve {
                time_limit: question.time_limit,
                ..Solve::default()
            },
        )?
        .then(Verify::default())?
        .then_if(question.to.is_some(), emit)?;
    Ok(pipeline.run_stages(pipeline.context(job, &()))?)
}

pub(super) fn answer(body: &[u8], job: &Job) -> Result<String, Refusal> {
    let mut question: Question = serde_json::from_slice(body).map_err(Refusal::bad)?;
    let options = question.options(&job.registry)?;
    let source = question.source()?;
    let run = run(&question, source, options, job).map_err(Refusal::bad)?;
    let report = Report::new(&run.packs, &job.registry, job);
    let output = run.files.first().map(|file| File {
        name: file.path.to_string_lossy().into_owned(),
        base64: BASE64_STANDARD.encode(&file.bytes),
        text: str::from_utf8(&file.bytes)
            .ok()
            .filter(|text| !text.contains('\0')),
    });
    serde_json::to_string(&Answer {
        report: json::value(&report),
        view: question.view.then_some(View(&report)),
        output,
    })
    .map_err(Refusal::bad)
}
