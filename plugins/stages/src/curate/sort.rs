//! The `sort` stage.

use puzzlepipe_api::{Context, Level, Need, Product, Run, RunError, Stage, StageInfo};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{not_in_shards, status};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SortKey {
    Number,
    Title,
    Outcome,
    Length,
    Difficulty,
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
    const INFO: &'static StageInfo = &StageInfo::new(
        "sort",
        "Order levels by number, title, outcome, length or difficulty",
    );

    fn needs(&self, context: Context) -> Vec<Need> {
        let mut needs = Vec::new();
        if self.by == SortKey::Outcome {
            needs.push(Need::After {
                key: "by",
                product: Product::Outcomes,
            });
        }
        if self.by == SortKey::Difficulty {
            needs.push(Need::After {
                key: "by",
                product: Product::Analyses,
            });
        }
        if matches!(
            self.by,
            SortKey::Outcome | SortKey::Length | SortKey::Difficulty
        ) {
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
            SortKey::Length => level.length().map(|length| (length, None)),
            // It has one decimal.
            SortKey::Difficulty => level
                .difficulty()
                .map(|rated| ((10.0 * rated).round() as u32, None)),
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
