//! `show`: draws levels without solving them.

use puzzlepipe_api::Settings;
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::text::Show;

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Judging, Reporting};
use crate::cli::notes::Notes;
use crate::cli::pick::Pick;
use crate::cli::plan::Plan;
use crate::cli::project::{Project, WithoutPath};
use crate::cli::reports::Reports;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    inputs: Inputs,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let mut settings = Settings::default();
    settings.set_options(app.options.clone());
    let mut project = Project::reading(&args.inputs, settings, WithoutPath::FindConfig, app)?;
    project.pipeline = project.pipeline.then_if(args.pick.is_given(), args.pick)?;
    let mut reports = Reports::new(&Reporting::default(), Vec::new());
    reports.show = Show::Boards;
    Plan::new(project, &Judging::default(), reports, Notes::default())?.carry_out(app)
}
