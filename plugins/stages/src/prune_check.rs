//! The `prune-check` stage.

use puzzlepipe_api::{
    Budget, Context, Meter, Product, Puzzle, Request, Run, RunError, Stage, StageInfo,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::doubt::reconsider;
use crate::levels::for_each_playable;

/// A level that is dead only as it was read is no dead level. Finding that out may take this search.
const STATES_FOR_ANOTHER_READING: u64 = 100_000;

/// Proves levels dead without search, and names the reason.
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
                let search = |other: &Puzzle| {
                    let budget = Budget::states(STATES_FOR_ANOTHER_READING);
                    Ok(other.prune().unwrap_or_else(|| {
                        other.solve(&Request::default(), &mut Meter::on(context.host, &budget))
                    }))
                };
                _ = reconsider(level, search);
            }
        });
        Ok(())
    }
}
