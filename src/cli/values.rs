//! Reading the values of flags.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use puzzlepipe_api::Shard;
use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_engine::job::Setting;
use puzzlepipe_engine::options::{Choice, choices};
use puzzlepipe_engine::report::Form;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadValue {
    #[error("{} is not K/N with K from 1 to N", quoted(.0))]
    Shard(String),
    #[error("expected a whole number from {0} up")]
    Number(u64),
    #[error("expected CODE=error|warning|note|off")]
    Severity,
    #[error("expected FORM=FILE, such as junit=levels.xml")]
    ReportTarget,
    #[error("{}", unknown("value", given, known.iter().map(|choice| &*choice.name)))]
    Unknown { given: String, known: Vec<Choice> },
}

fn choices_of<T: JsonSchema>() -> Vec<Choice> {
    choices(schemars::schema_for!(T).as_value())
}

/// The name of the choice that `text` spells, in any letter case.
pub(super) fn choice(text: &str, known: &[Choice]) -> Result<String, BadValue> {
    let spells = |choice: &&Choice| {
        choice
            .aliases
            .iter()
            .chain([&choice.name])
            .any(|name| name.eq_ignore_ascii_case(text))
    };
    let unknown = || BadValue::Unknown {
        given: text.to_owned(),
        known: known.to_vec(),
    };
    known
        .iter()
        .find(spells)
        .map(|choice| choice.name.clone())
        .ok_or_else(unknown)
}

/// Reads an enum as a config would, in any letter case.
fn as_in_config<T: DeserializeOwned + JsonSchema>(text: &str) -> Result<T, BadValue> {
    let read = serde_json::from_value(text.to_lowercase().into());
    read.map_err(|_| BadValue::Unknown {
        given: text.to_owned(),
        known: choices_of::<T>(),
    })
}

/// Reads an enum for a flag whose values the help and the shell's completions list.
pub(super) fn listed<T: DeserializeOwned + JsonSchema + Clone + Send + Sync + 'static>()
-> impl TypedValueParser<Value = T> {
    let value =
        |choice: Choice| PossibleValue::new(choice.name).help(choice.about.unwrap_or_default());
    PossibleValuesParser::new(choices_of::<T>().into_iter().map(value))
        .try_map(|text| as_in_config(&text))
}

pub(super) fn shard(text: &str) -> Result<Shard, BadValue> {
    let numbers = |(index, count): (&str, &str)| {
        Some(Shard {
            index: index.parse().ok()?,
            count: count.parse().ok()?,
        })
    };
    let shard = text.split_once('/').and_then(numbers);
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or(BadValue::Shard(text.to_owned()))
}

pub(super) fn severity(text: &str) -> Result<(String, Setting), BadValue> {
    let (code, setting) = text.split_once('=').ok_or(BadValue::Severity)?;
    Ok((code.to_owned(), as_in_config(setting)?))
}

pub(super) fn report_target(text: &str) -> Result<(Form, PathBuf), BadValue> {
    let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let (form, file) = parts.ok_or(BadValue::ReportTarget)?;
    Ok((as_in_config(form)?, file.into()))
}

/// A number that may be written as in TOML, with `_` between its digits.
pub(super) fn large_number(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.replace('_', "").parse()
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Encoding;

    use super::*;

    #[test]
    fn a_shard_is_one_of_its_count() {
        assert_eq!(shard("2/3").unwrap(), Shard { index: 2, count: 3 });
        for text in ["0/3", "4/3", "2", "a/b"] {
            assert!(shard(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_value_may_be_an_alias_and_a_wrong_one_gets_the_nearest() {
        assert_eq!(
            as_in_config::<Encoding>("CP1252").unwrap(),
            Encoding::Windows1252
        );
        let message = as_in_config::<Encoding>("windows-1251")
            .unwrap_err()
            .to_string();
        assert!(message.contains("did you mean `windows-1252`"), "{message}");
    }
}
