//! `merge`: one report from those of shards.

use std::path::PathBuf;

use puzzlepipe_api::{Context, Settings};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::Report;
use puzzlepipe_engine::report::merge::{Merged, merge};

use crate::cli::app::App;
use crate::cli::flags::Reporting;
use crate::cli::reports::Reports;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The JSON report of every shard
    #[arg(required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let Merged {
        packs,
        summary,
        failures,
    } = merge(&args.reports, &app.registry, &app.disk)?;
    let report = Report {
        summary,
        failures,
        ..Report::new(&packs, &app.registry, &app.disk)
    };
    let reports = Reports::new(&args.reporting, Vec::new());
    let mut settings = Settings::default();
    settings.force = reports.force;
    reports.check_packs(
        Context::new(&app.registry, &settings, &()).on(&app.disk),
        app,
    )?;
    Ok(reports.make(&report, app)?)
}
