//! `simulate`: plays Voltorb Flip by an objective against deals that the solver never sees.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use puzzlepipe_api::{Budget, Game, Meter, Progress, Settings, interrupted};
use puzzlepipe_search::Rng;
use puzzlepipe_stages::{MemoryCap, Parse, Verify, check_choice};
use puzzlepipe_voltorb::{Advice, Deal, Ending, Objective, Round, deal};
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::app::App;
use crate::cli::flags::Limits;
use crate::cli::reports::Reports;
use crate::disk::stdout as output;
use crate::exit::Exit;
use puzzlepipe_engine::report::Report;
use puzzlepipe_engine::{Error, Pipeline};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_964;

#[derive(clap::Args)]
#[group(id = "simulate")]
pub(in crate::cli) struct Args {
    /// Packs whose stored solutions are the deals [default: deal as the game does]
    #[arg(value_name = "PATH", conflicts_with_all = ["level", "count", "seed"])]
    paths: Vec<PathBuf>,
    /// The levels to deal, such as 3 or 1,2,3 [default: all eight]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..=8))]
    level: Vec<u8>,
    /// Rounds at each level
    #[arg(long, value_name = "K", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The deals are those of `generate voltorb` with this seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// What to play for: safest, win, coins, keep-level or eight [default: win where a level is given]
    #[arg(long, value_name = "NAME")]
    objective: Option<String>,
    /// The form of the report
    #[arg(long, value_name = "FORM", default_value = "text", value_parser = ["text", "json"])]
    report: String,
    #[command(flatten)]
    limits: Limits,
}

impl Limits {
    /// The budget for one piece of Voltorb Flip advice.
    pub(in crate::cli) fn budget(&self) -> Budget {
        let time = self.time_limit.map(|limit| limit.0);
        let states = self.max_states.or(time.is_none().then_some(Round::INFO.default_states));
        Budget {
            states,
            time,
            memory: MemoryCap::new(self.memory.map(|memory| memory.0), &()).for_searches(&[]),
        }
    }
}

struct Played {
    round: Round,
    /// The objective's value before the first flip.
    predicted: Option<f64>,
    exact: bool,
}

fn play(mut round: Round, deal: &Deal, objective: Objective, budget: &Budget) -> Played {
    let (mut predicted, mut exact) = (None, true);
    while round.ending() == Ending::Quit {
        let advice = Advice::of(&round.advise(objective, &mut Meter::new(budget)));
        exact &= advice.as_ref().is_some_and(|advice| advice.exact);
        predicted = predicted.or(advice.as_ref().map(|advice| advice.value));
        let Some(card) = advice.filter(|advice| !advice.quit).and_then(|advice| advice.flip.card()) else {
            break;
        };
        round.flipped[card] = Some(deal.0[card]);
    }
    Played { round, predicted, exact }
}

/// A mean with its 95% confidence interval.
#[derive(Serialize)]
struct Estimate {
    mean: f64,
    low: f64,
    high: f64,
}

impl Estimate {
    /// Wilson's interval, which holds up near 0 and 1.
    fn of_share(hits: usize, tries: usize) -> Self {
        let (share, tries) = (hits as f64 / tries as f64, tries as f64);
        let pull = Z * Z / tries;
        let (centre, half) = (share + pull / 2.0, (pull * (share * (1.0 - share) + pull / 4.0)).sqrt());
        Self {
            mean: share,
            low: ((centre - half) / (1.0 + pull)).clamp(0.0, share),
            high: ((centre + half) / (1.0 + pull)).clamp(share, 1.0),
        }
    }

    fn of_mean(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance =
            values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        let half = Z * (variance / count).sqrt();
        Self { mean, low: (mean - half).max(0.0), high: mean + half }
    }
}

#[derive(Serialize)]
struct Tally {
    level: Option<u8>,
    objective: Objective,
    rounds: usize,
    wins: usize,
    win_rate: Estimate,
    coins: Estimate,
    /// The share of rounds that met `keep-level` or `eight`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reached: Option<Estimate>,
    /// The mean of the objective's value before the first flip.
    predicted: Option<f64>,
    /// Rounds in which some search ran out of budget.
    inexact: usize,
}

impl Tally {
    fn new(level: Option<u8>, objective: Objective, played: &[Played]) -> Self {
        let count =
            |holds: &dyn Fn(&Round) -> bool| played.iter().filter(|played| holds(&played.round)).count();
        let has_won = |round: &Round| round.ending() == Ending::Won;
        let reached = match objective {
            Objective::KeepLevel => Some(count(&|round| {
                has_won(round) || level.is_some_and(|level| round.safe_flips() >= level.into())
            })),
            Objective::Eight => Some(count(&|round| !round.is_lost() && round.safe_flips() >= 8)),
            _ => None,
        };
        let coins: Vec<f64> = played.iter().map(|played| played.round.coins() as f64).collect();
        let predictions: Vec<f64> = played.iter().filter_map(|played| played.predicted).collect();
        Self {
            level,
            objective,
            rounds: played.len(),
            wins: count(&has_won),
            win_rate: Estimate::of_share(count(&has_won), played.len()),
            coins: Estimate::of_mean(&coins),
            reached: reached.map(|reached| Estimate::of_share(reached, played.len())),
            predicted: (objective != Objective::Safest && !predictions.is_empty())
                .then(|| Estimate::of_mean(&predictions).mean),
            inexact: played.iter().filter(|played| !played.exact).count(),
        }
    }
}

