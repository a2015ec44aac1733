//! A template that writes a pack.

use std::time::Duration;

use puzzlepipe_api::text::{PathText, printable, unknown};
use puzzlepipe_api::{Host, MemoryPool, Pack, RunError, Source};
use serde_json::Value;

use crate::Seen;
use crate::failure::Failure;
use crate::outline::{Grammar, outline};
use crate::sandbox::{Reply, Task, environment};
use crate::seen::LEVEL_NAMES;

/// The file of a template.
pub struct Template(pub Source);

impl Template {
    /// The template's text with `\n` line ends, whatever an editor or git has made of them.
    fn text(&self) -> String {
        self.0.text().replace("\r\n", "\n").replace('\r', "\n")
    }

    fn error(&self, failure: Failure) -> RunError {
        let line = failure
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        RunError::Usage(format!(
            "{}{line}: {}",
            self.0.path().shown(),
            printable(&failure.cause)
        ))
    }

    /// Fails if the template has a syntax error, or uses a name that it never sets.
    pub fn check(&self) -> Result<(), RunError> {
        let text =
            outline(&self.text(), Grammar::Template).map_err(|failure| self.error(failure))?;
        let environment = environment();
        let compiled = environment
            .template_from_str(&text)
            .map_err(|error| self.error(error.into()))?;
        let is_known = |name: &String| {
            name == "pack" || environment.globals().any(|(global, _)| global == name)
        };
        // A name that a branch or an earlier round of a loop sets counts as undeclared too.
        let is_set = |name: &String| {
            ["set ", "macro "]
                .iter()
                .any(|keyword| text.contains(&format!("{keyword}{name}")))
        };
        match compiled
            .undeclared_variables(false)
            .into_iter()
            .filter(|name| !is_known(name) && !is_set(name))
            .min()
        {
            Some(name) => Err(self.error(Failure::new(unknown("name", &name, ["pack"])))),
            None => Ok(()),
        }
    }

    /// Renders the template for `pack`. `model` is the pack in the JSON model.
    pub fn render(
        &self,
        pack: &Pack,
        mut model: Value,
        timeout: Option<Duration>,
        memory: &MemoryPool,
        host: &dyn Host,
    ) -> Result<String, RunError> {
        let seen = |seen: Seen| {
            let mut values = seen.values(LEVEL_NAMES);
            // The JSON model leaves out an empty `extra`, and so do templates.
            values.retain(|name, _| name != "extra" || !seen.level.extra.is_empty());
            Value::Object(values)
        };
        model["name"] = pack.name().into();
        model["levels"] = Seen::all(&pack.levels).map(seen).collect();
        let request = Task::Template {
            text: self.text(),
            pack: model,
            levels: pack.levels.len() as u32,
        };
        match request
            .send(timeout, memory, host)
            .map_err(|failure| self.error(failure))?
        {
            Reply::Text(text) => Ok(text),
            Reply::Values(_) => Ok(String::new()),
        }
    }
}
