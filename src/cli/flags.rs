//! The flags that several commands share, and what each does to a job.

use std::path::PathBuf;

use clap::Args;
use puzzlepipe_api::Shard;
use puzzlepipe_engine::job::{Deny, ReportTarget, Setting};
use puzzlepipe_engine::report::Form;
use puzzlepipe_engine::{Error, Job};
use puzzlepipe_stages::{Bytes, Seconds};

use super::app::App;
use super::values::{large_number, listed, report_target, severity, shard};
use crate::disk::Purpose;

#[derive(Args, Default)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadFlags {
    /// Take the formats, reading options, severities, baseline and cache of this config, and its
    /// inputs if there is no PATH
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Ignore the puzzlepipe.toml above PATH, whose formats and reading options are otherwise used
    #[arg(long, conflicts_with = "config")]
    pub no_config: bool,
    /// Trust a config that was not named with --config: let it run programs and leave its project
    #[arg(long, conflicts_with = "no_exec")]
    pub allow_exec: bool,
    /// Trust no config: refuse one that runs programs or leaves its project
    #[arg(long)]
    pub no_exec: bool,
    /// The format, instead of detecting it from the content
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<String>,
    /// Read the files of each folder as one pack, with level2 before level10
    #[arg(long)]
    pub folder_as_pack: bool,
}

#[derive(Args)]
pub(super) struct Inputs {
    /// Files, folders or globs; - is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: ReadFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct Limits {
    /// The most states to search for each level; this or --time-limit replaces the default
    #[arg(long, value_name = "N", value_parser = large_number)]
    max_states: Option<u64>,
    /// The time limit for each level, such as 60s
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Seconds>,
    /// The memory cap for the whole run, such as 8GiB [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
}

impl Limits {
    pub fn apply(&self, job: &mut Job) {
        job.flags.max_states = self.max_states;
        job.flags.time_limit = self.time_limit.map(|limit| limit.0);
        job.flags.memory = self.memory.map(|memory| memory.0);
    }
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct Searching {
    #[command(flatten)]
    limits: Limits,
    /// Keep results in this folder, and search only what has changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl Searching {
    pub fn apply(&self, job: &mut Job, app: &App) {
        self.limits.apply(job);
        job.flags.cache = self.cache.clone();
        if let Some(folder) = &self.cache {
            app.disk.trust().allow(Purpose::Caching, folder);
        }
    }
}

/// The flags for reports except `-o`, which `convert` uses for its output.
#[derive(Args, Default)]
#[command(next_help_heading = "Reporting")]
pub(super) struct ReportForms {
    /// The form of the report [default: text]
    #[arg(long, value_name = "FORM", value_parser = listed::<Form>())]
    report: Option<Form>,
    /// Make another report too, such as junit=levels.xml; a FILE of - is standard output
    #[arg(long, value_name = "FORM=FILE", value_parser = report_target)]
    also: Vec<(Form, PathBuf)>,
    /// Show every diagnostic, even those that repeat
    #[arg(long)]
    pub all: bool,
    /// Overwrite a pack even if data is lost
    #[arg(long)]
    force: bool,
}

impl ReportForms {
    /// Adds the reports of the flags to those of the config. A form that a flag names takes the place
    /// of those that the config prints.
    pub fn apply(&self, output: Option<PathBuf>, job: &mut Job, app: &App) {
        let is_asked = self.report.is_some() || output.is_some();
        job.reports
            .retain(|report| !is_asked || report.file().is_some());
        let add = |job: &mut Job, format, output: Option<PathBuf>| {
            if let Some(path) = &output {
                app.disk.trust().allow(Purpose::Writing, path);
            }
            job.reports.push(ReportTarget {
                format,
                output,
                is_from_flag: true,
            });
        };
        for (form, path) in &self.also {
            add(job, *form, Some(path.clone()));
        }
        // Annotations are for the job's page, and leave room for the text in its log.
        if is_asked
            || job
                .reports
                .iter()
                .all(|report| report.file().is_some() || report.format == Form::Github)
        {
            add(job, self.report.unwrap_or(Form::Text), output);
        }
        job.flags.force = self.force;
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Reporting {
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub forms: ReportForms,
}

impl Reporting {
    pub fn apply(&self, job: &mut Job, app: &App) {
        self.forms.apply(self.output.clone(), job, app);
    }
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub(super) struct Judging {
    /// Treat warnings as errors
    #[arg(long, value_name = "WHAT", value_parser = listed::<Deny>())]
    deny: Option<Deny>,
    /// Set a code's severity: error, warning, note or off
    #[arg(long, value_name = "CODE=LEVEL", value_parser = severity)]
    severity: Vec<(String, Setting)>,
    /// Suppress the known diagnostics that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

impl Judging {
    /// Applies the flags to `job`, which must already have all its stages.
    pub fn apply(&self, job: &mut Job, app: &App) -> Result<(), Error> {
        for (code, setting) in &self.severity {
            let name = match app.registry.code(code) {
                Ok(known) => known.name,
                Err(_) if job.has_own_code(code, &app.registry) => code,
                Err(message) => return Err(Error::usage(message)),
            };
            job.severities.insert(name.to_owned(), *setting);
        }
        job.deny = self.deny.or(job.deny);
        if let Some(path) = &self.baseline {
            app.disk.trust().allow(Purpose::Writing, path);
            job.baseline = Some(path.clone());
        }
        Ok(())
    }
}

/// The flags of a command whose main result is its report.
#[derive(Args)]
pub(super) struct Verdict {
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
    /// Write the current diagnostics to the baseline
    #[arg(long, conflicts_with = "shard", help_heading = "Judging")]
    update_baseline: bool,
    /// Split the levels into N shards, and work on shard K
    #[arg(long, value_name = "K/N", value_parser = shard, help_heading = "Judging")]
    shard: Option<Shard>,
}

impl Verdict {
    /// Applies the flags to `job`, which must already have all its stages.
    pub fn apply(&self, job: &mut Job, app: &App) -> Result<(), Error> {
        self.searching.apply(job, app);
        self.reporting.apply(job, app);
        self.judging.apply(job, app)?;
        job.flags.shard = self.shard;
        job.updates_baseline = self.update_baseline;
        if self.update_baseline && job.baseline.is_none() {
            return Err(Error::usage(
                "`--update-baseline` needs `--baseline FILE`, or `baseline` in the config",
            ));
        }
        Ok(())
    }
}
