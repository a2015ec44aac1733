//! Finds a mistake in a config by its schema, which lists the names that could have been meant.

use puzzlepipe_api::text::{quoted, unknown};
use serde_json::{Map, Value};

use crate::error::Mistake;
use crate::options::{choices, is_of_type, unwrapped};

/// The first unknown key, missing key, unknown value or bad count in `value`.
pub(super) fn first_mistake(value: &Value, schema: &Value) -> Option<Mistake> {
    in_value("value", value, schema, schema)
}

fn in_table(table: &Map<String, Value>, schema: &Value, root: &Value) -> Option<Mistake> {
    for (key, member) in table {
        let known = schema["properties"].get(key);
        let member_schema = known.unwrap_or(&schema["additionalProperties"]);
        if *member_schema == false {
            let keys = schema["properties"].as_object().into_iter().flatten();
            let names = keys
                .filter(|(_, key)| key.get("x-alias-of").is_none())
                .map(|(name, _)| name.as_str());
            return Some(Mistake::in_key(key, unknown("key", key, names)));
        }
        if let Some(mistake) = in_value(known.map_or("value", |_| key), member, member_schema, root)
        {
            return Some(mistake.within([key]));
        }
    }
    let mut required = schema["required"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str);
    let missing = required.find(|key| !table.contains_key(*key))?;
    Some(Mistake::new(format!("missing key {}", quoted(missing))))
}

/// The first mistake in `value`. A message calls the value `kind`.
fn in_value(kind: &str, value: &Value, schema: &Value, root: &Value) -> Option<Mistake> {
    let schema = unwrapped(schema, root);
    match value {
        Value::Null => None,
        Value::Object(table) => in_table(table, schema, root),
        Value::Array(items) => items.iter().enumerate().find_map(|(place, item)| {
            Some(in_value("value", item, &schema["items"], root)?.within([&place.to_string()]))
        }),
        given if is_of_type(schema, "integer") => {
            let min = schema["minimum"].as_u64()?;
            let is_bad = given.as_u64().is_none_or(|number| number < min);
            is_bad.then(|| Mistake::new(format!("expected a whole number from {min} up")))
        }
        Value::String(text) => {
            let choices = choices(schema);
            let is_known = choices
                .iter()
                .any(|choice| choice.name == *text || choice.aliases.contains(text));
            let names = choices.iter().map(|choice| choice.name.as_str());
            (!choices.is_empty() && !is_known).then(|| Mistake::new(unknown(kind, text, names)))
        }
        _ => None,
    }
}
