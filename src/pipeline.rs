//! Pipelines for programs that use puzzlepipe as a library.

use std::path::PathBuf;

use puzzlepipe_api::{Ending, Host, Registry, Run, Source};
use puzzlepipe_engine::job::Finished;
use puzzlepipe_engine::{Error, Job};

/// The job of a config, checked and ready to run. It gives the same results as `puzzlepipe run`,
/// but prints nothing. Like that command, it trusts its config.
pub struct Pipeline<'a> {
    job: Job,
    registry: &'a Registry,
}

impl<'a> Pipeline<'a> {
    /// Builds the pipeline of a config whose paths start from the folder `base`. It runs on the
    /// caller's threads, so the key `jobs` has no effect.
    pub fn from_toml(
        config: &str,
        base: impl Into<PathBuf>,
        registry: &'a Registry,
    ) -> Result<Self, Error> {
        let source = Source::new(
            base.into().join(puzzlepipe_engine::job::CONFIG_NAME),
            config,
        );
        Ok(Self {
            job: Job::from_toml(source, registry)?,
            registry,
        })
    }

    fn finish<'h>(&'h self, host: &'h dyn Host) -> Result<Finished<'h>, Error> {
        let mut finished = puzzlepipe_engine::run(&self.job, self.registry, host, &())?;
        match std::mem::take(&mut finished.run.ending) {
            Ending::Failed(failure) => return Err(failure.into()),
            ending => finished.run.ending = ending,
        }
        Ok(finished)
    }

    /// Runs the stages on this machine's files. If all succeed and every input could be opened, it
    /// writes the files that they emit and the config's reports, all or none. A pack with an error is
    /// not written.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self) -> Result<Run, Error> {
        let disk = crate::disk::Disk::default();
        let finished = self.finish(&disk)?;
        let report = finished.report();
        let mut transaction = crate::disk::Transaction::new(&disk);
        transaction.emit(&finished.run)?;
        transaction.reports(&self.job, &report, Default::default())?;
        transaction.commit()?;
        Ok(finished.run)
    }

    /// Runs the stages on the files of `host`, such as [`Files`](crate::Files), and writes nothing.
    /// What [`Pipeline::run`] would write is in [`Run::files`].
    pub fn run_on(&self, host: &dyn Host) -> Result<Run, Error> {
        let mut finished = self.finish(host)?;
        finished.run.files.extend(finished.report_files(&self.job));
        Ok(finished.run)
    }
}
