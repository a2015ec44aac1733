//! `check`: validates packs and replays their stored solutions.

use puzzlepipe_engine::Error;
use puzzlepipe_stages::Solve;

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Verdict};
use crate::cli::reports::Display;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Also solve each level, to audit its par
    #[arg(long)]
    solve: bool,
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
    let mut job = args.inputs.job_or_nearest(app)?.checking(app.checks(audit));
    args.verdict.apply(&mut job, app)?;
    Display::unfolded(args.verdict.reporting.forms.all).carry_out(job, app)
}
