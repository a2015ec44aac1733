//! The `select` stage.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use globset::{GlobBuilder, GlobSet};
use puzzlepipe_api::text::{PathText, count, list};
use puzzlepipe_api::{
    Context, Level, Need, OptionError, Pack, Product, Run, RunError, Stage, StageInfo, Status,
};
use puzzlepipe_jinja::{Expression, is_true};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{in_order, not_in_shards, rank_in_order, seen_levels, status, take};
use crate::assignments::needs_of;
use crate::numbers::{NotNumbers, Numbers};
use crate::options::{MAX_GLOB_BYTES, OneOrMany, one_or_many};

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

/// Keeps the levels that meet every condition, and drops the others with their diagnostics.
/// Unreadable levels stay, unless `numbers` leaves them out.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Select {
    /// Apply only to the packs with these names, with `*` and `?` as wildcards. Other packs are
    /// unchanged.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    packs: Vec<String>,
    /// Keep the levels with these numbers in their own pack, or in these ranges.
    numbers: Vec<Given>,
    /// Keep the levels with these titles, in any letter case, with `*` and `?` as wildcards.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    titles: Vec<String>,
    /// Keep the levels to which `solve` or `prune-check` gave one of these statuses.
    outcomes: Vec<Status>,
    /// The fewest moves in the found solution, or else in the par.
    min_length: Option<u32>,
    /// The most moves in the found solution, or else in the par.
    max_length: Option<u32>,
    /// The lowest difficulty that `analyse` gave.
    min_difficulty: Option<f64>,
    /// The highest difficulty that `analyse` gave.
    max_difficulty: Option<f64>,
    /// Keep only the levels that are proved to have exactly one shortest solution.
    unique_solution: bool,
    /// An expression that must hold, such as `length <= extra.maxMoves`.
    #[serde(rename = "where")]
    condition: Option<String>,
    /// Keep the levels that fail the conditions, instead of those that meet them.
    invert: bool,
    /// Keep only the first of any levels, in all packs, that are mirror images or recolourings of
    /// each other.
    unique: bool,
    /// Keep this many of the remaining levels of all packs, chosen at random.
    sample: Option<NonZeroUsize>,
    /// The seed of the sample.
    seed: u64,
    /// After sampling, keep this many levels whose difficulties rise evenly, in that order.
    rise: Option<NonZeroUsize>,
    /// Finally, keep only this many of the first levels.
    limit: Option<NonZeroUsize>,
}

/// The conditions that have to be compiled.
struct Filters {
    packs: GlobSet,
    numbers: Vec<RangeInclusive<u32>>,
    titles: GlobSet,
    condition: Option<Expression>,
}

fn globs(key: &'static str, patterns: &[String]) -> Result<GlobSet, OptionError> {
    if patterns
        .iter()
        .any(|pattern| pattern.len() > MAX_GLOB_BYTES)
    {
        return Err(OptionError::new(
            key,
            format!("a glob is longer than the limit of {MAX_GLOB_BYTES} bytes"),
        ));
    }
    let globs = patterns
        .iter()
        .map(|pattern| GlobBuilder::new(pattern).case_insensitive(true).build());
    let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
    set.map_err(|error| OptionError::new(key, error.to_string()))
}

/// Whether `value` is within the given bounds. A missing value fails any bound.
fn is_within<T: PartialOrd>(value: impl Fn() -> Option<T>, min: Option<T>, max: Option<T>) -> bool {
    min.is_none_or(|min| value().is_some_and(|value| value >= min))
        && max.is_none_or(|max| value().is_some_and(|value| value <= max))
}

fn is_readable(level: &Level) -> bool {
    level.puzzle.is_some() && !level.damaged
}

impl Select {
    fn filters(&self) -> Result<Filters, OptionError> {
        let numbers = self
            .numbers
            .iter()
            .map(Given::range)
            .collect::<Result<_, _>>();
        Ok(Filters {
            packs: globs("packs", &self.packs)?,
            numbers: numbers.map_err(|error| OptionError::new("numbers", error.to_string()))?,
            titles: globs("titles", &self.titles)?,
            condition: self
                .condition
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(OptionError::at("where"))?,
        })
    }

