//! `diff`: compares two packs or folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::{Context, Level, Pack, Run, RunError, Severity, Source, interrupted};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::diff::{Diff, Form};
use puzzlepipe_engine::outputs::check_report_path;
use puzzlepipe_engine::report::Report;
use puzzlepipe_engine::report::text::Style;
use puzzlepipe_stages::Solve;

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Searching};
use crate::cli::project::{Project, WithoutPath};
use crate::cli::reports::Reports;
use crate::cli::values::listed;
use crate::disk::{Transaction, check_writable, stdout};
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The old pack or folder, or a config whose inputs name them. An empty file has no levels
    old: PathBuf,
    /// The new one
    new: PathBuf,
    /// Solve the puzzles that differ, and say how the shortest length changed
    #[arg(long)]
    solve: bool,
    /// The form of the diff
    #[arg(long, value_name = "FORM", default_value = "text", value_parser = listed::<Form>())]
    report: Form,
    /// Write the diff to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write it over a pack all the same
    #[arg(long)]
    force: bool,
    /// Draw every board that differs
    #[arg(long)]
    all: bool,
    /// Take the formats and reading options of this config
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    config: Option<PathBuf>,
    /// Refuse a config that runs programs
    #[arg(long, help_heading = "Reading")]
    no_exec: bool,
    /// The format of both, where it should not be told from the content
    #[arg(long, value_name = "FORMAT", help_heading = "Reading")]
    from: Option<String>,
    #[command(flatten)]
    searching: Searching,
}

impl Args {
    /// With `--config` or `--from`, a TOML file may be a pack in a format of the user's own.
    fn is_config(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| found == "toml")
            && self.config.is_none()
            && self.from.is_none()
    }

    fn project<'a>(&self, path: &Path, app: &'a App) -> Result<Project<'a>, Error> {
        let (paths, config) = if self.is_config(path) {
            (Vec::new(), Some(path.to_owned()))
        } else {
            (vec![path.to_owned()], self.config.clone())
        };
        let inputs = Inputs {
            paths,
            config,
            no_exec: self.no_exec,
            from: self.from.clone(),
        };
        Project::reading(
            &inputs,
            self.searching.settings(&app.options),
            WithoutPath::Refuse,
            app,
        )
    }
}

fn read(path: &Path, project: &Project, app: &App) -> Result<Run, RunError> {
    let mut run = project.pipeline.start(&app.disk);
    // That is what a tool gives for the side on which a folder does not exist yet.
    if path
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none())
    {
        return Ok(run);
    }
    project
        .pipeline
        .read(&mut run, project.pipeline.context(&app.disk, &()))?;
    if let Some(failure) = run.failures.pop() {
        return Err(failure);
    }
    // Likewise for a file.
    run.packs.retain(|pack| !pack.source.is_empty());
    Ok(run)
}

/// Reports what could not be read, and says whether that leaves anything to compare.
fn report_damage(run: &Run, app: &App) -> Result<bool, RunError> {
    let has_error = |pack: &&Pack| {
        pack.findings()
            .any(|(_, found)| found.severity == Severity::Error)
    };
    let damaged: Vec<Pack> = run.packs.iter().filter(has_error).cloned().collect();
    if !damaged.is_empty() {
        Reports::aside().print(&Report::new(&damaged, &app.registry, &app.disk), false, app)?;
    }
    Ok(damaged.iter().all(|pack| !pack.damaged))
}

/// A level, by its file and its number.
type LevelKey = (usize, u32);

fn key(pack: &Pack, level: &Level) -> LevelKey {
    (Arc::<Source>::as_ptr(&pack.source).addr(), level.index)
}

/// The levels, old and new, whose puzzles the other side lacks.
fn other_puzzles(diff: &Diff) -> HashSet<LevelKey> {
    let mut keys = HashSet::new();
    for pack in &diff.0 {
        for change in pack.changes.iter().filter(|change| change.is_of_puzzle()) {
            let sides = [pack.old.zip(change.old), pack.new.zip(change.new)];
            keys.extend(
                sides
                    .into_iter()
                    .flatten()
                    .map(|(pack, level)| key(pack, level)),
            );
        }
    }
    keys
}

fn solve(run: &mut Run, wanted: &HashSet<LevelKey>, context: Context) -> Result<(), RunError> {
    let is_wanted = |pack: &Pack, level: &Level| wanted.contains(&key(pack, level));
    context.with_threads(|| Solve::default().run_where(run, context, is_wanted))
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let output = args.output.as_deref().filter(|path| *path != "-");
    output.map(check_writable).transpose()?;
    let mut project = args.project(&args.new, app)?;
    project.pipeline.settings.force = args.force;

    app.start_threads(project.jobs, project.pipeline.memory_cap(&app.disk))?;
    let mut old = read(&args.old, &args.project(&args.old, app)?, app)?;
    let mut new = read(&args.new, &project, app)?;
    if let Some(path) = output {
        app.disk.check_no_input(path, "a report")?;
        check_report_path(path, project.pipeline.context(&app.disk, &()))?;
    }
    if [report_damage(&old, app)?, report_damage(&new, app)?].contains(&false) {
        return Err(Error::usage(
            "a pack could not be read, so nothing was compared",
        ));
    }
    let are_collections = [&args.old, &args.new]
        .iter()
        .all(|path| path.is_dir() || args.is_config(path));
    let are_files = old.packs.len() <= 1 && new.packs.len() <= 1 && !are_collections;
    let registry = &project.pipeline.registry;
    if args.solve {
        let wanted = other_puzzles(&Diff::new(&old.packs, &new.packs, are_files, registry));
        let progress = app.terminal.progress();
        let context = project.pipeline.context(&app.disk, &progress);
        solve(&mut old, &wanted, context)?;
        solve(&mut new, &wanted, context)?;
        app.terminal.pass_on(&new);
    }
    if interrupted() {
        return Err(RunError::Interrupted.into());
    }

    let diff = Diff::new(&old.packs, &new.packs, are_files, registry);
    let style = Style {
        colour: output.is_none() && app.terminal.colour_out,
        unfolded: args.all,
        quiet: app.terminal.is_quiet,
        ..Style::default()
    };
    match output {
        Some(path) => {
            let mut transaction = Transaction::new(&app.disk);
            transaction.report(path, |out| diff.write(args.report, style, out))?;
            transaction.commit()?;
        }
        None => stdout::write(|out| diff.write(args.report, style, out))?,
    }
    Ok(if diff.0.is_empty() {
        Exit::Clean
    } else {
        Exit::Errors
    })
}
