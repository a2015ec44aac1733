//! The parts of a level that no shortest solution needs.

use puzzlepipe_api::{Meter, Outcome, Puzzle, Status, Stop};
use rustc_hash::FxHashSet;

use super::census::Census;

/// Whether every shortest solution of `start` also wins `without`, move for move. Both are played
/// side by side along the moves of those solutions.
fn keeps_every_solution(
    start: &Puzzle,
    without: &Puzzle,
    census: &Census,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let mut seen = FxHashSet::default();
    let mut open = vec![(0, start.clone(), without.clone())];
    while let Some((number, position, variant)) = open.pop() {
        if census.distance(number) == Some(0) && !variant.is_won() {
            return Ok(false);
        }
        let numbers = census.graph.successors(number).unwrap_or_default();
        meter.spend(numbers.len() as u64)?;
        for ((step, next), &next_number) in position.successors().into_iter().zip(numbers) {
            if !census.is_progress(number, next_number) {
                continue;
            }
            let Some(Ok(next_variant)) = variant.trail(&step).pop() else {
                return Ok(false);
            };
            if seen.insert((next_number, next_variant.fingerprint())) {
                open.push((next_number, next, next_variant));
            }
        }
    }
    Ok(true)
}

/// Whether every shortest solution of `start` also wins `without`. `solution` is one of them.
/// Returns `None` if `census` does not contain them all.
pub(super) fn keeps_solutions(
    start: &Puzzle,
    without: &Puzzle,
    solution: &str,
    census: &Census,
    meter: &mut Meter,
) -> Result<Option<bool>, Stop> {
    if !matches!(without.trail(solution).pop(), Some(Ok(end)) if end.is_won()) {
        Ok(Some(false))
    } else if census.has_shortest_solutions() {
        keeps_every_solution(start, without, census, meter).map(Some)
    } else {
        Ok(None)
    }
}

/// Whether the level without some part can be solved in `length` moves; `None` if its `outcome`
/// leaves that open.
pub(super) fn is_as_short(outcome: &Outcome, length: u32) -> Option<bool> {
    let is_longer = outcome.status == Status::Unsolvable || outcome.lower_bound > Some(length);
    let is_as_short = outcome.length.is_some_and(|found| found <= length);
    (is_longer || is_as_short).then_some(is_as_short)
}