    /// Whether a readable level meets the conditions, apart from `numbers`.
    fn meets(&self, level: &Level, filters: &Filters) -> bool {
        let has_one_solution = || {
            let analysis = level.analysis.as_ref();
            analysis.is_some_and(|analysis| {
                analysis.shortest_solutions_exact && analysis.shortest_solutions == 1
            })
        };
        (filters.titles.is_empty()
            || filters
                .titles
                .is_match(level.title.as_deref().unwrap_or_default()))
            && (self.outcomes.is_empty()
                || status(level).is_some_and(|status| self.outcomes.contains(&status)))
            && is_within(|| level.length(), self.min_length, self.max_length)
            && is_within(
                || level.difficulty(),
                self.min_difficulty,
                self.max_difficulty,
            )
            && (!self.unique_solution || has_one_solution())
    }

    /// The first key that needs an analysis.
    fn key_for_analysis(&self) -> Option<&'static str> {
        first_given([
            ("min-difficulty", self.min_difficulty.is_some()),
            ("max-difficulty", self.max_difficulty.is_some()),
            ("unique-solution", self.unique_solution),
            ("rise", self.rise.is_some()),
        ])
    }

    /// The first key that makes the selection of one level depend on the others.
    fn key_for_comparing(&self) -> Option<&'static str> {
        first_given([
            ("unique", self.unique),
            ("sample", self.sample.is_some()),
            ("rise", self.rise.is_some()),
            ("limit", self.limit.is_some()),
        ])
    }

    /// Applies `sample`, `rise` and `limit`, and gives how many levels are left.
    fn take_some(&self, packs: &mut [&mut Pack]) -> usize {
        const LEFT_OUT: u32 = u32::MAX;
        let mut levels = in_order(packs.iter_mut().map(|pack| &mut **pack));
        levels.retain(|level| is_readable(level));
        let mut taken: Vec<usize> = (0..levels.len()).collect();
        if let Some(wanted) = self.sample {
            taken = take::sample(levels.len(), wanted.get(), self.seed);
        }
        if let Some(wanted) = self.rise {
            let rated = taken.iter().filter_map(|&place| {
                // Difficulties are tenths, so the length only breaks their ties.
                let length = f64::from(levels[place].length().unwrap_or(0));
                Some((place, levels[place].difficulty()? + length / 1e7))
            });
            let (places, difficulties): (Vec<_>, Vec<_>) = rated.unzip();
            taken = take::rise(&difficulties, wanted.get())
                .into_iter()
                .map(|nth| places[nth])
                .collect();
        }
        taken.truncate(self.limit.map_or(usize::MAX, NonZeroUsize::get));
        let ranks: Vec<u32> = levels
            .iter_mut()
            .map(|level| std::mem::replace(&mut level.rank, LEFT_OUT))
            .collect();
        for (&place, nth) in taken.iter().zip(0..) {
            levels[place].rank = if self.rise.is_some() {
                nth
            } else {
                ranks[place]
            };
        }
        for pack in packs {
            pack.levels.retain(|level| level.rank != LEFT_OUT);
            pack.levels.sort_by_key(|level| level.rank);
        }
        taken.len()
    }
}

/// Keeps the first of any similar levels, and returns a note that lists the dropped ones.
fn keep_unique(packs: &mut [&mut Pack]) -> Option<String> {
    let has_several = packs.len() > 1;
    let paths: Vec<String> = packs
        .iter()
        .map(|pack| pack.source.path().shown())
        .collect();
    let name = |(pack, index): (usize, u32)| {
        if has_several {
            format!("{index} of {}", paths[pack])
        } else {
            index.to_string()
        }
    };
    let mut firsts = FxHashMap::default();
    let mut dropped = Vec::new();
    for (at, pack) in packs.iter_mut().enumerate() {
        pack.levels.retain(|level| {
            let Some(puzzle) = level.puzzle.as_ref().filter(|_| is_readable(level)) else {
                return true;
            };
            let own = (at, level.index);
            let first = *firsts
                .entry(puzzle.canonical().fingerprint())
                .or_insert(own);
            dropped.extend((first != own).then_some((own, first)));
            first == own
        });
    }
    let pairs = list(
        dropped
            .iter()
            .map(|&(own, first)| format!("{} (like {})", name(own), name(first))),
        50,
    );
    (!dropped.is_empty()).then(|| {
        format!(
            "note: `select` dropped {} as alike: {pairs}",
            count(dropped.len(), "level")
        )
    })
}

