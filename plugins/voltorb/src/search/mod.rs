//! The solver: list the boards, then choose a card by the objective.

mod expectimax;
mod goal;
mod key;
mod memo;
mod sets;
mod shared;
mod team;
#[cfg(test)]
mod tests;

use puzzlepipe_api::{Meter, Outcome, Status, Stop};
use puzzlepipe_search::LeasedVec;

use self::expectimax::{Search, best, safest};
use self::goal::{Goal, coins};
use self::sets::Set;
use self::team::Team;
use crate::boards::{self, ALL_CARDS, Board, each};
use crate::{Advice, Objective, Place, Possible, Round, impossible};

/// Values closer than this share of the whole are a tie, which goes to the first card in reading
/// order.
const TIE: f64 = 1e-11;

/// The total worth of all boards. Each board's worth is rounded to a whole number, so that sums are
/// exact, and a share of a sum rounds back to its original value. The error is no larger than that
/// of adding fractions.
const WHOLE: f64 = (1_u64 << 50) as f64;

/// The card to flip, and bounds on the value of best play.
struct Choice {
    card: usize,
    at_least: f64,
    at_most: f64,
    quit: bool,
}

impl Round {
    /// The odds of each card under `possible` as well as the clues; `None` if no board fits.
    pub fn odds(
        &self,
        possible: Possible,
        meter: &mut Meter,
    ) -> Result<Option<[[f64; 4]; 25]>, Stop> {
        let seen = self.as_seen();
        let boards = boards::list(
            self,
            std::array::from_fn(|card| possible[card] & seen[card]),
            meter,
        )?;
        Ok((!boards.is_empty()).then(|| boards::odds(&boards)))
    }

    /// Advice for this round. A Voltorb that is face up is treated as if the round continued.
    pub fn advise(&self, objective: Objective, meter: &mut Meter) -> Outcome {
        if let Some(outcome) = impossible::by_deduction(self) {
            return outcome;
        }
        let boards = match boards::list(self, self.as_seen(), meter) {
            Ok(boards) if boards.is_empty() => return impossible::by_listing(self),
            Ok(boards) => boards,
            Err(stop) => return Outcome::unknown(None, stop),
        };
        let cards = boards::odds(&boards);
        let face_down = (0..25)
            .filter(|&card| self.flipped[card].is_none())
            .fold(0, |cards, card| cards | 1 << card);
        let useful = || each(face_down).filter(|&card| cards[card][2] + cards[card][3] > 0.0);
        // A safe card must win over one whose risk is merely within the tie.
        let min = useful().map(|card| cards[card][0]).fold(1.0, f64::min);
        let Some(least_risky) = useful().find(|&card| cards[card][0] <= min * (1.0 + TIE)) else {
            return Outcome::new(Status::Won).explained("every 2 and 3 is flipped");
        };
        let count = boards.len() as u64;
        let (choice, stop) = if objective == Objective::Safest {
            (
                Choice {
                    card: least_risky,
                    at_least: 1.0 - min,
                    at_most: 1.0 - min,
                    quit: false,
                },
                None,
            )
        } else {
            match self.search(boards, objective, face_down, least_risky, meter) {
                Ok(found) => found,
                Err(stop) => return Outcome::unknown(None, stop),
            }
        };
        let advice = Advice {
            boards: count,
            cards,
            flip: Place::of(choice.card),
            safe: each(face_down)
                .filter(|&card| cards[card][0] == 0.0)
                .map(Place::of)
                .collect(),
            objective,
            value: choice.at_least,
            value_at_most: choice.at_most.max(choice.at_least),
            exact: stop.is_none(),
            quit: choice.quit,
        };
        advice.into_outcome(stop)
    }

