//! Running a pipeline to its end: judge the findings, write the files, make the reports.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use puzzlepipe_api::{Run, interrupted};

use super::args::{Judging, Reporting};
use super::terminal::remark;
use super::{App, Exit};
use crate::baseline::Baseline;
use crate::config::ReportTarget;
use crate::output::{self, Staged, is_stdout};
use crate::report::text::{Show, Style};
use crate::report::{Form, Report};
use crate::{Error, Pipeline};

/// What is to be done with a pipeline's results.
#[derive(Default)]
pub(super) struct Plan {
    pub reporting: Reporting,
    pub judging: Judging,
    /// The reports and the baseline that a config names.
    pub reports: Vec<ReportTarget>,
    pub baseline: Option<PathBuf>,
    pub show: Show,
    /// Compare emitted files with those on disk, and write nothing.
    pub check_only: bool,
    /// Standard output is for a pack, even if none comes.
    pub pack_to_stdout: bool,
}

impl Plan {
    /// The reports to make, each with its file or `-`. A form that is named on the command line takes the place
    /// of those that the config prints.
    fn reports(&self) -> Vec<(Form, &Path)> {
        let stdout = Path::new("-");
        let asked = self.reporting.report.is_some() || self.reporting.output.is_some();
        let configured =
            self.reports.iter().map(|report| (report.format, report.output.as_deref().unwrap_or(stdout)));
        let mut reports: Vec<_> =
            configured.filter(|(_, path)| if is_stdout(path) { !asked } else { !self.check_only }).collect();
        let is_for_people = |&(form, path): &(Form, &Path)| !is_stdout(path) || form == Form::Github;
        if asked || reports.iter().all(is_for_people) {
            reports.push((
                self.reporting.report.unwrap_or(Form::Text),
                self.reporting.output.as_deref().unwrap_or(stdout),
            ));
        }
        reports
    }

    /// Makes the reports, and gives the exit code.
    pub fn report(&self, report: &Report, app: &App) -> Result<Exit, Error> {
        let style = |colour| Style { show: self.show, colour, unfolded: self.reporting.all };
        let (printed, saved): (Vec<_>, Vec<_>) =
            self.reports().into_iter().partition(|(_, path)| is_stdout(path));
        let mut staged = Staged::new();
        saved
            .iter()
            .try_for_each(|&(form, path)| staged.add(path, |out| report.write(form, style(false), out)))?;
        staged.commit()?;
        if printed.is_empty() {
            remark(report.headline());
        }
        for (form, _) in printed {
            if !self.pack_to_stdout {
                output::to_stdout(|out| report.write(form, style(app.terminal.colour_out), out))?;
            } else if form != Form::Text || report.packs.iter().any(|pack| pack.findings().next().is_some()) {
                let mut err = io::BufWriter::new(io::stderr().lock());
                _ = report.write(form, style(app.terminal.colour_err), &mut err).and_then(|()| err.flush());
            }
        }
        Ok(match (report.summary.unread, report.summary.errors) {
            (0, 0) => Exit::Clean,
            (0, _) => Exit::Errors,
            _ => Exit::CouldNotRun,
        })
    }

    fn baseline(&self) -> Result<Option<Baseline>, Error> {
        match (self.judging.baseline.as_ref().or(self.baseline.as_ref()), self.judging.update_baseline) {
            (None, true) => {
                Err(Error::usage("`--update-baseline` needs `--baseline FILE`, or `baseline` in the config"))
            }
            (path, updating) => Ok(path.map(|path| Baseline::read(path, updating)).transpose()?),
        }
    }

    /// Writes the emitted files, and the baseline if it is being updated.
    fn write_files(&self, run: &Run, baseline: Option<&mut Baseline>) -> Result<(), Error> {
        let updated = baseline
            .filter(|_| self.judging.update_baseline)
            .map(|baseline| (baseline.path.clone(), baseline.update(&run.packs)));
        let reports = self.reports().into_iter().map(|(_, path)| path).filter(|path| !is_stdout(path));
        let others: Vec<&Path> = reports.chain(updated.iter().map(|(path, _)| &**path)).collect();
        output::check_distinct(&run.files, others.iter().copied())?;
        let is_input = |path: &&&Path| {
            path.exists()
                && run.packs.iter().any(|pack| {
                    output::resolved(pack.source.path()) == output::resolved(path) && !pack.levels.is_empty()
                })
        };
        if let Some(path) = others.iter().find(is_input) {
            return Err(Error::usage(format!(
                "{} is a pack, and a report would replace it; nothing was written",
                path.display()
            )));
        }
        if self.check_only || interrupted() || !run.failures.is_empty() {
            return Ok(());
        }
        if self.judging.shard.is_some() {
            run.files
                .first()
                .inspect(|_| remark("note: a shard has only some of the levels, so it emits no files"));
            return Ok(());
        }
        let emitted = run.files.iter().map(|file| (&*file.path, &*file.bytes));
        Ok(output::write_all(emitted.chain(updated.iter().map(|(path, bytes)| (&**path, &**bytes))))?)
    }

    pub fn carry_out(mut self, mut pipeline: Pipeline, app: &App) -> Result<Exit, Error> {
        for (code, setting) in &self.judging.severity {
            let known = app
                .registry
                .code(code)
                .map(|code| code.name)
                .or_else(|message| if pipeline.has("exec") { Ok(code) } else { Err(message) });
            pipeline.policy.severities.insert(known.map_err(Error::usage)?.to_owned(), *setting);
        }
        pipeline.policy.deny_warnings |= self.judging.deny.is_some();
        let mut baseline = self.baseline()?;

        let mut run = app.in_pool(|| pipeline.run_stages(&app.terminal.progress()))?;
        if self.check_only {
            output::report_out_of_date(&mut run);
        }
        pipeline.policy.apply(&mut run.packs);
        self.write_files(&run, baseline.as_mut())?;
        self.pack_to_stdout |= run.files.iter().any(|file| is_stdout(&file.path));
        let shard = self.judging.shard;
        let baselined = baseline.map_or(0, |baseline| {
            baseline.excuse(&mut run.packs, shard.is_none_or(|shard| shard.index == 1))
        });

        let mut report = Report { shard, ..Report::new(&run.packs, app.registry) };
        (report.summary.baselined, report.summary.unread, report.summary.interrupted) =
            (baselined, run.failures.len(), interrupted());
        let exit = if run.packs.is_empty() && !run.failures.is_empty() {
            Ok(Exit::CouldNotRun)
        } else {
            self.report(&report, app)
        };
        run.remarks.iter().for_each(remark);
        run.failures.drain(..).for_each(|failure| app.terminal.complain(&failure.into()));
        // The process is about to end, and freeing a million levels one by one takes a while.
        std::mem::forget(run);
        exit
    }
}
