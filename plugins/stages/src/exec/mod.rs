//! The `exec` stage: any program that speaks JSON.

mod process;

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Context, Diagnostic, Level, MAX_FILE_BYTES, OptionError, Outcome, Output, Pack, Registry, Run, RunError,
    Severity, Source, Stage, StageInfo, interrupted,
};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Parse;
use crate::options::{Bytes, Seconds};

const PROTOCOL: u32 = 1;
const MODEL: &str = "json";

/// Runs a program once for each pack. It reads the pack as JSON, and prints diagnostics and perhaps a changed pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Exec {
    /// The program and its arguments. No shell reads them.
    command: Vec<String>,
    /// The longest time for one pack; 60 s by default.
    #[serde(alias = "time-limit")]
    timeout: Option<Seconds>,
    /// The most that it may print for one pack; 256 MiB by default.
    max_output: Option<Bytes>,
    /// Passed to the program as they are.
    #[serde(default)]
    options: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize)]
struct Question<'a> {
    protocol: u32,
    path: &'a str,
    options: &'a serde_json::Map<String, serde_json::Value>,
    pack: &'a RawValue,
    outcomes: Vec<Option<&'a Outcome>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer<'a> {
    #[serde(rename = "protocol")]
    _protocol: u32,
    #[serde(default)]
    diagnostics: Vec<Finding>,
    #[serde(borrow)]
    pack: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Finding {
    code: String,
    severity: Severity,
    message: String,
    /// The level's place in the pack that was sent, from 1.
    level: Option<usize>,
    field: Option<Part>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    Title,
    Puzzle,
    Solution,
    Par,
}

fn read_answer(bytes: &[u8]) -> Result<Answer<'_>, String> {
    #[derive(Deserialize)]
    struct Versioned {
        protocol: u32,
    }
    let nonsense = |error| {
        format!(
            "printed no valid answer ({error}): {}",
            quoted(&String::from_utf8_lossy(&bytes[..bytes.len().min(100)]))
        )
    };
    match serde_json::from_slice(bytes).map_err(nonsense)? {
        Versioned { protocol: PROTOCOL } => serde_json::from_slice(bytes).map_err(nonsense),
        Versioned { protocol } => {
            Err(format!("speaks protocol {protocol}, and this puzzlepipe speaks {PROTOCOL}"))
        }
    }
}

fn record(finding: Finding, pack: &mut Pack) -> Result<(), String> {
    let is_code = |code: &str| {
        (1..=64).contains(&code.len())
            && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
    };
    if !is_code(&finding.code) {
        return Err(format!(
            "gave the code {}, which is not a short name such as `long-title`",
            quoted(&finding.code)
        ));
    }
    let diagnostic = Diagnostic::foreign(&finding.code, finding.severity, finding.message);
    let Some(number) = finding.level else {
        pack.diagnostics.push(diagnostic);
        return Ok(());
    };
    let level = pack
        .levels
        .get_mut(number.wrapping_sub(1))
        .ok_or(format!("named level {number}, which it was not sent"))?;
    let span = finding.field.and_then(|part| match part {
        Part::Title => level.spans.title,
        Part::Puzzle => level.spans.puzzle,
        Part::Solution => level.spans.solution,
        Part::Par => level.spans.par,
    });
    level.report(diagnostic.at(span));
    Ok(())
}

