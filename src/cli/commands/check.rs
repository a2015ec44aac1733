//! `check`: validates packs and replays their stored solutions.

use puzzlepipe_api::Owner;
use puzzlepipe_engine::Error;
use puzzlepipe_stages::{PruneCheck, Solve, Validate, Verify};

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
    /// Also solve each level, to audit its par
    #[arg(long)]
    solve: bool,
    /// Also report what this device would reject or misplay
    #[arg(long)]
    target: Option<String>,
    /// Also find levels that stand in two packs
    #[arg(long)]
    across_packs: bool,
    /// Check again whenever an input is saved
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
    let mut notes = Notes::new(&args.searching, args.solve, app);
    if let Some(target) = &args.target
        && let Some(format) = app
            .registry
            .formats()
            .find(|format| format.device() == Some(target))
    {
        notes.add(
            format!("--target {target}"),
            Vec::from_iter(format.info().game.map(Owner::Game)),
        );
    }
    let settings = args.searching.settings(&app.options);
    let mut project = Project::reading(&args.inputs, settings, WithoutPath::FindConfig, app)?;
    project.pipeline = project
        .pipeline
        .then(Validate {
            target: args.target,
            across_packs: args.across_packs,
        })?
        .then_if(args.pick.is_given(), args.pick.clone())?
        .then(PruneCheck::default())?
        .then_if(
            args.solve,
            Solve {
                audit: true,
                ..Solve::default()
            },
        )?
        .then(Verify::default())?;
    let mut plan = Plan::new(
        project,
        &args.judging,
        Reports::new(&args.reporting, Vec::new()),
        notes,
    )?;
    plan.is_partial = args.pick.is_given();
    plan.carry_out(app)
}
