//! `run`: the job of a config, as it is.

use std::path::PathBuf;

use puzzlepipe_engine::Error;
use puzzlepipe_engine::job::CONFIG_NAME;
use puzzlepipe_engine::job::Mode;

use crate::cli::app::App;
use crate::cli::config::{find_config, read_config};
use crate::cli::flags::Verdict;
use crate::cli::reports::Display;
use crate::disk::Distrust;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The config [default: the nearest puzzlepipe.toml, here or in a folder above]
    #[arg(value_name = "CONFIG")]
    path: Option<PathBuf>,
    /// The config, as an alternative to CONFIG
    #[arg(long, value_name = "FILE", conflicts_with = "path")]
    config: Option<PathBuf>,
    /// Write nothing, and fail if an emitted file on disk is out of date
    #[arg(long, conflicts_with_all = ["update_baseline", "shard"])]
    check: bool,
    /// Hide the warnings and notes of levels that are unchanged since this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Run again whenever the config or an input is saved
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
    /// Don't trust the config: refuse it if it runs programs or leaves its project
    #[arg(long)]
    no_exec: bool,
    #[command(flatten)]
    verdict: Verdict,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let missing = format!(
        "there is no {CONFIG_NAME} here or in a folder above; `puzzlepipe init` writes one"
    );
    let path = match args.path.or(args.config) {
        Some(named) => named,
        None => find_config()?.ok_or(Error::usage(missing))?,
    };
    let mut job = read_config(&path, args.no_exec.then_some(Distrust::NoExec), app)?;
    if args.check {
        job.mode = Mode::Compare;
    }
    args.verdict.apply(&mut job, app)?;
    Display::unfolded(args.verdict.reporting.forms.all).carry_out(job, app)
}
