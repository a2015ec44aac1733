//! `--level`: choosing levels by number, range or title.

use std::ops::RangeInclusive;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Context, Level, Pack, Run, RunError, Stage, StageInfo};
use puzzlepipe_stages::Numbers;
use schemars::JsonSchema;
use serde::Deserialize;

/// The flag. It is also the stage that leaves out the other levels.
#[derive(Clone, Debug, clap::Args, Deserialize, JsonSchema)]
pub(super) struct Pick {
    /// Only these levels: numbers, ranges or titles, such as 3 or 1-5,9 or 50-
    #[arg(long, value_name = "LEVELS")]
    level: Vec<String>,
}

enum Test {
    Numbers(RangeInclusive<u32>),
    /// In lower case.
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

/// The levels that were asked for; all of them if none were.
pub(super) struct Picked(Vec<Test>);

impl Picked {
    pub fn has(&self, level: &Level) -> bool {
        self.0.is_empty() || self.0.iter().any(|test| test.fits(level))
    }

    /// Leaves out the other levels, and the packs that have none left.
    pub fn keep(&self, packs: &mut Vec<Pack>) {
        if self.0.is_empty() {
            return;
        }
        for pack in packs.iter_mut() {
            pack.levels.retain(|level| self.has(level));
        }
        packs.retain(|pack| pack.damaged || !pack.levels.is_empty());
    }
}

impl Pick {
    pub fn is_given(&self) -> bool {
        !self.level.is_empty()
    }

    /// Fails if something is asked for that no pack has.
    pub fn among(&self, packs: &[Pack]) -> Result<Picked, RunError> {
        let mut tests = Vec::new();
        if packs.iter().all(|pack| pack.levels.is_empty()) {
            return Ok(Picked(tests));
        }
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
        Ok(Picked(tests))
    }
}

impl Stage for Pick {
    const INFO: &'static StageInfo =
        &StageInfo::new("pick", "Keep the levels that `--level` names");
    const IS_QUICK: bool = true;

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        self.among(&run.packs)?.keep(&mut run.packs);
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
        let mut packs = vec![pack];
        Pick {
            level: vec![given.to_owned()],
        }
        .among(&packs)
        .ok()?
        .keep(&mut packs);
        Some(packs[0].levels.iter().map(|level| level.index).collect())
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
