//! Running a job on the command line, writing its files and printing its reports.

use std::io::{self, Write};

use clap::parser::ValueSource;
use puzzlepipe_api::{Ending, Run, RunError};
use puzzlepipe_engine::job::{Finished, Mode};
use puzzlepipe_engine::report::{Form, Report, Show, Style};
use puzzlepipe_engine::{Error, Job};

use super::app::App;
use super::{notes, since};
use crate::disk::{Purpose, Transaction, stdout};
use crate::exit::Exit;
use crate::shutdown::{Phase, Watched};

/// How a command shows its reports.
#[derive(Clone, Copy, Default)]
pub(super) struct Display {
    pub show: Show,
    /// Whether every diagnostic is shown.
    pub is_unfolded: bool,
    /// Whether standard output is for something else, so that reports go to standard error.
    pub is_stdout_taken: bool,
}

/// The long flags on the command line, without their `--`.
fn given_flags(app: &App) -> Vec<String> {
    let ids = app.matches.ids().map(clap::Id::as_str);
    let given = ids.filter(|id| app.matches.value_source(id) == Some(ValueSource::CommandLine));
    // The flags of stages and plugins have a prefix.
    given
        .filter_map(|id| Some(id.rsplit(':').next()?.replace('_', "-")))
        .collect()
}

/// Runs `job` on the disk, with a progress bar.
pub(super) fn run<'a>(job: &mut Job, app: &'a App) -> Result<Finished<'a>, Error> {
    if let Some(fallback) = &app.watch_cache {
        app.disk.trust().allow(Purpose::Caching, fallback);
        job.cache = job.any_cache().or(Some(fallback.clone()));
    }
    let since = app.matches.try_get_one::<String>("since").ok().flatten();
    let revision = since.map(|name| since::open(name, &app.disk)).transpose()?;
    let mut finished =
        puzzlepipe_engine::run(job, &app.registry, &app.disk, &app.terminal.progress())?;
    let mut notes = notes::about_flags(job, &finished.run, &finished.registry, app);
    if let Some(revision) = revision {
        let hidden = since::hide_old(&mut finished.run.packs, &revision, &finished.registry);
        notes.extend((hidden > 0).then(|| {
            format!(
                "note: `--since` hides {} of unchanged levels",
                puzzlepipe_api::text::count(hidden, "diagnostic")
            )
        }));
    }
    finished.run.remarks.splice(..0, notes);
    Ok(finished)
}

impl Display {
    /// For a command whose standard output is taken.
    pub const ASIDE: Self = Self {
        show: Show::Diagnostics,
        is_unfolded: false,
        is_stdout_taken: true,
    };

    pub fn unfolded(is_unfolded: bool) -> Self {
        Self {
            is_unfolded,
            ..Self::default()
        }
    }

    /// Runs `job`, writes its files and reports, and prints the other reports.
    pub fn carry_out(self, mut job: Job, app: &App) -> Result<Exit, Error> {
        let finished = run(&mut job, app)?;
        self.present(&job, finished, app, |_| Ok(()))
    }

    /// Writes the files and reports of a job that has run. Once its files are written, `announce` may say so.
    pub fn present(
        mut self,
        job: &Job,
        finished: Finished,
        app: &App,
        announce: impl FnOnce(&Run) -> Result<(), RunError>,
    ) -> Result<Exit, Error> {
        let _phase = Phase::reporting();
        let run = &finished.run;
        let mut paths = run
            .planned
            .iter()
            .map(|(path, _)| path)
            .chain(run.files.iter().map(|file| &file.path));
        self.is_stdout_taken |= paths.any(|path| *path == *"-");
        let mut report = finished.report();
        let exit = self.write(job, run, &mut report, app).and_then(|()| {
            if report.summary.is_complete() {
                announce(run)?;
            }
            let is_brief = matches!(run.ending, Ending::Failed(_)) || run.packs.is_empty();
            self.print(&printed_forms(job), &report, is_brief, app)
        });
        app.terminal.pass_on(run);
        // The process is about to end, and freeing a million levels one by one takes a while.
        if app.watch_cache.is_none() {
            std::mem::forget(finished.run);
        }
        Ok(exit?)
    }

    /// Writes the files of `run` and its reports together. After a signal, it writes only the reports.
    fn write(self, job: &Job, run: &Run, report: &mut Report, app: &App) -> Result<(), RunError> {
        if matches!(run.ending, Ending::InterruptedWhileReading) {
            return Ok(());
        }
        let written = self.save(
            job,
            Some(run).filter(|_| job.mode == Mode::Write),
            report,
            app,
        );
        // Other runs need not wait for whoever reads the printed report.
        app.disk.unlock();
        if let Err(RunError::Interrupted) = written {
            report.interrupt();
            return self.save(job, None, report, app);
        }
        written
    }

    /// Writes the reports of `job` that go to files, and with them the files of `run`.
    pub fn save(
        self,
        job: &Job,
        run: Option<&Run>,
        report: &Report,
        app: &App,
    ) -> Result<(), RunError> {
        let given_flags = given_flags(app);
        let style = Style {
            show: self.show,
            unfolded: self.is_unfolded,
            given_flags: &given_flags,
            known_flags: app.known_flags,
            ..Style::default()
        };
        let mut transaction = Transaction::new(&app.disk);
        if let Some(run) = run {
            transaction.emit(run)?;
        }
        transaction.reports(job, report, style)?;
        transaction.commit()
    }

    /// Prints `report` in these forms, and then its failures, and returns the exit code. If
    /// `is_brief`, the text report is left out.
    pub fn print(
        self,
        forms: &[Form],
        report: &Report,
        is_brief: bool,
        app: &App,
    ) -> Result<Exit, RunError> {
        let _phase = Phase::reporting();
        let terminal = app.terminal;
        let style = Style {
            show: self.show,
            colour: if self.is_stdout_taken {
                terminal.colour_err
            } else {
                terminal.colour_out
            },
            unfolded: self.is_unfolded,
            quiet: terminal.is_quiet,
            columns: terminal.columns(),
            hides_failures: true,
            given_flags: &given_flags(app),
            known_flags: app.known_flags,
        };
        if forms.is_empty() && !is_brief {
            terminal.remark(report.headline());
        }
        let has_diagnostics = report
            .packs
            .iter()
            .any(|pack| pack.all_diagnostics().next().is_some());
        let has_text = !is_brief && (has_diagnostics || !self.is_stdout_taken);
        for &form in forms.iter().filter(|&&form| form != Form::Text || has_text) {
            if self.is_stdout_taken {
                let mut err = io::BufWriter::new(Watched(io::stderr().lock()));
                _ = report
                    .write(form, style, &mut err)
                    .and_then(|()| err.flush());
            } else {
                stdout::write(|out| report.write(form, style, out))?;
            }
        }
        for failure in &report.failures {
            terminal.error(&failure.message);
        }
        Ok(Exit::of(report))
    }
}

/// The forms of the reports that go to no file, each once.
pub(super) fn printed_forms(job: &Job) -> Vec<Form> {
    let mut forms = Vec::new();
    for report in job.reports.iter().filter(|report| report.file().is_none()) {
        if !forms.contains(&report.format) {
            forms.push(report.format);
        }
    }
    forms
}

/// Prints the diagnostics of `report`, if it has any, on standard error.
pub(super) fn print_aside(report: &Report, app: &App) -> Result<Exit, RunError> {
    Display::ASIDE.print(&[Form::Text], report, false, app)
}
