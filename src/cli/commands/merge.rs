//! `merge`: one report from those of shards.

use std::path::PathBuf;

use puzzlepipe_api::Context;
use puzzlepipe_engine::report::Report;
use puzzlepipe_engine::report::merge::{Merged, merge};
use puzzlepipe_engine::{Error, Job};

use crate::cli::app::App;
use crate::cli::flags::Reporting;
use crate::cli::reports::{Display, printed_forms};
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
    // The job has no stages, only reports.
    let mut job = Job::default();
    args.reporting.apply(&mut job, app);
    job.check_reports(Context::new(&app.registry, &job.flags, &app.disk))?;
    let display = Display::unfolded(args.reporting.forms.all);
    display.save(&job, None, &report, app)?;
    Ok(display.print(&printed_forms(&job), &report, false, app)?)
}
