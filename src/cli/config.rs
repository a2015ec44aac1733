//! Finding the config, deciding whether to trust it, and starting a command's job from it.

use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Access, Host, Input};
use puzzlepipe_engine::job::CONFIG_NAME;
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::{Error, Job};
use puzzlepipe_stages::{Parse, before_wildcards};

use super::app::App;
use super::flags::{Inputs, ReadFlags};
use super::plugin_flags;
use crate::disk::git::work_tree;
use crate::disk::{Boundary, Distrust, Purpose, resolve};

/// Whether the file, or a link in its place, belongs neither to this user nor to the owner of `input`.
#[cfg(unix)]
fn has_other_owner(path: &Path, input: Option<&Path>) -> bool {
    use std::os::unix::fs::MetadataExt;
    let owner_of_input = input
        .and_then(|input| input.metadata().ok())
        .map(|found| found.uid());
    let trusted = [Some(rustix::process::geteuid().as_raw()), owner_of_input];
    [path.symlink_metadata(), path.metadata()]
        .into_iter()
        .flatten()
        .any(|found| !trusted.contains(&Some(found.uid())))
}

#[cfg(not(unix))]
fn has_other_owner(_: &Path, _: Option<&Path>) -> bool {
    false
}

/// `folder`, which is resolved, as a path from the working folder if one of them is inside the other.
fn from_here(folder: &Path) -> PathBuf {
    let here = resolve(Path::new("."));
    match (folder.strip_prefix(&here), here.strip_prefix(folder)) {
        (Ok(below), _) => below.to_owned(),
        (_, Ok(above)) => above.components().map(|_| "..").collect(),
        _ => folder.to_owned(),
    }
}

/// The nearest config at the resolved path `start` or above it. The search ends at the root of a
/// repository. Anyone can put a config into a shared folder above, so one of another owner is an error.
fn config_above(start: &Path, input: Option<&Path>) -> Result<Option<PathBuf>, Error> {
    let root = work_tree(start).unwrap_or(Path::new(""));
    let mut folders = start
        .ancestors()
        .take_while(|folder| folder.starts_with(root));
    let Some(folder) = folders
        .find(|folder| folder.join(CONFIG_NAME).exists())
        .map(from_here)
    else {
        return Ok(None);
    };
    let path = folder.join(CONFIG_NAME);
    Boundary::around(&folder).check(&path)?;
    if has_other_owner(&path, input) {
        let or_none = if input.is_some() {
            ", or else pass `--no-config`"
        } else {
            ""
        };
        return Err(Error::usage(format!(
            "{} belongs to another user, so it is not used; if you trust it, name it with `--config`{or_none}",
            path.shown()
        )));
    }
    Ok(Some(path))
}

/// The nearest config in the working folder or above it.
pub(super) fn find_config() -> Result<Option<PathBuf>, Error> {
    config_above(&resolve(Path::new(".")), None)
}

/// Whether a config has formats or reading options. Files under one that has none may be named with any others.
fn bears_on_reading(config: &Path, app: &App) -> bool {
    let source = (&app.disk as &dyn Host).read_source(config).ok();
    let job = source.and_then(|source| Job::from_found_toml(source, &app.registry).ok());
    job.is_none_or(|job| {
        let mut keys = job.stages.iter().flat_map(|stage| stage.keys.keys());
        !job.formats.is_empty() || keys.any(|key| key != "inputs" && key != "exclude")
    })
}

/// The config above all of `paths`.
fn config_of(paths: &[PathBuf], host: &dyn Host, app: &App) -> Result<Option<PathBuf>, Error> {
    let mut found: Option<(&Path, Option<PathBuf>)> = None;
    for path in paths
        .iter()
        .filter(|path| **path != *"-" && !crate::disk::is_stream(path))
    {
        let start = host.resolve(&Path::new(".").join(before_wildcards(path)));
        let config = config_above(&start, Some(&start))?;
        let config = config.filter(|config| paths.len() == 1 || bears_on_reading(config, app));
        let (first, of_first) = found.get_or_insert((path, config.clone()));
        if *of_first != config {
            let name = |config: &Option<PathBuf>| {
                config
                    .as_ref()
                    .map_or("no config".to_owned(), |config| config.shown())
            };
            return Err(Error::usage(format!(
                "{} would be read by {}, and {} by {}; choose one with `--config`, or pass `--no-config`",
                first.shown(),
                name(of_first),
                path.shown(),
                name(&config)
            )));
        }
    }
    Ok(found.and_then(|(_, config)| config))
}

/// The formats and `parse` stages of a config that was found above an input.
fn read_found(path: &Path, distrust: Option<Distrust>, app: &App) -> Result<Job, Error> {
    let mut job = Job::from_found_toml((&app.disk as &dyn Host).read_source(path)?, &app.registry)?;
    if let Some(distrust) = distrust {
        app.disk.trust().forbid_programs(distrust);
        // A template from outside the project could copy any file into an output.
        let project = Boundary::around(&job.flags.base);
        job.formats.retain(|_, table| {
            let left_out = table
                .template
                .take_if(|template| !project.holds(&resolve(&job.flags.base.join(template))));
            left_out.is_none() || table.read.is_some()
        });
    }
    Ok(with_global_flags(job, app))
}

/// Reads the job of a config. If the config is not trusted, the disk is confined to its project
/// from here on.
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

impl ReadFlags {
    /// A job that only reads `paths`, or the inputs of the config if there are none. `unnamed` is a
    /// config that was found, or that was given other than by `--config`.
    pub fn job(
        &self,
        paths: &[PathBuf],
        unnamed: Option<PathBuf>,
        app: &App,
    ) -> Result<Job, Error> {
        self.job_on(&app.disk, paths, unnamed, app)
    }

    /// The job of the config that is named, or else of the one above `paths`, with only its `parse` stages.
    pub fn config_for(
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
        if let Some(path) = self.config.clone().or(unnamed) {
            return Ok(read_config_on(host, &path, distrust, app)?.only_reading());
        }
        // The file that gives an output its shape is read by its own config, unless the inputs have one.
        let like = app
            .matches
            .try_get_raw("like")
            .ok()
            .flatten()
            .into_iter()
            .flatten()
            .map(PathBuf::from)
            .collect::<Vec<_>>();
        let mut found = None;
        for paths in [paths, &like].into_iter().filter(|_| !self.no_config) {
            found = if found.is_some() {
                found
            } else {
                config_of(paths, host, app)?
            };
        }
        found.map_or_else(
            || Ok(with_global_flags(Job::default(), app)),
            |path| read_found(&path, distrust, app),
        )
    }

    /// Like [`ReadFlags::job`], but reads the config from `host`.
    pub fn job_on(
        &self,
        host: &dyn Host,
        paths: &[PathBuf],
        unnamed: Option<PathBuf>,
        app: &App,
    ) -> Result<Job, Error> {
        let mut job = self.config_for(host, paths, unnamed, app)?;
        if !paths.is_empty() {
            paths.iter().for_each(|path| allow_input(path, app));
            job = job.with_inputs(paths.iter().cloned().map(Input::Path).collect(), host);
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

    /// The job of a command that reads the inputs of the nearest config if nothing is named.
    pub fn job_or_nearest(&self, app: &App) -> Result<Job, Error> {
        if !self.names_nothing() || self.reading.no_config {
            return self.job(app);
        }
        let missing = format!(
            "name a PATH to read; there is no {CONFIG_NAME} here or in a folder above to take the inputs from"
        );
        self.reading
            .job(&[], Some(find_config()?.ok_or(Error::usage(missing))?), app)
    }
}
