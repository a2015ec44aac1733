//! `solve`: prints solutions and advice.

use puzzlepipe_api::{Context, Run, RunError, Stage, StageInfo};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::text::Show;
use puzzlepipe_stages::{PruneCheck, Solve, Validate};
use schemars::JsonSchema;
use serde::Deserialize;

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
    /// Draw every position of the solution
    #[arg(long)]
    steps: bool,
    /// Give only the next move
    #[arg(long, conflicts_with = "steps")]
    hint: bool,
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

/// `--hint`: adds the first move to each outcome, for reports other than text.
#[derive(Debug, Deserialize, JsonSchema)]
struct Hint;

impl Stage for Hint {
    const INFO: &'static StageInfo = &StageInfo::new("hint", "Name the next move");

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        for level in run.packs.iter_mut().flat_map(|pack| &mut pack.levels) {
            if let (Some(puzzle), Some(outcome)) = (&level.puzzle, &mut level.outcome)
                && let Some(hint) = outcome
                    .solution
                    .as_ref()
                    .and_then(|solution| puzzle.first_move(solution))
            {
                outcome.details.insert("hint".to_owned(), hint.into());
            }
        }
        Ok(())
    }
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let settings = args.searching.settings(&app.options);
    let mut project = Project::reading(&args.inputs, settings, WithoutPath::Refuse, app)?;
    project.pipeline = project
        .pipeline
        .then_if(args.pick.is_given(), args.pick.clone())?
        .then(Validate::default())?
        .then(PruneCheck::default())?
        .then(Solve::default())?
        .then_if(args.hint, Hint)?;
    let mut reports = Reports::new(&args.reporting, Vec::new());
    reports.show = if args.steps {
        Show::Steps
    } else if args.hint {
        Show::Hint
    } else {
        Show::Solutions
    };
    let notes = Notes::new(&args.searching, true, app);
    let mut plan = Plan::new(project, &args.judging, reports, notes)?;
    plan.is_partial = args.pick.is_given();
    plan.carry_out(app)
}
