//! `check`: validates packs, replays their stored solutions, and finds out whether each level can be won.

use puzzlepipe_engine::Error;
use puzzlepipe_stages::{Decide, Solve};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Verdict};
use crate::cli::reports::Display;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Also compare each par with the shortest solution
    #[arg(long)]
    solve: bool,
    /// Search nothing, so a level without a stored solution may still be unsolvable
    #[arg(long, conflicts_with = "solve")]
    quick: bool,
    /// Hide the warnings and notes of levels that are unchanged since this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Check again whenever an input is saved
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    verdict: Verdict,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let audit = args.solve.then(|| app.stage::<Solve>().with("audit", true));
    let search = audit.or((!args.quick).then(|| app.stage::<Decide>()));
    let mut job = args
        .inputs
        .job_or_nearest(app)?
        .checking(app.checks(search));
    args.verdict.apply(&mut job, app)?;
    Display::unfolded(args.verdict.reporting.forms.all).carry_out(job, app)
}
