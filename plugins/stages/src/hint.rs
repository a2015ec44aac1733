//! The `hint` stage.

use puzzlepipe_api::{Context, Need, Product, Run, RunError, Stage, StageInfo};
use schemars::JsonSchema;
use serde::Deserialize;

/// Adds the next move to each outcome.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hint {}

impl Stage for Hint {
    const INFO: &'static StageInfo = &StageInfo::new("hint", "Name the next move of each level");

    fn needs(&self, _: Context) -> Vec<Need> {
        vec![Need::After {
            key: "type",
            product: Product::Solutions,
        }]
    }

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        for level in run.packs.iter_mut().flat_map(|pack| &mut pack.levels) {
            if let (Some(puzzle), Some(outcome)) = (&level.puzzle, &mut level.outcome) {
                let first = outcome
                    .moves_to_make()
                    .and_then(|moves| puzzle.first_move(moves));
                outcome.hint = first.map(Into::into);
            }
        }
        Ok(())
    }
}
