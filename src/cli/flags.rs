//! The flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use puzzlepipe_api::{Options, Settings, Shard};
use puzzlepipe_engine::policy::{Deny, Setting};
use puzzlepipe_engine::report::Form;
use puzzlepipe_stages::{Bytes, Seconds};

use super::values::{large_number, listed, severity, shard};

#[derive(Args)]
pub(super) struct Inputs {
    /// Files, folders or globs; - is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take the formats, reading options, severities, baseline and cache of this config, and its
    /// inputs if there is no PATH
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    pub config: Option<PathBuf>,
    /// Refuse a config that runs programs
    #[arg(long, help_heading = "Reading")]
    pub no_exec: bool,
    /// The format, where it should not be told from the content
    #[arg(long, value_name = "FORMAT", help_heading = "Reading")]
    pub from: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct Limits {
    /// States for each level; naming this or --time-limit replaces the default count
    #[arg(long, value_name = "N", value_parser = large_number)]
    pub max_states: Option<u64>,
    /// Time for each level, such as 60s
    #[arg(long, value_name = "TIME")]
    pub time_limit: Option<Seconds>,
    /// Cap for the whole run, such as 8GiB [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct Searching {
    #[command(flatten)]
    pub limits: Limits,
    /// Keep results in this folder, and search only what has changed
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Reporting {
    /// The form of the report [default: text]
    #[arg(long, value_name = "FORM", value_parser = listed::<Form>())]
    pub report: Option<Form>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Make another report too, such as junit=levels.xml; a FILE of - is standard output
    #[arg(long, value_name = "FORM=FILE", value_parser = super::values::report_target)]
    pub also: Vec<(Form, PathBuf)>,
    /// Write over a pack even if something in it is lost by that
    #[arg(long)]
    pub force: bool,
    /// Show every diagnostic, and fold none
    #[arg(long)]
    pub all: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub(super) struct Judging {
    /// Treat warnings as errors
    #[arg(long, value_name = "WHAT", value_parser = listed::<Deny>())]
    pub deny: Option<Deny>,
    /// Set a code's severity: error, warning, note or off
    #[arg(long, value_name = "CODE=LEVEL", value_parser = severity)]
    pub severity: Vec<(String, Setting)>,
    /// Pass over the diagnostics that this file lists
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write the present diagnostics to the baseline
    #[arg(long, conflicts_with = "shard")]
    pub update_baseline: bool,
    /// Work on the Kth of N shares of the levels
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<Shard>,
}

impl Limits {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.max_states = self.max_states;
        settings.time_limit = self.time_limit.map(|limit| limit.0);
        settings.memory = self.memory.map(|memory| memory.0);
        settings
    }
}

impl Searching {
    /// The settings of these flags, and of those for the options of games and formats.
    pub fn settings(&self, options: &Options) -> Settings {
        let mut settings = self.limits.settings();
        settings.cache = self.cache.clone();
        settings.set_options(options.clone());
        settings
    }
}
