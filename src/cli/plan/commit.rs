//! Writing a run's packs, indexes, baseline and reports together.

use puzzlepipe_api::{Run, RunError, interrupted};
use puzzlepipe_engine::baseline::Baseline;
use puzzlepipe_engine::report::{Failure, Report};

use super::Plan;
use super::judge::Verdict;
use super::stages::Ending;
use crate::cli::app::App;
use crate::disk::Transaction;
use crate::exit::Exit;

fn report<'a>(
    plan: &Plan,
    run: &'a Run,
    ending: &Ending,
    verdict: &Verdict,
    app: &'a App,
) -> Report<'a> {
    let pipeline = &plan.project.pipeline;
    let mut report = Report::new(&run.packs, &app.registry, &app.disk);
    report.summary.baselined = verdict.excused;
    report.summary.unread = run.failures.len();
    report.summary.unfinished = !matches!(ending, Ending::Finished);
    report.failures = run.failures.iter().map(Failure::from).collect();
    if let Ending::Failed(failure) = ending {
        report.failures.push(failure.into());
    }
    let recipe = || pipeline.recipe(verdict.baseline.as_ref().map(Baseline::digest));
    report.shard = pipeline.settings.shard.map(|shard| (shard, recipe()));
    report
}

fn write_all(
    plan: &Plan,
    run: &Run,
    report: &Report,
    verdict: &Verdict,
    app: &App,
) -> Result<(), RunError> {
    if interrupted() {
        return Err(RunError::Interrupted);
    }
    let updated = verdict
        .baseline
        .as_ref()
        .filter(|_| verdict.is_baseline_updated);
    let baseline = updated.map(|baseline| (baseline.path(), baseline.bytes()));
    let mut transaction = Transaction::new(&app.disk);
    transaction.emit(run, plan.project.pipeline.context(&app.disk, &()))?;
    if let Some((path, bytes)) = &baseline {
        transaction.update(path, bytes)?;
    }
    plan.reports.save(report, app, &mut transaction)?;
    transaction.commit()
}

pub(super) fn commit(
    plan: &Plan,
    run: &Run,
    ending: &Ending,
    verdict: Verdict,
    app: &App,
) -> Result<Exit, RunError> {
    let mut report = report(plan, run, ending, &verdict, app);
    let written = write_all(plan, run, &report, &verdict, app);
    // Other runs need not wait for whoever reads the printed report.
    drop(verdict);
    if let Err(RunError::Interrupted) = written {
        report.interrupt();
        // Before all inputs are known, nobody can say that a report would not replace one.
        if !matches!(ending, Ending::WhileReading) {
            let mut transaction = Transaction::new(&app.disk);
            plan.reports.save(&report, app, &mut transaction)?;
            transaction.commit()?;
        }
    } else {
        written?;
    }
    let is_brief = matches!(ending, Ending::Failed(_)) || run.packs.is_empty();
    plan.reports.print(&report, is_brief, app)
}
