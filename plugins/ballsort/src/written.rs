//! A position in the JSON model.

use std::borrow::Cow;

use puzzlepipe_api::Diagnostic;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::{Rule, Rules, Tubes};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a number, or a list with one for each tube"
)]
#[schemars(inline)]
enum Capacity {
    All(usize),
    Each(Vec<usize>),
}

/// A Ball Sort position.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    /// Each tube's balls, from the bottom. `?` is a ball whose colour is hidden.
    tubes: Vec<Vec<String>>,
    /// The balls in a full tube, or in each.
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<Capacity>,
    /// How much one move takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
    /// The game's own rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Rules>,
}

impl Written {
    pub fn into_tubes(self) -> Result<Tubes, Diagnostic> {
        let position = match self.capacity {
            None => Tubes::new(&self.tubes, None, self.rule),
            Some(Capacity::All(height)) => Tubes::new(&self.tubes, Some(height), self.rule),
            Some(Capacity::Each(heights)) => Tubes::with_heights(&self.tubes, &heights, self.rule),
        };
        position?.with_rules(self.rules.unwrap_or_default())
    }
}

impl From<Tubes> for Written {
    fn from(position: Tubes) -> Self {
        let owned = |tube: Vec<&str>| tube.into_iter().map(String::from).collect();
        let capacity = if position.is_uneven() {
            Some(Capacity::Each(position.heights()))
        } else {
            position.capacity().map(Capacity::All)
        };
        Self {
            tubes: position.named().into_iter().map(owned).collect(),
            capacity,
            rule: position.rule,
            rules: position.rules().cloned(),
        }
    }
}

impl<'de> Deserialize<'de> for Tubes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer)?
            .into_tubes()
            .map_err(|error| serde::de::Error::custom(error.message))
    }
}

impl JsonSchema for Tubes {
    fn schema_name() -> Cow<'static, str> {
        "BallSortTubes".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}
