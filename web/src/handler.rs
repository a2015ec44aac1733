//! From the JSON of a question to that of its reply.

use puzzlepipe_api::{Budget, Meter, Route};
use puzzlepipe_api::{Host, Registry};
use puzzlepipe_pictures::Signs;
use puzzlepipe_stages::MemoryCap;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, to_string};

use crate::catalogue::Catalogue;
use crate::compare::{CompareFiles, Comparison, compare};
use crate::input::Runner;
use crate::job::{Done, RunJob, archive};
use crate::position::{Position, ShowPosition};
use crate::refusal::Refusal;
use crate::results::{Batch, Known, Reported, SearchBatch};
use crate::upload::Upload;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Catalogue {},
    /// Asks for the signs of the pieces on a board, and then of others that an editor offers.
    Signs {
        used: Vec<String>,
        offered: Vec<String>,
    },
    Text(Upload),
    Report(Known),
    Work(SearchBatch),
    Job(RunJob),
    Archive {
        files: Vec<Upload>,
    },
    Compare(CompareFiles),
    Position(ShowPosition),
    /// A question for a route of a game.
    Route {
        path: String,
        body: Value,
    },
}

/// The reply to each kind of question.
#[derive(Serialize, JsonSchema)]
struct Replies<'a> {
    catalogue: Catalogue,
    signs: Signs,
    text: Upload,
    report: Reported<'a, Value>,
    work: Batch,
    job: Done,
    archive: Upload,
    compare: Comparison,
    position: Position,
    route: Value,
}

/// The JSON Schema of all replies.
pub fn reply_schema() -> Schema {
    SchemaSettings::draft07()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<Replies>()
}

/// Answers one question.
#[derive(Clone, Copy)]
pub struct Handler<'a> {
    /// The plugins.
    pub registry: &'a Registry,
    /// The host for the clock, the threads and cancellation. It is never asked for a file or a
    /// program.
    pub host: &'a dyn Host,
    /// The memory cap, in bytes.
    pub memory: u64,
    /// How many questions can be answered at once, unless the page decides that.
    pub searches: Option<usize>,
}

impl Handler<'_> {
    /// The reply to a question, both in JSON.
    pub fn answer(self, question: &[u8]) -> Result<String, Refusal> {
        let runner = &Runner::new(self.registry, self.host, self.memory);
        Ok(match serde_json::from_slice(question)? {
            Question::Catalogue {} => to_string(&Catalogue::of(self.registry, self.searches))?,
            Question::Signs { used, offered } => {
                let signs = Signs::default().with(used.iter().map(String::as_str));
                to_string(&signs.with(offered.iter().map(String::as_str)))?
            }
            Question::Text(file) => to_string(&file.decoded()?)?,
            Question::Report(known) => known.report(runner)?,
            Question::Work(question) => to_string(&question.answer(runner)?)?,
            Question::Job(job) => to_string(&job.answer(runner)?)?,
            Question::Archive { files } => to_string(&archive(files)?)?,
            Question::Compare(files) => to_string(&compare(files, runner)?)?,
            Question::Position(question) => to_string(&question.answer(runner)?)?,
            Question::Route { path, body } => self.route(&path, body.to_string().as_bytes())?,
        })
    }

    /// The reply of the game that has a route at this path.
    pub fn route(self, wanted: &str, body: &[u8]) -> Result<String, Refusal> {
        let mut routes = self.registry.games().iter().flat_map(|game| game.routes);
        let found = routes.find_map(|route| match *route {
            Route::Search { path, answer } if path == wanted => Some(answer),
            _ => None,
        });
        let answer = found.ok_or_else(|| Refusal::because("there is no such route"))?;
        let memory = MemoryCap::new(Some(self.memory), self.host).for_searches(&[]);
        let budget = Budget {
            states: None,
            time: None,
            memory,
        };
        answer(body, &mut Meter::on(self.host, &budget)).map_err(Refusal::because)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(question: &str) -> Result<String, Refusal> {
        let handler = Handler {
            registry: &puzzlepipe_engine::builtin(),
            host: &(),
            memory: 1 << 28,
            searches: None,
        };
        handler.answer(question.as_bytes())
    }

    #[test]
    fn the_catalogue_has_what_the_plugins_declare() {
        let catalogue = answer(r#"{"catalogue": {}}"#).unwrap();
        for name in [
            "\"palm\"",
            "\"top-first\"",
            "\"objective\"",
            "\"skip-bad-levels\"",
            "\"shorten\"",
        ] {
            assert!(catalogue.contains(name), "{name}");
        }
    }

    #[test]
    fn an_editor_gets_the_signs_that_a_picture_would_have() {
        let signs =
            answer(r#"{"signs": {"used": ["grey", "green"], "offered": ["grass", "grey"]}}"#);
        assert_eq!(signs.unwrap(), r#"{"grass":"gs","green":"gr","grey":"gy"}"#);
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
