//! The values of an enum, read from its schema, for flags and for messages.

use serde_json::Value;

/// One value of an enum.
#[derive(Clone, Debug)]
pub struct Choice {
    /// How it is written.
    pub name: String,
    /// Other ways to write it.
    pub aliases: Vec<String>,
    /// What it means.
    pub about: Option<String>,
}

/// The values that `schema` allows; none if it is not that of an enum.
pub fn choices(schema: &Value) -> Vec<Choice> {
    let variants = schema["oneOf"]
        .as_array()
        .map_or(std::slice::from_ref(schema), Vec::as_slice);
    let mut choices: Vec<Choice> = Vec::new();
    for variant in variants {
        let names = variant["enum"]
            .as_array()
            .into_iter()
            .flatten()
            .chain([&variant["const"]]);
        let names = names.filter_map(Value::as_str).map(String::from);
        if let Some(original) = choices
            .iter_mut()
            .find(|choice| variant["x-alias-of"] == *choice.name)
        {
            original.aliases.extend(names);
            continue;
        }
        let about = variant
            .get("const")
            .and(variant["description"].as_str())
            .map(String::from);
        choices.extend(names.map(|name| Choice {
            name,
            aliases: Vec::new(),
            about: about.clone(),
        }));
    }
    choices
}
