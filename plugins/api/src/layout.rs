//! How a file was read, in a form that needs no knowledge of its game.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::is_control;
use crate::{OptionValue, Options, Pack, PluginOption, Scope, Source};

/// The keys of a layout, as a `[format.NAME]` table of the config has them.
pub type LayoutTable = Map<String, Value>;

/// An option for formats that keep the keys which they don't know.
pub const PLAIN_KEYS: PluginOption = PluginOption::text(
    "plain-keys",
    "Keys that look like rules or moves but don't affect play, separated by commas",
)
.of(Scope::Reading);

/// The layout of some format. The format gets its own type back with [`AnyLayout::get`], and all other
/// code sees only the table.
#[derive(Clone)]
pub struct AnyLayout {
    typed: Arc<dyn Any + Send + Sync>,
    /// The keys that have a value.
    pub table: LayoutTable,
    /// The keys that are missing only when the file has nothing that they could apply to. Files
    /// that differ only in whether they have such a key can share one layout.
    pub incidental_keys: &'static [&'static str],
}

impl fmt::Debug for AnyLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}

impl AnyLayout {
    /// Erases the type of `layout`.
    pub fn new(layout: impl Serialize + Any + Send + Sync) -> Self {
        let mut table = match serde_json::to_value(&layout) {
            Ok(Value::Object(table)) => table,
            _ => Map::new(),
        };
        table.retain(|_, value| !value.is_null());
        Self {
            typed: Arc::new(layout),
            table,
            incidental_keys: &[],
        }
    }

    /// The layout, if it is an `L`.
    pub fn get<L: Any>(&self) -> Option<&L> {
        self.typed.downcast_ref()
    }

    /// Whether one layout could read the files of both layouts.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut keys = self.table.keys().chain(other.table.keys());
        keys.all(|key| match (self.table.get(key), other.table.get(key)) {
            (Some(own), Some(other)) => own == other,
            _ => self.incidental_keys.contains(&&**key),
        })
    }
}

/// How a file holds its levels.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PackLayout {
    /// The layout that the file was read with.
    pub used: Option<AnyLayout>,
    /// If the file is ambiguous, the layouts that the user can choose from.
    pub candidates: Vec<AnyLayout>,
    /// Whether the file has another tool's shape, which the writer of its format would not give it.
    pub is_foreign: bool,
}

impl PackLayout {
    /// The layout that was used, or else the candidates.
    pub fn all(&self) -> &[AnyLayout] {
        self.used
            .as_ref()
            .map_or(&self.candidates, std::slice::from_ref)
    }
}

/// Each key of `layouts`, with its distinct values. `null` means that some layout lacks the key.
pub fn values_by_key<'a>(
    layouts: impl Iterator<Item = &'a AnyLayout> + Clone,
) -> Vec<(&'a str, Vec<&'a Value>)> {
    let mut keys: Vec<(&str, Vec<&Value>)> = Vec::new();
    for key in layouts.clone().flat_map(|layout| layout.table.keys()) {
        if keys.iter().any(|(known, _)| known == key) {
            continue;
        }
        let mut values = Vec::new();
        for layout in layouts.clone() {
            let missing = (!layout.incidental_keys.contains(&&**key)).then_some(&Value::Null);
            let value = layout.table.get(key).or(missing);
            values.extend(value.filter(|value| !values.contains(value)));
        }
        keys.push((key, values));
    }
    keys.sort_by_key(|(key, _)| *key != "levels");
    keys
}

/// `key = value` as TOML. If there are several values to choose from, each gets a line that is
/// commented out.
pub fn toml_lines(key: &str, values: &[&Value]) -> String {
    fn toml(value: &Value) -> String {
        let escaped = |c: char| {
            if is_control(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        };
        match value {
            Value::Array(items) => format!(
                "[{}]",
                items.iter().map(toml).collect::<Vec<_>>().join(", ")
            ),
            scalar => scalar.to_string().chars().map(escaped).collect(),
        }
    }
    let mark = if values.len() > 1 { "# " } else { "" };
    let values = values.iter().filter(|value| !value.is_null());
    values
        .map(|value| format!("{mark}{key} = {}\n", toml(value)))
        .collect()
}

/// A key that a layout could be given, if the user confirms what it means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The key of the layout.
    pub key: &'static str,
    /// The suggested value.
    pub value: Value,
    /// Why the key is suggested, as a sentence.
    pub reason: String,
}

/// A format whose files can be described by a layout in the config. `puzzlepipe::document` implements
/// this for any game.
///
/// # Example
///
/// The keys that a `[format.NAME]` table can have for a format.
///
/// ```
/// fn layout_keys(format: &dyn puzzlepipe_api::Format) -> Vec<String> {
///     let keys = format.layouts().map(|layouts| layouts.keys()).unwrap_or_default();
///     keys.into_iter().map(|(key, _)| key).collect()
/// }
/// ```
pub trait Layouts: Sync {
    /// Each key of a layout, and a sentence that explains it.
    fn keys(&self) -> Vec<(String, String)>;

    /// Reads a table whose keys are all in [`Layouts::keys`].
    fn parse(&self, table: LayoutTable) -> Result<AnyLayout, serde_json::Error>;

    /// Whether `source` has something where `layout` looks for a puzzle. `None` if the layout's paths
    /// are too general to say.
    fn finds_a_puzzle(&self, layout: &AnyLayout, source: &Source) -> Option<bool>;

    /// Further keys that the layout of `pack` may need.
    fn suggestions(&self, pack: &Pack) -> Vec<Suggestion>;
}

/// One of the things that an ambiguous file may mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Meaning {
    /// The meaning in words, such as "2 empty tubes are left out".
    pub about: String,
    /// The reading options, or the paths of a layout, that select this meaning.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub options: Options,
    /// A drawing, under this meaning, of the first level that the meanings read differently.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<String>,
}

impl Meaning {
    /// The meaning that `options` select.
    pub fn new(about: impl Into<String>, options: Options) -> Self {
        Self {
            about: about.into(),
            options,
            drawing: None,
        }
    }

    /// The meaning that a single option selects.
    pub fn under(
        option: &PluginOption,
        value: impl Into<OptionValue>,
        about: impl Into<String>,
    ) -> Self {
        Self::new(about, Options::new().with(option.name, value))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_with_several_values_is_commented_out() {
        let layouts = [
            json!({"a": "x\u{9b}", "b": 1}),
            json!({"a": "x\u{9b}", "b": 2, "levels": ["$.a", "$.b"]}),
        ]
        .map(AnyLayout::new);
        let lines: String = values_by_key(layouts.iter())
            .iter()
            .map(|(key, values)| toml_lines(key, values))
            .collect();
        assert_eq!(
            lines,
            "# levels = [\"$.a\", \"$.b\"]\na = \"x\\u009b\"\n# b = 1\n# b = 2\n"
        );
    }

    #[test]
    fn only_an_incidental_key_may_be_missing_from_one_of_two_layouts() {
        let [mut plain, padded] =
            [json!({"a": 1}), json!({"a": 1, "padding": "0"})].map(AnyLayout::new);
        assert!(!plain.agrees_with(&padded));
        plain.incidental_keys = &["padding"];
        assert!(plain.agrees_with(&padded));
    }
}
