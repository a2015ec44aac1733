//! `POST /api/job`: runs a config on the files that come with it.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::Source;
use puzzlepipe_api::text::PathText;
use puzzlepipe_engine::config::DEFAULT_NAME;
use puzzlepipe_engine::job::Finished;
use puzzlepipe_engine::report::json;
use puzzlepipe_engine::{Files, Job, Sandbox};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::queue::Turn;
use super::refusal::Refusal;

/// It keeps the work and the reply in proportion.
const MAX_LEVELS: usize = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    /// TOML text, or the same as an object.
    config: Value,
    #[serde(default)]
    files: BTreeMap<String, Content>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a file is its text, or `{\"base64\": …}`")]
pub(super) enum Content {
    Text(String),
    Bytes { base64: String },
}

impl Content {
    pub fn into_bytes(self) -> Result<Vec<u8>, Refusal> {
        match self {
            Self::Text(text) => Ok(text.into_bytes()),
            Self::Bytes { base64 } => BASE64_STANDARD
                .decode(base64)
                .map_err(|error| Refusal::bad(format!("`base64` is not Base64: {error}"))),
        }
    }
}

#[derive(Serialize)]
struct Reply<'a, R> {
    report: R,
    files: BTreeMap<String, File<'a>>,
}

/// A file that would be written.
#[derive(Serialize)]
pub(super) struct File<'a> {
    base64: String,
    /// The same, if it is text.
    text: Option<&'a str>,
}

impl<'a> File<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            base64: BASE64_STANDARD.encode(bytes),
            text: str::from_utf8(bytes)
                .ok()
                .filter(|text| !text.contains('\0')),
        }
    }
}

/// Runs `job` within the limits of a request.
pub(super) fn run<'a>(
    job: &mut Job,
    host: &'a Sandbox,
    turn: &'a Turn,
) -> Result<Finished<'a>, Refusal> {
    job.flags.memory = Some(
        job.memory_cap()
            .map_or(turn.memory, |asked| asked.min(turn.memory)),
    );
    job.flags.max_levels_read = Some(MAX_LEVELS);
    puzzlepipe_engine::run(job, &turn.registry, host, &()).map_err(Refusal::bad)
}

pub(super) fn answer(body: &[u8], turn: &Turn) -> Result<String, Refusal> {
    let request: Request = serde_json::from_slice(body).map_err(Refusal::bad)?;
    let job = match request.config {
        Value::String(text) => Job::from_toml(Source::new(DEFAULT_NAME, text), &turn.registry),
        object => Job::from_json(&object, &turn.registry),
    };
    let mut job = job.map_err(Refusal::bad)?;
    let mut files = Files::new();
    for (name, content) in request.files {
        files = files.with(name, content.into_bytes()?);
    }
    let host = Sandbox { files, outer: turn };
    let finished = run(&mut job, &host, turn)?;
    let reports = finished.report_files(&job);
    let files = finished.run.files.iter().chain(&reports);
    let files = files
        .map(|file| (file.path.portable(), File::new(&file.bytes)))
        .collect();
    serde_json::to_string(&Reply {
        report: json::value(&finished.report()),
        files,
    })
    .map_err(Refusal::bad)
}
