//! The order and the rule, as stored moves and stated lengths prove them.

use puzzlepipe_api::{Budget, Game, Meter, Puzzle, Request, Status, Verdict};
use puzzlepipe_ballsort::{Rule, Tubes};

use super::grid::Grid;
use super::{Ground, Reading, Witness};
use crate::ballsort::moves::notation;

/// The moves of this many levels are replayed, under this many keys.
const MAX_REPLAYED: usize = 50;
const MAX_KEYS: usize = 4;
/// This many levels are searched under each reading, each with this many states.
const MAX_SEARCHED: usize = 12;
const MAX_STATES: u64 = 20_000;
/// Turning the tubes over often changes a length by just one move, as a slip of the author's does. So
/// one level does not prove the order.
const LEVELS_TO_PROVE_ORDER: usize = 2;

/// One way to play a file.
#[derive(Clone, PartialEq)]
struct Trial {
    grid: Grid,
    rule: Rule,
}

impl Reading {
    /// All that are left, the usual one first.
    fn trials(&self) -> Vec<Trial> {
        let rules: &[Rule] = if self.rule_ground == Ground::Nothing {
            &[Rule::Ball, Rule::Water]
        } else {
            std::slice::from_ref(&self.rule)
        };
        let turned = self
            .grids
            .iter()
            .filter(|grid| self.order_ground == Ground::Nothing && !grid.is_upright);
        let turned = turned.map(|grid| Grid {
            is_top_first: !grid.is_top_first,
            ..grid.clone()
        });
        let grids = self.grids.iter().cloned().chain(turned);
        grids
            .flat_map(|grid| {
                rules.iter().map(move |&rule| Trial {
                    grid: grid.clone(),
                    rule,
                })
            })
            .collect()
    }

    fn puzzle_in(&self, trial: &Trial, witness: &Witness) -> Option<Tubes> {
        let tubes = self.puzzle_under(&trial.grid, &witness.listed)?;
        Some(tubes.with_rule(witness.listed.stated.rule.or(Some(trial.rule))))
    }

    /// Takes the first of the `best` trials. What they all agree on is proved.
    fn settle(&mut self, best: &[&Trial], ground: Ground, may_prove_order: bool) {
        let [first, ..] = best else { return };
        let is_order_proved =
            first.grid.is_top_first || best.iter().all(|trial| !trial.grid.is_top_first);
        if self.order_ground == Ground::Nothing && is_order_proved && may_prove_order {
            self.order_ground = ground;
        }
        if self.rule_ground == Ground::Nothing
            && (first.rule == Rule::Water || best.iter().all(|trial| trial.rule == Rule::Ball))
        {
            self.rule = first.rule;
            self.rule_ground = ground;
        }
        if may_prove_order {
            self.grids = best
                .iter()
                .filter(|trial| trial.grid.is_top_first == first.grid.is_top_first)
                .map(|trial| trial.grid.clone())
                .collect();
            self.grids.dedup();
        }
    }