fn first_given<const N: usize>(keys: [(&'static str, bool); N]) -> Option<&'static str> {
    keys.into_iter()
        .find_map(|(key, is_given)| is_given.then_some(key))
}

impl Stage for Select {
    const INFO: &'static StageInfo = &StageInfo::new(
        "select",
        "Keep levels by number, title, outcome, length, difficulty or any expression, or a number of them",
    );

    const PROVIDES: &'static [Product] = &[Product::Selection];

    fn needs(&self, context: Context) -> Vec<Need> {
        let condition = self.filters().ok().and_then(|filters| filters.condition);
        let mut needs = Vec::from_iter(needs_of("where", condition.iter()));
        if !self.outcomes.is_empty() {
            needs.push(Need::After {
                key: "outcomes",
                product: Product::Outcomes,
            });
        }
        if let Some(key) = self.key_for_analysis() {
            needs.push(Need::After {
                key,
                product: Product::Analyses,
            });
        }
        if let Some(key) = self.key_for_comparing() {
            // Which levels come first depends on what was left out, here or by an earlier stage.
            let has_length = self.min_length.is_some() || self.max_length.is_some();
            let reads_results = condition.is_some_and(|condition| condition.uses_results())
                || has_length
                || !self.outcomes.is_empty()
                || self.key_for_analysis().is_some();
            let products: &[_] = if reads_results {
                &[Product::Outcomes]
            } else {
                &[Product::Outcomes, Product::Selection]
            };
            needs.extend(not_in_shards(key, products, context));
        }
        needs
    }

    fn check(&self, _: Context) -> Result<(), OptionError> {
        self.filters().map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let filters = self.filters()?;
        rank_in_order(&mut run.packs);
        let is_named =
            |pack: &&mut Pack| filters.packs.is_empty() || filters.packs.is_match(&*pack.name());
        let mut packs: Vec<&mut Pack> = run.packs.iter_mut().filter(is_named).collect();
        if packs.is_empty() && !self.packs.is_empty() {
            run.warnings.push(format!(
                "`select` found no pack that is named {}",
                self.packs.join(" or ")
            ));
        }
        let numbers = &filters.numbers;
        let seen = packs.iter().flat_map(|pack| seen_levels(pack));
        let values = filters
            .condition
            .as_ref()
            .map(|condition| condition.evaluate(seen, &run.memory, context.host))
            .transpose()?;
        let mut values = values.into_iter().flatten();
        for pack in &mut packs {
            pack.levels.retain_mut(|level| {
                let value = values.next();
                let by_number =
                    numbers.is_empty() || numbers.iter().any(|range| range.contains(&level.index));
                if !is_readable(level) {
                    return numbers.is_empty() || by_number != self.invert;
                }
                let meets = by_number && self.meets(level, &filters);
                match value {
                    // The level is kept, so that its error is reported.
                    Some(Err(error)) if meets && !level.elsewhere => {
                        level.report(error);
                        true
                    }
                    Some(Ok(value)) => (meets && is_true(&value)) != self.invert,
                    _ => meets != self.invert,
                }
            });
        }
        if self.unique {
            run.remarks.extend(keep_unique(&mut packs));
        }
        let asked = [self.sample, self.rise, self.limit]
            .into_iter()
            .flatten()
            .min();
        if let Some(asked) = asked {
            let taken = self.take_some(&mut packs);
            if taken < asked.get() && (self.sample.is_some() || self.rise.is_some()) {
                run.warnings.push(format!(
                    "`select` was asked for {asked} levels, and only {taken} qualify"
                ));
            }
        }
        Ok(())
    }
}
