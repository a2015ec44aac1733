//! Stages in a row, and how their findings are judged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use puzzlepipe_api::{
    AnyStage, Context, Diagnostic, OptionError, Pack, Progress, Registry, Run, Settings, Severity, Source,
    Stage, interrupted,
};
use puzzlepipe_stages::Parse;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, config, output};

/// A severity, or none.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Setting {
    Error,
    Warning,
    Note,
    Off,
}

/// The user's say on how much each finding matters.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    pub severities: BTreeMap<String, Setting>,
    pub deny_warnings: bool,
}

impl Policy {
    /// Sets the severity of `finding`, and says whether to keep it.
    fn judge(&self, finding: &mut Diagnostic) -> bool {
        finding.severity = match self.severities.get(finding.code) {
            None => finding.severity,
            Some(Setting::Error) => Severity::Error,
            Some(Setting::Warning) => Severity::Warning,
            Some(Setting::Note) => Severity::Note,
            Some(Setting::Off) => return false,
        };
        if self.deny_warnings && finding.severity == Severity::Warning {
            finding.severity = Severity::Error;
        }
        true
    }

    pub fn apply(&self, packs: &mut [Pack]) {
        for pack in packs {
            pack.diagnostics.retain_mut(|finding| self.judge(finding));
            pack.levels
                .iter_mut()
                .for_each(|level| level.diagnostics.retain_mut(|finding| self.judge(finding)));
        }
    }
}

/// Stages that have been checked and are ready to run.
pub struct Pipeline<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) settings: Settings,
    pub(crate) policy: Policy,
    stages: Vec<Box<dyn AnyStage>>,
}

impl<'a> Pipeline<'a> {
    /// Builds the pipeline of a config whose paths start from the folder `base`. Its reports, baseline and
    /// `jobs` are for the command line, and are not used.
    pub fn from_toml(config: &str, base: impl Into<PathBuf>, registry: &'a Registry) -> Result<Self, Error> {
        let source = Source::new(base.into().join(config::DEFAULT_NAME), config);
        Ok(config::read(&source, registry, Settings::default())?.pipeline)
    }

    /// Runs the stages and, if all succeed and every input could be opened, writes the files that they emit.
    pub fn run(&self) -> Result<Run, Error> {
        let mut run = self.run_stages(&())?;
        self.policy.apply(&mut run.packs);
        output::check_distinct(&run.files, [])?;
        if run.failures.is_empty() && !interrupted() {
            output::write_all(run.files.iter().map(|file| (Path::new(&file.path), &*file.bytes)))?;
        }
        Ok(run)
    }

    pub(crate) fn new(registry: &'a Registry, settings: Settings) -> Self {
        Self { registry, settings, policy: Policy::default(), stages: Vec::new() }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.stages.iter().any(|stage| stage.info().name == name)
    }

    /// Appends a stage, if its options and its place are right.
    pub(crate) fn push(&mut self, stage: Box<dyn AnyStage>) -> Result<(), OptionError> {
        let earlier: Vec<_> = self.stages.iter().map(|stage| stage.info().name).collect();
        let name = stage.info().name;
        if earlier.is_empty() && name != Parse::INFO.name {
            return Err(OptionError::new(
                "type",
                format!("`{name}` has no levels to work on: the first stage must be `parse`"),
            ));
        }
        stage.check_options(&earlier, Context::new(self.registry, &self.settings, &()))?;
        self.stages.push(stage);
        Ok(())
    }

    /// [`Pipeline::push`], for a stage that a command builds from its flags.
    pub(crate) fn then(mut self, stage: impl Stage) -> Result<Self, Error> {
        self.push(Box::new(stage)).map_err(|error| Error::usage(error.message))?;
        Ok(self)
    }

    /// [`Pipeline::then`], if `wanted`.
    pub(crate) fn then_if(self, wanted: bool, stage: impl Stage) -> Result<Self, Error> {
        if wanted { self.then(stage) } else { Ok(self) }
    }

    /// Runs the stages and writes nothing.
    pub(crate) fn run_stages(&self, progress: &dyn Progress) -> Result<Run, Error> {
        let mut run = Run::default();
        for stage in self.stages.iter().take_while(|_| !interrupted()) {
            let _span = tracing::info_span!("stage", name = stage.info().name).entered();
            stage.run_on(&mut run, Context::new(self.registry, &self.settings, progress))?;
        }
        Ok(run)
    }
}
