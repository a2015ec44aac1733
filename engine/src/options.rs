//! The options of a stage, read from its schema. Flags and the app's controls are made from these,
//! so a stage declares each option once, as a field.

use puzzlepipe_api::StageEntry;
use schemars::SchemaGenerator;
use serde_json::Value;

/// The values that an option of a stage takes.
#[derive(Clone, Debug)]
pub enum Kind {
    /// `true` or `false`.
    Switch,
    /// One of these names.
    Choice(Vec<Choice>),
    /// A whole number with this minimum.
    Number(u64),
    /// Any number of texts.
    List,
    /// A text, such as a name or a time.
    Text,
}

/// An option of a stage.
#[derive(Clone, Debug)]
pub struct StageOption {
    /// The option's key.
    pub name: String,
    /// Other keys for the option.
    pub aliases: Vec<String>,
    /// The doc comment of the option's field, in one line and without a full stop.
    pub help: String,
    /// The values that the option takes.
    pub kind: Kind,
}

/// `schema` without the reference or the "or null" that it may be wrapped in.
pub(crate) fn unwrapped<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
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

pub(crate) fn is_of_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name
        || schema["type"]
            .as_array()
            .is_some_and(|names| names.iter().any(|own| own == name))
}

fn kind(schema: &Value) -> Kind {
    let choices = choices(schema);
    let mut forms = schema["anyOf"]
        .as_array()
        .into_iter()
        .flatten()
        .chain([schema]);
    if is_of_type(schema, "boolean") {
        Kind::Switch
    } else if is_of_type(schema, "integer") {
        Kind::Number(schema["minimum"].as_u64().unwrap_or(0))
    } else if !choices.is_empty() {
        Kind::Choice(choices)
    } else if forms.any(|form| is_of_type(form, "array")) {
        Kind::List
    } else {
        Kind::Text
    }
}

/// The options of `stage` itself, without those of games and formats that it takes.
pub fn of_stage(stage: &StageEntry) -> Vec<StageOption> {
    let mut generator = SchemaGenerator::default();
    let mut schema = (stage.schema)(&mut generator).to_value();
    schema["$defs"] = generator.take_definitions(true).into();
    let keys = || schema["properties"].as_object().into_iter().flatten();
    let option = |(name, key): (&String, &Value)| StageOption {
        name: name.clone(),
        aliases: keys()
            .filter(|(_, other)| other["x-alias-of"] == **name)
            .map(|(alias, _)| alias.clone())
            .collect(),
        help: key["description"]
            .as_str()
            .unwrap_or_default()
            .trim_end_matches('.')
            .replace('\n', " "),
        kind: kind(unwrapped(key, &schema)),
    };
    keys()
        .filter(|(_, key)| key.get("x-alias-of").is_none())
        .map(option)
        .collect()
}

/// One value of an enum.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The name of the value.
    pub name: String,
    /// Other spellings of the name.
    pub aliases: Vec<String>,
    /// What the value means.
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
