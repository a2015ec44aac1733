//! The `simulate` command, which follows the advice on random levels without looking at the hidden
//! balls.

use puzzlepipe_api::{
    Budget, Call, Command, Game, Host, Meter, OptionValues, Options, PluginOption, Request,
    RunError,
};
use puzzlepipe_search::{Estimate, Rng};
use rayon::prelude::*;
use serde::Serialize;

use super::attempt::Attempt;
use crate::hidden::Advice;
use crate::options::{RULE, STRATEGY};
use crate::tubes::shuffled_tubes;
use crate::{HIDDEN, Rule, Tubes};

const COLOURS: PluginOption = PluginOption::number("colours", 2, 30, "Colours")
    .or(9)
    .also_named(&["colors"]);
const HEIGHT: PluginOption = PluginOption::number("height", 2, 12, "Balls in a full tube").or(4);
const EMPTY: PluginOption = PluginOption::number("empty", 1, 10, "Empty tubes").or(2);
const COUNT: PluginOption = PluginOption::number("count", 1, 1_000_000, "Levels to deal").or(100);
const SEED: PluginOption = PluginOption::number("seed", 0, u64::MAX, "The seed of the deals").or(0);
const REPORT: PluginOption = PluginOption::choice(
    "report",
    &["text", "json"],
    "The form of the report [default: text]",
);

pub(crate) const SIMULATE: Command = Command::new(
    "simulate",
    "Play Ball Sort with hidden balls, and count tries",
    &[COLOURS, HEIGHT, EMPTY, COUNT, SEED, RULE, REPORT],
    run,
)
.with_examples(&["--game ballsort --colours 5 --count 4"])
.as_alternative();

#[derive(Serialize)]
struct Tally {
    version: u32,
    /// The deals that were played to a win.
    levels: usize,
    /// How many levels have no solution, or used up the budget.
    skipped: usize,
    first_try: Estimate,
    tries: Estimate,
}

/// How many tries it takes to win a level of which only the top balls show; `None` if it is never
/// won.
fn tries(
    truth: &[Vec<String>],
    rule: Option<Rule>,
    budget: &Budget,
    host: &dyn Host,
) -> Option<u32> {
    let any_solution = Options::new().with(STRATEGY.name, "dfs");
    let solve = |position: Tubes| {
        position.solve(&Request::new(&any_solution), &mut Meter::on(host, budget))
    };
    let whole = Tubes::new(truth, None, rule).ok()?;
    let height = whole.height();
    solve(whole).solution?;
    let mut seen = truth.to_vec();
    seen.iter_mut()
        .flat_map(|tube| tube.iter_mut().rev().skip(1))
        .for_each(|ball| *ball = HIDDEN.to_owned());
    let colours = truth.concat();
    let mut attempt = Attempt::new(Tubes::new(&seen, Some(height), rule).ok()?);
    loop {
        let outcome = solve(attempt.position().ok()?);
        if outcome.solution.is_some() {
            return Some(attempt.tries);
        }
        let advice = outcome.advice::<Advice>();
        if let Some((advice, tube)) = advice
            .as_ref()
            .and_then(|advice| Some((advice, advice.uncovers?)))
        {
            attempt.play(&advice.moves).ok()?;
            let ball = *attempt.hidden_on_top(tube).first()?;
            attempt.learn(ball, &colours[ball]);
        } else if outcome.stopped_by.is_some() || attempt.is_at_start() {
            return None;
        } else {
            // A try that only luck could still win counts as lost.
            attempt.restart();
        }
    }
}

fn run(call: &Call) -> Result<(), RunError> {
    let [colours, height, empty, count, seed] = [COLOURS, HEIGHT, EMPTY, COUNT, SEED]
        .map(|option| call.options.number(&option).unwrap_or_default());
    let rule = call.options.choice(&RULE).and_then(Rule::named);
    let budget = call.budget(Tubes::INFO.default_states);
    let progress = call.context.progress;
    let play = |stream: usize| {
        let truth = shuffled_tubes(
            colours as usize,
            0,
            height as usize,
            empty as usize,
            &mut Rng::new(seed, stream as u64),
        );
        let tries = tries(&truth, rule, &budget, call.context.host);
        progress.advance("");
        tries.map(f64::from)
    };
    progress.begin("simulate", count as usize);
    let deals = (0..count as usize)
        .into_par_iter()
        .with_max_len(1)
        .filter(|_| !call.context.is_interrupted());
    let tries: Vec<f64> = deals.filter_map(play).collect();
    progress.end();
    if call.context.is_interrupted() {
        return Err(RunError::Interrupted);
    } else if tries.is_empty() {
        return Err(RunError::Usage(
            "none of the deals could be won; give them more empty tubes".to_owned(),
        ));
    }
    let tally = Tally {
        version: 1,
        levels: tries.len(),
        skipped: count as usize - tries.len(),
        first_try: Estimate::of_share(
            tries.iter().filter(|&&tries| tries == 1.0).count(),
            tries.len(),
        ),
        tries: Estimate::of_mean(&tries),
    };
    if call.options.choice(&REPORT) == Some("json") {
        return call
            .console
            .print(&format!("{}\n", serde_json::json!(tally)));
    }
    let Tally {
        levels,
        skipped,
        first_try,
        tries,
        ..
    } = tally;
    let [share, low, high] =
        [first_try.mean, first_try.low, first_try.high].map(|share| 100.0 * share);
    call.console.print(&format!(
        "levels played         {levels} ({skipped} skipped, with no solution or past the budget)\n\
         won at the first try  {share:.0}% ({low:.0} to {high:.0}%)\n\
         mean tries            {:.2} ({:.2} to {:.2})\n",
        tries.mean, tries.low, tries.high
    ))
}
