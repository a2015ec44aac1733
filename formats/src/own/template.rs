//! Writing a pack with a Jinja template. It has no loader and no function that reaches outside, and
//! its steps and its output are bounded.

use std::io::{self, Write};

use minijinja::{AutoEscape, Environment, ErrorKind, context};
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Derived, Format, MAX_FILE_BYTES, Output, Pack, RunError, Source, interrupted,
};
use serde_json::{Value, json};

use super::filters;
use crate::json::model::Model;

/// Steps for the template as a whole, and for each level: enough to visit every cell of the largest
/// board many times.
const STEPS: u64 = 5_000_000;
const STEPS_FOR_A_LEVEL: u64 = 50_000;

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

fn failure(template: &Source, error: &minijinja::Error) -> RunError {
    let cause = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => {
            "the template takes too many steps; is there a loop too many?".to_owned()
        }
        (ErrorKind::WriteFailure, _) => "the template writes more than 256 MiB".to_owned(),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    };
    RunError::Usage(format!(
        "{}:{}: {cause}",
        template.path().shown(),
        error.line().unwrap_or(1)
    ))
}

/// Its text with the line ends that a writer gives, whatever an editor or git has made of them.
fn text(template: &Source) -> String {
    template.text().replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn check(template: &Source) -> Result<(), RunError> {
    environment()
        .template_from_str(&text(template))
        .map(drop)
        .map_err(|error| failure(template, &error))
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
        if (self.0.len() + bytes.len()) as u64 > MAX_FILE_BYTES || interrupted() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn render(template: &Source, pack: &Pack) -> Result<String, RunError> {
    let text = text(template);
    let mut environment = environment();
    environment.set_fuel(Some(STEPS + STEPS_FOR_A_LEVEL * pack.levels.len() as u64));
    let mut out = Bounded(Vec::new());
    let compiled = environment
        .template_from_str(&text)
        .map_err(|error| failure(template, &error))?;
    let rendered = compiled.render_captured_to(context!(pack => seen(pack)), &mut out);
    rendered.map_err(|error| failure(template, &error))?;
    Ok(String::from_utf8_lossy(&out.0).into_owned())
}
