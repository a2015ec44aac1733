//! Finding the config, and taking from it what a command needs.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use puzzlepipe_api::{Host, Product, Settings};
use puzzlepipe_engine::config::{self, Config, DEFAULT_NAME};
use puzzlepipe_engine::{Error, Pipeline};
use puzzlepipe_stages::Parse;

use super::app::App;
use super::flags::{Inputs, Judging};

/// The nearest config in the working folder or above it, as a path from the working folder.
pub(super) fn find_config() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let steps_up = here
        .ancestors()
        .position(|folder| folder.join(DEFAULT_NAME).exists())?;
    Some(
        std::iter::repeat_n("..", steps_up)
            .chain([DEFAULT_NAME])
            .collect(),
    )
}

pub(super) fn read_config<'a>(
    path: &Path,
    settings: Settings,
    app: &'a App,
) -> Result<Config<'a>, Error> {
    let host: &dyn Host = &app.disk;
    config::read(
        &host.read_source(path)?,
        &app.registry,
        settings,
        Some(host),
    )
}

/// What a command does when it is given no PATH and no `--config`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WithoutPath {
    FindConfig,
    Refuse,
}

/// A pipeline, and what its config says of the run.
pub(super) struct Project<'a> {
    pub pipeline: Pipeline<'a>,
    pub baseline: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    /// The pipeline's `parse` stages.
    pub readers: Vec<Parse>,
}

impl<'a> Project<'a> {
    /// The whole pipeline of a config.
    pub fn of_config(config: Config<'a>) -> Self {
        Self {
            pipeline: config.pipeline,
            baseline: config.baseline,
            jobs: config.jobs,
            readers: config.readers,
        }
    }

    /// A pipeline that so far only reads `inputs`. Flags override the config.
    pub fn reading(
        inputs: &Inputs,
        mut settings: Settings,
        without_path: WithoutPath,
        app: &'a App,
    ) -> Result<Self, Error> {
        settings.no_exec = inputs.no_exec;
        let config = match &inputs.config {
            Some(path) => Some(path.clone()),
            None if !inputs.paths.is_empty() => None,
            None if without_path == WithoutPath::Refuse => {
                return Err(Error::usage("name a PATH to read, or a config with `--config`"));
            }
            None => Some(find_config().ok_or(Error::usage(format!(
                "name a PATH to read; there is no {DEFAULT_NAME} here or in a folder above to take the inputs from"
            )))?),
        };
        let mut project = match config {
            Some(path) => Self::without_stages(read_config(&path, settings, app)?),
            None => Self {
                pipeline: Pipeline::new(&app.registry, settings),
                baseline: None,
                jobs: None,
                readers: Vec::new(),
            },
        };
        if !inputs.paths.is_empty() {
            let first = project.readers.into_iter().next().unwrap_or_default();
            project.readers = vec![Parse {
                inputs: inputs.paths.clone(),
                ..first
            }];
            project.pipeline.settings.base = PathBuf::new();
        }
        if project.readers.is_empty() {
            return Err(Error::usage(
                "name a PATH to read; the config has no `parse` stage",
            ));
        }
        for reader in &mut project.readers {
            reader.format = inputs.from.clone().or(reader.format.take());
            project.pipeline = project.pipeline.reading(reader.clone())?;
        }
        Ok(project)
    }

    fn without_stages(mut config: Config<'a>) -> Self {
        let mut settings = config.pipeline.settings;
        settings.cache = settings.cache.or(config.stage_cache);
        settings.memory = settings.memory.or(config.pipeline.stage_memory);
        let mut pipeline = Pipeline::on(config.pipeline.registry, settings);
        pipeline.policy = config.pipeline.policy;
        for reader in &mut config.readers {
            reader.options = reader.options.over(&config.rules);
        }
        Self {
            pipeline,
            baseline: config.baseline,
            jobs: config.jobs,
            readers: config.readers,
        }
    }

    /// Puts the severities and the baseline of the flags over those of the config.
    pub fn judge_by(&mut self, judging: &Judging) -> Result<(), Error> {
        for (code, setting) in &judging.severity {
            let name = match self.pipeline.registry.code(code) {
                Ok(known) => known.name,
                // An external program has codes of its own.
                Err(_) if self.pipeline.provides(Product::ForeignCodes) => code,
                Err(message) => return Err(Error::usage(message)),
            };
            self.pipeline
                .policy
                .severities
                .insert(name.to_owned(), *setting);
        }
        self.pipeline.policy.deny_warnings |= judging.deny.is_some();
        self.pipeline.settings.shard = judging.shard;
        self.baseline = judging.baseline.clone().or(self.baseline.take());
        if judging.update_baseline && self.baseline.is_none() {
            return Err(Error::usage(
                "`--update-baseline` needs `--baseline FILE`, or `baseline` in the config",
            ));
        }
        Ok(())
    }
}
