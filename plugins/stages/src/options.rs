//! Values that several stages take as options.

use std::str::FromStr;
use std::time::Duration;

use puzzlepipe_api::text::quoted;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

/// The longest glob. The compiler of globs recurses once for each `{`.
pub(crate) const MAX_GLOB_BYTES: usize = 1024;

/// The error for a text that is not a time, or not a size.
#[derive(Debug, thiserror::Error)]
pub enum BadAmount {
    /// The text is not a valid [`Seconds`].
    #[error("{} is not a time such as `60s`, `500ms` or `2m`", quoted(.0))]
    Time(String),
    /// The text is not a valid [`Bytes`].
    #[error("{} is not a size such as `8GiB` or `500MB`", quoted(.0))]
    Size(String),
}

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
    type Err = BadAmount;

    fn from_str(text: &str) -> Result<Self, BadAmount> {
        let bare = text
            .parse()
            .ok()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let time = bare.or_else(|| humantime::parse_duration(text).ok());
        time.map(Self).ok_or(BadAmount::Time(text.to_owned()))
    }
}

impl TryFrom<Amount> for Seconds {
    type Error = BadAmount;

    fn try_from(amount: Amount) -> Result<Self, BadAmount> {
        amount.parse()
    }
}

/// A size, such as `8GiB` or `500MB`. A bare number is bytes.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = BadAmount;

    fn from_str(text: &str) -> Result<Self, BadAmount> {
        let size = text.parse::<bytesize::ByteSize>();
        size.map(|size| Self(size.0))
            .map_err(|_| BadAmount::Size(text.to_owned()))
    }
}

impl TryFrom<Amount> for Bytes {
    type Error = BadAmount;

    fn try_from(amount: Amount) -> Result<Self, BadAmount> {
        amount.parse()
    }
}

/// A list, or its one item.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "invalid type: expected a string or a list of strings"
)]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_time_is_seconds() {
        let times = ["1.5", "2m", "-1", "soon"]
            .map(|text| text.parse::<Seconds>().ok().map(|time| time.0.as_millis()));
        assert_eq!(times, [Some(1500), Some(120_000), None, None]);
    }

    #[test]
    fn a_bare_size_is_bytes() {
        let sizes = ["100", "2KiB", "1MB", "much"]
            .map(|text| text.parse::<Bytes>().ok().map(|size| size.0));
        assert_eq!(sizes, [Some(100), Some(2048), Some(1_000_000), None]);
    }
}
