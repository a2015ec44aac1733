//! The commands that are pipelines.

use std::path::{Path, PathBuf};

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Context, Level, Registry, Run, RunError, Settings, Source, Stage, StageInfo};
use puzzlepipe_stages::{self as stages, Emit, Parse, PruneCheck, Solutions, Validate, Verify, check_choice};
use schemars::JsonSchema;
use serde::Deserialize;

use super::args::{self, Inputs, Judging, Reporting, Searching};
use super::finish::Plan;
use super::{App, Exit};
use crate::report::text::Show;
use crate::report::{self, Report};
use crate::{Error, Pipeline, config};

impl Searching {
    fn settings(self, judging: &Judging, registry: &Registry) -> Result<Settings, Error> {
        for (key, value) in
            [("rule", &self.rule), ("objective", &self.objective), ("strategy", &self.strategy)]
        {
            check_choice(key, value.as_deref(), registry).map_err(|error| Error::usage(error.message))?;
        }
        let mut settings = Settings::default();
        (settings.max_states, settings.time_limit) =
            (self.limits.max_states, self.limits.time_limit.map(|limit| limit.0));
        (settings.memory, settings.cache, settings.shard) =
            (self.limits.memory.map(|memory| memory.0), self.cache, judging.shard);
        (settings.rule, settings.objective, settings.strategy) = (self.rule, self.objective, self.strategy);
        Ok(settings)
    }
}

impl Inputs {
    pub(super) fn stage(&self) -> Parse {
        Parse {
            inputs: self.paths.clone(),
            format: self.from.clone(),
            top_first: self.top_first,
            zero: self.zero,
            ..Parse::default()
        }
    }
}

/// A pipeline that so far only reads its inputs.
pub(super) fn reading<'a>(
    inputs: &Inputs,
    searching: Searching,
    judging: &Judging,
    app: &App<'a>,
) -> Result<Pipeline<'a>, Error> {
    Pipeline::new(app.registry, searching.settings(judging, app.registry)?).then(inputs.stage())
}

pub(super) fn run(args: args::Run, app: &mut App) -> Result<Exit, Error> {
    if args.config == Path::new(config::DEFAULT_NAME) && !args.config.exists() {
        return Err(Error::usage(format!(
            "there is no {} here; `puzzlepipe init` writes one",
            config::DEFAULT_NAME
        )));
    }
    let bytes = stages::read_file(&args.config)
        .and_then(|bytes| bytes.ok_or(std::io::ErrorKind::FileTooLarge.into()));
    let source = Source::new(&args.config, bytes.map_err(RunError::reading(&args.config))?);
    let mut settings = args.searching.settings(&args.judging, app.registry)?;
    settings.no_exec = args.no_exec;
    let config::Config { pipeline, reports, baseline, jobs } = config::read(&source, app.registry, settings)?;
    app.jobs = app.jobs.or(jobs);
    Plan {
        reporting: args.reporting,
        judging: args.judging,
        reports,
        baseline,
        check_only: args.check,
        ..Plan::default()
    }
    .carry_out(pipeline, app)
}

pub(super) fn check(args: args::Check, app: &App) -> Result<Exit, Error> {
    let pipeline = reading(&args.inputs, args.searching, &args.judging, app)?
        .then(Validate { target: args.target })?
        .then(PruneCheck::default())?
        .then_if(args.solve, stages::Solve::default())?
        .then(Verify::default())?;
    Plan { reporting: args.reporting, judging: args.judging, ..Plan::default() }.carry_out(pipeline, app)
}

/// `--level`: keeps the levels with this number, or else with this title.
#[derive(Deserialize, JsonSchema)]
struct Pick(String);

impl Stage for Pick {
    const INFO: &'static StageInfo = &StageInfo::new("pick", "Keep one level");

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let (number, title) = (self.0.parse().ok(), self.0.trim().to_lowercase());
        let has_number = |level: &Level| Some(level.index) == number;
        let has_title = |level: &Level| level.title.as_ref().is_some_and(|own| own.to_lowercase() == title);
        let all = || run.packs.iter().flat_map(|pack| &pack.levels);
        let by_number = all().any(has_number);
        if !by_number && !all().any(has_title) && all().next().is_some() {
            return Err(RunError::Usage(format!("no level has the number or title {}", quoted(&self.0))));
        }
        run.packs.iter_mut().for_each(|pack| {
            pack.levels.retain(|level| if by_number { has_number(level) } else { has_title(level) })
        });
        run.packs.retain(|pack| pack.damaged || !pack.levels.is_empty());
        Ok(())
    }
}

