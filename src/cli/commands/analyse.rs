//! `analyse`: how each level plays, and the curve of each pack.

use clap::value_parser;
use puzzlepipe_engine::Error;
use puzzlepipe_stages::{Analyse, PruneCheck, Validate};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Judging, Reporting, Searching};
use crate::cli::notes::Notes;
use crate::cli::pick::Pick;
use crate::cli::plan::Plan;
use crate::cli::project::{Project, WithoutPath};
use crate::cli::reports::Reports;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How many moves the simulated player looks ahead [default: 2]
    #[arg(long, value_name = "MOVES", value_parser = value_parser!(u32).range(1..=5))]
    look_ahead: Option<u32>,
    /// The seed of that player's choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Analyse again whenever an input is saved
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let settings = args.searching.settings(&app.options);
    let mut project = Project::reading(&args.inputs, settings, WithoutPath::FindConfig, app)?;
    let analyse = Analyse {
        look_ahead: args.look_ahead,
        seed: args.seed,
        ..Analyse::default()
    };
    project.pipeline = project
        .pipeline
        .then_if(args.pick.is_given(), args.pick.clone())?
        .then(Validate::default())?
        .then(PruneCheck::default())?
        .then(analyse)?;
    let reports = Reports::new(&args.reporting, Vec::new());
    let mut plan = Plan::new(
        project,
        &args.judging,
        reports,
        Notes::new(&args.searching, true, app),
    )?;
    plan.is_partial = args.pick.is_given();
    plan.carry_out(app)
}
