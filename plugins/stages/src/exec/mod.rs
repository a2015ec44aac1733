//! The `exec` stage: any program that speaks JSON.

mod changes;
mod derived;
mod protocol;

use std::sync::Arc;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Access, Context, Format, Level, OptionError, Output, Pack, Product, Program, Run, RunError,
    Severity, Source, Stage, StageInfo,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

use self::changes::Sent;
use self::derived::Derived;
use self::protocol::{Answer, Problem, ProgramRequest};
use crate::Reader;
use crate::options::{Bytes, Seconds};

const MODEL: &str = "json";

/// Runs a program once for each pack. It reads the pack as JSON, and prints diagnostics and perhaps
/// a changed pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(transform = exec_aliases)]
pub struct Exec {
    /// The program and its arguments. No shell reads them.
    command: Vec<String>,
    /// The time limit for one pack; 60 s by default.
    #[serde(alias = "time-limit")]
    timeout: Option<Seconds>,
    /// The most that the program may print for one pack; 256 MiB by default.
    max_output: Option<Bytes>,
    /// Any values, which are passed to the program unchanged.
    #[serde(default)]
    options: serde_json::Map<String, serde_json::Value>,
}

/// Reads the pack that a program gave in place of `sent`.
fn read_pack(json: &RawValue, sent: &Pack, context: Context) -> Result<Pack, Problem> {
    let reader = Reader {
        format: Some(MODEL),
        ..Reader::new(context.registry)
    };
    let pack = reader.read(Arc::new(Source::new("-", json.get())));
    if let Some((level, error)) = pack
        .all_diagnostics()
        .find(|(_, diagnostic)| diagnostic.severity == Severity::Error)
    {
        let place = level
            .map(|level| format!("level {}: ", level.index))
            .unwrap_or_default();
        return Err(Problem::Unreadable(format!("{place}{}", error.message)));
    }
    if pack.game.map(|game| game.name) != sent.game.map(|game| game.name) {
        return Err(Problem::OtherGame);
    }
    Ok(pack)
}

/// Gives `pack` the diagnostics and the levels of an answer.
fn take_answer(
    answer: Answer,
    pack: &mut Pack,
    last_index: u32,
    context: Context,
) -> Result<(), Problem> {
    let changed = answer
        .pack
        .map(|json| read_pack(json, pack, context))
        .transpose()?;
    let mut given = vec![Vec::new(); pack.levels.len()];
    for item in answer.diagnostics {
        let Some(number) = item.level else {
            pack.diagnostics.push(item.into_diagnostic(None)?);
            continue;
        };
        let place = number.wrapping_sub(1);
        let level = pack.levels.get(place).ok_or(Problem::Level(number))?;
        given[place].push(item.into_diagnostic(Some(level))?);
    }
    let Some(changed) = changed else {
        for (level, diagnostics) in pack.levels.iter_mut().zip(given) {
            level.diagnostics.extend(diagnostics);
        }
        return Ok(());
    };
    let sent = pack
        .levels
        .drain(..)
        .zip(given)
        .map(|(level, diagnostics)| Sent { level, diagnostics });
    // Every shard runs the program, and only the first shard handles the levels that it adds.
    let added_elsewhere = context.settings.shard.is_some_and(|shard| shard.index != 1);
    pack.levels = changes::apply(sent.collect(), changed.levels, last_index, added_elsewhere);
    pack.metadata = changed.metadata;
    Ok(())
}

impl Exec {
    fn ask(
        &self,
        pack: &mut Pack,
        model: &dyn Format,
        last_index: u32,
        context: Context,
    ) -> Result<(), Problem> {
        let mut written = Output::default();
        model.write(pack, &mut written);
        let question = ProgramRequest {
            protocol: protocol::VERSION,
            path: &pack.source.path().portable(),
            name: &pack.name(),
            options: &self.options,
            levels: pack
                .levels
                .iter()
                .map(|level| Derived::of(level, level.index))
                .collect(),
            pack: serde_json::from_str(&written.text)?,
            analyses: pack
                .levels
                .iter()
                .map(|level| level.analysis.as_deref())
                .collect(),
            outcomes: pack
                .levels
                .iter()
                .map(|level| level.outcome.as_deref())
                .collect(),
        };
        let mut program = Program::new(
            &self.command,
            &context.settings.base,
            serde_json::to_vec(&question)?,
        );
        program.timeout = self.timeout.map_or(program.timeout, |timeout| timeout.0);
        program.max_output = self.max_output.map_or(program.max_output, |max| max.0);
        let output = context.host.run_program(program)?;
        take_answer(Answer::read(&output)?, pack, last_index, context)
    }
}

impl Stage for Exec {
    const INFO: &'static StageInfo = &StageInfo::new(
        "exec",
        "Run a program that checks or changes each pack as JSON",
    );

    const PROVIDES: &'static [Product] = &[Product::ForeignCodes];

    fn check(&self, context: Context) -> Result<(), OptionError> {
        let program = self
            .command
            .first()
            .ok_or(OptionError::new("command", "`command` names no program"))?;
        context
            .host
            .check_access(Access::Run(program))
            .map_err(OptionError::at("command"))
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let model = context.registry.format(MODEL).map_err(RunError::Usage)?;
        for pack in run.packs.iter_mut().filter(|pack| pack.game.is_some()) {
            // The request, the answer and the levels read from the answer are all in memory at
            // once.
            let mut room = run.memory.lease();
            if room
                .resize(pack.levels.iter().map(Level::footprint).sum::<usize>() * 2)
                .is_err()
            {
                return Err(RunError::Memory {
                    action: "run a program on",
                    path: pack.source.path().to_owned(),
                });
            }
            let last_index = pack
                .levels
                .iter()
                .map(|level| level.index)
                .fold(pack.levels_read(), u32::max);
            // The model has no form for an unreadable level, so the program is not shown one.
            let unreadable: Vec<_> = pack.levels.extract_if(.., |level| level.damaged).collect();
            let asked = self.ask(pack, model, last_index, context);
            let in_order = pack.levels.is_sorted_by_key(|level| level.index);
            pack.levels.extend(unreadable);
            if in_order {
                pack.levels.sort_by_key(|level| level.index);
            }
            match asked {
                _ if context.is_interrupted() => break,
                Ok(()) => {}
                Err(problem) => {
                    let problem = format!("on {} {problem}", pack.source.path().shown());
                    return Err(RunError::Plugin {
                        name: self.command.join(" "),
                        problem,
                    });
                }
            }
        }
        Ok(())
    }
}

fn exec_aliases(schema: &mut schemars::Schema) {
    puzzlepipe_api::aliases(&[("time-limit", "timeout")])(schema);
}