/// `--hint`: adds the first move to each outcome, for reports other than text.
#[derive(Deserialize, JsonSchema)]
struct Hint;

impl Stage for Hint {
    const INFO: &'static StageInfo = &StageInfo::new("hint", "Name the next move");

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        for level in run.packs.iter_mut().flat_map(|pack| &mut pack.levels) {
            if let (Some(puzzle), Some(outcome)) = (&level.puzzle, &mut level.outcome) {
                let hint = outcome.solution.as_ref().and_then(|solution| puzzle.first_move(solution));
                outcome.details.extend(hint.map(|hint| ("hint".to_owned(), hint.into())));
            }
        }
        Ok(())
    }
}

pub(super) fn solve(args: args::Solve, app: &App) -> Result<Exit, Error> {
    let pipeline = reading(&args.inputs, args.searching, &args.judging, app)?
        .then_if(args.level.is_some(), Pick(args.level.unwrap_or_default()))?
        .then(Validate::default())?
        .then(PruneCheck::default())?
        .then(stages::Solve { extra_tubes: args.extra_tubes, ..stages::Solve::default() })?
        .then_if(args.hint, Hint)?;
    let show = match (args.steps, args.hint) {
        (true, _) => Show::Steps,
        (_, true) => Show::Hint,
        _ => Show::Solutions,
    };
    Plan { reporting: args.reporting, judging: args.judging, show, ..Plan::default() }
        .carry_out(pipeline, app)
}

/// The pattern for `-o`, which is a folder if it looks like one or if there may be several packs.
fn output_pattern(output: Option<String>, inputs: &[PathBuf]) -> String {
    let Some(output) = output.filter(|output| output != "-") else { return "-".to_owned() };
    if ["{stem}", "{name}", "{pack}", "{level}", "{title}"]
        .iter()
        .any(|placeholder| output.contains(placeholder))
    {
        return output;
    }
    let is_one_pack = matches!(inputs, [only] if only.is_file() || only == Path::new("-") || only.exists() && !only.is_dir());
    let is_folder = !is_one_pack || output.ends_with(std::path::is_separator) || Path::new(&output).is_dir();
    output.replace('{', "{{") + if is_folder { "/{dir}/{pack}.{ext}" } else { "" }
}

pub(super) fn convert(args: args::Convert, app: &App) -> Result<Exit, Error> {
    let solutions = match (args.solve, args.kvexed) {
        (false, _) => Solutions::Stored,
        (true, false) => Solutions::Found,
        (true, true) => Solutions::Missing,
    };
    let emit = Emit {
        format: Some(args.to),
        output: output_pattern(args.output, &args.inputs.paths),
        solutions: args.solutions.unwrap_or(solutions),
        encoding: args.encoding,
        line_ending: args.line_ending,
        skip_bad_levels: args.skip_bad_levels,
        substitute: args.substitute,
        kvexed: args.kvexed,
        ..Emit::default()
    };
    let plan = Plan {
        reporting: Reporting { report: args.report, ..Reporting::default() },
        judging: Judging { deny: args.deny, ..Judging::default() },
        pack_to_stdout: emit.output == "-",
        ..Plan::default()
    };
    let pipeline = reading(&args.inputs, args.searching, &plan.judging, app)?
        .then_if(args.solve, PruneCheck::default())?
        .then_if(args.solve, stages::Solve::default())?
        .then(emit)?;
    plan.carry_out(pipeline, app)
}

pub(super) fn merge(paths: &[PathBuf], reporting: Reporting, app: &App) -> Result<Exit, Error> {
    let (packs, summary) = report::merge::merge(paths, app.registry)?;
    Plan { reporting, ..Plan::default() }
        .report(&Report { summary, ..Report::new(&packs, app.registry) }, app)
}
