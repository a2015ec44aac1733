//! `solve`: prints solutions and advice.

use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Context, Format, Options, PluginOption, Run, RunError, Stage, StageInfo};
use puzzlepipe_engine::report::moves_of;
use puzzlepipe_engine::report::text::Show;
use puzzlepipe_engine::{Error, Pipeline};
use puzzlepipe_stages::{Emit, GoOn, PruneCheck, Solutions, Solve, Validate};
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
    /// Go on from these moves, or find the one that lost the level
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// Draw every position of the solution into an .svg or .png file
    #[arg(long, value_name = "FILE")]
    strip: Option<String>,
    /// Write the solution as an animation, into an .svg or .gif file
    #[arg(long, value_name = "FILE")]
    animation: Option<String>,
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
                && let Some(hint) = moves_of(outcome).and_then(|moves| puzzle.first_move(moves))
            {
                outcome.details.insert("hint".to_owned(), hint.into());
            }
        }
        Ok(())
    }
}

/// The stage that draws `what` of the found solutions, in the format that the extension of `path`
/// names.
fn drawing(path: &str, what: &str, pipeline: &Pipeline) -> Result<Emit, Error> {
    const DRAW: &str = "draw";
    let can_draw = |option: &PluginOption| option.name == DRAW && option.choices().contains(&what);
    let formats = pipeline
        .registry
        .formats()
        .filter(|format| format.options().iter().any(can_draw));
    let extension = Path::new(path).extension().unwrap_or_default();
    let is_named = |format: &&dyn Format| {
        format
            .info()
            .extensions
            .iter()
            .any(|own| extension.eq_ignore_ascii_case(own))
    };
    let Some(format) = formats.clone().find(is_named) else {
        let extensions: Vec<_> = formats
            .flat_map(|format| format.info().extensions)
            .map(|own| format!(".{own}"))
            .collect();
        return Err(Error::usage(format!(
            "{path} must end in {}",
            extensions.join(" or ")
        )));
    };
    // The config's inputs start from its folder, but this path starts from the working folder.
    let mut output = PathBuf::from(path);
    if pipeline.settings.base != *"" {
        output = std::path::absolute(path).map_err(RunError::writing(path))?;
    }
    Ok(Emit {
        format: Some(format.info().name.to_owned()),
        output: output.portable(),
        solutions: Solutions::Found,
        options: Options::new().with(DRAW, what),
        ..Emit::default()
    })
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let settings = args.searching.settings(&app.options);
    let mut project = Project::reading(&args.inputs, settings, WithoutPath::Refuse, app)?;
    project.pipeline = project
        .pipeline
        .then_if(args.pick.is_given(), args.pick.clone())?
        .then(Validate::default())?;
    project.pipeline = match args.after {
        Some(moves) => project.pipeline.then(GoOn { moves })?,
        None => project
            .pipeline
            .then(PruneCheck::default())?
            .then(Solve::default())?,
    };
    project.pipeline = project.pipeline.then_if(args.hint, Hint)?;
    for (path, what) in [(&args.strip, "steps"), (&args.animation, "animation")] {
        if let Some(path) = path {
            let emit = drawing(path, what, &project.pipeline)?;
            project.pipeline = project.pipeline.then(emit)?;
        }
    }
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
