//! How far play can get in a level that has no solution.

use puzzlepipe_api::{Puzzle, Standing};
use rustc_hash::FxHashSet;

const MAX_POSITIONS: usize = 5000;

/// The most advanced position among the first that can be reached, by the game's own measure of progress.
pub(super) struct Furthest {
    pub position: Puzzle,
    /// The shortest sequence of moves that leads to the position.
    pub moves: Vec<String>,
    /// Whether every reachable position was compared.
    pub is_exact: bool,
}

impl Furthest {
    pub fn from(start: &Puzzle) -> Self {
        let mut seen = FxHashSet::from_iter([start.normalized().fingerprint()]);
        // Each position, with the place of the one before it and the move from there.
        let mut reached = vec![(start.clone(), 0, String::new())];
        let mut done = 0;
        while done < reached.len() && reached.len() < MAX_POSITIONS {
            let next = reached[done].0.successors().into_iter();
            let new = next.filter(|(_, after)| seen.insert(after.normalized().fingerprint()));
            reached.extend(new.map(|(step, after)| (after, done, step)));
            done += 1;
        }
        let distance = |place: &usize| match reached[*place].0.graph().standing(0) {
            Standing::Open(left) => (0, left as usize),
            // A lost position has no measure, so the one after the most moves counts as the furthest.
            _ => (1, reached.len() - place),
        };
        let best = (0..reached.len()).min_by_key(distance).unwrap_or(0);
        let places = std::iter::successors(Some(best), |&place| Some(reached[place].1));
        let mut moves: Vec<String> = places
            .take_while(|&place| place > 0)
            .map(|place| reached[place].2.clone())
            .collect();
        moves.reverse();
        Self {
            position: reached[best].0.clone(),
            moves,
            is_exact: done == reached.len(),
        }
    }
}
