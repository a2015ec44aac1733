//! The `sort` stage.

use std::cmp::Ordering;

use puzzlepipe_api::{Context, Level, Need, OptionError, Product, Run, RunError, Stage, StageInfo};
use puzzlepipe_jinja::Expression;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{not_in_shards, rank_in_order, seen_levels, status};
use crate::assignments::needs_of;
use crate::options::{OneOrMany, one_or_many};

/// Orders the levels of each pack, or of a joined pack. Equal difficulties are ordered by length,
/// and other ties keep their order. Reports keep each level's number from its file.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sort {
    /// What to order by: one expression or several, such as `length` or `["extra.world", "-difficulty"]`.
    /// A `-` before a name puts its largest value first. Levels that lack a value come last.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    by: Vec<String>,
    /// Put the largest value first.
    #[serde(default)]
    reverse: bool,
}

/// The value of an expression that is a single name. `number` is then the number in the file, and
/// outcomes have their own order.
fn value_of_name(name: &str) -> Option<fn(&Level) -> Value> {
    Some(match name {
        "number" => |level| level.index.into(),
        "title" => |level| level.title.as_deref().into(),
        "outcome" => |level| status(level).map(|status| status as u32).into(),
        "length" => |level| level.length().into(),
        "difficulty" => |level| level.difficulty().into(),
        _ => return None,
    })
}

/// Splits a key into its expression and whether it is descending. The `-` before a name is not left
/// to Jinja, which can't negate a text and reads `-extra.id` as `(-extra).id`.
fn split_sign(key: &str) -> (&str, bool) {
    let is_name = |text: &&str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    key.strip_prefix('-')
        .filter(is_name)
        .map_or((key, false), |name| (name, true))
}

/// Numbers come before texts, whose letter case does not count.
fn compare(one: &Value, other: &Value) -> Ordering {
    let number = |value: &Value| {
        value
            .as_f64()
            .or(value.as_bool().map(|is_on| f64::from(u8::from(is_on))))
    };
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_lowercase)
    };
    match (number(one), number(other)) {
        (Some(one), Some(other)) => one.total_cmp(&other),
        (None, None) => text(one).cmp(&text(other)),
        (one, other) => one.is_none().cmp(&other.is_none()),
    }
}

impl Sort {
    fn expressions(&self) -> Result<Vec<Expression>, OptionError> {
        self.by
            .iter()
            .map(|key| split_sign(key).0.parse().map_err(OptionError::at("by")))
            .collect()
    }

    /// The values of one key for all levels, pack after pack.
    fn column(
        text: &str,
        expression: &Expression,
        run: &Run,
        context: Context,
    ) -> Result<Vec<Value>, RunError> {
        let seen = run.packs.iter().flat_map(seen_levels);
        if let Some(value) = value_of_name(text) {
            return Ok(seen.map(|seen| value(seen.level)).collect());
        }
        let values = expression.evaluate(seen, &run.memory, context.host)?;
        match &values[..] {
            [Err(error), ..] if values.iter().all(Result::is_err) => Err(RunError::Usage(format!(
                "`sort` can't order any level, since {}",
                error.message
            ))),
            _ => Ok(values.into_iter().map(Result::unwrap_or_default).collect()),
        }
    }
}

impl Stage for Sort {
    const INFO: &'static StageInfo = &StageInfo::new(
        "sort",
        "Order levels by number, title, outcome, length, difficulty or any expression",
    );

    fn needs(&self, context: Context) -> Vec<Need> {
        let expressions = self.expressions().unwrap_or_default();
        let mut needs = Vec::from_iter(needs_of("by", expressions.iter()));
        if expressions
            .iter()
            .any(|expression| expression.uses(&["outcome"]))
        {
            needs.push(Need::After {
                key: "by",
                product: Product::Outcomes,
            });
        }
        if expressions.iter().any(Expression::uses_results) {
            needs.extend(not_in_shards("by", &[Product::Outcomes], context));
        }
        needs
    }

    fn check(&self, _: Context) -> Result<(), OptionError> {
        self.expressions().map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        rank_in_order(&mut run.packs);
        let keys = || self.by.iter().map(|key| split_sign(key));
        let mut columns = Vec::new();
        for ((text, is_descending), expression) in keys().zip(self.expressions()?) {
            columns.push((
                Self::column(text, &expression, run, context)?,
                is_descending,
            ));
        }
        // Many easy levels have the same difficulty, so their lengths break the ties.
        if let Some((_, is_descending)) = keys().find(|(text, _)| *text == "difficulty") {
            let levels = run.packs.iter().flat_map(|pack| &pack.levels);
            columns.push((
                levels.map(|level| level.length().into()).collect(),
                is_descending,
            ));
        }
        let mut levels: Vec<_> = run
            .packs
            .iter_mut()
            .flat_map(|pack| &mut pack.levels)
            .enumerate()
            .collect();
        levels.sort_by(|(one, first), (other, second)| {
            let by_column = |(column, is_descending): &(Vec<Value>, bool)| {
                let (one, other) = (&column[*one], &column[*other]);
                let order = if self.reverse != *is_descending {
                    compare(other, one)
                } else {
                    compare(one, other)
                };
                one.is_null().cmp(&other.is_null()).then(order)
            };
            columns
                .iter()
                .map(by_column)
                .fold(Ordering::Equal, Ordering::then)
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
