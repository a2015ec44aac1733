//! A job as JSON, and its reply. `POST /api/job` and the Python and JavaScript packages all use
//! this format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::text::{PathText, quoted};
use puzzlepipe_api::{Registry, Source};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Finished, Job};
use crate::job::CONFIG_NAME;
use crate::report::json;
use crate::{Error, Files};

/// A config, and the files that it is to run on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JobRequest {
    /// TOML text, or the same as an object.
    config: Value,
    files: Option<BTreeMap<String, Content>>,
}

impl JobRequest {
    /// Reads a request from JSON.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        serde_json::from_slice(bytes).map_err(|error| Error::usage(error.to_string()))
    }

    /// The request's job, and its files if it has the key `files`.
    pub fn open(self, registry: &Registry) -> Result<(Job, Option<Files>), Error> {
        let job = match self.config {
            Value::String(text) => Job::from_toml(Source::new(CONFIG_NAME, text), registry)?,
            object => Job::from_json(&object, registry)?,
        };
        let Some(contents) = self.files else {
            return Ok((job, None));
        };
        let mut files = Files::new();
        for (name, content) in contents {
            let bytes = content.into_bytes(&name)?;
            files = files.with(PathBuf::from(name), bytes);
        }
        Ok((job, Some(files)))
    }
}

/// A file that comes with a request.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a file is its text, or `{\"base64\": …}`")]
pub enum Content {
    /// The file as text.
    Text(String),
    /// The file as bytes.
    Bytes {
        /// The bytes in Base64.
        base64: String,
    },
}

impl Content {
    /// The file's bytes. `name` is used in the error.
    pub fn into_bytes(self, name: &str) -> Result<Vec<u8>, Error> {
        match self {
            Self::Text(text) => Ok(text.into_bytes()),
            Self::Bytes { base64 } => BASE64_STANDARD.decode(base64).map_err(|error| {
                Error::usage(format!(
                    "`base64` of {} is not Base64: {error}",
                    quoted(name)
                ))
            }),
        }
    }
}

/// A file that would be written.
#[derive(Serialize)]
pub struct File<'a> {
    base64: String,
    /// The file's content, if it is text.
    text: Option<&'a str>,
}

impl<'a> File<'a> {
    /// The file with these bytes.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            base64: BASE64_STANDARD.encode(bytes),
            text: str::from_utf8(bytes)
                .ok()
                .filter(|text| !text.contains('\0')),
        }
    }
}

#[derive(Serialize)]
struct Reply<'a, R> {
    report: R,
    files: BTreeMap<String, File<'a>>,
}

/// The report of `job`, and the files that it would write.
pub fn reply(job: &Job, finished: &Finished) -> Result<String, Error> {
    let reports = finished.report_files(job);
    let files = finished.run.files.iter().chain(&reports);
    let report = finished.report();
    let reply = Reply {
        report: json::value(&report),
        files: files
            .map(|file| (file.path.portable(), File::new(&file.bytes)))
            .collect(),
    };
    serde_json::to_string(&reply).map_err(|error| Error::usage(error.to_string()))
}
