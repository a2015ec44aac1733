//! The `prune-check` stage.

use puzzlepipe_api::{Context, Product, Run, RunError, Stage, StageInfo};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::levels::for_each_playable;

/// Proves levels unsolvable without a search, and names the reason.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PruneCheck {}

impl Stage for PruneCheck {
    const INFO: &'static StageInfo = &StageInfo::new(
        "prune-check",
        "Prove levels dead without search, and name the reason",
    );
    const PROVIDES: &'static [Product] = &[Product::Outcomes];
    const IS_QUICK: bool = true;

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        for_each_playable(&mut run.packs, context, |level, puzzle| {
            if let Some(outcome) = puzzle.prune() {
                level.conclude(outcome);
            }
        });
        Ok(())
    }
}
