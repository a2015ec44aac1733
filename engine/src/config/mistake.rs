//! What is wrong in a config, in the config's own terms.

use std::ops::Range;

use puzzlepipe_api::text::{quoted, unknown};
use serde_json::Value;
use toml::Spanned;
use toml::de::DeValue;

use crate::choices::choices;

/// A cause, and its place in the config.
pub(super) struct Mistake {
    pub message: String,
    pub span: Range<usize>,
}

impl Mistake {
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self {
            message: message.into(),
            span,
        }
    }

    /// A mistake as the TOML library words it.
    pub fn from_toml(error: &toml::de::Error, fallback: Range<usize>) -> Self {
        Self::new(error.message(), error.span().unwrap_or(fallback))
    }

    /// Why `value` could not be read. Its schema can suggest a spelling, which serde's own error
    /// can't.
    pub fn explain(error: &toml::de::Error, value: &Spanned<DeValue>, schema: &Value) -> Self {
        Self::against(value, schema).unwrap_or_else(|| Self::from_toml(error, value.span()))
    }

    /// The first unknown key, missing key, unknown value or bad count in `value`.
    pub fn against(value: &Spanned<DeValue>, schema: &Value) -> Option<Self> {
        first_mistake("value", value, schema, schema)
    }
}

/// `schema` without the reference or the "or null" that it may be wrapped in.
fn unwrapped<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let referred = schema["$ref"]
        .as_str()
        .and_then(|pointer| root.pointer(pointer.trim_start_matches('#')));
    let optional = schema["anyOf"]
        .as_array()
        .and_then(|options| match &options[..] {
            [inner, null] if null["type"] == "null" => Some(inner),
            _ => None,
        });
    referred
        .or(optional)
        .map_or(schema, |inner| unwrapped(inner, root))
}

fn is_of_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name
        || schema["type"]
            .as_array()
            .is_some_and(|names| names.iter().any(|own| own == name))
}

/// `kind` is what a message calls `value`.
fn first_mistake(
    kind: &str,
    value: &Spanned<DeValue>,
    schema: &Value,
    root: &Value,
) -> Option<Mistake> {
    let schema = unwrapped(schema, root);
    match value.get_ref() {
        DeValue::Table(table) => {
            for (key, member) in table {
                let known = schema["properties"].get(&**key.get_ref());
                let member_schema = known.unwrap_or(&schema["additionalProperties"]);
                if *member_schema == false {
                    let keys = schema["properties"].as_object().into_iter().flatten();
                    let names = keys
                        .filter(|(_, key)| key.get("x-alias-of").is_none())
                        .map(|(name, _)| name.as_str());
                    return Some(Mistake::new(
                        unknown("key", key.get_ref(), names),
                        key.span(),
                    ));
                }
                if let Some(mistake) = first_mistake(
                    known.map_or("value", |_| key.get_ref()),
                    member,
                    member_schema,
                    root,
                ) {
                    return Some(mistake);
                }
            }
            let mut required = schema["required"]
                .as_array()?
                .iter()
                .filter_map(Value::as_str);
            let missing = required.find(|key| !table.contains_key(*key))?;
            Some(Mistake::new(
                format!("missing key {}", quoted(missing)),
                value.span(),
            ))
        }
        DeValue::Array(items) => items
            .iter()
            .find_map(|item| first_mistake("value", item, &schema["items"], root)),
        given if is_of_type(schema, "integer") => {
            let least = schema["minimum"].as_i64()?;
            let number = given
                .as_integer()
                .and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok());
            let message = format!("expected a whole number from {least} up");
            number
                .is_none_or(|number| number < least)
                .then(|| Mistake::new(message, value.span()))
        }
        DeValue::String(text) => {
            let choices = choices(schema);
            let is_known = choices
                .iter()
                .any(|choice| choice.name == **text || choice.aliases.contains(&text.to_string()));
            let names = choices.iter().map(|choice| choice.name.as_str());
            (!choices.is_empty() && !is_known)
                .then(|| Mistake::new(unknown(kind, text, names), value.span()))
        }
        _ => None,
    }
}
