//! An expression over a level.

use std::collections::BTreeSet;
use std::str::FromStr;

use puzzlepipe_api::text::{printable, quoted, unknown};
use puzzlepipe_api::{Diagnostic, Host, MemoryPool, RunError, codes};
use serde_json::Value;

use crate::Seen;
use crate::failure::Failure;
use crate::outline::{Grammar, outline};
use crate::sandbox::{Reply, Task, environment};
use crate::seen::{LEVEL_NAMES, PREVIOUS, known_names};

/// A checked expression, such as `2 * length <= extra.maxMoves`.
#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    /// The names of the values that the expression uses, of this level or of the one before.
    names: BTreeSet<String>,
    /// The full paths that the expression uses, such as `previous.extra.stars`.
    paths: Vec<String>,
}

/// The error for a text that is not a valid expression over a level.
#[derive(Debug, thiserror::Error)]
#[error("in the expression {}: {}", quoted(text), printable(cause))]
pub struct ExpressionError {
    text: String,
    cause: String,
}

impl FromStr for Expression {
    type Err = ExpressionError;

    fn from_str(text: &str) -> Result<Self, ExpressionError> {
        let error = |cause| ExpressionError {
            text: text.to_owned(),
            cause,
        };
        // The interpreter would be a tenth of the app's module.
        if cfg!(all(target_family = "wasm", not(feature = "configs"))) {
            return Err(error("expressions need the command line".to_owned()));
        }
        let environment = environment();
        let outline = outline(text, Grammar::Expression).map_err(|failure| error(failure.cause))?;
        let compiled = environment
            .compile_expression(&outline)
            .map_err(|cause| error(Failure::from(cause).cause))?;
        let mut names = BTreeSet::new();
        let mut paths = Vec::from_iter(BTreeSet::from_iter(compiled.undeclared_variables(true)));
        paths.retain(|path| {
            environment
                .globals()
                .all(|(global, _)| Some(global) != path.split('.').next())
        });
        for path in &paths {
            let mut parts = path.split('.').peekable();
            names.extend(parts.next_if_eq(&PREVIOUS).map(String::from));
            let Some(name) = parts.next() else { continue };
            if !LEVEL_NAMES.contains(&name) {
                return Err(error(
                    unknown("name", name, LEVEL_NAMES.into_iter().chain([PREVIOUS]))
                        + &format!("; a key of the file is `extra.{name}`"),
                ));
            }
            if let (Some(&(known, true)), Some(inner)) = (known_names().get(name), parts.next())
                && !known.contains(&inner)
            {
                return Err(error(unknown("name", inner, known.iter().copied())));
            }
            names.insert(name.to_owned());
        }
        Ok(Self {
            text: text.to_owned(),
            names,
            paths,
        })
    }
}

/// Whether a value counts as true. 0, `none` and anything empty don't.
pub fn is_true(value: &Value) -> bool {
    minijinja::Value::from_serialize(value).is_true()
}

impl Expression {
    /// Whether the expression uses one of these names.
    pub fn uses(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.names.contains(*name))
    }

    /// Whether the expression's value depends on an analysis.
    pub fn uses_analysis(&self) -> bool {
        self.uses(&["difficulty", "analysis"])
    }

    /// Whether the expression's value depends on a search or an analysis.
    pub fn uses_results(&self) -> bool {
        self.uses(&["length", "outcome"]) || self.uses_analysis()
    }

    /// The values of a level that the expression uses.
    fn values(&self, seen: Seen) -> serde_json::Map<String, Value> {
        let of = |seen: Seen| seen.values(self.names.iter().map(String::as_str));
        let mut values = of(seen);
        if self.uses(&[PREVIOUS]) {
            values.insert(PREVIOUS.to_owned(), seen.before().map(of).into());
        }
        values
    }

    /// The numbers and texts of a level that the expression uses, each with its name.
    pub fn inputs(&self, seen: Seen) -> impl Iterator<Item = (&str, String)> + Clone {
        let values = Value::Object(self.values(seen));
        self.paths.iter().filter_map(move |path| {
            let value = path
                .split('.')
                .try_fold(&values, |value, key| value.get(key))?;
            (!value.is_array() && !value.is_object())
                .then(|| (&**path, value.to_string().chars().take(40).collect()))
        })
    }

    /// The diagnostic for a level on which the expression fails.
    pub fn failed(&self, cause: &str) -> Diagnostic {
        codes::EXPRESSION_FAILED.says(format!(
            "{} has no value: {}",
            quoted(&self.text),
            printable(cause)
        ))
    }

    /// The expression's value for each level, or else the diagnostic for that level.
    pub fn evaluate<'a>(
        &self,
        levels: impl Iterator<Item = Seen<'a>>,
        memory: &MemoryPool,
        host: &dyn Host,
    ) -> Result<Vec<Result<Value, Diagnostic>>, RunError> {
        let levels: Vec<_> = levels.map(|seen| self.values(seen)).collect();
        if levels.is_empty() || cfg!(all(target_family = "wasm", not(feature = "configs"))) {
            return Ok(Vec::new());
        }
        let failed = |failure: Failure| {
            RunError::Usage(
                ExpressionError {
                    text: self.text.clone(),
                    cause: failure.cause,
                }
                .to_string(),
            )
        };
        let request = Task::Expression {
            text: self.text.clone(),
            levels,
        };
        match request.send(None, memory, host).map_err(failed)? {
            Reply::Values(values) => Ok(values
                .into_iter()
                .map(|value| value.map_err(|cause| self.failed(&cause)))
                .collect()),
            Reply::Text(_) => Ok(Vec::new()),
        }
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::{Extra, Level};

    use super::*;

    /// The value for a level with a par of 3 and a key `maxMoves`, or else the message.
    fn value(text: &str) -> String {
        let mut level = Level::default();
        level.par = Some(3);
        level.extra.push(Extra::new("maxMoves", &9));
        let seen = Seen {
            level: &level,
            number: 2,
            overall: 5,
            previous: None,
        };
        let evaluated = text
            .parse::<Expression>()
            .map_err(|error| error.to_string())
            .and_then(|expression| {
                let values = expression
                    .evaluate([seen].into_iter(), &MemoryPool::default(), &())
                    .map_err(|error| error.to_string())?;
                values[0].clone().map_err(|error| error.message.into())
            });
        evaluated.map_or_else(|message| message, |value| value.to_string())
    }

    #[test]
    fn it_sees_the_level_and_its_other_keys() {
        assert_eq!(
            [
                "2 * length <= extra.maxMoves",
                "number ~ '/' ~ overall",
                "title | default('none')"
            ]
            .map(value),
            ["true", "\"2/5\"", "\"none\""]
        );
    }

    #[test]
    fn a_misspelt_name_and_a_missing_value_are_errors() {
        for (text, words) in [
            ("2 * lenght", "did you mean `length`"),
            ("maxMoves", "`extra.maxMoves`"),
            ("extra.maxmoves | default(0)", "did you mean `maxMoves`"),
            ("analysis.position", "did you mean `positions`"),
            ("extra.stars < 3", "lacks a value"),
            ("difficulty", "lacks a value"),
            ("2 *", "syntax error"),
        ] {
            assert!(value(text).contains(words), "{text}: {}", value(text));
        }
    }
}
