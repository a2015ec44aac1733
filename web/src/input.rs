//! The files that come with a question, and running a job on them.

use std::collections::BTreeMap;
use std::path::Path;

use puzzlepipe_api::{Host, Options, Registry, Run, Scope};
use puzzlepipe_engine::job::{FormatTable, Mode, StageTable};
use puzzlepipe_engine::{Files, Job, Sandbox};
use puzzlepipe_stages::{Parse, Seconds};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::refusal::Refusal;
use crate::upload::Upload;

/// The most levels in a question, since a page can't hold the drawings of more.
const MAX_LEVELS: usize = 50_000;

/// Files, and the choices that affect what is found in them.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub files: Vec<Upload>,
    /// How to read each file, by its name or that of its top folder.
    pub readings: BTreeMap<String, ReadChoices>,
    /// The options for solving.
    pub options: Options,
    pub time_limit: Option<Seconds>,
}

/// How one file or folder is to be read.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct ReadChoices {
    from: Option<String>,
    /// Reading options, and the paths of a layout.
    options: Map<String, Value>,
}

impl ReadChoices {
    /// `job` with a stage that reads `inputs` with these settings.
    fn added_to(&self, mut job: Job, inputs: Vec<&str>, registry: &Registry) -> Job {
        let declared = registry.options(&[Scope::Reading, Scope::Playing]);
        let is_option =
            |(key, _): &(String, Value)| declared.iter().any(|option| option.first.name == key);
        let (options, mut paths): (Map<_, _>, Map<_, _>) =
            self.options.clone().into_iter().partition(is_option);
        let mut from = self.from.clone();
        if !paths.is_empty() {
            paths.insert("from".to_owned(), from.clone().into());
            if let Ok(layout) = FormatTable::deserialize(paths) {
                let name = format!("chosen-{}", job.formats.len() + 1);
                job.formats.insert(name.clone(), layout);
                from = Some(name);
            }
        }
        job.then(
            StageTable::of::<Parse>()
                .with_all(options)
                .with("inputs", inputs)
                .with("format", from),
        )
    }
}

/// Whether a file is a config, which gives the other files their layouts.
pub(crate) fn is_config(file: &Upload) -> bool {
    Path::new(&file.name)
        .extension()
        .is_some_and(|extension| extension == "toml")
}

impl Input {
    /// A job that only reads the files. A folder is read as a folder, so files in it that are not
    /// packs are skipped.
    pub fn reading(&self, runner: &Runner) -> Job {
        let mut tops: Vec<&str> = Vec::new();
        for file in self.files.iter().filter(|file| !is_config(file)) {
            let top = file.name.split('/').next().unwrap_or_default();
            if !tops.contains(&top) {
                tops.push(top);
            }
        }
        let reading_of = |top: &str| self.readings.get(top).cloned().unwrap_or_default();
        let alike = tops.chunk_by(|one, next| reading_of(one) == reading_of(next));
        alike.fold(Job::default(), |job, tops| {
            reading_of(tops[0]).added_to(job, tops.to_vec(), &runner.registry)
        })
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