fn table(tallies: &[Tally]) -> String {
    let percent = |share: &Estimate| {
        format!("{:.1}% ({:.1} to {:.1})", 100.0 * share.mean, 100.0 * share.low, 100.0 * share.high)
    };
    let mut text = format!(
        "level  rounds    wins  {:<24}{:<30}predicted\n",
        "win rate (95% CI)", "coins a round (95% CI)"
    );
    for tally in tallies {
        let level = tally.level.map_or("-".to_owned(), |level| level.to_string());
        let coins = format!("{:.1} ({:.1} to {:.1})", tally.coins.mean, tally.coins.low, tally.coins.high);
        let predicted = tally.predicted.map_or("-".to_owned(), |value| match tally.objective {
            Objective::Coins => format!("{value:.1} coins"),
            _ => format!("{:.1}%", 100.0 * value),
        });
        let reached = tally
            .reached
            .as_ref()
            .map(|reached| format!(", reached {}", percent(reached)))
            .unwrap_or_default();
        let inexact =
            if tally.inexact > 0 { format!(", {} not exact", tally.inexact) } else { String::new() };
        _ = writeln!(
            text,
            "{level:>5} {:>7} {:>7}  {:<24}{coins:<30}{predicted}{reached}{inexact}",
            tally.rounds,
            tally.wins,
            percent(&tally.win_rate)
        );
    }
    text
}

/// The rounds in some packs with their deals, or the exit code if the packs have errors.
fn stored_deals(paths: Vec<PathBuf>, app: &App) -> Result<Result<Vec<(Round, Deal)>, Exit>, Error> {
    let pipeline = Pipeline::new(&app.registry, Settings::default())
        .reading(Parse { inputs: paths, ..Parse::default() })?
        .then(Verify::default())?;
    let mut run = pipeline.run_stages(pipeline.context(&app.disk, &()))?;
    run.failures.pop().map_or(Ok(()), Err)?;
    let report = Report::new(&run.packs, &app.registry, &app.disk);
    if report.summary.errors > 0 {
        return Ok(Err(Reports::aside().make(&report, app)?));
    }
    let mut deals = Vec::new();
    for (pack, level) in run.packs.iter().flat_map(|pack| pack.levels.iter().map(move |level| (pack, level)))
    {
        let round = level.puzzle.as_ref().and_then(|puzzle| puzzle.get::<Round>().copied());
        let missing = || {
            Error::usage(format!(
                "level {} of {} has no Voltorb Flip deal to play against",
                level.index,
                pack.source.path().display()
            ))
        };
        deals.push(
            round
                .zip(level.solution.as_ref().and_then(|solution| solution.parse().ok()))
                .ok_or_else(missing)?,
        );
    }
    Ok(Ok(deals))
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let cap = MemoryCap::new(args.limits.memory.map(|memory| memory.0), &app.disk);
    app.threads(None, cap)?.install(|| simulate(args, app))
}

fn simulate(args: Args, app: &App) -> Result<Exit, Error> {
    check_choice("objective", args.objective.as_deref(), &app.registry)
        .map_err(|error| Error::usage(error.message))?;
    let deals = if args.paths.is_empty() {
        let levels = (1..=8).filter(|level| args.level.is_empty() || args.level.contains(level));
        let dealt = |level, stream| {
            deal(level, &mut Rng::new(args.seed, stream)).map(|deal| (deal.round(Some(level)), deal))
        };
        levels
            .flat_map(|level| (0..args.count.into()).filter_map(move |stream| dealt(level, stream)))
            .collect()
    } else {
        match stored_deals(args.paths, app)? {
            Ok(deals) => deals,
            Err(exit) => return Ok(exit),
        }
    };
    let objective = |level| Objective::choose(args.objective.as_deref(), level);
    let (budget, progress) = (args.limits.budget(), app.terminal.progress());
    progress.begin("simulate", deals.len());
    let play_one = |(round, deal): &(Round, Deal)| {
        let played = (!interrupted()).then(|| play(*round, deal, objective(round.level), &budget));
        progress.advance("");
        played.filter(|_| !interrupted())
    };
    let mut by_level: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for played in deals.par_iter().with_max_len(1).filter_map(play_one).collect::<Vec<_>>() {
        by_level.entry(played.round.level).or_default().push(played);
    }
    progress.end();
    let tallies: Vec<_> =
        by_level.iter().map(|(&level, played)| Tally::new(level, objective(level), played)).collect();
    output::print(&if args.report == "json" {
        format!("{}\n", serde_json::json!({"version": 1, "levels": tallies}))
    } else {
        table(&tallies)
    })?;
    Ok(Exit::Clean)
}
