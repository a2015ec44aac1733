//! The `label` stage.

use puzzlepipe_api::text::unknown;
use puzzlepipe_api::{Context, Level, Need, OptionError, Product, Run, RunError, Stage, StageInfo};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{not_in_shards, rank_in_order, seen_levels};
use crate::assignments::{self, Assignment};
use puzzlepipe_jinja::Seen;

const PLACEHOLDERS: [&str; 6] = ["number", "overall", "title", "name", "length", "difficulty"];

/// Without a limit, a few stages that each repeat `{title}` would fill any memory.
const MAX_TITLE_BYTES: usize = 4096;

/// Sets the levels' titles from a pattern, their keys from expressions, and each pack's metadata.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Label {
    /// The title of each level, with `{number}`, `{overall}`, `{title}`, `{name}`, `{length}` or
    /// `{difficulty}`. `{number:02}` has two digits.
    title: Option<String>,
    /// Keep the titles that levels already have.
    keep_titles: bool,
    /// Other keys of each level, each with an expression, such as `maxMoves = "2 * length"`.
    #[schemars(with = "std::collections::BTreeMap<String, String>")]
    keys: serde_json::Map<String, serde_json::Value>,
    /// The name of each pack.
    name: Option<String>,
    /// The author of each pack.
    author: Option<String>,
    /// The description of each pack.
    description: Option<String>,
    /// The URL of each pack.
    url: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum PatternError {
    #[error("{}", unknown("placeholder", .0, PLACEHOLDERS))]
    UnknownPlaceholder(String),
    #[error("a `{{` in the title has no `}}`; write `{{{{` for the character itself")]
    Unclosed,
    #[error("the title would be longer than the limit of {MAX_TITLE_BYTES} bytes")]
    TooLong,
}

/// `pattern` with the `value` of each placeholder.
fn fill(mut pattern: &str, value: impl Fn(&str) -> String) -> Result<String, PatternError> {
    let mut filled = String::new();
    while let Some((before, after)) = pattern.split_once('{') {
        filled += before;
        if let Some(rest) = after.strip_prefix('{') {
            filled.push('{');
            pattern = rest;
            continue;
        }
        let (inner, rest) = after.split_once('}').ok_or(PatternError::Unclosed)?;
        let (name, digits) = inner.split_once(":0").unwrap_or((inner, "0"));
        let digits = digits
            .parse::<u8>()
            .ok()
            .filter(|_| PLACEHOLDERS.contains(&name));
        let digits =
            usize::from(digits.ok_or_else(|| PatternError::UnknownPlaceholder(inner.to_owned()))?);
        filled += &format!("{:0>digits$}", value(name));
        if filled.len() > MAX_TITLE_BYTES {
            return Err(PatternError::TooLong);
        }
        pattern = rest;
    }
    Ok(filled + pattern)
}

/// A level's position in its pack and among all packs.
struct Place<'a> {
    number: usize,
    overall: u32,
    pack: &'a str,
}

fn value(placeholder: &str, level: &Level, place: &Place) -> Option<String> {
    match placeholder {
        "number" => Some(place.number.to_string()),
        "overall" => Some(place.overall.to_string()),
        "name" => Some(place.pack.to_owned()),
        "length" => level.length().map(|length| length.to_string()),
        "difficulty" => level
            .difficulty()
            .map(|difficulty| format!("{difficulty:.1}")),
        _ => level.title.clone(),
    }
}

impl Label {
    fn assignments(&self) -> Result<Vec<Assignment>, OptionError> {
        // A number or `true` is an expression too.
        let text =
            |value: &serde_json::Value| value.as_str().map_or(value.to_string(), String::from);
        self.keys
            .iter()
            .map(|(key, value)| Assignment::new("keys", key, &text(value)))
            .collect()
    }

    fn set_keys(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let assignments = self.assignments()?;
        let is_wanted =
            |level: &Level| !assignments.is_empty() && !level.damaged && !level.elsewhere;
        let seen: Vec<Seen> = run
            .packs
            .iter()
            .flat_map(seen_levels)
            .filter(|seen| is_wanted(seen.level))
            .collect();
        let mut values =
            assignments::evaluate(&assignments, &seen, &run.memory, context)?.into_iter();
        for pack in &mut run.packs {
            let mut levels = std::mem::take(&mut pack.levels);
            for (level, values) in levels
                .iter_mut()
                .filter(|level| is_wanted(level))
                .zip(&mut values)
            {
                for error in assignments::apply(&assignments, values, pack, level) {
                    level.report(error);
                }
            }
            pack.levels = levels;
        }
        Ok(())
    }
}

impl Stage for Label {
    const INFO: &'static StageInfo = &StageInfo::new(
        "label",
        "Set titles from a pattern, keys from expressions, and the pack's name, author and description",
    );

    fn needs(&self, context: Context) -> Vec<Need> {
        let has = |placeholder: &str| {
            self.title
                .as_ref()
                .is_some_and(|title| title.contains(placeholder))
        };
        let assignments = self.assignments().unwrap_or_default();
        let expressions = || assignments.iter().map(|assignment| &assignment.expression);
        let mut needs = Vec::from_iter(assignments::needs_of("keys", expressions()));
        if expressions().any(|expression| expression.uses(&["number", "overall"])) {
            needs.extend(not_in_shards(
                "keys",
                &[Product::Outcomes, Product::Selection],
                context,
            ));
        }
        if has("{difficulty") {
            needs.push(Need::After {
                key: "title",
                product: Product::Analyses,
            });
        }
        if has("{number") || has("{overall") {
            needs.extend(not_in_shards(
                "title",
                &[Product::Outcomes, Product::Selection],
                context,
            ));
        }
        needs
    }

    fn check(&self, _: Context) -> Result<(), OptionError> {
        self.assignments()?;
        let filled = fill(self.title.as_deref().unwrap_or_default(), |_| String::new());
        filled
            .map(drop)
            .map_err(|error| OptionError::new("title", error.to_string()))
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        rank_in_order(&mut run.packs);
        self.set_keys(run, context)?;
        for pack in &mut run.packs {
            let metadata = &mut pack.metadata;
            metadata.name = self.name.clone().or(metadata.name.take());
            metadata.author = self.author.clone().or(metadata.author.take());
            metadata.description = self.description.clone().or(metadata.description.take());
            metadata.url = self.url.clone().or(metadata.url.take());
            let Some(pattern) = &self.title else { continue };
            let name = pack.name().into_owned();
            for (level, number) in pack.levels.iter_mut().zip(1..) {
                if self.keep_titles && level.title.is_some() {
                    continue;
                }
                let place = Place {
                    number,
                    overall: level.rank + 1,
                    pack: &name,
                };
                let title = fill(pattern, |placeholder| {
                    value(placeholder, level, &place).unwrap_or_default()
                });
                let title = title.map_err(|error| RunError::Usage(error.to_string()))?;
                level.title = Some(title.trim().to_owned()).filter(|title| !title.is_empty());
                // The new title is not in the file, so it has no span.
                level.spans.title = None;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled_and_may_be_padded() {
        let filled = |pattern| fill(pattern, |_| "7".to_owned()).ok();
        assert_eq!(filled("{{{number:03}} {title}").as_deref(), Some("{007} 7"));
        assert_eq!(
            ["{numbr}", "{number", "{number:0x}"].map(filled),
            [None, None, None]
        );
    }
}
