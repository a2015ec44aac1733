//! Doing something to every level.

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

/// Says in `pack` what had to be taken for granted about its levels.
pub(crate) fn note_assumptions(pack: &mut Pack) {
    let mut distinct = Vec::new();
    for assumption in pack.levels.iter().flat_map(Level::assumptions) {
        distinct.extend((!distinct.contains(&assumption)).then_some(assumption));
    }
    pack.assumed = distinct
        .iter()
        .map(|assumption| (assumption.about.to_owned(), assumption.taken.to_owned()))
        .collect();
}

/// Puts every level under those of the run's options, or else the stage's, that change how its game
/// is played.
pub(crate) fn apply_rules(packs: &mut [Pack], of_stage: &Options, context: Context) {
    let given = context.settings.options.over(of_stage);
    for pack in packs {
        let Some(game) = pack
            .game
            .and_then(|game| context.registry.game(game.name).ok())
        else {
            continue;
        };
        let values = given.taken_by(game.options, Scope::Playing);
        for option in game
            .options
            .iter()
            .filter(|option| values.given(option.name).is_some())
        {
            for level in &mut pack.levels {
                apply_option(level, option, &values);
            }
        }
        if values != Options::new() {
            // The file is to be read so again when it is written back.
            pack.read_options = pack.read_options.over(&values);
            note_assumptions(pack);
        }
    }
}

/// Marks the levels that other shards answer for. Dealing them out in turn spreads a pack of hard
/// ones over all shards.
pub(crate) fn deal_out(packs: &mut [Pack], context: Context) {
    if let Some(shard) = context.settings.shard {
        let levels = packs.iter_mut().flat_map(|pack| &mut pack.levels);
        for (level, turn) in levels.zip((1..=shard.count).cycle()) {
            level.elsewhere = turn != shard.index;
        }
    }
}
