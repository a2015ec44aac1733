//! Helpers that apply to every level of a run.

use puzzlepipe_api::{
    Context, Level, OptionValue, OptionValues, Options, Pack, PluginOption, Puzzle, Scope, codes,
};
use rayon::prelude::*;

/// Runs quick `work` on each playable level of this shard, in parallel.
pub(crate) fn for_each_playable(
    packs: &mut [Pack],
    context: Context,
    work: impl Fn(&mut Level, &Puzzle) + Sync,
) {
    packs
        .par_iter_mut()
        .flat_map(|pack| &mut pack.levels)
        .for_each(|level| {
            if let Some(puzzle) = (!level.elsewhere && !context.is_interrupted())
                .then(|| level.playable())
                .flatten()
            {
                work(level, &puzzle);
            }
        });
}

fn apply_option(level: &mut Level, option: &PluginOption, values: &Options) {
    let Some(puzzle) = &level.puzzle else { return };
    if let Some(changed) = puzzle.under(option, values) {
        level.puzzle = Some(changed);
    } else if !level
        .diagnostics
        .iter()
        .any(|diagnostic| diagnostic.is(&codes::RULE_KEPT))
    {
        let asked = match values.given(option.name) {
            Some(OptionValue::Text(choice)) => format!("`{choice}`"),
            _ => "the one asked for".to_owned(),
        };
        level.report(codes::RULE_KEPT.says(format!(
            "the level has another {} than {asked}, and keeps it",
            option.name
        )));
    }
}

/// Applies the options that change the rules to every level. The run's options take precedence over
/// the stage's.
pub(crate) fn apply_rules(packs: &mut [Pack], of_stage: &Options, context: Context) {
    let given = context.settings.options.over(of_stage);
    packs
        .iter_mut()
        .for_each(|pack| apply_rules_to(pack, &given, context.registry));
}

/// Applies the options in `given` that change the rules to the levels of `pack`.
pub(crate) fn apply_rules_to(
    pack: &mut Pack,
    given: &Options,
    registry: &puzzlepipe_api::Registry,
) {
    let game = pack.game.and_then(|game| registry.game(game.name).ok());
    let options = game.map_or(&[][..], |game| game.options);
    let values = given.taken_by(options, Scope::Playing);
    for option in options
        .iter()
        .filter(|option| values.given(option.name).is_some())
    {
        pack.levels
            .iter_mut()
            .for_each(|level| apply_option(level, option, &values));
    }
}

/// Marks the levels that other shards handle. Dealing levels out in turn spreads a pack of hard
/// ones over all shards.
pub(crate) fn deal_out(packs: &mut [Pack], context: Context) {
    if let Some(shard) = context.settings.shard {
        let levels = packs.iter_mut().flat_map(|pack| &mut pack.levels);
        for (level, turn) in levels.zip((1..=shard.count).cycle()) {
            level.elsewhere = turn != shard.index;
        }
    }
}
