//! The `pick` stage.

use std::ops::RangeInclusive;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Context, Level, Pack, Product, Run, RunError, Stage, StageInfo};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::numbers::Numbers;
use crate::options::{OneOrMany, one_or_many};

/// Keeps the named levels, and the packs that contain one. Unlike `select`, it fails if a named
/// level is in no pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    /// Only these levels: numbers, ranges or titles, such as `3` or `1-5,9` or `50-`.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    level: Vec<String>,
}

enum Test {
    Numbers(RangeInclusive<u32>),
    /// A title, in lower case.
    Title(String),
}

impl Test {
    fn fits(&self, level: &Level) -> bool {
        match self {
            Self::Numbers(range) => range.contains(&level.index),
            Self::Title(title) => level
                .title
                .as_ref()
                .is_some_and(|own| own.to_lowercase() == *title),
        }
    }

    /// The first reading of `text` that some level fits. A title such as `1-2` comes before the
    /// range.
    fn read(text: &str, packs: &[Pack]) -> Option<Self> {
        let number = text
            .trim()
            .parse()
            .ok()
            .map(|number| Self::Numbers(number..=number));
        let title = Self::Title(text.trim().to_lowercase());
        let range = text.parse().ok().map(|Numbers(range)| Self::Numbers(range));
        let is_met = |test: &Self| {
            packs
                .iter()
                .flat_map(|pack| &pack.levels)
                .any(|level| test.fits(level))
        };
        [number, Some(title), range]
            .into_iter()
            .flatten()
            .find(is_met)
    }
}

impl Pick {
    /// Fails if something is asked for that no pack has.
    fn tests(&self, packs: &[Pack]) -> Result<Vec<Test>, RunError> {
        let mut tests = Vec::new();
        for given in &self.level {
            // A title may have a comma in it.
            if let Some(test) = Test::read(given, packs) {
                tests.push(test);
                continue;
            }
            for item in given.split(',') {
                let missing = || {
                    RunError::Usage(format!(
                        "no level has the number or title {}",
                        quoted(item.trim())
                    ))
                };
                tests.push(Test::read(item, packs).ok_or_else(missing)?);
            }
        }
        Ok(tests)
    }
}

impl Stage for Pick {
    const INFO: &'static StageInfo =
        &StageInfo::new("pick", "Keep the levels with these numbers or titles");
    const PROVIDES: &'static [Product] = &[Product::Selection];
    const IS_QUICK: bool = true;

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        if run.packs.iter().all(|pack| pack.levels.is_empty()) {
            return Ok(());
        }
        let tests = self.tests(&run.packs)?;
        for pack in &mut run.packs {
            pack.levels
                .retain(|level| tests.iter().any(|test| test.fits(level)));
        }
        run.packs
            .retain(|pack| pack.damaged || !pack.levels.is_empty());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use puzzlepipe_api::Source;

    use super::*;

    fn picked(given: &str) -> Option<Vec<u32>> {
        let mut pack = Pack::new(Arc::new(Source::new("pack", "")));
        for title in ["3", "Yes, sir", "1-2", "Last", "1984"] {
            let mut level = Level::default();
            level.title = Some(title.to_owned());
            pack.push(level);
        }
        let mut run = Run::default();
        run.packs.push(pack);
        let pick = Pick {
            level: vec![given.to_owned()],
        };
        pick.run(
            &mut run,
            Context::new(&Default::default(), &Default::default(), &()),
        )
        .ok()?;
        Some(
            run.packs[0]
                .levels
                .iter()
                .map(|level| level.index)
                .collect(),
        )
    }

    #[test]
    fn lists_mix_numbers_ranges_and_titles() {
        assert_eq!(picked("1, 4-"), Some(vec![1, 4, 5]));
        assert_eq!(picked("last,2-3"), Some(vec![2, 3, 4]));
        assert_eq!(picked("1,9"), None);
    }

    #[test]
    fn a_number_comes_before_a_title_and_a_title_before_a_list() {
        assert_eq!(picked("3"), Some(vec![3]));
        assert_eq!(picked("1984"), Some(vec![5]));
        assert_eq!(picked("1-2"), Some(vec![3]));
        assert_eq!(picked("yes, sir"), Some(vec![2]));
    }
}
