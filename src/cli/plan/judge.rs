//! Applying severities and the baseline, and by them choosing the files to write.

use std::path::{Path, PathBuf};

use puzzlepipe_api::{Context, Host, Product, Run};
use puzzlepipe_engine::baseline::Baseline;
use puzzlepipe_engine::{Error, outputs};

use super::Plan;
use super::stages::Ending;
use crate::cli::app::App;
use crate::disk::FolderLocks;

#[derive(Default)]
pub(super) struct Verdict {
    pub baseline: Option<Baseline>,
    /// Whether the baseline has been given new entries.
    pub is_baseline_updated: bool,
    /// How many diagnostics it excused.
    pub excused: usize,
    /// Keeps other runs from the indexes and the baseline until these are written.
    _locks: Option<FolderLocks>,
}

/// Reads the baseline anew, since another run may have changed it meanwhile, and makes it excuse
/// what `run` has found. Gives it, and how many diagnostics it has excused already.
fn update_baseline(
    path: &Path,
    plan: &Plan,
    run: &mut Run,
    context: Context,
) -> Result<(Baseline, usize), Error> {
    context.host.pass_over(path);
    let mut baseline = Baseline::read(path, true, context.host)?;
    let mut excused = 0;
    if plan.is_partial {
        excused = baseline.excuse(&mut run.packs, context).count;
    } else {
        baseline.forget(&run.packs, context.host);
    }
    baseline.add(&run.packs, context.host);
    Ok((baseline, excused))
}

fn report_stale(plan: &Plan, but_for: &[PathBuf], run: &mut Run, context: Context, app: &App) {
    let others = plan
        .reports
        .paths()
        .into_iter()
        .chain(but_for.iter().map(|path| &**path));
    let others: Vec<_> = others.map(|path| app.disk.resolve(path)).collect();
    let is_accounted_for =
        |path: &Path| app.disk.is_input(path) || others.contains(&app.disk.resolve(path));
    let mut stale = outputs::stale_files(
        run,
        &plan.project.pipeline.destinations(),
        is_accounted_for,
        context,
    );
    plan.project.pipeline.policy.apply(&mut stale);
    stale.retain(outputs::is_stale_entry);
    run.packs.extend(stale);
}

/// Leaves in `run` the diagnostics to report and the files to write.
pub(super) fn judge(
    plan: &Plan,
    run: &mut Run,
    ending: &Ending,
    baseline: Option<Baseline>,
    app: &App,
) -> Result<Verdict, Error> {
    let pipeline = &plan.project.pipeline;
    let context = pipeline.context(&app.disk, &());
    let is_complete = matches!(ending, Ending::Finished) && run.failures.is_empty();
    if is_complete && pipeline.provides(Product::ForeignCodes) {
        run.warnings
            .extend(pipeline.policy.misspellings(&run.packs, &app.registry));
    }
    pipeline.policy.apply(&mut run.packs);

    let mut verdict = Verdict {
        baseline,
        ..Verdict::default()
    };
    if is_complete && plan.writes() {
        let updated = plan
            .project
            .baseline
            .as_deref()
            .filter(|_| plan.updates_baseline);
        let indexes = outputs::index_paths(run, context);
        verdict._locks = Some(FolderLocks::of(
            indexes.iter().map(|path| &**path).chain(updated),
        )?);
        if let Some(path) = updated {
            let (baseline, excused) = update_baseline(path, plan, run, context)?;
            verdict = Verdict {
                baseline: Some(baseline),
                is_baseline_updated: true,
                excused,
                ..verdict
            };
        }
    }
    if let Some(baseline) = &verdict.baseline {
        let excused = baseline.excuse(&mut run.packs, context);
        verdict.excused += excused.count;
        if is_complete && !verdict.is_baseline_updated && pipeline.settings.shard.is_none() {
            let ran_programs = pipeline.provides(Product::ForeignCodes);
            let mut stale = Vec::from_iter(excused.stale_entries(run, ran_programs, context));
            pipeline.policy.apply(&mut stale);
            run.packs
                .extend(stale.into_iter().filter(outputs::is_stale_entry));
        }
    }
    if !is_complete {
        run.files.clear();
        return Ok(verdict);
    }

    let mut others = plan.reports.paths();
    others.extend(plan.project.baseline.as_deref());
    outputs::check_distinct(&run.files, &others, &app.disk)?;
    let held_back = outputs::hold_back(run);
    if !plan.only_compares {
        outputs::report_held_back(&held_back, &mut run.packs);
    }
    if pipeline.settings.shard.is_none() {
        outputs::add_indexes(run, context)?;
        outputs::check_distinct(&run.files, &others, &app.disk)?;
    } else if !run.files.is_empty() {
        run.remarks
            .push("note: a shard has only some of the levels, so it emits no files".to_owned());
    }
    if plan.only_compares {
        outputs::report_out_of_date(run, &app.disk);
    }
    pipeline.policy.apply(&mut run.packs);
    if let Some(but_for) = &plan.stale_but_for
        && pipeline.settings.shard.is_none()
    {
        report_stale(plan, but_for, run, context, app);
    }
    if !plan.writes() {
        run.files.clear();
    }
    Ok(verdict)
}
