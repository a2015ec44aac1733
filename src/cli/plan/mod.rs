//! Running a pipeline to its end: check the paths, run the stages, judge, then write everything at
//! once.

mod commit;
mod judge;
mod stages;

use std::path::PathBuf;

use puzzlepipe_engine::Error;
use puzzlepipe_engine::baseline::Baseline;

use super::app::App;
use super::flags::Judging;
use super::notes::Notes;
use super::project::Project;
use super::reports::Reports;
use crate::exit::Exit;
use crate::patience::Phase;

/// A pipeline, and what is to be done with its results.
pub(super) struct Plan<'a> {
    pub project: Project<'a>,
    pub reports: Reports,
    pub notes: Notes,
    updates_baseline: bool,
    /// Compare emitted files with those on disk, and write none.
    pub only_compares: bool,
    /// If set, warn of files that look like outputs and come from no input, other than these.
    pub stale_but_for: Option<Vec<PathBuf>>,
    /// Some levels are left out, so the baseline keeps what it says of their packs.
    pub is_partial: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        mut project: Project<'a>,
        judging: &Judging,
        reports: Reports,
        notes: Notes,
    ) -> Result<Self, Error> {
        project.judge_by(judging)?;
        project.pipeline.settings.force = reports.force;
        Ok(Self {
            project,
            reports,
            notes,
            updates_baseline: judging.update_baseline,
            only_compares: false,
            stale_but_for: None,
            is_partial: false,
        })
    }

    /// Whether a run that goes well writes its packs.
    fn writes(&self) -> bool {
        !self.only_compares && self.project.pipeline.settings.shard.is_none()
    }

    fn read_baseline(&self, app: &App) -> Result<Option<Baseline>, Error> {
        let Some(path) = &self.project.baseline else {
            return Ok(None);
        };
        Ok(Some(Baseline::read(
            path,
            self.updates_baseline,
            &app.disk,
        )?))
    }

    pub fn carry_out(mut self, app: &App) -> Result<Exit, Error> {
        let settings = &mut self.project.pipeline.settings;
        settings.cache = settings.cache.take().or(app.watch_cache.clone());
        let baseline = self.read_baseline(app)?;
        let (mut run, ending) = stages::run(&self, app)?;
        let _phase = Phase::reporting();
        let mut paths = run
            .origins
            .keys()
            .chain(run.files.iter().map(|file| &file.path));
        self.reports.is_stdout_taken |= paths.any(|path| *path == *"-");
        let verdict = judge::judge(&self, &mut run, &ending, baseline, app)?;
        let exit = commit::commit(&self, &run, &ending, verdict, app);
        app.terminal.pass_on(&run);
        // The process is about to end, and freeing a million levels one by one takes a while.
        if app.watch_cache.is_none() {
            std::mem::forget(run);
        }
        Ok(exit?)
    }
}
