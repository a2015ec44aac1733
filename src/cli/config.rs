//! Finding the config, deciding whether to trust it, and starting a command's job from it.

use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Access, Host, Input};
use puzzlepipe_engine::config::DEFAULT_NAME;
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::{Error, Job};
use puzzlepipe_stages::{Parse, before_wildcards};

use super::app::App;
use super::flags::{Inputs, Reading};
use super::plugin_flags;
use crate::disk::git::work_tree;
use crate::disk::{Boundary, Distrust, Purpose};

/// Whether the file, or a link in its place, belongs to another user.
#[cfg(unix)]
fn has_other_owner(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    [path.symlink_metadata(), path.metadata()]
        .into_iter()
        .flatten()
        .any(|found| found.uid() != user)
}

#[cfg(not(unix))]
fn has_other_owner(_: &Path) -> bool {
    false
}

/// The nearest config in the working folder or above it, as a path from the working folder. The search
/// ends at the root of a repository. Anyone can put a config into a shared folder above, so one of
/// another owner is an error.
pub(super) fn find_config() -> Result<Option<PathBuf>, Error> {
    let here = std::env::current_dir().unwrap_or_default();
    let root = work_tree(&here).unwrap_or(Path::new(""));
    let mut folders = here
        .ancestors()
        .take_while(|folder| folder.starts_with(root));
    let Some(steps_up) = folders.position(|folder| folder.join(DEFAULT_NAME).exists()) else {
        return Ok(None);
    };
    let path: PathBuf = std::iter::repeat_n("..", steps_up)
        .chain([DEFAULT_NAME])
        .collect();
    Boundary::around(path.parent().unwrap_or(&path)).check(&path)?;
    if has_other_owner(&path) {
        return Err(Error::usage(format!(
            "{} belongs to another user, so it is not used; if you trust it, name it with `--config`",
            path.shown()
        )));
    }
    Ok(Some(path))
}

/// The job of a config. From here on the disk keeps to that config's project, if it is not trusted.
pub(super) fn read_config(
    path: &Path,
    distrust: Option<Distrust>,
    app: &App,
) -> Result<Job, Error> {
    read_config_on(&app.disk, path, distrust, app)
}

fn read_config_on(
    host: &dyn Host,
    path: &Path,
    distrust: Option<Distrust>,
    app: &App,
) -> Result<Job, Error> {
    app.disk
        .trust()
        .confine(distrust.map(|distrust| (path, distrust)));
    host.check_access(Access::Read(path))?;
    Ok(with_global_flags(
        Job::from_toml(host.read_source(path)?, &app.registry)?,
        app,
    ))
}

/// `job` with `--jobs`, and with the flags for the options of games and formats.
pub(super) fn with_global_flags(mut job: Job, app: &App) -> Job {
    job.jobs = app.jobs.or(job.jobs);
    job.flags.options = plugin_flags::values(app.matches);
    job
}

/// Lets the run read an input that the user has named. For a file that is its folder, which may have
/// an index.
fn allow_input(input: &Path, app: &App) {
    let folder = input.parent().filter(|_| input.is_file());
    app.disk
        .trust()
        .allow(Purpose::Reading, folder.unwrap_or(&before_wildcards(input)));
}

impl Reading {
    /// A job that so far only reads `paths`, or if there are none the inputs of the config. `unnamed`
    /// is a config that was found, or was given as something else than `--config`.
    pub fn job(
        &self,
        paths: &[PathBuf],
        unnamed: Option<PathBuf>,
        app: &App,
    ) -> Result<Job, Error> {
        self.job_on(&app.disk, paths, unnamed, app)
    }

    /// The same with a config that `host` has.
    pub fn job_on(
        &self,
        host: &dyn Host,
        paths: &[PathBuf],
        unnamed: Option<PathBuf>,
        app: &App,
    ) -> Result<Job, Error> {
        let distrust = if self.no_exec {
            Some(Distrust::NoExec)
        } else {
            (self.config.is_none() && !self.allow_exec).then_some(Distrust::NotNamed)
        };
        app.disk.trust().confine(None);
        let mut job = match self.config.clone().or(unnamed) {
            Some(path) => read_config_on(host, &path, distrust, app)?.only_reading(&app.registry),
            None => with_global_flags(Job::default(), app),
        };
        if !paths.is_empty() {
            paths.iter().for_each(|path| allow_input(path, app));
            job = job.with_inputs(paths.iter().cloned().map(Input::Path).collect());
        }
        if !job.stages.iter().any(StageTable::is::<Parse>) {
            return Err(Error::usage(
                "name a PATH to read; the config has no `parse` stage",
            ));
        }
        if let Some(format) = &self.from {
            job = job.reading_as(format);
        }
        if self.folder_as_pack {
            job = job.reading_folders_as_packs();
        }
        Ok(job)
    }
}

impl Inputs {
    fn names_nothing(&self) -> bool {
        self.paths.is_empty() && self.reading.config.is_none()
    }

    /// A job that so far only reads what is named.
    pub fn job(&self, app: &App) -> Result<Job, Error> {
        if self.names_nothing() {
            return Err(Error::usage(
                "name a PATH to read, or a config with `--config`",
            ));
        }
        self.reading.job(&self.paths, None, app)
    }

    /// The same for a command that reads the inputs of the nearest config if nothing is named.
    pub fn job_or_nearest(&self, app: &App) -> Result<Job, Error> {
        if !self.names_nothing() {
            return self.job(app);
        }
        let missing = format!(
            "name a PATH to read; there is no {DEFAULT_NAME} here or in a folder above to take the inputs from"
        );
        self.reading
            .job(&[], Some(find_config()?.ok_or(Error::usage(missing))?), app)
    }
}
