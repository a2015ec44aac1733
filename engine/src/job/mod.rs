//! A [`Job`] says what to do, and [`run`] does it. Every command, route and library call builds one,
//! so none can disagree with another.

mod formats;
mod judge;
mod pipeline;
mod policy;
pub mod request;
mod run;
mod stages;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::{Host, Input, ParseSettings, Settings};
use puzzlepipe_stages::{Bytes, Parse};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::formats::FormatTable;
pub(crate) use self::pipeline::Pipeline;
pub use self::policy::{Deny, Setting};
pub use self::run::{Finished, run};
pub use self::stages::{Checks, StageTable};
use crate::error::{ConfigFile, Error, Mistake};
use crate::report::Form;

/// The file name of a config, by which a project is found.
pub const CONFIG_NAME: &str = "puzzlepipe.toml";

/// The name under which a config's schema is kept beside it.
pub const SCHEMA_NAME: &str = "puzzlepipe.schema.json";

/// A report to make.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportTarget {
    /// The form of the report.
    pub format: Form,
    /// The file to write; by default standard output.
    pub output: Option<PathBuf>,
    /// Whether a flag asked for the report, and not the config.
    #[serde(skip)]
    pub is_from_flag: bool,
}

impl ReportTarget {
    /// The report's file, unless it is printed.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }
}

/// What to do with the files that the stages make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Write the files.
    #[default]
    Write,
    /// Compare the files with those on disk, and write nothing.
    Compare,
    /// Return the files to the caller, and write nothing.
    Preview,
}

/// A puzzlepipe pipeline. Paths are relative to this file.
// That comment is for the config's schema. Once a config has been read, only the paths in its stages
// and formats still start from its folder, which is `flags.base`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Config")]
pub struct Job {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    pub version: Option<u32>,
    /// The stages, in order.
    #[schemars(with = "Vec<serde_json::Value>")]
    #[serde(default, rename = "stage")]
    pub stages: Vec<StageTable>,
    /// Layouts and custom formats, each in a table `[format.NAME]`.
    #[serde(default, rename = "format")]
    pub formats: BTreeMap<String, FormatTable>,
    /// The severity of any diagnostic code: `error`, `warning`, `note` or `off`.
    #[serde(default, rename = "severity")]
    pub severities: BTreeMap<String, Setting>,
    /// The reports to make, each with a `format` and optionally an `output`.
    #[serde(default, rename = "report")]
    pub reports: Vec<ReportTarget>,
    /// Set to `warnings` to make every warning an error.
    pub deny: Option<Deny>,
    /// A file of known diagnostics, which are then suppressed.
    pub baseline: Option<PathBuf>,
    /// A folder that keeps the results of `solve` between runs.
    pub cache: Option<PathBuf>,
    /// The cap on memory for the whole run.
    pub memory: Option<Bytes>,
    /// The number of threads; by default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The settings of a front end, which override the keys of the config and of its stages.
    #[serde(skip)]
    pub flags: Settings,
    /// What to do with the files.
    #[serde(skip)]
    pub mode: Mode,
    /// Whether to write this run's diagnostics to the baseline.
    #[serde(skip)]
    pub updates_baseline: bool,
    /// Whether the config was only found above an input. The programs of such a config are refused
    /// only if the run needs them.
    #[serde(skip)]
    pub(crate) is_found: bool,
    /// The config that the job was read from, for showing a mistake at its line.
    #[serde(skip)]
    pub(crate) config: Option<Arc<ConfigFile>>,
}

impl Job {
    /// A job that so far only reads `inputs`.
    pub fn reading(inputs: Vec<Input>) -> Self {
        Self::default().with_inputs(inputs, &())
    }

    /// How each of the config's `parse` stages reads its inputs.
    pub(crate) fn readings(&self) -> Vec<ParseSettings> {
        let stages = self
            .stages
            .iter()
            .filter(|stage| stage.is::<Parse>() && stage.place.is_some());
        let reading = |parse: Parse| ParseSettings {
            inputs: Some(
                parse
                    .inputs
                    .iter()
                    .map(|input| self.flags.base.join(input))
                    .collect(),
            ),
            format: parse.format,
            options: parse.options,
        };
        stages
            .filter_map(|stage| Parse::deserialize(&stage.keys).ok())
            .map(reading)
            .collect()
    }

    /// Removes the stages, but keeps their settings for reading the files that later stages name.
    /// If the user named the config, its first `parse` stage also applies to files that no stage
    /// covers.
    pub fn without_stages(mut self) -> Self {
        let mut readings = self.readings();
        let first = readings.first().filter(|_| !self.is_found).cloned();
        readings.extend(first.map(|first| ParseSettings {
            inputs: None,
            ..first
        }));
        self.flags.readings.extend(readings);
        self.stages.clear();
        self
    }

    /// Replaces the inputs of a job that only reads. Each file gets the format and the options of
    /// the `parse` stage that covers it.
    pub fn with_inputs(self, inputs: Vec<Input>, host: &dyn Host) -> Self {
        let is_related = |reading: &ParseSettings| {
            inputs.iter().any(|input| matches!(input, Input::Path(path) if puzzlepipe_stages::overlaps(reading, path, host)))
        };
        let place = self
            .readings()
            .iter()
            .position(is_related)
            .or((!self.is_found).then_some(0));
        let mut stage = place
            .and_then(|place| self.stages.get(place))
            .cloned()
            .unwrap_or(StageTable::of::<Parse>());
        stage
            .keys
            .retain(|key, _| ["exclude", "folder-as-pack"].contains(&&**key));
        let mut job = self
            .without_stages()
            .then(stage.with("inputs", Vec::<String>::new()));
        job.flags.inputs = inputs;
        job
    }

    /// Makes the job read every input in this format.
    pub fn reading_as(mut self, format: &str) -> Self {
        for parse in self.stages.iter_mut().filter(|stage| stage.is::<Parse>()) {
            parse.keys.remove("from");
            parse.keys.insert("format".to_owned(), format.into());
        }
        self
    }

    /// Makes the job read the files of each folder as one pack.
    pub fn reading_folders_as_packs(mut self) -> Self {
        for parse in self.stages.iter_mut().filter(|stage| stage.is::<Parse>()) {
            parse.keys.insert("folder-as-pack".to_owned(), true.into());
        }
        self
    }

    /// Lowers the job's memory cap to `bytes`, unless it is already lower.
    pub fn keep_memory_under(&mut self, bytes: u64) {
        self.flags.memory = Some(self.memory_cap().map_or(bytes, |asked| asked.min(bytes)));
    }

    /// `mistake` at its line in the config, if there is one.
    pub(crate) fn error(&self, mistake: Mistake) -> Error {
        match &self.config {
            Some(config) => config.error(mistake),
            None => Error::usage(mistake.message),
        }
    }

    /// Whether the job writes files if it succeeds. A shard does not, since it has only some of the
    /// levels.
    fn writes(&self) -> bool {
        self.mode == Mode::Write && self.flags.shard.is_none()
    }

    /// The reports that go to files. A run that only compares leaves those of the config alone.
    pub fn saved_reports(&self) -> impl Iterator<Item = (Form, &Path)> {
        let wanted = self
            .reports
            .iter()
            .filter(|report| report.is_from_flag || self.mode != Mode::Compare);
        wanted.filter_map(|report| Some((report.format, report.file()?)))
    }
}
