//! Distinguishing a misspelt name from a value that one level happens to lack.

use std::sync::{Arc, OnceLock};

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};
use puzzlepipe_api::text::{misspelling_of, unknown};

use crate::seen::known_names;

/// The message for the first misspelt name that was asked for.
pub(crate) type Misspelling = Arc<OnceLock<String>>;

/// A map that records a look-up of a name that it could never have.
#[derive(Debug)]
struct Watched {
    members: Vec<(String, Value)>,
    known: &'static [&'static str],
    /// Whether the map can have only the `known` names. If not, only a near miss counts as a
    /// misspelling.
    is_closed: bool,
    misspelling: Misspelling,
}

impl Object for Watched {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Map
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let name = key.as_str()?;
        if let Some((_, value)) = self.members.iter().find(|(own, _)| own == name) {
            return Some(value.clone());
        }
        let own = self
            .members
            .iter()
            .map(|(own, _)| own.as_str())
            .filter(|own| !self.known.contains(own));
        let names = self.known.iter().copied().chain(own);
        // `star2` is not a misspelling of `star1`, nor `y` of `x`.
        let is_like = |own: &&str| {
            name.len() > 3
                && own.trim_end_matches(char::is_numeric) != name.trim_end_matches(char::is_numeric)
        };
        let is_near_miss = || {
            names.clone().filter(is_like).any(|own| {
                own.eq_ignore_ascii_case(name)
                    || misspelling_of(name, [&*own.to_lowercase()]).is_some()
            })
        };
        if !self.known.contains(&name) && (self.is_closed || is_near_miss()) {
            _ = self.misspelling.set(unknown("name", name, names));
        }
        None
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(
            self.members
                .iter()
                .map(|(key, _)| Value::from(key))
                .collect(),
        )
    }
}

/// Converts `json`, which is the value of `name`, to a value whose maps record misspellings.
pub(crate) fn watched(name: &str, json: &serde_json::Value, misspelling: &Misspelling) -> Value {
    match (name, json) {
        ("levels", serde_json::Value::Array(levels)) => levels
            .iter()
            .map(|level| watched("level", level, misspelling))
            .collect(),
        (
            "$.pack" | "level" | "outcome" | "analysis" | "extra",
            serde_json::Value::Object(members),
        ) => {
            let (known, is_closed) = known_names().get(name).copied().unwrap_or_default();
            // The keys below `extra` are a file's own, whatever they are called.
            let member = |(key, value): (&String, _)| {
                (
                    key.clone(),
                    watched(if name == "extra" { "" } else { key }, value, misspelling),
                )
            };
            Value::from_object(Watched {
                members: members.iter().map(member).collect(),
                known,
                is_closed,
                misspelling: misspelling.clone(),
            })
        }
        _ => Value::from_serialize(json),
    }
}
