//! The `simulate` command, which plays by an objective without looking at the deal.

mod tally;

use std::collections::BTreeMap;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Budget, Call, Command, Host, Meter, OptionValues, Options, Pack, PluginOption, RunError,
};
use puzzlepipe_search::Rng;
use rayon::prelude::*;

use self::tally::{Played, Tally, table};
use crate::options::{DEFAULT_STATES, OBJECTIVE};
use crate::{Advice, Deal, Ending, Objective, Round, deal};

const LEVEL: PluginOption = PluginOption::numbers(
    "level",
    1,
    8,
    "The levels to deal, such as 3 or 1,2,5-8 [default: all eight]",
);
const COUNT: PluginOption =
    PluginOption::number("count", 1, 1_000_000, "Rounds at each level").or(100);
const SEED: PluginOption = PluginOption::number(
    "seed",
    0,
    u64::MAX,
    "The deals are those of `generate voltorb` with this seed",
)
.or(0);
const REPORT: PluginOption = PluginOption::choice(
    "report",
    &["text", "json"],
    "The form of the report [default: text]",
);

pub(crate) const SIMULATE: Command = Command::new(
    "simulate",
    "Play Voltorb Flip by an objective, and count wins and coins",
    &[LEVEL, COUNT, SEED, OBJECTIVE, REPORT],
    run,
)
.with_operands(
    "PATH",
    "Packs whose stored solutions are the deals [default: deal as the game does]",
)
.with_examples(&[
    "--level 1,2 --count 20 --objective safest",
    "--level 1 --count 5 --report json",
]);

fn play(
    mut round: Round,
    deal: &Deal,
    objective: Objective,
    budget: &Budget,
    host: &dyn Host,
) -> Played {
    let mut predicted = None;
    let mut exact = true;
    while round.ending() == Ending::Quit {
        let outcome = round.advise(objective, &mut Meter::on(host, budget));
        let Some(advice) = outcome.advice::<Advice>() else {
            return Played {
                round,
                predicted,
                exact: false,
            };
        };
        exact &= advice.exact;
        predicted.get_or_insert(advice.value);
        let Some(card) = advice.flip.card().filter(|_| !advice.quit) else {
            break;
        };
        round.flipped[card] = Some(deal.0[card]);
    }
    Played {
        round,
        predicted,
        exact,
    }
}

fn stored_deals(packs: &[Pack]) -> Result<Vec<(Round, Deal)>, RunError> {
    let mut deals = Vec::new();
    for pack in packs {
        for level in &pack.levels {
            let round = level
                .puzzle
                .as_ref()
                .and_then(|puzzle| puzzle.get::<Round>().copied());
            let deal = level
                .solution
                .as_ref()
                .and_then(|solution| solution.parse().ok());
            let path = pack.source.path().shown();
            let missing = || {
                RunError::Usage(format!(
                    "level {} of {path} has no Voltorb Flip deal to play against",
                    level.index
                ))
            };
            deals.push(round.zip(deal).ok_or_else(missing)?);
        }
    }
    Ok(deals)
}

fn fresh_deals(options: &Options) -> Vec<(Round, Deal)> {
    let [count, seed] = [COUNT, SEED].map(|option| options.number(&option).unwrap_or_default());
    let wanted = options.numbers(&LEVEL);
    let mut deals = Vec::new();
    for level in (1..=8).filter(|&level| wanted.is_empty() || wanted.contains(&level.into())) {
        let dealt = (0..count).filter_map(|stream| deal(level, &mut Rng::new(seed, stream)));
        deals.extend(dealt.map(|deal| (deal.round(Some(level)), deal)));
    }
    deals
}

fn run(call: &Call) -> Result<(), RunError> {
    let deals = if call.operands.is_empty() {
        fresh_deals(&call.options)
    } else if let Some(option) = [LEVEL, COUNT, SEED]
        .iter()
        .find(|option| call.options.given(option.name).is_some())
    {
        return Err(RunError::Usage(format!(
            "`--{}` is for fresh deals, and can't be used with a PATH",
            option.name
        )));
    } else {
        let Some(packs) = call.console.read_verified(call.operands.clone())? else {
            return Ok(());
        };
        stored_deals(&packs)?
    };
    let objective = |level| Objective::choose(call.options.choice(&OBJECTIVE), level);
    let budget = call.budget(DEFAULT_STATES);
    let progress = call.context.progress;
    let play_one = |(round, deal): &(Round, Deal)| {
        let played = (!call.context.is_interrupted()).then(|| {
            play(
                *round,
                deal,
                objective(round.level),
                &budget,
                call.context.host,
            )
        });
        progress.advance("");
        played.filter(|_| !call.context.is_interrupted())
    };
    progress.begin("simulate", deals.len());
    let mut by_level: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for played in deals
        .par_iter()
        .with_max_len(1)
        .filter_map(play_one)
        .collect::<Vec<_>>()
    {
        by_level.entry(played.round.level).or_default().push(played);
    }
    progress.end();
    let tallies: Vec<_> = by_level
        .iter()
        .map(|(&level, played)| Tally::new(level, objective(level), played))
        .collect();
    if call.options.choice(&REPORT) == Some("json") {
        return call.console.print(&format!(
            "{}\n",
            serde_json::json!({"version": 1, "levels": tallies})
        ));
    }
    call.console.print(&table(&tallies))
}
