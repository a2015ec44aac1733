//! Which new values a level should get.

use std::collections::HashSet;

use puzzlepipe_api::{Claim, Extra, Field, Format, Level, Mend, Pack, Status, Verdict};

use super::Fix;

/// How a stored solution fares.
enum Stored {
    Missing,
    Wins(u32),
    /// With the solution without its illegal moves, if that wins.
    Fails(Option<String>),
}

impl Stored {
    fn of(solution: Option<&str>, level: &Level) -> Self {
        match level
            .puzzle
            .as_ref()
            .zip(solution)
            .map(|(puzzle, solution)| puzzle.replay(solution))
        {
            Some(Verdict::Wins(length)) => Self::Wins(length),
            Some(Verdict::Fails { repaired, .. }) => Self::Fails(repaired),
            _ => Self::Missing,
        }
    }
}

/// The levels of `pack` that may get new values. If its solutions speak only for another reading,
/// that holds for the levels without one too.
pub(super) fn mendable(pack: &Pack) -> HashSet<u32> {
    let (misread, others): (Vec<&Level>, Vec<&Level>) =
        pack.levels.iter().partition(|level| level.is_misread());
    let wins = |level: &&Level| {
        matches!(
            Stored::of(level.solution.as_deref(), level),
            Stored::Wins(_)
        )
    };
    if !misread.is_empty() && !others.iter().any(wins) {
        return HashSet::new();
    }
    let is_own = |level: &&Level| !level.elsewhere && level.index <= pack.levels_read();
    others
        .into_iter()
        .filter(is_own)
        .map(|level| level.index)
        .collect()
}

impl Fix {
    /// Whether mending `level` may need a search. A stored solution that wins within the par proves
    /// both right, and one that only has a stray move is kept as its author's.
    pub(super) fn needs_search(&self, level: &Level, format: &dyn Format) -> bool {
        let stored = match Stored::of(level.solution.as_deref(), level) {
            Stored::Fails(Some(repaired)) => Stored::of(Some(&repaired), level),
            stored => stored,
        };
        let is_doubtful = match stored {
            Stored::Wins(length) => level.par.is_some_and(|par| par < length),
            Stored::Fails(_) => true,
            Stored::Missing => level.par.is_some() || self.fill,
        };
        let lacks_par = self.fill
            && level.effective_par().is_none()
            && format.info().holds.contains(&Field::Par);
        let has_broken_second = matches!(
            Stored::of(level.shorter.as_deref(), level),
            Stored::Fails(_)
        );
        self.shorten
            || level.claimed(Claim::Fewest).is_some()
            || is_doubtful
            || lacks_par
            || has_broken_second
    }

    /// The new values for `level`, from its outcome.
    pub(super) fn mend(&self, level: &Level, format: &dyn Format) -> Mend {
        let is_playable = level
            .puzzle
            .as_ref()
            .is_some_and(|puzzle| puzzle.fault().is_none());
        if !is_playable || level.has_unknown_rule {
            return Mend::default();
        }
        let outcome = level.outcome.as_deref();
        let found = outcome.and_then(|outcome| outcome.solution.as_deref().zip(outcome.length));
        let better_than = |solution: Option<&str>| match (Stored::of(solution, level), found) {
            (Stored::Wins(stored), Some((found, length))) if self.shorten && length < stored => {
                Some(found.to_owned())
            }
            (Stored::Fails(_), Some((found, _))) => Some(found.to_owned()),
            (Stored::Fails(repaired), None) => repaired,
            _ => None,
        };
        let mut mend = Mend::default();
        for (field, old) in [
            (Field::Solution, level.solution.as_deref()),
            (Field::Shorter, level.shorter.as_deref()),
        ] {
            mend.fields.extend(better_than(old).map(|new| (field, new)));
        }
        let Some((solution, length)) = found else {
            return mend;
        };
        let holds_solutions = format.info().holds.contains(&Field::Solution);
        if self.fill && level.solution.is_none() && holds_solutions && !solution.is_empty() {
            mend.fields.push((Field::Solution, solution.to_owned()));
        }
        let lower_bound = outcome.and_then(|outcome| outcome.lower_bound);
        let needs_par = match level.par {
            Some(par) => lower_bound > Some(par) || self.shorten && length < par,
            None => self.fill && !holds_solutions,
        };
        mend.fields
            .extend(needs_par.then(|| (Field::Par, length.to_string())));
        // Unlike a par, it claims to be the shortest length, so any other is wrong.
        let is_optimal = outcome.is_some_and(|outcome| outcome.status == Status::Optimal);
        let wrong = level
            .claimed(Claim::Fewest)
            .filter(|&(_, fewest)| is_optimal && fewest != length);
        mend.keys
            .extend(wrong.map(|(key, _)| Extra::new(key, &length)));
        mend
    }
}
