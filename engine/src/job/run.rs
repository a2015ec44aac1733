//! The one function that runs a job: check the paths, run the stages, judge what they found.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::pending::Destination;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Access, Context, Ending, Host, PendingFile, Progress, Registry, Run, RunError, Shard, Source,
};
use puzzlepipe_stages::MemoryCap;
use serde_json::json;

use super::judge::judge;
use super::{Job, Pipeline};
use crate::baseline::Baseline;
use crate::error::Error;
use crate::fingerprint::short_hash;
use crate::outputs;
use crate::report::{Form, Recipe, Report};

const MAX_THREADS: usize = 1024;
/// Keys of a stage that say where or how fast it works, and don't affect its results.
const KEYS_WITHOUT_EFFECT: [&str; 3] = ["inputs", "cache", "memory"];

/// A job that has run. Nothing has been written yet, except to the cache.
pub struct Finished<'a> {
    /// The packs, and the files to write.
    pub run: Run,
    /// The plugins, with the formats of the config.
    pub registry: Cow<'a, Registry>,
    host: &'a dyn Host,
    shard: Option<(Shard, Recipe)>,
}

impl Finished<'_> {
    /// The report of the run.
    pub fn report(&self) -> Report<'_> {
        Report {
            shard: self.shard.clone(),
            ..Report::of_run(&self.run, &self.registry, self.host)
        }
    }

    /// The reports of `job` that go to files, for a caller that keeps its files in memory.
    pub fn report_files(&self, job: &Job) -> Vec<PendingFile> {
        let report = self.report();
        let file = |(form, path): (Form, &Path)| {
            PendingFile::new(path, report.to_bytes(form), Arc::new(Source::new(path, "")))
        };
        job.saved_reports().map(file).collect()
    }

    /// Turns a failed stage, or an input that could not be opened, into an error.
    pub fn or_failure(mut self) -> Result<Self, RunError> {
        if let Some(failure) = self.run.failures.drain(..).next() {
            return Err(failure);
        }
        match std::mem::take(&mut self.run.ending) {
            Ending::Failed(failure) => return Err(failure),
            ending => self.run.ending = ending,
        }
        Ok(self)
    }

    /// The run, or an error if it failed, was interrupted or could not open an input.
    pub fn completed(mut self) -> Result<Run, RunError> {
        match (
            std::mem::take(&mut self.run.ending),
            self.run.failures.pop(),
        ) {
            (Ending::Failed(failure), _) | (_, Some(failure)) => Err(failure),
            (Ending::Finished, None) => Ok(self.run),
            _ => Err(RunError::Interrupted),
        }
    }
}

impl Job {
    /// Gives `host` as many threads as the job asks for, and as fit under its cap on memory.
    pub fn start_threads(&self, host: &dyn Host) -> Result<(), RunError> {
        let wanted = self.jobs.or(std::thread::available_parallelism().ok());
        let fitting = MemoryCap::new(self.memory_cap(), host).threads();
        host.start_threads(
            wanted
                .map_or(1, NonZeroUsize::get)
                .min(fitting)
                .min(MAX_THREADS),
        )
    }

    /// Fails if two reports have one path, or one would replace a file that the run has read, or any
    /// other pack.
    pub fn check_reports(&self, context: Context) -> Result<(), RunError> {
        let paths: Vec<&Path> = self.saved_reports().map(|(_, path)| path).collect();
        outputs::check_distinct(&[], &paths, context.host)?;
        paths
            .into_iter()
            .try_for_each(|path| outputs::check_report_path(path, context))
    }

    /// What the job does to its inputs, which the shards of a run must agree on. The inputs
    /// themselves are compared by content, so each shard may have them at a different path.
    fn recipe(&self, pipeline: &Pipeline, baseline: Option<&Baseline>) -> Recipe {
        let mut keys: Vec<_> = self.stages.iter().map(|stage| stage.keys.clone()).collect();
        for keys in &mut keys {
            keys.retain(|key, _| !KEYS_WITHOUT_EFFECT.contains(&key.as_str()));
        }
        let mut data = json!({
            "stages": keys,
            "max-states": self.flags.max_states,
            "time-limit": self.flags.time_limit,
            "options": self.flags.options,
            "severity": self.severities,
            "deny": self.deny,
            "baseline": baseline.map(Baseline::digest),
        });
        if !self.formats.is_empty() {
            data["formats"] = json!(self.formats);
        }
        data.sort_all_objects();
        Recipe {
            stages: pipeline.names().map(String::from).collect(),
            options: short_hash(&data.to_string()),
        }
    }
}

