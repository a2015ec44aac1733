//! The files that come with a question, and running a job on them.

use std::path::{Path, PathBuf};

use puzzlepipe_api::{Host, Options, Registry, Run};
use puzzlepipe_engine::job::Mode;
use puzzlepipe_engine::{Files, Job, Sandbox};
use puzzlepipe_stages::Seconds;
use serde::Deserialize;

use crate::refusal::Refusal;
use crate::upload::Upload;

/// A page can't hold the drawings of more.
const MAX_LEVELS: usize = 50_000;

/// Files, and the choices that bear on what is found in them.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub files: Vec<Upload>,
    pub from: Option<String>,
    pub options: Options,
    pub time_limit: Option<Seconds>,
}

/// Whether a file is a config, which gives the other files their layouts.
fn is_config(file: &Upload) -> bool {
    Path::new(&file.name)
        .extension()
        .is_some_and(|extension| extension == "toml")
}

impl Input {
    /// A job that so far only reads the files. A folder is read as a folder, so that what is no pack
    /// in it is passed over.
    pub fn reading(&self) -> Job {
        let mut tops: Vec<PathBuf> = Vec::new();
        for file in self.files.iter().filter(|file| !is_config(file)) {
            let top = Path::new(&file.name).iter().take(1).collect();
            if !tops.contains(&top) {
                tops.push(top);
            }
        }
        let job = Job::reading(tops.into_iter().map(puzzlepipe_api::Input::Path).collect());
        match &self.from {
            Some(format) => job.reading_as(format),
            None => job,
        }
    }
}

/// Runs the jobs of one question.
pub(crate) struct Runner<'a> {
    /// The plugins, and the stages that only the app has.
    pub registry: Registry,
    pub host: &'a dyn Host,
    memory: u64,
}

impl<'a> Runner<'a> {
    pub fn new(registry: &Registry, host: &'a dyn Host, memory: u64) -> Self {
        Self {
            registry: crate::stages::added_to(registry.clone()),
            host,
            memory,
        }
    }

    /// Runs `job` on the files of `input`, with its options.
    pub fn run(&self, job: Job, input: &Input) -> Result<Run, Refusal> {
        let mut job = job.with_options(input.options.clone(), &self.registry)?;
        job.mode = Mode::Preview;
        job.flags.memory = Some(self.memory);
        job.flags.time_limit = input.time_limit.map(|limit| limit.0);
        job.flags.max_levels_read = Some(MAX_LEVELS);
        let mut files = Files::new();
        for file in &input.files {
            files = files.with(&file.name, file.bytes()?);
            if is_config(file) {
                job.formats.extend(puzzlepipe_engine::config::layouts(
                    puzzlepipe_api::Source::new(&file.name, file.bytes()?),
                )?);
            }
        }
        let host = Sandbox {
            files,
            outer: self.host,
        };
        Ok(puzzlepipe_engine::run(&job, &self.registry, &host, &())?.completed()?)
    }

    /// Whether the time for the question's searches is over.
    pub fn is_out_of_time(&self) -> bool {
        self.host.cancel().check().is_err()
    }
}
