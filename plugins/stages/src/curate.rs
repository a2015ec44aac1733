//! The `select` and `sort` stages.

use std::ops::RangeInclusive;

use globset::{GlobBuilder, GlobSet};
use puzzlepipe_api::{
    Context, Level, Need, OptionError, Product, Run, RunError, Stage, StageInfo, Status,
};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::numbers::{NotNumbers, Numbers};
use crate::options::{OneOrMany, one_or_many};

/// A level's number, or a range such as `"1-10"` or `"50-"`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a level's number, or a range such as \"1-10\""
)]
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

/// Keeps the levels that meet every given condition. Unreadable levels stay, unless `numbers`
/// leaves them out.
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
    level
        .outcome
        .as_ref()
        .and_then(|outcome| outcome.length)
        .or_else(|| level.effective_par())
}

fn status(level: &Level) -> Option<Status> {
    level.outcome.as_ref().map(|outcome| outcome.status)
}

/// Levels can't be compared by results that only their own shards have.
fn not_in_shards(
    key: &'static str,
    products: &'static [Product],
    context: Context,
) -> Option<Need> {
    let reason = "this compares the results of all levels, so it can't run with `--shard`";
    context.settings.shard.map(|_| Need::NotAfter {
        key,
        products,
        reason,
    })
}

impl Select {
    fn filters(&self) -> Result<(Vec<RangeInclusive<u32>>, GlobSet), OptionError> {
        let ranges = self
            .numbers
            .iter()
            .map(Given::range)
            .collect::<Result<_, _>>();
        let globs = self
            .titles
            .iter()
            .map(|title| GlobBuilder::new(title).case_insensitive(true).build());
        let titles = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        let titles = titles.map_err(|error| OptionError::new("titles", error.to_string()))?;
        Ok((
            ranges.map_err(|error| OptionError::new("numbers", error.to_string()))?,
            titles,
        ))
    }

    fn has_length(&self) -> bool {
        self.min_length.is_some() || self.max_length.is_some()
    }
}

impl Stage for Select {
    const INFO: &'static StageInfo = &StageInfo::new(
        "select",
        "Keep levels by number, title, outcome or length, and drop look-alikes",
    );

    const PROVIDES: &'static [Product] = &[Product::Selection];

    fn needs(&self, context: Context) -> Vec<Need> {
        let mut needs = Vec::new();
        if !self.outcomes.is_empty() {
            needs.push(Need::After {
                key: "outcomes",
                product: Product::Outcomes,
            });
        }
        if self.unique {
            // Which twin is first depends on what was left out, here or by an earlier stage.
            let reads_results = self.has_length() || !self.outcomes.is_empty();
            let products: &[_] = if reads_results {
                &[Product::Outcomes]
            } else {
                &[Product::Outcomes, Product::Selection]
            };
            needs.extend(not_in_shards("unique", products, context));
        }
        needs
    }

    fn check(&self, _: &[&str], _: Context) -> Result<(), OptionError> {
        self.filters().map(drop)
    }

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let (ranges, titles) = self
            .filters()
            .map_err(|error| RunError::Usage(error.message))?;
        let lengths = self.min_length.unwrap_or(0)..=self.max_length.unwrap_or(u32::MAX);
        let mut seen = FxHashSet::default();
        let mut keep = |level: &Level| {
            let by_number =
                ranges.is_empty() || ranges.iter().any(|range| range.contains(&level.index));
            let Some(puzzle) = level.puzzle.as_ref().filter(|_| !level.damaged) else {
                return ranges.is_empty() || by_number != self.invert;
            };
            let meets = by_number
                && (titles.is_empty()
                    || titles.is_match(level.title.as_deref().unwrap_or_default()))
                && (self.outcomes.is_empty()
                    || status(level).is_some_and(|status| self.outcomes.contains(&status)))
                && (!self.has_length()
                    || length(level).is_some_and(|length| lengths.contains(&length)));
            meets != self.invert && (!self.unique || seen.insert(puzzle.canonical().fingerprint()))
        };
        for pack in &mut run.packs {
            pack.levels.retain(&mut keep);
        }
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

/// Orders the levels of each pack, and of all packs for an `emit` that joins them. Ties keep their
/// order.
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

    fn needs(&self, context: Context) -> Vec<Need> {
        let mut needs = Vec::new();
        if self.by == SortKey::Outcome {
            needs.push(Need::After {
                key: "by",
                product: Product::Outcomes,
            });
        }
        if matches!(self.by, SortKey::Outcome | SortKey::Length) {
            needs.extend(not_in_shards("by", &[Product::Outcomes], context));
        }
        needs
    }

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let key = |level: &Level| match self.by {
            SortKey::Number => Some((level.index, None)),
            SortKey::Title => level
                .title
                .as_ref()
                .map(|title| (0, Some(title.to_lowercase()))),
            SortKey::Outcome => status(level).map(|status| (status as u32, None)),
            SortKey::Length => length(level).map(|length| (length, None)),
        };
        let mut levels: Vec<_> = run
            .packs
            .iter_mut()
            .flat_map(|pack| &mut pack.levels)
            .map(|level| (key(level), level))
            .collect();
        levels.sort_by(|(a, first), (b, second)| {
            let order = if self.reverse { b.cmp(a) } else { a.cmp(b) };
            a.is_none()
                .cmp(&b.is_none())
                .then(order)
                .then(first.rank.cmp(&second.rank))
        });
        for ((_, level), rank) in levels.into_iter().zip(0..) {
            level.rank = rank;
        }
        for pack in &mut run.packs {
            pack.levels.sort_by_key(|level| level.rank);
        }
        Ok(())
    }
}
