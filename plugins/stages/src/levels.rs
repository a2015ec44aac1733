//! Doing something to every level.

use puzzlepipe_api::{Context, Level, Pack, Puzzle, codes, interrupted};
use rayon::prelude::*;

/// Runs quick `work` on each playable level of this shard, in parallel.
pub(crate) fn for_each_playable(packs: &mut [Pack], work: impl Fn(&mut Level, &Puzzle) + Sync) {
    packs.par_iter_mut().flat_map(|pack| &mut pack.levels).for_each(|level| {
        if let Some(puzzle) = (!level.elsewhere && !interrupted()).then(|| level.playable()).flatten() {
            work(level, &puzzle);
        }
    });
}

/// Gives the run's rule, or else the stage's, to every level that names none.
pub(crate) fn apply_rule(packs: &mut [Pack], option: Option<&str>, context: Context) {
    let Some(rule) = context.settings.rule.as_deref().or(option) else { return };
    let concerned = packs.iter_mut().filter(|pack| pack.game.is_some_and(|game| game.rules.contains(&rule)));
    for level in concerned.flat_map(|pack| &mut pack.levels) {
        match level.puzzle.as_ref().map(|puzzle| puzzle.under_rule(rule)) {
            Some(None) if !level.diagnostics.iter().any(|finding| finding.is(&codes::RULE_KEPT)) => {
                level.report(
                    codes::RULE_KEPT.says(format!("the level has another rule than `{rule}`, and keeps it")),
                );
            }
            Some(Some(puzzle)) => level.puzzle = Some(puzzle),
            _ => {}
        }
    }
}
