//! Which reports a command makes, and where they go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use puzzlepipe_api::{Context, RunError};
use puzzlepipe_engine::config::ReportTarget;
use puzzlepipe_engine::outputs::{check_distinct, check_report_path};
use puzzlepipe_engine::report::text::{Show, Style};
use puzzlepipe_engine::report::{Form, Report};

use super::app::App;
use super::flags::Reporting;
use crate::disk::{Transaction, check_writable, stdout};
use crate::exit::Exit;
use crate::patience::{Phase, Watched};

pub(super) struct Reports {
    saved: Vec<(Form, PathBuf)>,
    printed: Vec<Form>,
    is_unfolded: bool,
    pub force: bool,
    pub show: Show,
    /// Standard output is for something else, so reports go to standard error.
    pub is_stdout_taken: bool,
}

impl Reports {
    /// The reports of the flags and of a config. A form that a flag names takes the place of those
    /// that the config prints.
    pub fn new(flags: &Reporting, configured: Vec<ReportTarget>) -> Self {
        let is_asked = flags.report.is_some() || flags.output.is_some();
        let mut reports = Self {
            saved: Vec::new(),
            printed: Vec::new(),
            is_unfolded: flags.all,
            force: flags.force,
            show: Show::Diagnostics,
            is_stdout_taken: false,
        };
        for target in configured {
            reports.add(target.format, target.output);
        }
        if is_asked {
            reports.printed.clear();
        }
        for (form, path) in &flags.also {
            reports.add(*form, Some(path.clone()));
        }
        // Annotations are for the job's page, and leave room for the text in its log.
        if is_asked || reports.printed.iter().all(|form| *form == Form::Github) {
            reports.add(flags.report.unwrap_or(Form::Text), flags.output.clone());
        }
        reports
    }

    /// The text report on standard error, for a command whose standard output is taken.
    pub fn aside() -> Self {
        Self {
            is_stdout_taken: true,
            ..Self::new(&Reporting::default(), Vec::new())
        }
    }

    fn add(&mut self, form: Form, path: Option<PathBuf>) {
        match path.filter(|path| *path != *"-") {
            Some(path) => self.saved.push((form, path)),
            None if self.printed.contains(&form) => {}
            None => self.printed.push(form),
        }
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.saved.iter().map(|(_, path)| &**path).collect()
    }

    /// Fails if a report could not be written, or would replace a file that has been read so far.
    pub fn check_paths(&self, app: &App) -> Result<(), RunError> {
        for path in self.paths() {
            app.disk.check_no_input(path, "a report")?;
            check_writable(path)?;
        }
        check_distinct(&[], &self.paths(), &app.disk)
    }

    /// The same once all inputs are known, when it also fails if a report would replace any other pack.
    pub fn check_packs(&self, context: Context, app: &App) -> Result<(), RunError> {
        self.check_paths(app)?;
        self.paths()
            .into_iter()
            .try_for_each(|path| check_report_path(path, context))
    }

    /// Adds those that go to files.
    pub fn save<'a>(
        &'a self,
        report: &'a Report,
        app: &'a App,
        transaction: &mut Transaction<'a>,
    ) -> Result<(), RunError> {
        let style = Style {
            show: self.show,
            unfolded: self.is_unfolded,
            given_flags: &app.given_flags,
            ..Style::default()
        };
        for (form, path) in &self.saved {
            transaction.report(path, move |out| report.write(*form, style, out))?;
        }
        Ok(())
    }

    /// Prints the others and the run's failures, and gives the exit code. If `is_brief`, no text
    /// report stands before the failures.
    pub fn print(&self, report: &Report, is_brief: bool, app: &App) -> Result<Exit, RunError> {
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
            given_flags: &app.given_flags,
        };
        if self.printed.is_empty() && !is_brief {
            terminal.remark(report.headline());
        }
        let has_diagnostics = report
            .packs
            .iter()
            .any(|pack| pack.findings().next().is_some());
        let has_text = !is_brief && (has_diagnostics || !self.is_stdout_taken);
        for &form in self
            .printed
            .iter()
            .filter(|&&form| form != Form::Text || has_text)
        {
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
        Ok(if !report.summary.is_complete() {
            Exit::CouldNotRun
        } else if report.summary.errors > 0 {
            Exit::Errors
        } else {
            Exit::Clean
        })
    }

    /// Saves and prints them, for a command that writes nothing else.
    pub fn make(&self, report: &Report, app: &App) -> Result<Exit, RunError> {
        let _phase = Phase::reporting();
        let mut transaction = Transaction::new(&app.disk);
        self.save(report, app, &mut transaction)?;
        transaction.commit()?;
        self.print(report, false, app)
    }
}
