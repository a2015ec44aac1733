//! How many bought tubes would give a solution to a puzzle that has none.

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Game, Meter, Outcome, Stop};

use super::has_solution;
use crate::Tubes;

fn bought_tubes(position: &Tubes) -> impl Iterator<Item = usize> {
    (0..position.tubes().len()).filter(|&at| position.rules_of(at).is_bought)
}

fn after_buying(position: &Tubes, tube: usize) -> Option<Tubes> {
    let mut tubes = position.whole_tubes();
    tubes[tube].rules.is_bought = false;
    position.remade(tubes).ok()
}

/// The fewest tubes to buy, or `None` if all of them are not enough. Tubes may differ, so every
/// combination is tried. An error has the number of tubes that was being tried.
fn fewest_to_buy(start: &Tubes, meter: &mut Meter) -> Result<Option<usize>, (usize, Stop)> {
    let mut positions = vec![start.clone()];
    for tubes in 1..=bought_tubes(start).count() {
        let mut next = rustc_hash::FxHashSet::default();
        let choices = positions.iter().flat_map(|position| {
            bought_tubes(position).filter_map(|tube| after_buying(position, tube))
        });
        for choice in choices.map(|choice| choice.normalized()) {
            // Making a position by the plain rules takes as long as many states do.
            meter.spend(100).map_err(|stop| (tubes, stop))?;
            if next.insert(choice.clone())
                && has_solution(&choice, meter).map_err(|stop| (tubes, stop))?
            {
                return Ok(Some(tubes));
            }
        }
        positions = next.into_iter().collect();
    }
    Ok(None)
}

/// Adds to the proof that `position` has no solution whether buying tubes would give it one.
pub(crate) fn explain(mut outcome: Outcome, position: &Tubes, meter: &mut Meter) -> Outcome {
    if bought_tubes(position).next().is_none() {
        return outcome;
    }
    let remedy = match fewest_to_buy(position, meter) {
        Ok(Some(tubes)) => {
            outcome
                .details
                .insert("bought_tubes".to_owned(), tubes.into());
            format!("{} would solve it", count(tubes, "bought tube"))
        }
        Ok(None) => "its bought tubes would not solve it".to_owned(),
        Err((tubes, stop)) => {
            outcome.stopped_by = Some(stop);
            format!("it needs at least {}", count(tubes, "bought tube"))
        }
    };
    let reason = outcome.explanation.take().unwrap_or_default();
    outcome.explained(format!("{reason}; {remedy}"))
}
