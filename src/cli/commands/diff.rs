//! `diff`: compares two packs or folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::{
    Access, Context, Fingerprint, Host, Input, Outcome, Pack, PathKind, Puzzle, Run, RunError,
    Severity, Source,
};
use puzzlepipe_engine::diff::{Diff, Form};
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::outputs::check_report_path;
use puzzlepipe_engine::report::{Report, Style};
use puzzlepipe_engine::{Error, Job};
use puzzlepipe_stages::Solve;
use serde_json::json;

use crate::cli::app::App;
use crate::cli::flags::{ReadFlags, Searching};
use crate::cli::reports::print_aside;
use crate::cli::values::listed;
use crate::disk::{Purpose, Revision, Transaction, stdout};
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The old pack or folder, or a config whose inputs name them. REVISION:PATH is that of a git
    /// revision, such as main:packs. An empty file has no levels
    old: PathBuf,
    /// The new pack, folder or config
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
    /// Let the output file replace a pack
    #[arg(long)]
    force: bool,
    /// Draw every board that differs
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    searching: Searching,
}

/// The old or the new side.
struct Side {
    /// The job that read this side.
    job: Job,
    run: Run,
    /// Whether this side is a folder or a config.
    is_collection: bool,
}

impl Args {
    /// With `--config` or `--from`, a TOML file may be a pack in a format of the user's own.
    fn is_config(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| found == "toml")
            && self.reading.config.is_none()
            && self.reading.from.is_none()
    }

    fn read(&self, operand: &Path, app: &App) -> Result<Side, Error> {
        let revision = Revision::named(operand, &app.disk)?;
        let (host, path): (&dyn Host, _) = match &revision {
            Some(revision) => (revision, revision.path()),
            None => (&app.disk, operand.to_owned()),
        };
        let is_absent = revision
            .as_ref()
            .is_some_and(|revision| !revision.has_named());
        let is_config = self.is_config(&path) && !is_absent;
        let mut job = if is_config {
            self.reading.job_on(host, &[], Some(path.clone()), app)?
        } else {
            self.reading
                .job_on(host, std::slice::from_ref(&path), None, app)?
        };
        self.searching.apply(&mut job, app);
        job.flags.force = self.force;
        // A diff lists every change, even one whose diagnostics the baseline suppresses.
        job.baseline = None;
        job.severities.clear();
        job.deny = None;
        // Diff tools pass an empty folder for the side on which a folder does not exist yet.
        let is_empty_folder = operand
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
        if revision.is_some() {
            // A revision's config has no real folder for a cache.
            job.cache = None;
        }
        let mut run = Run::default();
        if !is_absent && !is_empty_folder {
            run = puzzlepipe_engine::run(&job, &app.registry, host, &())?.completed()?;
        }
        // Diff tools also pass an empty file for the side on which a file does not exist.
        run.packs.retain(|pack| !pack.source.is_empty());
        let is_collection = is_config || matches!(host.kind(&path), Ok(PathKind::Folder));
        Ok(Side {
            job,
            run,
            is_collection,
        })
    }
}

/// Reports what could not be read, and returns whether the packs can still be compared.
fn report_damage(run: &Run, app: &App) -> Result<bool, RunError> {
    let has_error = |pack: &&Pack| {
        pack.all_diagnostics()
            .any(|(_, found)| found.severity == Severity::Error)
    };
    let damaged: Vec<Pack> = run.packs.iter().filter(has_error).cloned().collect();
    if !damaged.is_empty() {
        print_aside(&Report::new(&damaged, &app.registry, &app.disk), app)?;
    }
    Ok(damaged.iter().all(|pack| !pack.damaged))
}

/// The puzzles, old and new, that the other side lacks.
fn other_puzzles(diff: &Diff) -> Vec<Puzzle> {
    let changes = diff
        .0
        .iter()
        .flat_map(|pack| &pack.changes)
        .filter(|change| change.is_of_puzzle());
    let levels = changes
        .flat_map(|change| [change.old, change.new])
        .flatten();
    levels
        .filter(|level| !level.has_unknown_rule)
        .filter_map(|level| level.puzzle.clone())
        .collect()
}

/// Solves `puzzles` within the budget, and with the cache, of the job that has read them.
fn solve(
    puzzles: &[Puzzle],
    reading: &Job,
    app: &App,
) -> Result<HashMap<Fingerprint, Box<Outcome>>, Error> {
    let as_pack = |puzzles: &[Puzzle]| {
        let levels: Vec<_> = puzzles
            .iter()
            .map(|puzzle| json!({"puzzle": puzzle.to_json()}))
            .collect();
        let model = json!({"version": 1, "game": puzzles[0].game().name, "levels": levels});
        Input::Source(Arc::new(Source::new("changed", model.to_string())))
    };
    let packs = puzzles
        .chunk_by(|one, next| one.game().name == next.game().name)
        .map(as_pack);
    let job = reading
        .clone()
        .with_inputs(packs.collect(), &app.disk)
        .reading_as("json")
        .then(StageTable::of::<Solve>());
    let run = puzzlepipe_engine::run(&job, &app.registry, &app.disk, &app.terminal.progress())?
        .completed()?;
    app.terminal.pass_on(&run);
    let solved = puzzles
        .iter()
        .zip(run.packs.into_iter().flat_map(|pack| pack.levels));
    Ok(solved
        .filter_map(|(puzzle, level)| Some((puzzle.fingerprint(), level.outcome?)))
        .collect())
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let output = args.output.as_deref().filter(|path| *path != "-");
    if let Some(path) = output {
        app.disk.trust().allow(Purpose::Writing, path);
        app.disk.check_access(Access::Write(path))?;
    }
    let (old, new) = (args.read(&args.old, app)?, args.read(&args.new, app)?);
    let are_collections = old.is_collection && new.is_collection;
    let (mut old, mut new, job) = (old.run, new.run, new.job);
    let registry = &job.registry(&app.registry)?;
    if let Some(path) = output {
        check_report_path(path, Context::new(registry, &job.flags, &app.disk))?;
    }
    if [report_damage(&old, app)?, report_damage(&new, app)?].contains(&false) {
        return Err(Error::usage(
            "a pack could not be read, so nothing was compared",
        ));
    }

    let are_files = old.packs.len() <= 1 && new.packs.len() <= 1 && !are_collections;
    let changed = args
        .solve
        .then(|| other_puzzles(&Diff::new(&old.packs, &new.packs, are_files, registry)));
    if let Some(changed) = changed.filter(|changed| !changed.is_empty()) {
        let outcomes = solve(&changed, &job, app)?;
        for level in old
            .packs
            .iter_mut()
            .chain(&mut new.packs)
            .flat_map(|pack| &mut pack.levels)
        {
            level.outcome = level
                .puzzle
                .as_ref()
                .and_then(|puzzle| outcomes.get(&puzzle.fingerprint()))
                .cloned();
        }
    }
    if app.disk.cancel().is_interrupted() {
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
