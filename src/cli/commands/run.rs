//! `run`: the pipeline of a config.

use std::path::PathBuf;

use puzzlepipe_api::Product;
use puzzlepipe_api::text::PathText;
use puzzlepipe_engine::Error;
use puzzlepipe_engine::config::{DEFAULT_NAME, SCHEMA_NAME};

use crate::cli::app::App;
use crate::cli::flags::{Judging, Reporting, Searching};
use crate::cli::notes::Notes;
use crate::cli::plan::Plan;
use crate::cli::project::{Project, find_config, read_config};
use crate::cli::reports::Reports;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The config [default: the nearest puzzlepipe.toml, here or in a folder above]
    #[arg(value_name = "CONFIG")]
    path: Option<PathBuf>,
    /// The same as CONFIG
    #[arg(long, value_name = "FILE", conflicts_with = "path")]
    config: Option<PathBuf>,
    /// Write nothing, and fail if an emitted file on disk is out of date
    #[arg(long, conflicts_with_all = ["update_baseline", "shard"])]
    check: bool,
    /// Run again whenever the config or an input is saved
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
    /// Refuse a config that runs programs
    #[arg(long)]
    no_exec: bool,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let missing = format!(
        "there is no {DEFAULT_NAME} here or in a folder above; `puzzlepipe init` writes one"
    );
    let path = args
        .path
        .or(args.config)
        .or_else(find_config)
        .ok_or(Error::usage(missing))?;
    let mut settings = args.searching.settings(&app.options);
    settings.no_exec = args.no_exec;
    settings.shard = args.judging.shard;
    let mut config = read_config(&path, settings, app)?;
    if !config.pipeline.provides(Product::Levels) {
        return Err(Error::usage(format!(
            "{} has no `[[stage]]` to run",
            path.shown()
        )));
    }
    if app.watch_cache.is_some() {
        let settings = &mut config.pipeline.settings;
        settings.cache = settings.cache.take().or(config.stage_cache.take());
    }
    let mut configured = std::mem::take(&mut config.reports);
    let mut own_files = vec![path.with_file_name(SCHEMA_NAME)];
    own_files.extend(configured.iter().filter_map(|report| report.output.clone()));
    if args.check {
        configured.retain(|report| report.output.as_ref().is_none_or(|path| *path == *"-"));
    }
    let notes = Notes::new(
        &args.searching,
        config.pipeline.provides(Product::Solutions),
        app,
    );
    let mut plan = Plan::new(
        Project::of_config(config),
        &args.judging,
        Reports::new(&args.reporting, configured),
        notes,
    )?;
    plan.only_compares = args.check;
    plan.stale_but_for = Some(own_files);
    plan.carry_out(app)
}
