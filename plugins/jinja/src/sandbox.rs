//! Running a template or an expression within limits.
//!
//! The interpreter counts its steps, but one step can double a string or copy a huge one. So if the
//! host can, it runs the task in another process, and kills that process when it takes too much
//! time or memory.

use std::io::{self, Read, Write};
use std::time::Duration;

use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, context};
use puzzlepipe_api::{Host, Isolated, MAX_FILE_BYTES, MemoryPool, ProgramError};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::failure::Failure;
use crate::filters;
use crate::names::{Misspelling, watched};
use crate::outline::{Grammar, outline};

/// Steps for the work as a whole, and for each level: enough to visit every cell of the largest board
/// many times.
const STEPS: u64 = 5_000_000;
const STEPS_FOR_A_LEVEL: u64 = 50_000;
/// The time for the work as a whole and for each level, unless its format has a `timeout`.
const TIME: Duration = Duration::from_secs(10);
const TIME_FOR_A_LEVEL: Duration = Duration::from_millis(1);
/// The memory for the work as a whole and for each level, unless the run has less.
const BYTES: u64 = 1 << 30;
const BYTES_FOR_A_LEVEL: u64 = 64 << 10;
/// The memory that the process needs to start. This much is always granted.
const MIN_BYTES: u64 = 24 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    Template {
        text: String,
        pack: Value,
        levels: u32,
    },
    Expression {
        text: String,
        levels: Vec<Map<String, Value>>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Text(String),
    /// For each level its value, or why it has none.
    Values(Vec<Result<Value, String>>),
}

pub(crate) fn environment<'a>() -> Environment<'a> {
    let mut environment = Environment::new();
    environment.set_keep_trailing_newline(true);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_recursion_limit(100);
    environment.add_filter("json", filters::json);
    environment.add_filter("tojson", filters::json);
    environment.add_filter("c", filters::c);
    environment.add_filter("csv", filters::csv);
    environment.add_filter("xml", filters::xml);
    environment
}

/// A buffer that refuses to grow past the size limit of a file.
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn render(text: &str, pack: &Value, levels: u32) -> Result<String, Failure> {
    let mut environment = environment();
    environment.set_fuel(Some(STEPS + STEPS_FOR_A_LEVEL * u64::from(levels)));
    let misspelling = Misspelling::default();
    let mut out = Bounded(Vec::new());
    // The file may have changed since the job was checked.
    outline(text, Grammar::Template)?;
    let compiled = environment.template_from_str(text)?;
    let rendered = compiled
        .render_captured_to(
            context!(pack => watched("$.pack", pack, &misspelling)),
            &mut out,
        )
        .map(drop);
    match misspelling.get() {
        Some(message) => Err(Failure::new(message)),
        None => Ok(rendered.map(|()| String::from_utf8_lossy(&out.0).into_owned())?),
    }
}

/// Whether JSON can hold every number in `value`. It would write `null` for the result of `1/0`.
fn is_finite(value: &minijinja::Value) -> bool {
    use minijinja::value::ValueKind;
    let items = || value.try_iter().into_iter().flatten();
    match value.kind() {
        ValueKind::Number => f64::try_from(value.clone()).ok().is_none_or(f64::is_finite),
        ValueKind::Seq => items().all(|item| is_finite(&item)),
        ValueKind::Map => {
            items().all(|key| value.get_item(&key).is_ok_and(|item| is_finite(&item)))
        }
        _ => true,
    }
}

fn evaluate(
    text: &str,
    levels: &[Map<String, Value>],
) -> Result<Vec<Result<Value, String>>, Failure> {
    let mut environment = environment();
    environment.set_fuel(Some(STEPS_FOR_A_LEVEL));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    let compiled = environment.compile_expression(text)?;
    let mut values = Vec::new();
    for level in levels {
        let misspelling = Misspelling::default();
        let names = level
            .iter()
            .map(|(name, value)| (name.as_str(), watched(name, value, &misspelling)));
        let value = compiled.eval(minijinja::Value::from_iter(names));
        if let Some(message) = misspelling.get() {
            return Err(Failure::new(message));
        }
        let lacking = "the level lacks a value that it needs";
        values.push(match value {
            Ok(value) if !is_finite(&value) => {
                Err("it divides by zero, or gives too large a number".to_owned())
            }
            Ok(value) if !value.is_undefined() => {
                serde_json::to_value(value).map_err(|error| error.to_string())
            }
            Err(error) if error.kind() != ErrorKind::UndefinedError => {
                Err(Failure::from(error).cause)
            }
            _ => Err(lacking.to_owned()),
        });
    }
    Ok(values)
}

impl Task {
    fn answer(&self) -> Result<Reply, Failure> {
        match self {
            Self::Template { text, pack, levels } => render(text, pack, *levels).map(Reply::Text),
            Self::Expression { text, levels } => evaluate(text, levels).map(Reply::Values),
        }
    }

    /// Runs the task, in a separate process if `host` supports that.
    pub fn send(
        &self,
        timeout: Option<Duration>,
        memory: &MemoryPool,
        host: &dyn Host,
    ) -> Result<Reply, Failure> {
        let (what, levels) = match self {
            Self::Template { levels, .. } => ("the template", *levels),
            Self::Expression { levels, .. } => ("it", levels.len() as u32),
        };
        // Memory is measured only at intervals, so the limit leaves room for growth before the
        // process is killed.
        let left = memory.free() as u64 / 4 * 3;
        let task = Isolated {
            request: serde_json::to_vec(self).unwrap_or_default(),
            timeout: timeout.unwrap_or(TIME + TIME_FOR_A_LEVEL * levels),
            max_memory: (BYTES + BYTES_FOR_A_LEVEL * u64::from(levels))
                .min(left)
                .max(MIN_BYTES),
        };
        let read = |reply: Vec<u8>| {
            // The values may be kept for the rest of the run, so their memory is never given back.
            let values = reply.iter().filter(|byte| b",[{".contains(byte)).count();
            let is_text = matches!(self, Self::Template { .. });
            let bytes = if is_text {
                0
            } else {
                reply.len() + values * size_of::<Value>()
            };
            memory
                .take(bytes)
                .map_err(|_| ProgramError::TooMuchOutput(left))?;
            serde_json::from_slice(&reply).map_err(|error| ProgramError::Lost(error.into()))
        };
        match host.run_isolated(task).map(|reply| reply.and_then(read)) {
            None => self.answer(),
            Some(Ok(reply)) => reply,
            // The process fails only if the system has refused it memory.
            Some(Err(ProgramError::Failed { .. } | ProgramError::TooMuchOutput(_))) => Err(
                Failure::new(format!("{what} needs more memory than there is")),
            ),
            Some(Err(error)) => Err(Failure::new(format!("{what} {error}"))),
        }
    }
}

/// Answers the request of an [`Isolated`] task.
pub fn serve_isolated(request: impl Read, reply: impl Write) -> io::Result<()> {
    let request: Task = serde_json::from_reader(io::BufReader::new(request))?;
    let mut reply = io::BufWriter::new(reply);
    serde_json::to_writer(&mut reply, &request.answer())?;
    reply.flush()
}
