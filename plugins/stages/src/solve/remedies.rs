//! Telling the author of an unsolvable level which single edits would give it a solution.

use itertools::Itertools;
use puzzlepipe_api::{Budget, Host, Level, Meter, Pack, Puzzle, Request, Verdict, codes};
use rayon::prelude::*;

/// A level has hundreds of edits, so only the first unsolvable levels of a pack get this search.
const MAX_LEVELS: usize = 25;
const MAX_EDITS: usize = 3;
const STATES_FOR_AN_EDIT: u64 = 2000;
const STATES_FOR_A_LEVEL: u64 = 100_000;

fn helpful_edits(puzzle: &Puzzle, host: &dyn Host) -> Vec<String> {
    let mut request = Request::default();
    request.takes_any = true;
    let mut left = STATES_FOR_A_LEVEL;
    let helps = |(_, edited): &(String, Puzzle)| {
        if left == 0 || edited.fault().is_some() || edited.is_won() || edited.prune().is_some() {
            return false;
        }
        let mut meter = Meter::on(host, &Budget::states(STATES_FOR_AN_EDIT));
        let solution = edited.solve(&request, &mut meter).solution;
        left = left.saturating_sub(meter.spent());
        solution.is_some_and(|solution| matches!(edited.replay(&solution), Verdict::Wins(_)))
    };
    puzzle
        .edits()
        .into_iter()
        .filter(helps)
        .take(MAX_EDITS)
        .map(|(edit, _)| edit)
        .collect()
}

/// Adds helpful single edits to the `unsolvable` errors, unless the game has named a remedy of its
/// own.
pub fn suggest_edits(packs: &mut [Pack], host: &dyn Host) {
    let lacks_remedy = |level: &&mut Level| {
        level
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.is_dead() && outcome.details.is_empty())
    };
    let levels = packs
        .iter_mut()
        .flat_map(|pack| pack.levels.iter_mut().filter(lacks_remedy).take(MAX_LEVELS))
        .collect_vec();
    levels
        .into_par_iter()
        .filter(|level| !level.elsewhere)
        .for_each(|level| {
            let edits = level
                .puzzle
                .as_ref()
                .map(|puzzle| helpful_edits(puzzle, host))
                .unwrap_or_default();
            let error = level
                .diagnostics
                .iter_mut()
                .find(|found| found.is(&codes::UNSOLVABLE));
            if let Some(error) = error.filter(|_| !edits.is_empty()) {
                let help = format!(
                    "One edit would give it a solution: {}. `puzzlepipe analyse` lists more.",
                    edits.join(", or ")
                );
                *error = error.clone().with_help(help);
            }
        });
}
