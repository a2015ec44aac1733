//! `fix`: mends solutions and pars where they stand, and changes no other byte.

mod diff;

use std::path::PathBuf;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Context, Level, Mend, Pack, Run, RunError, Stage, codes, interrupted};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::baseline::Baseline;
use puzzlepipe_engine::fix::{Goals, Mended, Unmended, format_of};
use puzzlepipe_engine::report::Report;
use puzzlepipe_stages::{Parse, PruneCheck, Reader, Solve, Validate, Verify};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Reporting, Searching};
use crate::cli::notes::Notes;
use crate::cli::pick::{Pick, Picked};
use crate::cli::project::{Project, WithoutPath};
use crate::cli::reports::Reports;
use crate::disk::{Transaction, check_writable, stdout};
use crate::exit::Exit;
use crate::patience::Phase;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Also take shorter solutions and pars
    #[arg(long)]
    shorten: bool,
    /// Also add missing solutions and pars
    #[arg(long)]
    fill: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    searching: Searching,
}

/// One run of the command, once its packs are read.
struct Fix<'a> {
    args: &'a Args,
    goals: Goals,
    picked: Picked,
    readers: &'a [Parse],
    context: Context<'a>,
    app: &'a App,
}

/// What is to be written and said.
#[derive(Default)]
struct Changes {
    files: Vec<(PathBuf, Vec<u8>)>,
    levels: usize,
    /// The diff, or a line for each level.
    text: String,
}

impl Fix<'_> {
    fn search(&self, run: &mut Run) -> Result<(), RunError> {
        PruneCheck::default().run(run, self.context)?;
        Solve::default().run_where(run, self.context, |pack, level| {
            let needs_search = |format| self.goals.need_search(level, format);
            self.picked.has(level)
                && format_of(pack, self.context.registry).is_some_and(needs_search)
        })
    }

    fn mend(&self, pack: &Pack) -> Result<Option<Mended>, Unmended> {
        let Some(format) = format_of(pack, self.context.registry) else {
            return Ok(None);
        };
        let mend_level = |level: &Level| {
            if self.picked.has(level) {
                self.goals.mend(level, format)
            } else {
                Mend::default()
            }
        };
        let mends: Vec<Mend> = pack.levels.iter().map(mend_level).collect();
        // A config may read its packs with several sets of options, and one of them has read this
        // pack.
        let mut mended = Ok(None);
        for parse in self.readers {
            let reader = Reader {
                format: Some(format.info().name),
                ..parse.reader(self.context)
            };
            mended = Mended::new(pack, &mends, format, &reader);
            if mended.is_ok() {
                break;
            }
        }
        let mended = mended?;
        if mended.is_some() && !self.args.diff && self.app.disk.has_changed(pack.source.path()) {
            return Err(Unmended::Changed);
        }
        Ok(mended)
    }

    /// Gives each pack of `run` its new values.
    fn mend_all(&self, run: &mut Run) -> Result<Changes, RunError> {
        let mut changes = Changes::default();
        for pack in &mut run.packs {
            let path = pack.source.path().to_owned();
            let mut room = run.memory.lease();
            let second_copy = pack.levels.iter().map(Level::footprint).sum();
            room.resize(second_copy).map_err(|_| RunError::Memory {
                action: "mend",
                path: path.clone(),
            })?;
            let mut mended = match self.mend(pack) {
                Ok(Some(mended)) => mended,
                Ok(None) => continue,
                Err(cause) => {
                    let error =
                        codes::NOT_WRITTEN.says(format!("the file was not mended: {cause}"));
                    pack.diagnostics.push(error.with_detail(cause.way_out()));
                    continue;
                }
            };
            if self.args.diff {
                changes.text += &diff::unified(&pack.source, &mended.edits);
            } else {
                check_writable(&path)?;
                changes.text += &mended.log.concat();
            }
            changes.levels += mended.log.len();
            changes.files.push((path, mended.bytes));
            for (new, old) in mended.pack.levels.iter_mut().zip(&mut pack.levels) {
                // It was played under the rule of the flags or the config, which the file does not
                // state.
                new.puzzle = old.puzzle.take();
                if let Some(outcome) = old.outcome.take() {
                    new.conclude(*outcome);
                }
            }
            *pack = mended.pack;
        }
        Ok(changes)
    }

    fn write(&self, changes: &Changes) -> Result<(), RunError> {
        let extent = format!(
            "{} in {}",
            count(changes.levels, "level"),
            count(changes.files.len(), "file")
        );
        if self.args.diff {
            stdout::print(&changes.text)?;
            self.app
                .terminal
                .remark(format!("{extent} would be mended"));
            return Ok(());
        }
        let mut transaction = Transaction::new(&self.app.disk);
        for (path, bytes) in &changes.files {
            transaction.update(path, bytes)?;
        }
        transaction.commit()?;
        if self.app.terminal.is_quiet {
            return Ok(());
        }
        stdout::print(&format!("{}Mended {extent}.\n", changes.text))
    }
}

fn fix(args: &Args, project: &Project, app: &App) -> Result<Exit, Error> {
    let pipeline = &project.pipeline;
    let baseline = project
        .baseline
        .as_ref()
        .map(|path| Baseline::read(path, false, &app.disk))
        .transpose()?;
    let progress = app.terminal.progress();
    let context = pipeline.context(&app.disk, &progress);
    let mut run = pipeline.start(&app.disk);
    pipeline.read(&mut run, context)?;
    if let Some(failure) = run.failures.pop() {
        return Err(failure.into());
    }
    run.remarks
        .extend(Notes::new(&args.searching, true, app).for_packs(&run.packs));
    let fix = Fix {
        args,
        goals: Goals {
            shorten: args.shorten,
            fill: args.fill,
        },
        picked: args.pick.among(&run.packs)?,
        readers: &project.readers,
        context,
        app,
    };
    fix.search(&mut run)?;
    let changes = fix.mend_all(&mut run)?;

    // What is left is judged as `check` would judge it.
    Validate::default().run(&mut run, context)?;
    fix.picked.keep(&mut run.packs);
    Verify::default().run(&mut run, context)?;
    pipeline.policy.apply(&mut run.packs);
    let excused = baseline.map_or(0, |baseline| baseline.excuse(&mut run.packs, context).count);
    if interrupted() {
        return Err(RunError::Interrupted.into());
    }

    let _phase = Phase::reporting();
    fix.write(&changes)?;
    let mut report = Report::new(&run.packs, &app.registry, &app.disk);
    report.summary.baselined = excused;
    let reports = if args.diff {
        Reports::aside()
    } else {
        Reports::new(&Reporting::default(), Vec::new())
    };
    let exit = reports.make(&report, app)?;
    app.terminal.pass_on(&run);
    Ok(if args.diff && changes.levels > 0 {
        Exit::Errors
    } else {
        exit
    })
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let settings = args.searching.settings(&app.options);
    let project = Project::reading(&args.inputs, settings, WithoutPath::FindConfig, app)?;
    let mut inputs = project.readers.iter().flat_map(|reader| &reader.inputs);
    if !args.diff && inputs.any(|path| *path == *"-" || crate::disk::is_stream(path)) {
        return Err(Error::usage(
            "`fix` edits files in place, so it can't take standard input or a pipe; `--diff` can",
        ));
    }
    let threads = app.start_threads(project.jobs, project.pipeline.memory_cap(&app.disk))?;
    threads.install(|| fix(&args, &project, app))
}
