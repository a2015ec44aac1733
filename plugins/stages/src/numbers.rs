//! A number or a range of them, as `select` and `--level` take it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use puzzlepipe_api::text::quoted;

/// `7`, `1-10`, or `50-` for all from 50 on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbers(pub RangeInclusive<u32>);

/// The error for a text that is not a [`Numbers`].
#[derive(Debug, thiserror::Error)]
#[error("{} is not a number or a range such as `1-10` or `50-`", quoted(.0))]
pub struct NotNumbers(String);

impl FromStr for Numbers {
    type Err = NotNumbers;

    fn from_str(text: &str) -> Result<Self, NotNumbers> {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let first = first.trim().parse();
        let last = if last.trim().is_empty() {
            Ok(u32::MAX)
        } else {
            last.trim().parse()
        };
        match (first, last) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self(first..=last)),
            _ => Err(NotNumbers(text.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_ranges_are_read() {
        let read = |text: &str| text.parse::<Numbers>().ok().map(|numbers| numbers.0);
        assert_eq!(read("7"), Some(7..=7));
        assert_eq!(read(" 1 - 10"), Some(1..=10));
        assert_eq!(read("50-"), Some(50..=u32::MAX));
        for text in ["", "-3", "5-2", "a-b", "1-2-3"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
