//! The parts of a level that no shortest solution needs.

use puzzlepipe_api::{Meter, Outcome, Puzzle, Status, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;

/// The moves of all shortest solutions of a level. They are listed on demand, once for all parts.
pub(super) struct Solutions<'a> {
    census: &'a Census,
    /// The positions that have been reached, by their numbers in the census.
    positions: FxHashMap<u32, Puzzle>,
    /// For each position, the moves that bring a win nearer, and the positions that they lead to.
    moves: FxHashMap<u32, Vec<(String, u32)>>,
}

impl<'a> Solutions<'a> {
    pub fn new(start: &Puzzle, census: &'a Census) -> Self {
        Self {
            census,
            positions: FxHashMap::from_iter([(0, start.clone())]),
            moves: FxHashMap::default(),
        }
    }

    fn moves_from(&mut self, number: u32) -> &[(String, u32)] {
        self.moves.entry(number).or_insert_with(|| {
            let numbers = self.census.graph.successors(number).unwrap_or_default();
            let successors = self.positions.get(&number).map(Puzzle::successors);
            let mut moves = Vec::new();
            for ((step, position), &next) in successors.into_iter().flatten().zip(numbers) {
                if self.census.is_progress(number, next) {
                    self.positions.entry(next).or_insert(position);
                    moves.push((step, next));
                }
            }
            moves
        })
    }

    /// Whether every shortest solution also wins `without`, move for move. `solution` is one of
    /// them. Returns `None` if the census does not contain them all.
    pub fn all_win(
        &mut self,
        without: &Puzzle,
        solution: &str,
        meter: &mut Meter,
    ) -> Result<Option<bool>, Stop> {
        if !matches!(without.trail(solution).pop(), Some(Ok(end)) if end.is_won()) {
            return Ok(Some(false));
        }
        if !self.census.has_shortest_solutions() {
            return Ok(None);
        }
        let mut seen = FxHashSet::default();
        let mut open = vec![(0, without.clone())];
        while let Some((number, variant)) = open.pop() {
            if self.census.distance(number) == Some(0) && !variant.is_won() {
                return Ok(Some(false));
            }
            meter.spend(
                self.census
                    .graph
                    .successors(number)
                    .unwrap_or_default()
                    .len() as u64,
            )?;
            for (step, next) in self.moves_from(number) {
                let Some(Ok(after)) = variant.trail(step).pop() else {
                    return Ok(Some(false));
                };
                if seen.insert((*next, after.fingerprint())) {
                    open.push((*next, after));
                }
            }
        }
        Ok(Some(true))
    }
}

/// Whether the level without some part can be solved in `length` moves; `None` if its `outcome`
/// leaves that open.
pub(super) fn is_as_short(outcome: &Outcome, length: u32) -> Option<bool> {
    let is_longer = outcome.status == Status::Unsolvable || outcome.lower_bound > Some(length);
    let is_as_short = outcome.length.is_some_and(|found| found <= length);
    (is_longer || is_as_short).then_some(is_as_short)
}
