//! Which levels need a search.

use puzzlepipe_api::{Level, Verdict};
use schemars::JsonSchema;
use serde::Deserialize;

/// The levels that `solve` searches. Each choice includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Only {
    /// Levels whose stored solution is broken, or whose par no stored solution reaches. The search of a
    /// hard level may end once it has reached the par.
    Doubtful,
    /// Also levels that have no stored solution.
    Incomplete,
    /// All levels that have no outcome yet.
    Unsolved,
}

impl Only {
    pub(super) fn takes(self, level: &Level) -> bool {
        let Some(puzzle) = level.puzzle.as_ref().filter(|_| level.outcome.is_none()) else {
            return false;
        };
        if self == Self::Unsolved || !puzzle.game().has_par || puzzle.fault().is_some() {
            return self == Self::Unsolved;
        }
        // A solution that wins without a stray move is kept as the author's, and needs no search.
        let verdict = level
            .solution
            .as_deref()
            .map(|solution| match puzzle.replay(solution) {
                Verdict::Fails {
                    repaired: Some(repaired),
                    ..
                } => puzzle.replay(&repaired),
                verdict => verdict,
            });
        let is_doubtful = match verdict {
            Some(Verdict::Wins(length)) => level.par.is_some_and(|par| par < length),
            Some(Verdict::Fails { .. }) => true,
            _ => level.par.is_some() || self == Self::Incomplete,
        };
        let has_broken_second = level
            .shorter
            .as_deref()
            .is_some_and(|shorter| matches!(puzzle.replay(shorter), Verdict::Fails { .. }));
        is_doubtful
            || has_broken_second
            || (level.par_is_shortest() && (level.par.is_some() || self == Self::Incomplete))
    }
}
