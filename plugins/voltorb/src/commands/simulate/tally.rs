//! The statistics of the simulated rounds of one level.

use std::fmt::Write;

use serde::Serialize;

use crate::{Ending, Objective, Round};
use puzzlepipe_search::Estimate;

/// A round that was played to its end.
pub(super) struct Played {
    pub round: Round,
    /// The objective's value before the first flip.
    pub predicted: Option<f64>,
    pub exact: bool,
}

#[derive(Serialize)]
pub(super) struct Tally {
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
    pub fn new(level: Option<u8>, objective: Objective, played: &[Played]) -> Self {
        let count = |holds: &dyn Fn(&Round) -> bool| {
            played.iter().filter(|played| holds(&played.round)).count()
        };
        let has_won = |round: &Round| round.ending() == Ending::Won;
        let reached = match objective {
            Objective::KeepLevel => Some(count(&|round| {
                has_won(round) || level.is_some_and(|level| round.safe_flips() >= level.into())
            })),
            Objective::Eight => Some(count(&|round| !round.is_lost() && round.safe_flips() >= 8)),
            _ => None,
        };
        let coins: Vec<f64> = played
            .iter()
            .map(|played| played.round.coins() as f64)
            .collect();
        let predictions: Vec<f64> = played
            .iter()
            .filter_map(|played| played.predicted)
            .collect();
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

pub(super) fn table(tallies: &[Tally]) -> String {
    let percent = |share: &Estimate| {
        format!(
            "{:.1}% ({:.1} to {:.1})",
            100.0 * share.mean,
            100.0 * share.low,
            100.0 * share.high
        )
    };
    let mut text = format!(
        "level  rounds    wins  {:<24}{:<30}predicted\n",
        "win rate (95% CI)", "coins a round (95% CI)"
    );
    for tally in tallies {
        let level = tally
            .level
            .map_or("-".to_owned(), |level| level.to_string());
        let coins = format!(
            "{:.1} ({:.1} to {:.1})",
            tally.coins.mean, tally.coins.low, tally.coins.high
        );
        let predicted = tally
            .predicted
            .map_or("-".to_owned(), |value| match tally.objective {
                Objective::Coins => format!("{value:.1} coins"),
                _ => format!("{:.1}%", 100.0 * value),
            });
        let reached = tally
            .reached
            .as_ref()
            .map(|reached| format!(", reached {}", percent(reached)))
            .unwrap_or_default();
        let inexact = if tally.inexact > 0 {
            format!(", {} not exact", tally.inexact)
        } else {
            String::new()
        };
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
