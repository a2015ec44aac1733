//! `solve`: prints solutions and advice.

use std::path::Path;

use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Format, PluginOption};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::report::Show;
use puzzlepipe_stages::{GoOn, Hint, Solve};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Verdict};
use crate::cli::reports::Display;
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Draw every position of the solution
    #[arg(long)]
    steps: bool,
    /// Give only the next move
    #[arg(long, conflicts_with = "steps")]
    hint: bool,

    /// Draw every position of the solution into an .svg or .png file
    #[arg(long, value_name = "FILE")]
    strip: Option<String>,
    /// Write the solution as an animation, into an .svg or .gif file
    #[arg(long, value_name = "FILE")]
    animation: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    verdict: Verdict,
}

/// The stage that draws `what` of the found solutions, in the format that the extension of `path`
/// names.
fn drawing(path: &str, what: &str, app: &App) -> Result<StageTable, Error> {
    const DRAW: &str = "draw";
    let can_draw = |option: &PluginOption| option.name == DRAW && option.choices().contains(&what);
    let formats = app
        .registry
        .formats()
        .filter(|format| format.options().iter().any(can_draw));
    let extension = Path::new(path).extension().unwrap_or_default();
    let is_named = |format: &&dyn Format| {
        format
            .extensions()
            .iter()
            .any(|own| extension.eq_ignore_ascii_case(own))
    };
    let Some(format) = formats.clone().find(is_named) else {
        let extensions: Vec<_> = formats
            .flat_map(|format| format.extensions())
            .map(|own| format!(".{own}"))
            .collect();
        return Err(Error::usage(format!(
            "{} must end in {}",
            printable(path),
            extensions.join(" or ")
        )));
    };
    Ok(app
        .emit_to(path)
        .with("format", format.name())
        .with("solutions", "found")
        .with(DRAW, what))
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let go_on = app.stage_if_asked::<GoOn>();
    // The stored solution and the par are about the start, so they are verified before any move is made.
    let solve = go_on.is_none().then(|| app.stage::<Solve>());
    let mut job = args
        .inputs
        .job(app)?
        .checking(app.checks(solve))
        .then_all(go_on);
    job = job.then_all(args.hint.then(|| app.stage::<Hint>()));
    for (path, what) in [(&args.strip, "steps"), (&args.animation, "animation")] {
        if let Some(path) = path {
            job = job.then(drawing(path, what, app)?);
        }
    }
    args.verdict.apply(&mut job, app)?;
    let show = match (args.steps, args.hint) {
        (true, _) => Show::Steps,
        (_, true) => Show::Hint,
        _ => Show::Solutions,
    };
    Display {
        show,
        ..Display::unfolded(args.verdict.reporting.forms.all)
    }
    .carry_out(job, app)
}
