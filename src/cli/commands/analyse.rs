//! `analyse`: how each level plays, and the curve of each pack.

use puzzlepipe_engine::Error;
use puzzlepipe_stages::Analyse;

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Verdict};
use crate::cli::reports::Display;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Analyse again whenever an input is saved
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    verdict: Verdict,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let mut job = args
        .inputs
        .job_or_nearest(app)?
        .checking(app.checks([app.stage::<Analyse>()]));
    args.verdict.apply(&mut job, app)?;
    Display {
        show: puzzlepipe_engine::report::Show::Analyses,
        ..Display::unfolded(args.verdict.reporting.forms.all)
    }
    .carry_out(job, app)
}
