//! Pipelines for programs that use puzzlepipe as a library.

use std::path::PathBuf;

use puzzlepipe_api::{Host, Registry, Run, RunError, Settings, Source, interrupted};
use puzzlepipe_engine::{self as engine, Error, config, outputs};

use crate::disk::{Disk, FolderLocks, Transaction};

/// Stages that have been checked and are ready to run.
pub struct Pipeline<'a>(engine::Pipeline<'a>);

impl<'a> Pipeline<'a> {
    /// Builds the pipeline of a config whose paths start from the folder `base`. Its reports,
    /// baseline and `jobs` are for the command line, and are not used.
    pub fn from_toml(
        config: &str,
        base: impl Into<PathBuf>,
        registry: &'a Registry,
    ) -> Result<Self, Error> {
        let source = Source::new(base.into().join(config::DEFAULT_NAME), config);
        Ok(Self(
            config::read(&source, registry, Settings::default(), None)?.pipeline,
        ))
    }

    /// Runs the stages on this machine's files. If all succeed and every input could be opened, it
    /// writes the files that they emit, all or none. A pack with an error is not written.
    pub fn run(&self) -> Result<Run, Error> {
        let disk = Disk::default();
        let context = self.0.context(&disk, &());
        let mut run = self.0.run_stages(context)?;
        if !run.failures.is_empty() || interrupted() {
            return Ok(run);
        }
        let _locks = FolderLocks::of(
            outputs::index_paths(&run, context)
                .iter()
                .map(|path| &**path),
        )?;
        outputs::add_indexes(&mut run, context)?;
        outputs::check_distinct(&run.files, &[], &disk)?;
        let mut transaction = Transaction::new(&disk);
        transaction.emit(&run, context)?;
        match transaction.commit() {
            Ok(()) | Err(RunError::Interrupted) => Ok(run),
            Err(error) => Err(error.into()),
        }
    }

    /// Runs the stages on the files of `host`, such as [`Files`](crate::Files), and writes nothing.
    /// What [`Pipeline::run`] would write is in [`Run::files`].
    pub fn run_on(&self, host: &dyn Host) -> Result<Run, Error> {
        let context = self.0.context(host, &());
        let mut run = self.0.run_stages(context)?;
        if !run.failures.is_empty() {
            run.files.clear();
        }
        outputs::add_indexes(&mut run, context)?;
        outputs::check_distinct(&run.files, &[], host)?;
        Ok(run)
    }
}
