//! Every objective and shortcut against plain expectimax over the flips of single cards.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use puzzlepipe_api::{Budget, Game};
use puzzlepipe_search::Rng;

use super::*;
use crate::levels::Profile;
use crate::{Deal, deal};

fn meter() -> Meter<'static> {
    Meter::new(&Budget::states(50_000_000))
}

/// Every deal that fits, with its weight, by filling in one card after another.
fn plain_boards(round: &Round) -> Vec<(Deal, f64)> {
    fn fill(round: &Round, deal: &mut Deal, card: usize, found: &mut Vec<(Deal, f64)>) {
        if card == 25 {
            return found.push((
                *deal,
                round
                    .level
                    .map_or(1.0, |level| Profile::of(deal).weight(level)),
            ));
        }
        for value in (0..4).filter(|&value| round.flipped[card].is_none_or(|shown| shown == value))
        {
            deal.0[card] = value;
            let may_fit = |line: usize| {
                let filled: Vec<u8> = crate::round::line_cards(line)
                    .into_iter()
                    .filter(|&at| at <= card)
                    .map(|at| deal.0[at])
                    .collect();
                let voltorbs = i32::from(round.clues[line].voltorbs)
                    - filled.iter().filter(|&&value| value == 0).count() as i32;
                let points =
                    i32::from(round.clues[line].points) - i32::from(filled.iter().sum::<u8>());
                let others = 5 - filled.len() as i32 - voltorbs;
                voltorbs >= 0 && others >= 0 && (others..=3 * others).contains(&points)
            };
            if may_fit(card / 5) && may_fit(5 + card % 5) {
                fill(round, deal, card + 1, found);
            }
        }
    }
    let mut found = Vec::new();
    fill(round, &mut Deal([0; 25]), 0, &mut found);
    found.retain(|board| board.1 > 0.0);
    found
}

struct Plain {
    objective: Objective,
    memo: HashMap<Round, f64>,
}

impl Plain {
    fn flip(&mut self, round: Round, boards: &[(Deal, f64)], card: usize) -> f64 {
        let outcome = |value| {
            let (mut next, left) = (
                round,
                boards
                    .iter()
                    .filter(|board| board.0.0[card] == value)
                    .copied()
                    .collect::<Vec<_>>(),
            );
            next.flipped[card] = Some(value);
            if left.is_empty() {
                0.0
            } else {
                self.value(next, &left)
            }
        };
        (1..4).map(outcome).sum()
    }

    fn value(&mut self, round: Round, boards: &[(Deal, f64)]) -> f64 {
        let weight: f64 = boards.iter().map(|board| board.1).sum();
        let stopping = match self.objective {
            Objective::Coins => round.coins() as f64,
            Objective::Eight => f64::from(round.safe_flips() >= 8),
            Objective::KeepLevel => f64::from(
                round.is_cleared()
                    || round
                        .level
                        .is_some_and(|level| round.safe_flips() >= level.into()),
            ),
            _ => f64::from(round.is_cleared()),
        };
        if round.is_cleared() || (self.objective != Objective::Coins && stopping == 1.0) {
            return weight * stopping;
        }
        if let Some(&known) = self.memo.get(&round) {
            return known;
        }
        let best = (0..25)
            .filter(|&card| round.flipped[card].is_none())
            .map(|card| self.flip(round, boards, card))
            .fold(weight * stopping, f64::max);
        self.memo.insert(round, best);
        best
    }
}

/// A dealt round with some safe cards face up, ones before multipliers if `ones_first`.
fn position(
    level: u8,
    weighted: bool,
    flips: impl Fn(usize) -> usize,
    ones_first: bool,
    seed: u64,
) -> Round {
    let mut rng = Rng::new(seed, 0);
    let dealt = deal(level, &mut rng).unwrap();
    let mut safe: Vec<_> = (0..25).filter(|&card| dealt.0[card] > 0).collect();
    rng.shuffle(&mut safe);
    safe.sort_by_key(|&card| ones_first && dealt.0[card] > 1);
    let mut round = dealt.round(weighted.then_some(level));
    safe.iter()
        .take(flips(safe.len()))
        .for_each(|&card| round.flipped[card] = Some(dealt.0[card]));
    round
}

