//! A board in the JSON model: its Android notation.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Board, Notation};

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&Notation::Android.write(self))
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = Notation::Android.read(&String::deserialize(deserializer)?);
        read.map(|(board, _)| board)
            .map_err(|error| serde::de::Error::custom(error.message))
    }
}

impl JsonSchema for Board {
    fn schema_name() -> Cow<'static, str> {
        "VexedBoard".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Rows separated by `/`; `.` is free, `X` a wall, `a` to `z` a block.",
            "type": "string",
            "pattern": "^[.Xa-z]{1,16}(/[.Xa-z]{1,16}){0,15}$",
        })
    }
}
