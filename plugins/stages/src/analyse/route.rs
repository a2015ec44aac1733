//! The positions along a known solution. Most first moves lead back to one of them with no search.

use puzzlepipe_api::{Fingerprint, Meter, Puzzle};
use rustc_hash::FxHashMap;

pub(super) struct Route {
    /// The first moves of the solution, as far as the budget has reached.
    steps: Vec<String>,
    /// For each position, the moves of the solution that are left.
    moves_left: FxHashMap<Fingerprint, u32>,
}

/// The moves from `position`, at one state each; none once the budget is spent.
fn successors(position: &Puzzle, meter: &mut Meter) -> Vec<(String, Puzzle)> {
    if meter.remaining() == 0 || meter.check_clock().is_err() {
        return Vec::new();
    }
    let moves = position.successors();
    _ = meter.spend((moves.len() as u64).min(meter.remaining()));
    moves
}

impl Route {
    pub fn new(start: &Puzzle, solution: &str, meter: &mut Meter) -> Self {
        let mut trail = vec![start.clone()];
        trail.extend(start.trail(solution).into_iter().flatten());
        let step = |pair: &[Puzzle]| {
            let to = pair[1].fingerprint();
            let mut moves = successors(&pair[0], meter).into_iter();
            Some(moves.find(|(_, after)| after.fingerprint() == to)?.0)
        };
        Self {
            steps: trail.windows(2).map_while(step).collect(),
            moves_left: trail
                .iter()
                .rev()
                .map(Puzzle::fingerprint)
                .zip(0..)
                .collect(),
        }
    }

    fn moves_left(&self, position: &Puzzle) -> Option<u32> {
        self.moves_left.get(&position.fingerprint()).copied()
    }

    /// The length of a solution from `position`, which is one move from the start. If the known
    /// solution makes that move later, its remaining moves rejoin the route. Otherwise one more
    /// move may undo it.
    pub fn length_from(&self, position: &Puzzle, meter: &mut Meter) -> Option<u32> {
        let by_one_move = successors(position, meter)
            .into_iter()
            .map(|(_, after)| (after, 1));
        let mut steps = self.steps.iter().take_while(|_| meter.spend(1).is_ok());
        let play = |position: &Puzzle| position.trail(steps.next()?).pop()?.ok();
        let by_its_moves = std::iter::successors(Some(position.clone()), play).zip(0..);
        by_its_moves
            .chain(by_one_move)
            .filter_map(|(reached, moves)| Some(moves + self.moves_left(&reached)?))
            .min()
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Budget;
    use puzzlepipe_vexed::Notation;

    use super::*;

    fn length_after(step: &str, states: u64) -> Option<u32> {
        let start = Puzzle::new(Notation::Android.read(".a.a/XXXX/b.b.").unwrap().0);
        let meter = &mut Meter::new(&Budget::states(states));
        let after = start.trail(step).pop()?.ok()?;
        Route::new(&start, "bAaC", meter).length_from(&after, meter)
    }

    #[test]
    fn a_later_move_rejoins_the_solution_and_a_needless_one_is_undone() {
        assert_eq!(length_after("aC", 100), Some(1));
        assert_eq!(length_after("Ba", 100), Some(3));
    }

    #[test]
    fn only_the_solutions_own_move_is_known_once_the_budget_is_spent() {
        assert_eq!(length_after("bA", 1), Some(1));
        assert_eq!(length_after("Ba", 1), None);
    }
}
