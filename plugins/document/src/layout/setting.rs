//! A key of a layout that is a path, or one value for all levels.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Paths;

/// The source of one property of a level.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Setting<T> {
    /// Each level stores the value at this path.
    Path(Paths),
    /// All levels have this value, whatever their keys say.
    Fixed(T),
    /// The value for levels that don't state one. It comes from a flag or from evidence in the
    /// file.
    Fallback(T),
}

impl<T: Copy> Setting<T> {
    /// The value for one level. `stated` is what the level has at the path or under a default key.
    pub fn resolve(setting: &Option<Self>, stated: Option<T>) -> Option<T> {
        match setting {
            Some(Self::Fixed(value)) => Some(*value),
            Some(Self::Fallback(value)) => stated.or(Some(*value)),
            _ => stated,
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Setting<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let setting =
            if value.is_array() || value.as_str().is_some_and(|text| text.starts_with('$')) {
                Paths::deserialize(value).map(Self::Path)
            } else {
                T::deserialize(value).map(Self::Fixed)
            };
        setting.map_err(D::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for Setting<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("PathOr{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<Paths>(), generator.subschema_for::<T>()]})
    }
}
