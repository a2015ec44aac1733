//! `show`: draws levels without solving them.

use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::Show;
use puzzlepipe_stages::Pick;

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Reporting};
use crate::cli::reports::Display;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let mut job = args
        .inputs
        .job_or_nearest(app)?
        .then_all(app.stage_if_asked::<Pick>());
    Reporting::default().apply(&mut job, app);
    Display {
        show: Show::Boards,
        ..Display::default()
    }
    .carry_out(job, app)
}
