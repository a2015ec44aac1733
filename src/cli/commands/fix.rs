//! `fix`: repairs solutions and pars where they are, and reports what is left.

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Run, RunError};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::job::{Mode, StageTable};
use puzzlepipe_engine::report::Form;
use puzzlepipe_stages::{Analyse, Fix, Solve, Sort, Uses};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Judging, Reporting, Searching};
use crate::cli::reports::{self, Display, printed_forms};
use crate::cli::unified_diff::unified;
use crate::disk::{is_stream, stdout};
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Show the changes, and write nothing
    #[arg(long)]
    diff: bool,
    /// Also reorder the levels by an expression, such as `length` or `-difficulty`
    ///
    /// In a folder of one-level files, the files keep their names and exchange their contents.
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sort: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
}

/// How much was changed, such as `3 levels in 2 files`.
fn extent(run: &Run) -> String {
    let levels: usize = run.edited_files().map(|file| file.log.len()).sum();
    format!(
        "{} in {}",
        count(levels, "level"),
        count(run.edited_files().count(), "file")
    )
}

fn print_diff(run: &Run, app: &App) -> Result<(), RunError> {
    stdout::print(
        &run.edited_files()
            .map(|file| unified(&file.before, &file.edits))
            .collect::<String>(),
    )?;
    app.terminal
        .remark(format!("{} would be changed", extent(run)));
    Ok(())
}

/// Says what was changed: above the text report, or on standard error if a program reads the report.
fn print_log(run: &Run, is_for_people: bool, app: &App) -> Result<(), RunError> {
    let lines = run
        .edited_files()
        .flat_map(|file| file.log.clone())
        .chain([format!("Changed {}.", extent(run))]);
    if is_for_people && !app.terminal.is_quiet {
        return stdout::print(&lines.map(|line| line + "\n").collect::<String>());
    }
    lines.for_each(|line| app.terminal.remark(line));
    Ok(())
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let fix = app.stage::<Fix>().with("reorder", !args.sort.is_empty());
    let set = fix
        .keys
        .get("set")
        .and_then(|set| set.as_array())
        .into_iter()
        .flatten();
    let of_set = Uses::of(set.filter_map(|text| Some(text.as_str()?.split_once('=')?.1)));
    let of_sort = Uses::of(args.sort.iter().map(String::as_str));
    let stages = [
        (of_sort.results && !of_sort.analysis).then(StageTable::of::<Solve>),
        (of_sort.analysis || of_set.analysis).then(StageTable::of::<Analyse>),
        (!args.sort.is_empty()).then(|| StageTable::of::<Sort>().with("by", args.sort.clone())),
        Some(fix),
    ];
    let mut job = args
        .inputs
        .job_or_nearest(app)?
        .checking(app.checks(stages.into_iter().flatten()));
    args.searching.apply(&mut job, app);
    args.reporting.apply(&mut job, app);
    args.judging.apply(&mut job, app)?;
    if args.diff {
        job.mode = Mode::Preview;
    } else if args
        .inputs
        .paths
        .iter()
        .any(|path| *path == *"-" || is_stream(path))
    {
        return Err(Error::usage(
            "`fix` edits files in place, so it can't take standard input or a pipe; `--diff` can",
        ));
    }
    let finished = reports::run(&mut job, app)?;
    let has_changes = !finished.run.files.is_empty();
    let display = Display {
        is_stdout_taken: args.diff,
        ..Display::unfolded(args.reporting.forms.all)
    };
    let exit = display.present(&job, finished, app, |run| {
        if args.diff {
            print_diff(run, app)
        } else {
            print_log(run, printed_forms(&job) == [Form::Text], app)
        }
    })?;
    Ok(if args.diff && has_changes {
        Exit::Errors
    } else {
        exit
    })
}
