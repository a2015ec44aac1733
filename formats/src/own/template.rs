//! Writing a pack with a Jinja template. It has no loader and no function that reaches outside.
//!
//! Its steps are counted, but one step can double a string or copy a huge one. So a host that can
//! renders it in another process, and ends that when it takes too much time or memory.

use std::io::{self, Read, Write};
use std::time::Duration;

use minijinja::{AutoEscape, Environment, ErrorKind, context};
use puzzlepipe_api::text::{PathText, printable};
use puzzlepipe_api::{
    Derived, Format, Host, Isolated, MAX_FILE_BYTES, MemoryPool, Output, Pack, ProgramError,
    RunError, Source,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::filters;
use crate::json::model::Model;

/// Steps for the template as a whole, and for each level: enough to visit every cell of the largest
/// board many times.
const STEPS: u64 = 5_000_000;
const STEPS_FOR_A_LEVEL: u64 = 50_000;
/// Likewise its time, unless its format has a `timeout`.
const TIME: Duration = Duration::from_secs(10);
const TIME_FOR_A_LEVEL: Duration = Duration::from_millis(1);
/// Likewise its memory, unless the run has less.
const BYTES: u64 = 1 << 30;
const BYTES_FOR_A_LEVEL: u64 = 64 << 10;
/// What the process takes before it renders anything. That much is always granted.
const MIN_BYTES: u64 = 24 << 20;

/// All that rendering needs.
#[derive(Serialize, Deserialize)]
struct Request {
    template: String,
    pack: Value,
    steps: u64,
}

/// What is wrong with a template.
#[derive(Serialize, Deserialize)]
struct Failure {
    line: Option<usize>,
    cause: String,
}

type Reply = Result<String, Failure>;

fn environment<'a>() -> Environment<'a> {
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

impl From<minijinja::Error> for Failure {
    fn from(error: minijinja::Error) -> Self {
        let cause = match (error.kind(), error.detail()) {
            (ErrorKind::OutOfFuel, _) => {
                "the template takes too many steps; is there a loop too many?".to_owned()
            }
            (ErrorKind::WriteFailure, _) => "the template writes more than 256 MiB".to_owned(),
            (kind, Some(detail)) => format!("{kind}: {detail}"),
            (kind, None) => kind.to_string(),
        };
        Self {
            line: error.line(),
            cause,
        }
    }
}

impl From<ProgramError> for Failure {
    fn from(error: ProgramError) -> Self {
        let cause = match error {
            // It ends so only if the system has refused it memory.
            ProgramError::Failed { .. } => {
                "the template needs more memory than there is".to_owned()
            }
            error => format!("the template {error}"),
        };
        Self { line: None, cause }
    }
}

impl Failure {
    fn of(self, template: &Source) -> RunError {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        RunError::Usage(format!(
            "{}{line}: {}",
            template.path().shown(),
            printable(&self.cause)
        ))
    }
}

/// Its text with the line ends that a writer gives, whatever an editor or git has made of them.
fn text(template: &Source) -> String {
    template.text().replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn check(template: &Source) -> Result<(), RunError> {
    environment()
        .template_from_str(&text(template))
        .map(drop)
        .map_err(|error| Failure::from(error).of(template))
}

/// The pack as in the JSON model, with a name, and with more for each level.
fn seen(pack: &Pack) -> Value {
    let mut model = Output::default();
    Model.write(pack, &mut model);
    let mut seen: Value = serde_json::from_str(&model.text).unwrap_or_default();
    seen["name"] = pack.name().into();
    let entries = seen["levels"]
        .as_array_mut()
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut);
    for ((entry, level), number) in entries.zip(&pack.levels).zip(1..) {
        if let Value::Object(derived) = json!(Derived::of(level, number)) {
            entry.extend(derived);
        }
        entry.insert("outcome".to_owned(), json!(level.outcome));
    }
    seen
}

/// Collects no more than a file may hold.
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

impl Request {
    fn render(&self) -> Reply {
        let mut environment = environment();
        environment.set_fuel(Some(self.steps));
        let mut out = Bounded(Vec::new());
        let compiled = environment.template_from_str(&self.template)?;
        compiled.render_captured_to(context!(pack => self.pack), &mut out)?;
        Ok(String::from_utf8_lossy(&out.0).into_owned())
    }
}

/// Answers the request of an [`Isolated`] task.
pub fn serve_isolated(request: impl Read, reply: impl Write) -> io::Result<()> {
    let request: Request = serde_json::from_reader(io::BufReader::new(request))?;
    let mut reply = io::BufWriter::new(reply);
    serde_json::to_writer(&mut reply, &request.render())?;
    reply.flush()
}

pub(super) fn render(
    template: &Source,
    pack: &Pack,
    timeout: Option<Duration>,
    memory: &MemoryPool,
    host: &dyn Host,
) -> Result<String, RunError> {
    let levels = pack.levels.len() as u32;
    let request = Request {
        template: text(template),
        pack: seen(pack),
        steps: STEPS + STEPS_FOR_A_LEVEL * u64::from(levels),
    };
    // It is measured only now and then, and may have grown by the time that it is ended.
    let left = memory.free() as u64 / 4 * 3;
    let task = Isolated {
        request: serde_json::to_vec(&request).unwrap_or_default(),
        timeout: timeout.unwrap_or(TIME + TIME_FOR_A_LEVEL * levels),
        max_memory: (BYTES + BYTES_FOR_A_LEVEL * u64::from(levels))
            .min(left)
            .max(MIN_BYTES),
    };
    let read = |reply: Vec<u8>| {
        serde_json::from_slice::<Reply>(&reply).map_err(|error| ProgramError::Lost(error.into()))
    };
    let reply = match host.run_isolated(task) {
        Some(reply) => reply
            .and_then(read)
            .unwrap_or_else(|error| Err(error.into())),
        None => request.render(),
    };
    reply.map_err(|failure| failure.of(template))
}
