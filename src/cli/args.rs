//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{Encoding, LineEnding, Shard, Zero};
use puzzlepipe_stages::{Bytes, Seconds, Solutions};
use serde::de::DeserializeOwned;

use super::{assist, fix, generate, simulate};
use crate::config::{DEFAULT_NAME, Deny};
use crate::pipeline::Setting;
use crate::report::Form;

/// Check, solve and convert Vexed, Ball Sort and Voltorb Flip level packs
#[derive(Parser)]
#[command(name = "puzzlepipe", version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 no errors, 1 errors in the input, 2 could not run, 130 interrupted")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Threads in all [default: every core]
    #[arg(short, long, global = true, value_name = "N", display_order = 100)]
    pub jobs: Option<NonZeroUsize>,
    /// Trace stages and levels on standard error
    #[arg(short, long, global = true, action = clap::ArgAction::Count, display_order = 100)]
    pub verbose: u8,
    /// When to use colour
    #[arg(
        long,
        global = true,
        alias = "colour",
        value_name = "WHEN",
        default_value = "auto",
        display_order = 100
    )]
    pub color: clap::ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run the pipeline in a config
    Run(Run),
    /// Check packs and replay their stored solutions
    Check(Check),
    /// Find shortest solutions, or the best next flip
    Solve(Solve),
    /// Write a pack, or a folder of packs, in another format
    Convert(Convert),
    /// Mend broken solutions and unreachable pars in place
    Fix(fix::Args),
    /// Join the JSON reports of shards into one report
    Merge {
        /// The JSON report of every shard
        #[arg(required = true)]
        reports: Vec<PathBuf>,
        #[command(flatten)]
        reporting: Reporting,
    },
    /// Make a seeded pack of new levels
    #[command(subcommand)]
    Generate(generate::Kind),
    /// Get advice through a round of Voltorb Flip
    Assist(assist::Args),
    /// Play Voltorb Flip by an objective, and count wins and coins
    Simulate(simulate::Args),
    /// Serve the browser pages and the JSON routes
    #[cfg(feature = "serve")]
    Serve(crate::serve::Args),
    /// Write a starter config and sample packs
    Init {
        /// Where to write them
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// List the formats, games, stages and diagnostic codes
    List,
    /// Say what a diagnostic code means
    Explain {
        /// A code, such as par-unreachable
        code: String,
    },
    /// Print a JSON Schema
    Schema { of: SchemaOf },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Man { folder: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum SchemaOf {
    Config,
    Pack,
    Report,
}

/// Reads a flag's value as a config would.
fn as_in_config<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|error| {
        let message = error.to_string();
        unknown("value", text, message.split('`').skip(3).step_by(2))
    })
}

fn shard(text: &str) -> Result<Shard, String> {
    let parsed = text
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    parsed
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or_else(|| format!("{} is not K/N with K from 1 to N", quoted(text)))
}

fn severity(text: &str) -> Result<(String, Setting), String> {
    let (code, setting) = text.split_once('=').ok_or("expected CODE=error|warning|note|off")?;
    Ok((code.to_owned(), as_in_config(setting)?))
}

#[derive(Args)]
pub(super) struct Inputs {
    /// Files, folders or globs; - is standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The format, where it should not be told from the content
    #[arg(long, value_name = "FORMAT", help_heading = "Reading")]
    pub from: Option<String>,
    /// Tubes list their balls from the top
    #[arg(long, help_heading = "Reading")]
    pub top_first: bool,
    /// What 0 means in a tube
    #[arg(long, value_name = "padding|colour", value_parser = as_in_config::<Zero>, help_heading = "Reading")]
    pub zero: Option<Zero>,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct Limits {
    /// States for each level; naming this or --time-limit replaces the default count
    #[arg(long, value_name = "N", value_parser = |text: &str| text.replace('_', "").parse::<u64>())]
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
    /// Ball Sort's rule for levels that name none
    #[arg(long, value_name = "ball|water")]
    pub rule: Option<String>,
    /// What Voltorb Flip advice maximises: safest, win, coins, keep-level or eight
    #[arg(long, value_name = "NAME")]
    pub objective: Option<String>,
    /// default, bfs (Vexed) or dfs (Ball Sort)
    #[arg(long, value_name = "NAME")]
    pub strategy: Option<String>,
    /// Keep results in this folder, and search only what has changed
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Reporting {
    /// The form of the report [default: text]
    #[arg(long, value_name = "FORM")]
    pub report: Option<Form>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Show every finding, and fold none
    #[arg(long)]
    pub all: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub(super) struct Judging {
    /// Treat warnings as errors
    #[arg(long, value_name = "WHAT")]
    pub deny: Option<Deny>,
    /// Set a code's severity: error, warning, note or off
    #[arg(long, value_name = "CODE=LEVEL", value_parser = severity)]
    pub severity: Vec<(String, Setting)>,
    /// Pass over the findings that this file lists
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write the present findings to the baseline
    #[arg(long, conflicts_with = "shard")]
    pub update_baseline: bool,
    /// Work on the Kth of N shares of the levels
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub(super) struct Run {
    /// The pipeline
    #[arg(default_value = DEFAULT_NAME)]
    pub config: PathBuf,
    /// Write nothing, and fail if an emitted file on disk is out of date
    #[arg(long, conflicts_with_all = ["update_baseline", "shard"])]
    pub check: bool,
    /// Refuse a config that runs programs
    #[arg(long)]
    pub no_exec: bool,
    #[command(flatten)]
    pub searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub(super) struct Check {
    /// Also solve each level, to audit its par
    #[arg(long)]
    pub solve: bool,
    /// Also report what this device would reject or misplay
    #[arg(long, value_name = "palm|flipper")]
    pub target: Option<String>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub(super) struct Solve {
    /// Solve only the level with this number or title
    #[arg(long, value_name = "N|TITLE")]
    pub level: Option<String>,
    /// Draw every position of the solution
    #[arg(long)]
    pub steps: bool,
    /// Give only the next move
    #[arg(long, conflicts_with = "steps")]
    pub hint: bool,
    /// For Ball Sort with no solution, say how many more empty tubes would give it one
    #[arg(long)]
    pub extra_tubes: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub searching: Searching,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub(super) struct Convert {
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    pub to: String,
    /// A file, a folder, or a pattern such as out/{stem}.txt [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<String>,
    /// Solve each level, and write the solutions and pars that are found
    #[arg(long)]
    pub solve: bool,
    /// Which solutions and pars to write [default: found with --solve]
    #[arg(long, value_name = "stored|found|missing", value_parser = as_in_config::<Solutions>)]
    pub solutions: Option<Solutions>,
    /// utf-8, utf-8-bom, utf-16le, utf-16be or windows-1252
    #[arg(long, default_value = "utf-8", value_parser = as_in_config::<Encoding>)]
    pub encoding: Encoding,
    /// lf, crlf or cr
    #[arg(long, default_value = "lf", value_parser = as_in_config::<LineEnding>)]
    pub line_ending: LineEnding,
    /// Write the other levels of a pack in which some can't be read or written
    #[arg(long)]
    pub skip_bad_levels: bool,
    /// Replace characters that the format can't hold
    #[arg(long)]
    pub substitute: bool,
    /// Write kVexed's fifth field, a shorter solution
    #[arg(long)]
    pub kvexed: bool,
    /// The form of the report [default: text]
    #[arg(long, value_name = "FORM")]
    pub report: Option<Form>,
    /// Treat warnings, such as dropped data, as errors
    #[arg(long, value_name = "WHAT")]
    pub deny: Option<Deny>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub searching: Searching,
}