/// Puts the plugin's pack in place of ours. A level whose puzzle is unchanged keeps its number, its place in the
/// source and its outcome, and its findings unless they were about a solution or par that is now another.
fn replace(pack: &mut Pack, json: &RawValue, last_index: u32, registry: &Registry) -> Result<(), String> {
    let reader = Parse { format: Some(MODEL.to_owned()), ..Parse::default() };
    let changed = reader.read(Arc::new(Source::new("-", json.get())), registry);
    if let Some((level, fault)) = changed.findings().find(|(_, finding)| finding.severity == Severity::Error)
    {
        let place = level.map(|level| format!("level {}: ", level.index)).unwrap_or_default();
        return Err(format!("gave a pack that can't be read: {place}{}", fault.message));
    }
    if changed.game.map(|game| game.name) != pack.game.map(|game| game.name) {
        return Err("gave a pack of another game".to_owned());
    }
    let print = |level: &Level| level.puzzle.as_ref().map(|puzzle| puzzle.fingerprint());
    let mut originals: FxHashMap<_, VecDeque<Level>> = FxHashMap::default();
    pack.levels.drain(..).for_each(|level| originals.entry(print(&level)).or_default().push_back(level));
    let mut new_indexes = last_index + 1..;
    for mut level in changed.levels {
        if let Some(mut old) = originals.get_mut(&print(&level)).and_then(VecDeque::pop_front) {
            if (&old.solution, old.par) != (&level.solution, level.par) {
                old.diagnostics.retain(|finding| {
                    !finding.code.starts_with("solution-") && !finding.code.starts_with("par-")
                });
            }
            (old.title, old.solution, old.shorter, old.par, old.extra) =
                (level.title, level.solution, level.shorter, level.par, level.extra);
            level = old;
        } else {
            (level.index, level.spans) = (new_indexes.next().unwrap_or_default(), Default::default());
        }
        level.rank = 0;
        pack.levels.push(level);
    }
    pack.metadata = changed.metadata;
    Ok(())
}

impl Exec {
    fn ask(&self, pack: &mut Pack, last_index: u32, context: Context) -> Result<(), String> {
        let mut model = Output::default();
        context.registry.format(MODEL)?.write(pack, &mut model);
        let question = Question {
            protocol: PROTOCOL,
            path: &pack.source.path().to_string_lossy(),
            options: &self.options,
            pack: serde_json::from_str(&model.text).map_err(|error| error.to_string())?,
            outcomes: pack.levels.iter().map(|level| level.outcome.as_deref()).collect(),
        };
        let input = serde_json::to_vec(&question).map_err(|error| error.to_string())?;

        let folder = std::path::absolute(Path::new(".").join(&context.settings.base))
            .map_err(|error| error.to_string())?;
        let (program, arguments) = self.command.split_first().ok_or("is empty")?;
        let mut command = Command::new(if program.contains(std::path::is_separator) {
            folder.join(program)
        } else {
            program.into()
        });
        command.args(arguments).current_dir(folder);
        let timeout = self.timeout.map_or(Duration::from_secs(60), |timeout| timeout.0);
        let output =
            process::run(command, input, timeout, self.max_output.map_or(MAX_FILE_BYTES, |most| most.0))?;

        let answer = read_answer(&output)?;
        answer.diagnostics.into_iter().try_for_each(|finding| record(finding, pack))?;
        answer.pack.map_or(Ok(()), |json| replace(pack, json, last_index, context.registry))
    }
}

impl Stage for Exec {
    const INFO: &'static StageInfo =
        &StageInfo::new("exec", "Run a program that checks or changes each pack as JSON");

    fn check(&self, _: &[&str], context: Context) -> Result<(), OptionError> {
        match self.command.first() {
            None => Err(OptionError::new("command", "`command` names no program")),
            Some(program) if context.settings.no_exec => Err(OptionError::new(
                "command",
                format!("this stage would run {}, which `--no-exec` forbids", quoted(program)),
            )),
            Some(_) => Ok(()),
        }
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        for pack in run.packs.iter_mut().filter(|pack| pack.game.is_some()) {
            let last_index = pack.levels.iter().map(|level| level.index).max().unwrap_or(0);
            // The model has no form for an unreadable level, so the program is not shown one.
            let unreadable: Vec<_> = pack.levels.extract_if(.., |level| level.damaged).collect();
            let asked = self.ask(pack, last_index, context);
            let in_order = pack.levels.is_sorted_by_key(|level| level.index);
            pack.levels.extend(unreadable);
            if in_order {
                pack.levels.sort_by_key(|level| level.index);
            }
            match asked {
                _ if interrupted() => break,
                Ok(()) => {}
                Err(problem) => {
                    let problem = format!("on {} {problem}", pack.source.path().display());
                    return Err(RunError::Plugin { name: self.command.join(" "), problem });
                }
            }
        }
        Ok(())
    }
}