    /// The best choice among `boards`, which must not be empty, and why the search ended early.
    fn search(
        &self,
        mut boards: LeasedVec<Board>,
        objective: Objective,
        face_down: u32,
        least_risky: usize,
        meter: &mut Meter,
    ) -> Result<(Choice, Option<Stop>), Stop> {
        let weight: f64 = boards.iter().map(|board| board.worth).sum();
        if objective == Objective::Coins {
            for board in boards.iter_mut() {
                board.worth *= coins(board.planes, ALL_CARDS);
            }
        }
        let worth: f64 = boards.iter().map(|board| board.worth).sum();
        for board in boards.iter_mut() {
            board.worth = (board.worth / worth * WHOLE).round().max(1.0);
        }
        // Neighbours in the list share cards, so a stable sort leaves fewer blocks to each set.
        boards.sort_by_key(|board| board.worth.to_bits());
        let whole: f64 = boards.iter().map(|board| board.worth).sum();
        let goal = Goal::new(objective, self.level, boards[0].planes);
        let mut team = Team::new(goal, &boards, face_down, meter)?;
        let (choice, stop) =
            team.solve(|search, all| self.choose(search, all, face_down, least_risky))?;
        let spent = team.spent();
        // The team has already kept to the budget, so this only records the states.
        let _ = meter.spend(spent);
        let scale = |value: f64| (value / whole).min(1.0) * (worth / weight);
        let choice = Choice {
            at_least: scale(choice.at_least),
            at_most: scale(choice.at_most),
            ..choice
        };
        Ok((choice, stop))
    }

    fn choose(&self, search: &mut Search, all: &Set, face_down: u32, least_risky: usize) -> Choice {
        let goal @ Goal { objective, .. } = search.goal;
        let safe = face_down & !all.seen[0];
        let safe_multipliers = safe & all.multipliers();
        if self.safe_flips() >= goal.target {
            return Choice {
                card: least_risky,
                at_least: all.worth,
                at_most: all.worth,
                quit: safe_multipliers == 0,
            };
        }
        let sure_ones = if goal.target == u32::MAX {
            0
        } else {
            safe & !all.multipliers()
        };
        // Sets of cards that can be flipped without a search. The first set that is not empty is
        // used.
        let obvious = match objective {
            Objective::Eight if goal.is_reached(all) => [sure_ones, safe & all.known()],
            Objective::Eight => [
                sure_ones,
                if goal.allows_shortcuts(all) {
                    safe & all.open()
                } else {
                    0
                },
            ],
            _ => [safe_multipliers, sure_ones],
        };
        let no_choice = (search.goal.candidates(all) == 0).then_some(least_risky);
        if let Some(card) = obvious
            .into_iter()
            .find_map(|cards| each(cards).next())
            .or(no_choice)
        {
            let at_most = if goal.is_reached(all) {
                all.worth
            } else {
                best(search, all, None).at_most
            };
            let at_least = if search.stop.is_some() {
                search.greedy(all, None)
            } else {
                at_most
            };
            return Choice {
                card,
                at_least,
                at_most,
                quit: false,
            };
        }
        let mut choice = gamble(search, all, least_risky);
        let floor = goal.floor(&search.stack, all);
        if objective == Objective::Coins && self.safe_flips() > 0 && floor >= choice.at_least {
            choice = Choice {
                at_least: floor,
                quit: true,
                ..choice
            };
        }
        choice
    }
}

/// Searches each card worth a risk, the safest first.
fn gamble(search: &mut Search, all: &Set, fallback: usize) -> Choice {
    let (risks, tie) = (search.stack.risks(all, ALL_CARDS), TIE * all.worth);
    let mut untried = search.goal.candidates(all);
    let mut choice = Choice {
        card: fallback,
        at_least: -1.0,
        at_most: 0.0,
        quit: false,
    };
    while let Some(card) = safest(&risks, untried) {
        untried ^= 1 << card;
        let bar = choice.at_least + if card < choice.card { -tie } else { tie };
        let mut value = all.worth - risks[card];
        if value > bar {
            let found = search.flip(all, card, bar);
            value = found.at_most;
            let reached = match search.stop {
                Some(_) if !found.exact && choice.at_least < 0.0 => search.greedy(all, Some(card)),
                Some(_) if !found.exact => bar,
                _ => value,
            };
            if reached > bar {
                (choice.card, choice.at_least) = (card, reached);
            }
        }
        choice.at_most = choice.at_most.max(value);
    }
    Choice {
        at_most: if search.stop.is_some() {
            choice.at_most
        } else {
            choice.at_least
        },
        ..choice
    }
}
