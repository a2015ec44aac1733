//! Adds serde's aliases to JSON schemas, since schemars leaves them out.

use schemars::Schema;
use serde_json::{Value, json};

/// A schemars transform that adds aliases for a struct's keys or an enum's values. Each pair is an
/// alias and the name that it abbreviates or replaces.
pub fn aliases(pairs: &'static [(&str, &str)]) -> impl FnMut(&mut Schema) {
    move |schema| {
        for &(alias, name) in pairs {
            if let Some(Value::Object(keys)) = schema.get_mut("properties") {
                let mut same = keys
                    .get(name)
                    .filter(|key| key.is_object())
                    .cloned()
                    .unwrap_or_default();
                same["x-alias-of"] = name.into();
                keys.insert(alias.to_owned(), same);
            } else if let Some(Value::Array(values)) = schema.get_mut("oneOf") {
                values.push(json!({"const": alias, "x-alias-of": name}));
            }
        }
    }
}
