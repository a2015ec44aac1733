//! Which new values a level should get.

use puzzlepipe_api::{
    Budget, Change, Diagnostic, Field, Host, Level, Meter, Pack, Request, Status, Verdict, codes,
};

use super::Fix;

fn verdict(solution: Option<&str>, level: &Level) -> Option<Verdict> {
    Some(level.puzzle.as_ref()?.replay(solution?))
}

/// Whether the solutions of `pack` win only under a rule that it does not name. That rule then holds for
/// its levels without a solution too.
pub(super) fn lacks_its_rule(pack: &Pack) -> bool {
    let wins = |level: &Level| {
        matches!(
            verdict(level.solution.as_deref(), level),
            Some(Verdict::Wins(_))
        )
    };
    !pack.levels.iter().any(wins) && pack.levels.iter().any(Level::lacks_its_rule)
}

/// If the level names no rule and its par may be the shortest length under a rule other than the
/// default, a note that says so. The par is then kept.
fn par_of_other_rule(level: &Level, host: &dyn Host) -> Option<Diagnostic> {
    let (puzzle, par) = level.puzzle.as_ref().zip(level.par)?;
    let mut others = puzzle
        .under_each_rule()
        .into_iter()
        .filter(|(.., other)| !other.plays_like(puzzle));
    others.find_map(|(option, choice, other)| {
        let outcome = other.solve(&Request::default(), &mut Meter::on(host, &Budget::states(other.game().default_states)));
        let may_be_shortest = !outcome.is_dead() && outcome.lower_bound <= Some(par) && outcome.length.is_none_or(|length| par <= length);
        let message = format!("the par was kept, since it fits the {choice} {option}; pass `--{option}` to say which the level has");
        may_be_shortest.then(|| codes::ASSUMED.says(message).at(level.spans.par))
    })
}

impl Fix {
    /// The new values for `level`, from its outcome, in a file that holds the fields `holds`. The
    /// error is a note that says why the level is left unchanged.
    pub(super) fn repair(
        &self,
        level: &Level,
        holds: &[Field],
        host: &dyn Host,
    ) -> Result<Change, Diagnostic> {
        let mut change = Change::default();
        let is_playable = level
            .puzzle
            .as_ref()
            .is_some_and(|puzzle| puzzle.game().has_par && puzzle.fault().is_none());
        if !is_playable || level.has_unknown_rule || level.lacks_its_rule() {
            return Ok(change);
        }
        let outcome = level.outcome.as_deref();
        let found = outcome.and_then(|outcome| outcome.solution.as_deref().zip(outcome.length));
        let better_than = |solution: Option<&str>| match (verdict(solution, level)?, found) {
            (Verdict::Wins(stored), Some((found, length))) if self.shorten && length < stored => {
                Some(found.to_owned())
            }
            (Verdict::Fails { .. }, Some((found, _))) => Some(found.to_owned()),
            (Verdict::Fails { repaired, .. }, None) => repaired,
            _ => None,
        };
        for (field, old) in [
            (Field::Solution, level.solution.as_deref()),
            (Field::Shorter, level.shorter.as_deref()),
        ] {
            change
                .fields
                .extend(better_than(old).map(|new| (field, new)));
        }
        let Some((solution, length)) = found else {
            return Ok(change);
        };
        let holds_solutions = holds.contains(&Field::Solution);
        if self.fill && level.solution.is_none() && holds_solutions && !solution.is_empty() {
            change.fields.push((Field::Solution, solution.to_owned()));
        }
        // A key such as `minMoves` claims to be the shortest length, so any other is wrong.
        let is_exact = level.par_is_shortest()
            && outcome.is_some_and(|outcome| outcome.status == Status::Optimal);
        let needs_par = match level.par {
            Some(par) => {
                outcome.and_then(|outcome| outcome.lower_bound) > Some(par)
                    || ((self.shorten || is_exact) && length < par)
            }
            None => self.fill && (!holds_solutions || is_exact),
        };
        if needs_par {
            par_of_other_rule(level, host).map_or(Ok(()), Err)?;
            change.fields.push((Field::Par, length.to_string()));
        }
        Ok(change)
    }
}
