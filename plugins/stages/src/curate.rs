//! The `select` and `sort` stages.

use std::ops::RangeInclusive;

use globset::{GlobBuilder, GlobSet};
use puzzlepipe_api::{Context, Level, OptionError, Run, RunError, Stage, StageInfo, Status};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::numbers::{NotNumbers, Numbers};
use crate::options::{OneOrMany, one_or_many};

/// A level's number, or a range such as `"1-10"` or `"50-"`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a level's number, or a range such as \"1-10\"")]
enum Given {
    One(u32),
    Range(String),
}

impl Given {
    fn range(&self) -> Result<RangeInclusive<u32>, NotNumbers> {
        match self {
            Self::One(number) => Ok(*number..=*number),
            Self::Range(text) => text.parse().map(|Numbers(range)| range),
        }
    }
}

/// Keeps the levels that meet every given condition. Unreadable levels stay, unless `numbers` leaves them out.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Select {
    /// Numbers in the level's own pack, and ranges of them.
    numbers: Vec<Given>,
    /// Titles, with `*` and `?` as wildcards, in any letter case.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    titles: Vec<String>,
    /// Statuses that `solve` or `prune-check` gave.
    outcomes: Vec<Status>,
    /// The fewest moves: of the found solution, or else the par.
    min_length: Option<u32>,
    /// The most moves.
    max_length: Option<u32>,
    /// Keep the levels that fail the conditions above instead.
    invert: bool,
    /// Of levels that are alike up to mirroring and recolouring, in all packs, keep the first.
    unique: bool,
}

fn length(level: &Level) -> Option<u32> {
    level.outcome.as_ref().and_then(|outcome| outcome.length).or_else(|| level.effective_par())
}

fn status(level: &Level) -> Option<Status> {
    level.outcome.as_ref().map(|outcome| outcome.status)
}

fn needs_outcomes(key: &'static str, earlier: &[&str]) -> Result<(), OptionError> {
    match earlier.iter().any(|stage| ["solve", "prune-check"].contains(stage)) {
        true => Ok(()),
        false => Err(OptionError::new(
            key,
            "there are no outcomes yet: put a `solve` or `prune-check` stage before this one",
        )),
    }
}

/// Refuses to compare levels by results that only their own shards have.
fn needs_all_results(key: &'static str, earlier: &[&str], context: Context) -> Result<(), OptionError> {
    match context.settings.shard.is_some()
        && earlier.iter().any(|stage| ["solve", "prune-check"].contains(stage))
    {
        true => Err(OptionError::new(
            key,
            "this compares the results of all levels, so it can't run with `--shard`",
        )),
        false => Ok(()),
    }
}

impl Select {
    fn filters(&self) -> Result<(Vec<RangeInclusive<u32>>, GlobSet), OptionError> {
        let ranges = self.numbers.iter().map(Given::range).collect::<Result<_, _>>();
        let globs = self.titles.iter().map(|title| GlobBuilder::new(title).case_insensitive(true).build());
        let titles = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        let titles = titles.map_err(|error| OptionError::new("titles", error.to_string()))?;
        Ok((ranges.map_err(|error| OptionError::new("numbers", error.to_string()))?, titles))
    }

    fn has_length(&self) -> bool {
        self.min_length.is_some() || self.max_length.is_some()
    }
}

impl Stage for Select {
    const INFO: &'static StageInfo =
        &StageInfo::new("select", "Keep levels by number, title, outcome or length, and drop look-alikes");

    fn check(&self, earlier: &[&str], context: Context) -> Result<(), OptionError> {
        if !self.outcomes.is_empty() {
            needs_outcomes("outcomes", earlier)?;
        }
        if self.unique
            && (self.has_length() || !self.outcomes.is_empty() || earlier.contains(&Self::INFO.name))
        {
            needs_all_results("unique", earlier, context)?;
        }
        self.filters().map(drop)
    }

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let (ranges, titles) = self.filters().map_err(|error| RunError::Usage(error.message))?;
        let lengths = self.min_length.unwrap_or(0)..=self.max_length.unwrap_or(u32::MAX);
        let mut seen = FxHashSet::default();
        let mut keep = |level: &Level| {
            let by_number = ranges.is_empty() || ranges.iter().any(|range| range.contains(&level.index));
            let Some(puzzle) = level.puzzle.as_ref().filter(|_| !level.damaged) else {
                return ranges.is_empty() || by_number != self.invert;
            };
            let meets = by_number
                && (titles.is_empty() || titles.is_match(level.title.as_deref().unwrap_or_default()))
                && (self.outcomes.is_empty()
                    || status(level).is_some_and(|status| self.outcomes.contains(&status)))
                && (!self.has_length() || length(level).is_some_and(|length| lengths.contains(&length)));
            meets != self.invert && (!self.unique || seen.insert(puzzle.canonical().fingerprint()))
        };
        run.packs.iter_mut().for_each(|pack| pack.levels.retain(&mut keep));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SortKey {
    Number,
    Title,
    Outcome,
    Length,
}

/// Orders the levels of each pack, and of all packs for an `emit` that joins them. Ties keep their order.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sort {
    /// What to order by. Levels that lack it come last.
    by: SortKey,
    /// Largest first.
    #[serde(default)]
    reverse: bool,
}

impl Stage for Sort {
    const INFO: &'static StageInfo =
        &StageInfo::new("sort", "Order levels by number, title, outcome or length");

    fn check(&self, earlier: &[&str], context: Context) -> Result<(), OptionError> {
        match self.by {
            SortKey::Outcome => needs_outcomes("by", earlier).and(needs_all_results("by", earlier, context)),
            SortKey::Length => needs_all_results("by", earlier, context),
            SortKey::Number | SortKey::Title => Ok(()),
        }
    }

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let key = |level: &Level| match self.by {
            SortKey::Number => Some((level.index, None)),
            SortKey::Title => level.title.as_ref().map(|title| (0, Some(title.to_lowercase()))),
            SortKey::Outcome => status(level).map(|status| (status as u32, None)),
            SortKey::Length => length(level).map(|length| (length, None)),
        };
        let mut levels: Vec<_> =
            run.packs.iter_mut().flat_map(|pack| &mut pack.levels).map(|level| (key(level), level)).collect();
        levels.sort_by(|(a, first), (b, second)| {
            let order = if self.reverse { b.cmp(a) } else { a.cmp(b) };
            a.is_none().cmp(&b.is_none()).then(order).then(first.rank.cmp(&second.rank))
        });
        levels.into_iter().zip(0..).for_each(|((_, level), rank)| level.rank = rank);
        run.packs.iter_mut().for_each(|pack| pack.levels.sort_by_key(|level| level.rank));
        Ok(())
    }
}