    pub(super) fn replay_moves(&mut self, witnesses: &[Witness]) {
        let witnesses: Vec<&Witness> = witnesses
            .iter()
            .filter(|witness| !witness.moves.is_empty())
            .take(MAX_REPLAYED)
            .collect();
        let mut keys: Vec<&str> = Vec::new();
        for (key, _) in witnesses.iter().flat_map(|witness| &witness.moves) {
            keys.extend((keys.len() < MAX_KEYS && !keys.contains(&&**key)).then_some(&**key));
        }
        let firsts = self
            .given
            .count_from
            .map_or(vec![1, 0], |given| vec![given]);
        let trials = self.trials();
        let wins = |trial: &Trial, key: &str, count_from: u32| {
            let is_won = |witness: &&&Witness| {
                let moves = witness.moves.iter().find(|(own, _)| own == key);
                let played = moves.zip(self.puzzle_in(trial, witness));
                played.is_some_and(|((_, moves), tubes)| {
                    matches!(
                        Puzzle::new(tubes).replay(&notation(moves, count_from)),
                        Verdict::Wins(_)
                    )
                })
            };
            witnesses.iter().filter(is_won).count()
        };

        let ways = keys
            .iter()
            .flat_map(|key| firsts.iter().map(move |&count_from| (*key, count_from)));
        let scored = ways.map(|(key, count_from)| {
            (
                key,
                count_from,
                trials
                    .iter()
                    .map(|trial| wins(trial, key, count_from))
                    .collect::<Vec<_>>(),
            )
        });
        let most = |wins: &[usize]| wins.iter().copied().max().unwrap_or(0);
        let Some((key, count_from, wins)) = scored
            .rev()
            .max_by_key(|(.., wins)| most(wins))
            .filter(|(.., wins)| most(wins) > 0)
        else {
            let names_tube_0 = witnesses
                .iter()
                .flat_map(|witness| witness.moves.first())
                .any(|(_, moves)| moves.concat().contains(&0));
            self.count_from = self
                .given
                .count_from
                .unwrap_or(u32::from(!names_tube_0 || !self.is_foreign));
            return;
        };
        self.key_of_moves = Some(key.to_owned());
        self.count_from = count_from;
        let best: Vec<&Trial> = trials
            .iter()
            .zip(&wins)
            .filter(|(_, won)| **won == most(&wins))
            .map(|(trial, _)| trial)
            .collect();
        self.settle(&best, Ground::Moves, true);
    }

    pub(super) fn compare_lengths(&mut self, witnesses: &[Witness]) {
        let trials = self.trials();
        if trials.len() < 2 || self.grids.len() > 1 {
            return;
        }
        // For each trial, whether the stated length is the shortest. `None` unless that is proved.
        let agreements = |witness: &Witness| {
            let agrees = |trial| {
                let outcome = self.puzzle_in(trial, witness)?.solve(
                    &Request::default(),
                    &mut Meter::new(&Budget::states(MAX_STATES)),
                );
                matches!(outcome.status, Status::Optimal | Status::Unsolvable)
                    .then_some(outcome.length == witness.fewest)
            };
            trials.iter().map(agrees).collect::<Option<Vec<bool>>>()
        };
        let stating = witnesses
            .iter()
            .filter(|witness| witness.fewest.is_some())
            .take(MAX_SEARCHED);
        let searched: Vec<Vec<bool>> = stating.filter_map(agreements).collect();
        let scores: Vec<usize> = (0..trials.len())
            .map(|trial| searched.iter().filter(|level| level[trial]).count())
            .collect();
        let best_of = |is_wanted: &dyn Fn(&Trial) -> bool| {
            trials
                .iter()
                .zip(&scores)
                .filter(|(trial, _)| is_wanted(trial))
                .map(|(_, score)| *score)
                .max()
                .unwrap_or(0)
        };

        let [bottom, top] = [false, true]
            .map(|is_top_first| best_of(&|trial| trial.grid.is_top_first == is_top_first));
        let is_order_proved = bottom.abs_diff(top) >= LEVELS_TO_PROVE_ORDER;
        let is_top_first = if is_order_proved {
            top > bottom
        } else {
            self.grids[0].is_top_first
        };
        let most = best_of(&|trial| trial.grid.is_top_first == is_top_first);
        // Lengths that are mostly wrong under every reading are no shortest lengths.
        if 2 * most > searched.len() {
            let is_best = |(trial, score): &(&Trial, &usize)| {
                **score == most && (trial.grid.is_top_first == is_top_first || !is_order_proved)
            };
            let mut best: Vec<&Trial> = trials
                .iter()
                .zip(&scores)
                .filter(is_best)
                .map(|(trial, _)| trial)
                .collect();
            // Under the other order, another rule may fit as well.
            if best.iter().any(|trial| trial.rule != best[0].rule) {
                best.sort_by_key(|trial| trial.rule == Rule::Water);
            }
            self.settle(&best, Ground::Lengths, is_order_proved);
        }
    }
}
