//! Values that several stages take as options.

use std::str::FromStr;
use std::time::Duration;

use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{GameInfo, OptionError, Registry};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

/// A number, or a number with a unit.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a string with a unit")]
enum Amount {
    Plain(f64),
    WithUnit(String),
}

impl Amount {
    fn parse<T: FromStr>(self) -> Result<T, T::Err> {
        match self {
            Self::Plain(number) => number.to_string().parse(),
            Self::WithUnit(text) => text.parse(),
        }
    }
}

/// A time, such as `60s`, `500ms` or `2m`. A bare number is seconds.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Seconds(pub Duration);

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let time = bare.or_else(|| humantime::parse_duration(text).ok());
        time.map(Self).ok_or_else(|| format!("{} is not a time such as `60s`, `500ms` or `2m`", quoted(text)))
    }
}

impl TryFrom<Amount> for Seconds {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Self, String> {
        amount.parse()
    }
}

/// A size, such as `8GiB` or `500MB`. A bare number is bytes.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let size = text.parse::<bytesize::ByteSize>();
        size.map(|size| Self(size.0))
            .map_err(|_| format!("{} is not a size such as `8GiB` or `500MB`", quoted(text)))
    }
}

impl TryFrom<Amount> for Bytes {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Self, String> {
        amount.parse()
    }
}

/// A list, or its one item.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "invalid type: expected a string or a list of strings")]
#[schemars(inline)]
pub(crate) enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

/// Reads a list that may be given as its one item.
pub(crate) fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Ok(match OneOrMany::deserialize(deserializer)? {
        OneOrMany::Many(items) => items,
        OneOrMany::One(item) => vec![item],
    })
}

/// Checks that some game knows `value` as its `rule`, `strategy` or `objective`.
pub fn check_choice(key: &'static str, value: Option<&str>, registry: &Registry) -> Result<(), OptionError> {
    let choices = |game: &GameInfo| match key {
        "rule" => game.rules,
        "objective" => game.objectives,
        _ => game.strategies,
    };
    let default = (key == "strategy").then_some("default");
    let known: Vec<&str> =
        registry.games().iter().flat_map(|game| choices(game.info)).copied().chain(default).collect();
    match value.filter(|value| !known.contains(value)) {
        Some(value) => Err(OptionError::new(key, unknown(key, value, known))),
        None => Ok(()),
    }
}
