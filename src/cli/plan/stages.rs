//! Running the stages. Paths are checked first, so that no search is spent on a run that is bound
//! to fail.

use std::io::ErrorKind;

use puzzlepipe_api::emitted::Destination;
use puzzlepipe_api::{Run, RunError, interrupted};
use puzzlepipe_engine::Error;
use puzzlepipe_stages::Numbers;

use super::Plan;
use crate::cli::app::App;
use crate::disk::{check_folder, check_writable};

/// How far the stages came.
pub(super) enum Ending {
    /// Every stage ran to its end.
    Finished,
    /// A signal came before all inputs were known.
    WhileReading,
    /// A signal came later, or an input could not be read and the slow stages were left out.
    Early,
    Failed(RunError),
}

fn check_outputs(plan: &Plan, app: &App) -> Result<(), RunError> {
    plan.reports.check_paths(app)?;
    if let Some(baseline) = plan
        .project
        .baseline
        .as_ref()
        .filter(|_| plan.updates_baseline)
    {
        check_writable(baseline)?;
    }
    for destination in plan
        .project
        .pipeline
        .destinations()
        .into_iter()
        .filter(|_| plan.writes())
    {
        match destination {
            Destination::File(path) => check_writable(&path)?,
            Destination::Pattern { folder, .. } => check_folder(&folder)?,
        }
    }
    Ok(())
}

/// A note for a path that is missing because it was meant as the number of a level.
fn level_note(failure: &RunError) -> Option<String> {
    let RunError::Io { path, source, .. } = failure else {
        return None;
    };
    let text = path
        .to_str()
        .filter(|_| source.kind() == ErrorKind::NotFound)?;
    let is_numbers = text.split(',').all(|item| item.parse::<Numbers>().is_ok());
    is_numbers.then(|| format!("note: to choose levels by number, write `--level {text}`"))
}

pub(super) fn run(plan: &Plan, app: &App) -> Result<(Run, Ending), Error> {
    check_outputs(plan, app)?;
    let pipeline = &plan.project.pipeline;
    let progress = app.terminal.progress();
    let context = pipeline.context(&app.disk, &progress);
    app.start_threads(plan.project.jobs, pipeline.memory_cap(&app.disk))?;
    let mut run = pipeline.start(&app.disk);

    let read = pipeline.read(&mut run, context);
    if interrupted() {
        return Ok((run, Ending::WhileReading));
    }
    plan.reports.check_packs(context, app)?;
    if let Err(failure) = read {
        return Ok((run, Ending::Failed(failure)));
    }
    run.remarks.extend(plan.notes.for_packs(&run.packs));
    run.remarks
        .extend(run.failures.iter().filter_map(level_note));

    let has_finished = if run.failures.is_empty() {
        pipeline.process(&mut run, context).map(|()| true)
    } else {
        pipeline.process_quickly(&mut run, context)
    };
    let ending = match has_finished {
        _ if interrupted() => Ending::Early,
        Ok(true) => Ending::Finished,
        Ok(false) => Ending::Early,
        Err(failure) => Ending::Failed(failure),
    };
    Ok((run, ending))
}