fn assert_agrees(round: Round, objective: Objective, max_boards: usize) {
    let boards = plain_boards(&round);
    if round.is_cleared() || boards.len() > max_boards {
        return;
    }
    let advice = Advice::of(&round.advise(objective, &mut meter())).unwrap();
    let weight: f64 = boards.iter().map(|board| board.1).sum();
    let is_close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * b.max(1.0);
    assert!(advice.exact && advice.boards == boards.len() as u64);
    for (card, value) in (0..25).flat_map(|card| (0..4).map(move |value| (card, value))) {
        let share = boards
            .iter()
            .filter(|board| usize::from(board.0.0[card]) == value)
            .map(|board| board.1)
            .sum::<f64>()
            / weight;
        assert!(is_close(advice.cards[card][value], share));
    }
    let mut plain = Plain {
        objective,
        memo: HashMap::new(),
    };
    let best = plain.value(round, &boards) / weight;
    assert!(
        is_close(advice.value, best),
        "{objective:?}: {} for {best} in {round:?}",
        advice.value
    );
    let advised = advice.flip.card().unwrap();
    let mut is_best = |card| is_close(plain.flip(round, &boards, card) / weight, best);
    assert!(
        advice.quit || is_best(advised),
        "{objective:?}: {advice} in {round:?}"
    );
    if objective == Objective::Win && advice.cards[advised][0] > 0.0 {
        let is_useful = |card: usize| {
            round.flipped[card].is_none() && advice.cards[card][2] + advice.cards[card][3] > 0.0
        };
        assert!(
            !(0..advised).any(|card| is_useful(card) && is_best(card)),
            "a tie goes to the first card"
        );
    }
    // Cut short, its bounds must still hold.
    let hurried = Advice::of(&round.advise(
        objective,
        &mut Meter::new(&Budget::states(advice.boards * 4 / 3 + 1)),
    ));
    assert!(
        hurried.is_none_or(|hurried| hurried.value <= best * (1.0 + 1e-9)
            && best <= hurried.value_at_most * (1.0 + 1e-9))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn win_and_coins_are_exact(level in 4..=8_u8, weighted: bool, ones_first: bool, seed: u64) {
        let round = position(level, weighted, |safe| safe - 8, ones_first, seed);
        assert_agrees(round, Objective::Win, 40);
        assert_agrees(round, Objective::Coins, 40);
    }

    #[test]
    fn keep_level_is_exact(level in 3..=8_u8, seed: u64) {
        assert_agrees(position(level, true, |_| usize::from(level) - 3, false, seed), Objective::KeepLevel, 300);
    }

    /// At low levels the last multiplier can end the round before the eighth flip.
    #[test]
    fn eight_is_exact(level in prop_oneof![Just(1), 1..=8_u8], weighted: bool, flips in 4..=7_usize, seed: u64) {
        assert_agrees(position(level, weighted, |_| flips, false, seed), Objective::Eight, 100);
    }

    /// Transposing and reordering lines changes which positions share a key, but no value.
    #[test]
    fn a_whole_round_is_worth_the_same_from_any_side(seed: u64) {
        let (level, mut rng) = (1, Rng::new(seed, 0));
        let (dealt, mut order) = (deal(level, &mut rng).unwrap(), [0, 1, 2, 3, 4]);
        rng.shuffle(&mut order);
        let turned = Deal(std::array::from_fn(|card| dealt.0[5 * order[card % 5] + card / 5]));
        let win = |deal: Deal| Advice::of(&deal.round(Some(level)).advise(Objective::Win, &mut meter())).unwrap().value;
        prop_assert!((win(dealt) - win(turned)).abs() < 1e-12);
    }
}

#[test]
fn the_widest_known_clues_have_705120_boards() {
    let round = "01123-11230-12301-23011-30112"
        .parse::<Deal>()
        .unwrap()
        .round(None);
    assert_eq!(
        Advice::of(&round.advise(Objective::Safest, &mut meter()))
            .unwrap()
            .boards,
        705_120
    );
    let hurried =
        Advice::of(&round.advise(Objective::Win, &mut Meter::new(&Budget::states(720_000))))
            .unwrap();
    assert!(!hurried.exact && 0.0 < hurried.value && hurried.value < hurried.value_at_most);
}

#[test]
fn impossible_clues_get_the_fault_and_the_repair_but_no_advice() {
    let good = "03111-20130-11111-11100-10121"
        .parse::<Deal>()
        .unwrap()
        .round(Some(1));
    let fault = |change: fn(&mut Round)| {
        let mut round = good;
        change(&mut round);
        let outcome = round.solve(&Default::default(), &mut meter());
        assert!(outcome.status == Status::Impossible && Advice::of(&outcome).is_none());
        outcome.explanation.unwrap()
    };
    assert_eq!(
        fault(|round| round.clues[2].points = 4),
        "row 3 can't have 4/0: with 0 Voltorbs its points are 5 to 15; it would fit with row 3 as 5/0"
    );
    assert!(fault(|round| round.clues[0].points = 7).starts_with("the total of points is 26 over the rows but 25 over the columns; it would fit with one of: row 1 as 6/1"));
    assert!(
        fault(|round| round.flipped[12] = Some(2))
            .ends_with("it would fit with a 1 at row 3, column 3")
    );
    assert_eq!(
        fault(|round| round.level = Some(5)),
        "boards fit the clues, but the game deals none of them at level 5; it would fit with level 1"
    );
}

#[test]
fn any_number_of_threads_gives_the_same_advice_under_any_count_of_states() {
    let pools = [1, 3].map(|threads| {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        builder.build().unwrap()
    });
    let rounds = (0..).map(|seed| {
        let deal = crate::levels::deal(7, &mut puzzlepipe_search::Rng::new(seed, 0));
        deal.unwrap().round(Some(7))
    });
    let boards = |round: &Round| {
        let outcome = round.advise(Objective::Safest, &mut meter());
        Advice::of(&outcome).map_or(0, |advice| advice.boards)
    };
    let mut cut_short = 0;
    for round in rounds
        .filter(|round| (300..900).contains(&boards(round)))
        .take(5)
    {
        for states in [20_000, 50_000_000] {
            let [alone, together] = pools.each_ref().map(|pool| {
                let budget = Budget::states(states);
                pool.install(|| round.advise(Objective::Win, &mut Meter::new(&budget)))
            });
            assert_eq!(alone, together);
            cut_short += usize::from(alone.stopped_by.is_some());
        }
    }
    assert!((1..=5).contains(&cut_short), "{cut_short}");
}
