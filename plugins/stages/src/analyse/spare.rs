//! The parts of a level that no shortest solution needs.

use puzzlepipe_api::{Meter, Outcome, Part, Puzzle, Status, Stop};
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

/// The names of the spare parts of a level whose shortest solution is `solution`; `None` if some
/// part can't be judged.
pub(super) fn find(
    start: &Puzzle,
    solution: &str,
    census: &Census,
    meter: &mut Meter,
    solve: impl Fn(&Puzzle) -> Outcome,
) -> Option<Vec<String>> {
    let length = start.count_moves(solution).ok()?;
    let mut spare = Vec::new();
    for Part {
        name,
        without,
        is_interchangeable,
        ..
    } in start.parts()
    {
        let is_spare = if is_interchangeable {
            let outcome = solve(&without);
            let is_longer =
                outcome.status == Status::Unsolvable || outcome.lower_bound > Some(length);
            let is_as_short = outcome.length.is_some_and(|found| found <= length);
            (is_longer || is_as_short).then_some(is_as_short)?
        } else if !matches!(without.trail(solution).pop(), Some(Ok(end)) if end.is_won()) {
            false
        } else if census.has_shortest_solutions() {
            keeps_every_solution(start, &without, census, meter).ok()?
        } else {
            return None;
        };
        spare.extend(is_spare.then_some(name));
    }
    Some(spare)
}
