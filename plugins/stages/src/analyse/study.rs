//! The analysis of one level whose outcome is known.

use puzzlepipe_api::{
    Analysis, FirstMove, Outcome, Puzzle, Remedy, Request, Status, Stop, Verdict,
};

use super::budget::Remaining;
use super::census::Census;
use super::player::Player;
use super::route::Route;
use super::spare;
use crate::cache::Found;

/// The default budget for one edit. It is small, since a level has hundreds of edits.
const STATES_FOR_AN_EDIT: u64 = 20_000;
const STATES_FOR_A_DEAD_END: u64 = 50_000;

pub(super) struct Study<'a> {
    pub start: &'a Puzzle,
    pub outcome: &'a Outcome,
    pub remaining: Remaining<'a>,
    /// The most states for the count, and for each further search.
    pub max_states: Option<u64>,
}

impl Study<'_> {
    /// Solves another position within one of `shares` shares of what is left.
    fn solve(&mut self, puzzle: &Puzzle, shares: usize) -> Outcome {
        self.remaining.spend(shares, self.max_states, |meter| {
            let outcome = match meter.spend(1) {
                Ok(()) => puzzle
                    .prune()
                    .unwrap_or_else(|| puzzle.solve(&Request::default(), meter)),
                Err(stop) => Outcome::unknown(None, stop),
            };
            let stop = outcome.stopped_by;
            (outcome, stop)
        })
    }

    /// Solves another position within its share of the budget, and within `states` unless the user has named a budget.
    fn solve_within(&mut self, puzzle: &Puzzle, shares: usize, states: u64) -> Outcome {
        let usual = self.max_states;
        self.max_states = usual.map(|_| states);
        let outcome = self.solve(puzzle, shares);
        self.max_states = usual;
        outcome
    }

    fn shortest_solution(&self) -> Option<&str> {
        self.outcome
            .solution
            .as_deref()
            .filter(|_| self.outcome.status == Status::Optimal)
    }

    /// The outcomes after the first moves, from the search that a game shares among them.
    fn shared_outcomes(&mut self) -> Vec<Outcome> {
        let start = self.start;
        let min_length = self.outcome.lower_bound.unwrap_or_default();
        // The spare parts come after these, and need a share too.
        self.remaining.spend(2, self.max_states, |meter| {
            let outcomes = start
                .solve_successors(min_length, meter)
                .unwrap_or_default();
            let stop = outcomes.iter().find_map(|outcome| outcome.stopped_by);
            (outcomes, stop)
        })
    }

    /// The outcome after one first move. `shares` moves are left to share the budget.
    fn outcome_after(
        &mut self,
        after: &Puzzle,
        shared: Option<Outcome>,
        is_alive: bool,
        shares: usize,
    ) -> Outcome {
        match shared.filter(|outcome| outcome.replays_on(after)) {
            Some(shared) if is_alive || shared.length.is_some() || shared.is_dead() => shared,
            // A move into a small dead end is soon settled alone.
            Some(_) => self.solve_within(after, shares, STATES_FOR_A_DEAD_END),
            None => self.solve(after, shares),
        }
    }

    /// For each first move, the length of a solution that goes back to the known one.
    fn lengths_by_route(&mut self, moves: &[(String, Puzzle)]) -> Vec<Option<u32>> {
        let (start, Some(solution)) = (self.start, &self.outcome.solution) else {
            return Vec::new();
        };
        self.remaining.spend(4, self.max_states, |meter| {
            let route = Route::new(start, solution, meter);
            let length = |(_, after): &(String, Puzzle)| Some(1 + route.length_from(after, meter)?);
            (
                moves.iter().map(length).collect(),
                meter.check_clock().err(),
            )
        })
    }

    fn first_moves(&mut self, census: &Census) -> Vec<FirstMove> {
        if self.start.is_won() {
            return Vec::new();
        }
        let moves = self.start.successors();
        if census.stopped_by.is_none() {
            let counted = |((notation, _), &number): ((String, Puzzle), &u32)| {
                FirstMove::new(notation, census.distance(number).map(|left| left + 1), None)
            };
            return moves
                .into_iter()
                .zip(census.graph.successors(0).unwrap_or_default())
                .map(counted)
                .collect();
        }
        let known = self.lengths_by_route(&moves);
        let min_length = self.outcome.lower_bound.unwrap_or_default();
        let mut shared = if self.outcome.is_dead() {
            Vec::new()
        } else {
            self.shared_outcomes()
        }
        .into_iter();
        let shares = moves.len() + 1;
        let judge = |(nth, (notation, after)): (usize, (String, Puzzle))| {
            let shared = shared.next();
            if self.outcome.is_dead() {
                return FirstMove::new(notation, None, Some(self.outcome.status));
            }
            let known = known.get(nth).copied().flatten();
            if known == Some(min_length) {
                return FirstMove::new(notation, known, Some(Status::Optimal));
            }
            let outcome = self.outcome_after(&after, shared, known.is_some(), shares - nth);
            let length = known
                .into_iter()
                .chain(outcome.length.map(|left| left + 1))
                .min();
            let min_length = min_length.max(outcome.lower_bound.map_or(0, |left| left + 1));
            let status = match length {
                Some(length) if length <= min_length => Status::Optimal,
                Some(_) => Status::Solved,
                None => outcome.status,
            };
            FirstMove::new(notation, length, Some(status))
        };
        moves.into_iter().enumerate().map(judge).collect()
    }

    fn count(&mut self, census: &Census, analysis: &mut Analysis) {
        analysis.positions = census.graph.positions().into();
        analysis.dead_positions = census.dead_positions();
        analysis.first_moves = self.first_moves(census);
        analysis.stopped_by = census.stopped_by;
        if census.has_shortest_solutions() {
            let solutions = census.shortest_solutions();
            analysis.shortest_solutions = solutions.unwrap_or(u64::MAX);
            analysis.shortest_solutions_exact = solutions.is_some();
        } else if self.outcome.status == Status::Optimal {
            // Each first move that is as good as the best starts at least one.
            let is_best = |first: &&FirstMove| first.length == self.outcome.length;
            analysis.shortest_solutions =
                analysis.first_moves.iter().filter(is_best).count() as u64;
        } else {
            analysis.shortest_solutions = self.outcome.solution.is_some().into();
            analysis.shortest_solutions_exact = self.outcome.is_dead();
        }
        analysis.exact = census.stopped_by.is_none() && analysis.shortest_solutions_exact;
    }

    /// The names of the spare parts; `None` if some part can't be judged.
    fn spare_parts(&mut self, census: &Census) -> Option<Vec<String>> {
        let solution = self.shortest_solution()?.to_owned();
        let mut solutions = spare::Solutions::new(self.start, census);
        let mut names = Vec::new();
        for part in self.start.parts() {
            let is_spare = if part.is_interchangeable {
                spare::is_as_short(&self.solve(&part.without, 1), self.outcome.length?)?
            } else {
                self.remaining.spend(1, None, |meter| {
                    let kept = solutions.all_win(&part.without, &solution, meter);
                    (kept.ok().flatten(), kept.err())
                })?
            };
            names.extend(is_spare.then_some(part.name));
        }
        Some(names)
    }

    /// The edits that give a dead level a solution, longest solution first.
    fn remedies(&mut self) -> Vec<Remedy> {
        let mut edits = self.start.edits();
        edits.retain(|(_, edited)| {
            edited.fault().is_none() && edited.prune().is_none() && !edited.is_won()
        });
        let shares = (1..=edits.len()).rev();

        let remedy = |((edit, edited), shares): ((String, Puzzle), usize)| {
            let solution = self
                .solve_within(&edited, shares, STATES_FOR_AN_EDIT)
                .solution?;
            let Verdict::Wins(length) = edited.replay(&solution) else {
                return None;
            };
            Some(Remedy::new(edit, length))
        };
        let mut remedies: Vec<Remedy> = edits.into_iter().zip(shares).filter_map(remedy).collect();
        remedies.sort_by_key(|remedy| std::cmp::Reverse(remedy.length));
        remedies
    }

    pub fn run(mut self, player: &Player) -> Found<Analysis> {
        let mut analysis = Analysis::default();
        let census = self.remaining.spend(2, self.max_states, |meter| {
            let census = Census::take(self.start.graph(), meter);
            let stop = census.stopped_by;
            (census, stop)
        });
        if let Some(solution) = &self.outcome.solution {
            let rating = self.remaining.spend(2, None, |meter| {
                let rating = player.rate(self.start, solution, meter);
                (rating.ok(), rating.err())
            });
            analysis.difficulty = rating.map(|rating| rating.difficulty);
            analysis.win_chance = rating.map(|rating| rating.win_chance);
        }
        self.count(&census, &mut analysis);
        analysis.spare = self.spare_parts(&census);
        if self.outcome.is_dead() {
            analysis.remedies = self.remedies();
        }
        // Any of the searches may have used up its share, so the result is valid only for this
        // exact budget.
        let stopped_by = self.remaining.cut_by.or(Some(Stop::States));
        Found {
            answer: analysis,
            states: 0,
            stopped_by,
        }
    }
}