/// Fails on a path that the host forbids, or that can't be written.
fn check_paths(job: &Job, pipeline: &Pipeline, host: &dyn Host) -> Result<(), RunError> {
    for (_, path) in job.saved_reports() {
        host.check_access(Access::Write(path))?;
    }
    if let Some(path) = &job.baseline {
        host.check_access(if job.updates_baseline {
            Access::Write(path)
        } else {
            Access::Read(path)
        })?;
    }
    if let Some(folder) = &pipeline.settings.cache {
        host.check_access(Access::Cache(folder))?;
    }
    for (destination, _) in pipeline.destinations() {
        host.check_access(match &destination {
            Destination::File(path) | Destination::Pattern { folder: path, .. }
                if !job.writes() =>
            {
                Access::Read(path)
            }
            Destination::File(path) => Access::Write(path),
            Destination::Pattern { folder, .. } => Access::WriteBelow(folder),
        })?;
    }
    Ok(())
}

fn check_size(run: &Run, job: &Job) -> Result<(), RunError> {
    let levels: usize = run.packs.iter().map(|pack| pack.levels.len()).sum();
    match job.flags.max_levels_read {
        Some(max) if levels > max => Err(RunError::Usage(format!(
            "at most {max} levels can be taken here; the command line takes more"
        ))),
        _ => Ok(()),
    }
}

/// Runs the stages, and returns how the run ended.
fn run_stages(
    job: &Job,
    pipeline: &Pipeline,
    run: &mut Run,
    progress: &dyn Progress,
) -> Result<Ending, RunError> {
    let context = pipeline.context();
    let read = pipeline.read(run, progress);
    if context.is_interrupted() {
        return Ok(Ending::InterruptedWhileReading);
    }
    job.check_reports(context)?;
    check_size(run, job)?;
    let has_finished = read.and_then(|()| {
        if run.failures.is_empty() {
            pipeline.process(run, progress).map(|()| true)
        } else {
            pipeline.process_quickly(run, progress)
        }
    });
    Ok(match has_finished {
        _ if context.is_interrupted() => Ending::Interrupted,
        Ok(true) => Ending::Finished,
        Ok(false) => Ending::Shortened,
        // A config that tries a forbidden path gets nothing written, not even its reports.
        Err(forbidden @ RunError::Forbidden { .. }) => return Err(forbidden),
        Err(failure) => Ending::Failed(failure),
    })
}

/// Runs `job` on `host`. Fails if the job can't be started, or its files can't be written. Any
/// other failure is recorded in the [`Run`], and so appears in its report.
pub fn run<'a>(
    job: &Job,
    registry: &'a Registry,
    host: &'a dyn Host,
    progress: &dyn Progress,
) -> Result<Finished<'a>, Error> {
    let pipeline = Pipeline::build(job, registry, Some(host))?;
    if pipeline.names().next().is_none() {
        let config = job
            .config
            .as_ref()
            .map_or("the config".to_owned(), |config| {
                config.source.path().shown()
            });
        return Err(Error::usage(format!("{config} has no `[[stage]]` to run")));
    }
    check_paths(job, &pipeline, host)?;
    let read_baseline = |path| Baseline::read(path, job.updates_baseline, host);
    let baseline = job.baseline.as_deref().map(read_baseline).transpose()?;
    let shard = job
        .flags
        .shard
        .map(|shard| (shard, job.recipe(&pipeline, baseline.as_ref())));
    job.start_threads(host)?;

    let mut run = Run::default();
    run.memory = MemoryCap::new(job.memory_cap(), host).for_packs();
    run.ending = run_stages(job, &pipeline, &mut run, progress)?;
    judge(job, &pipeline, baseline, &mut run)?;
    Ok(Finished {
        run,
        registry: pipeline.registry,
        host,
        shard,
    })
}
