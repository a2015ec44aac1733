//! What the browser app asks of the engine. `serve` and the WebAssembly module both only pass JSON
//! to [`Desk::answer`]. Its shapes are private to the app, which describes them in `engine.js`.

mod add;
mod catalogue;
mod compare;
mod fix;
mod input;
mod position;
mod results;
mod write;

use std::time::Duration;

use puzzlepipe_api::{Budget, Host, Meter, OptionError, Registry, Route, RunError};
use puzzlepipe_stages::MemoryCap;
use serde::Deserialize;
use serde_json::Value;

use self::input::{Input, Upload};

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It is no question.
    #[error("the question can't be read: {0}")]
    Json(#[from] serde_json::Error),
    /// A file's bytes are garbled.
    #[error("a file is not Base64: {0}")]
    Base64(#[from] base64::DecodeError),
    /// An option has a value that it does not take.
    #[error("{}", .0.message)]
    Option(OptionError),
    /// A pipeline could not be built or run.
    #[error(transparent)]
    Pipeline(#[from] crate::Error),
    /// A stage failed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// Several files could not be packed into one.
    #[error("the archive could not be made: {0}")]
    Archive(#[from] rawzip::Error),
}

impl Refusal {
    fn because(cause: impl ToString) -> Self {
        RunError::Usage(cause.to_string()).into()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Catalogue {},
    Text(Upload),
    Report(results::Known),
    Work(results::Work),
    Write(write::Question),
    Fix(fix::Question),
    Compare(Input),
    Add(add::Question),
    Position(position::Question),
    /// One of a game's own.
    Route {
        path: String,
        body: Value,
    },
}

/// What one question may use.
#[derive(Clone, Copy)]
pub struct Desk<'a> {
    /// The plugins.
    pub registry: &'a Registry,
    /// The clock and the threads. It is asked for no file and no program.
    pub host: &'a dyn Host,
    /// In bytes.
    pub memory: u64,
    /// For all its searches together.
    pub time_limit: Option<Duration>,
}

impl Desk<'_> {
    /// The reply to a question, both in JSON.
    pub fn answer(self, question: &[u8]) -> Result<String, Refusal> {
        match serde_json::from_slice(question)? {
            Question::Catalogue {} => Ok(catalogue::of(self.registry).to_string()),
            Question::Text(file) => file.decoded(),
            Question::Report(known) => known.report(self),
            Question::Work(work) => work.answer(self),
            Question::Write(question) => question.answer(self),
            Question::Fix(question) => question.answer(self),
            Question::Compare(input) => compare::answer(&input, self),
            Question::Add(question) => question.answer(self),
            Question::Position(question) => question.answer(self),
            Question::Route { path, body } => self.route(&path, &body),
        }
    }

    fn route(self, wanted: &str, body: &Value) -> Result<String, Refusal> {
        let mut routes = self.registry.games().iter().flat_map(|game| game.routes);
        let found = routes.find_map(|route| match *route {
            Route::Search { path, answer } if path == wanted => Some(answer),
            _ => None,
        });
        let answer = found.ok_or_else(|| Refusal::because("there is no such route"))?;
        let budget = Budget {
            states: None,
            time: self.time_limit,
            memory: MemoryCap::new(Some(self.memory), self.host).for_searches(&[]),
        };
        answer(
            body.to_string().as_bytes(),
            &mut Meter::on(self.host, &budget),
        )
        .map_err(Refusal::because)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(question: &str) -> Result<String, Refusal> {
        let desk = Desk {
            registry: &crate::builtin(),
            host: &(),
            memory: 1 << 28,
            time_limit: None,
        };
        desk.answer(question.as_bytes())
    }

    #[test]
    fn the_catalogue_has_what_the_plugins_declare() {
        let catalogue = answer(r#"{"catalogue": {}}"#).unwrap();
        for name in ["\"palm\"", "\"top-first\"", "\"objective\""] {
            assert!(catalogue.contains(name), "{name}");
        }
    }

    #[test]
    fn what_is_no_question_is_refused() {
        for garbled in ["", "{}", r#"{"work": 1}"#, r#"{"nonsense": {}}"#] {
            assert!(
                matches!(answer(garbled), Err(Refusal::Json(_))),
                "{garbled}"
            );
        }
        let nowhere = answer(r#"{"route": {"path": "/nowhere", "body": {}}}"#);
        assert!(matches!(nowhere, Err(Refusal::Run(_))));
    }
}
