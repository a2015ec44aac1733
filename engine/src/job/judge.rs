//! Applies severities and the baseline, and then chooses the files to write.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::{Access, Context, Pack, PendingFile, Product, Run, RunError, Source};
use puzzlepipe_stages::Pick;

use super::{Job, Mode, Pipeline, ReportTarget, StageTable};
use crate::baseline::Baseline;
use crate::outputs;

/// Reads the baseline again, since another run may have changed it, and adds what `run` has found.
fn update_baseline(
    path: &Path,
    job: &Job,
    run: &mut Run,
    context: Context,
) -> Result<Baseline, RunError> {
    context.host.forget_input(path);
    let mut baseline = Baseline::read(path, true, context.host)?;
    if job.stages.iter().any(StageTable::is::<Pick>) {
        // The entries of the levels that were not picked must be kept.
        run.suppressed += baseline.suppress(&mut run.packs, context).count;
    } else {
        baseline.forget(&run.packs, context.host);
    }
    baseline.add(&run.packs, context.host);
    Ok(baseline)
}

/// Adds warnings about files that are no packs, unless those are turned off.
fn add_stale(mut stale: Vec<Pack>, job: &Job, run: &mut Run) {
    job.apply_severities(&mut stale);
    run.packs
        .extend(stale.into_iter().filter(outputs::is_stale_entry));
}

fn suppress(baseline: &Baseline, job: &Job, pipeline: &Pipeline, run: &mut Run) {
    let suppressed = baseline.suppress(&mut run.packs, pipeline.context());
    run.suppressed += suppressed.count;
    if run.is_complete() && !job.updates_baseline && job.flags.shard.is_none() {
        let stale = suppressed.stale_entries(
            run,
            pipeline.provides(Product::ForeignCodes),
            pipeline.context(),
        );
        add_stale(Vec::from_iter(stale), job, run);
    }
}

/// Warns about files that match an output of the config but come from no input. A folder that is
/// named on the command line may hold anything, so it is not checked.
fn report_stale_outputs(job: &Job, pipeline: &Pipeline, run: &mut Run) {
    let of_config = pipeline
        .destinations()
        .filter(|(_, is_from_config)| *is_from_config);
    let destinations: Vec<_> = of_config.map(|(destination, _)| destination).collect();
    // The app reads no config, and is smaller without regular expressions.
    if cfg!(all(target_family = "wasm", not(feature = "configs"))) || destinations.is_empty() {
        return;
    }
    let host = pipeline.context().host;
    let schema = job.flags.base.join(super::SCHEMA_NAME);
    let others = job
        .reports
        .iter()
        .filter_map(ReportTarget::file)
        .chain([&*schema]);
    let others: Vec<PathBuf> = others.map(|path| host.resolve(path)).collect();
    let is_accounted_for =
        |path: &Path| host.is_input(path) || others.contains(&host.resolve(path));
    add_stale(
        outputs::stale_files(run, &destinations, is_accounted_for, pipeline.context()),
        job,
        run,
    );
}

/// Leaves in a complete `run` only the files that may be written, and adds their indexes.
fn choose_files(job: &Job, pipeline: &Pipeline, run: &mut Run) -> Result<(), RunError> {
    let context = pipeline.context();
    let host = context.host;
    let mut others: Vec<&Path> = job.saved_reports().map(|(_, path)| path).collect();
    others.extend(job.baseline.as_deref());
    outputs::check_distinct(&run.files, &others, host)?;
    let held_back = outputs::hold_back(run);
    if job.mode != Mode::Compare {
        outputs::report_held_back(&held_back, &mut run.packs);
    }
    if job.flags.shard.is_none() {
        outputs::add_indexes(run, context)?;
        outputs::check_distinct(&run.files, &others, host)?;
    } else if !std::mem::take(&mut run.files).is_empty() {
        run.remarks
            .push("note: a shard has only some of the levels, so it emits no files".to_owned());
    }
    if job.mode == Mode::Compare {
        outputs::report_out_of_date(run, host);
    }
    job.apply_severities(&mut run.packs);
    if job.flags.shard.is_none() {
        report_stale_outputs(job, pipeline, run);
    }
    match job.mode {
        Mode::Write => run
            .files
            .iter_mut()
            .find_map(|file| file.loss.take())
            .map_or(Ok(()), |loss| Err(RunError::Usage(loss)))?,
        Mode::Compare => run.files.clear(),
        Mode::Preview => {}
    }
    Ok(())
}

/// Checks the paths that the stages have produced, and locks the files that the run updates. If two
/// runs change one file, the second then sees the first one's change, and writes nothing.
fn claim_paths(job: &Job, run: &Run, context: Context) -> Result<(), RunError> {
    let mut shared = outputs::index_paths(run, context);
    shared.extend(
        run.files
            .iter()
            .filter(|file| file.is_update)
            .map(|file| file.path.clone()),
    );
    shared.extend(job.baseline.clone().filter(|_| job.updates_baseline));
    for path in run.files.iter().map(|file| &file.path).chain(&shared) {
        context.host.check_access(Access::Read(path))?;
    }
    if job.writes() {
        context.host.lock(&shared)?;
    }
    Ok(())
}

/// Leaves in `run` the diagnostics to report and the files to write.
pub(super) fn judge(
    job: &Job,
    pipeline: &Pipeline,
    mut baseline: Option<Baseline>,
    run: &mut Run,
) -> Result<(), RunError> {
    let context = pipeline.context();
    if run.is_complete() && pipeline.provides(Product::ForeignCodes) {
        run.warnings
            .extend(job.misspelt_codes(&run.packs, context.registry));
    }
    job.apply_severities(&mut run.packs);
    if !run.is_complete() {
        run.files.clear();
        baseline.inspect(|baseline| suppress(baseline, job, pipeline, run));
        return Ok(());
    }
    outputs::mark_updates(run, context.host);
    claim_paths(job, run, context)?;
    let updated = job
        .baseline
        .as_ref()
        .filter(|_| job.updates_baseline && job.writes());
    if let Some(path) = updated {
        baseline = Some(update_baseline(path, job, run, context)?);
    }
    if let Some(baseline) = &baseline {
        suppress(baseline, job, pipeline, run);
    }
    choose_files(job, pipeline, run)?;
    if let Some((path, baseline)) = updated.zip(baseline) {
        let mut file = PendingFile::new(path, baseline.bytes(), Arc::new(Source::new(path, "")));
        file.is_update = true;
        run.files.push(file);
    }
    Ok(())
}
