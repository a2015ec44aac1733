//! The solver: list the boards, then choose a card by the objective.

mod expectimax;
mod key;
#[cfg(test)]
mod tests;

use puzzlepipe_api::{Meter, Outcome, Status, Stop};

use self::expectimax::{Search, Set, safest};
use crate::boards::{self, ALL_CARDS, each};
use crate::{Advice, Objective, Place, Possible, Round, impossible};

/// Values closer than this share of the whole are a tie, which goes to the first card in reading
/// order.
const TIE: f64 = 1e-11;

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

    /// Advice for this round, as if it went on even where a Voltorb is face up.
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
        let least = useful().map(|card| cards[card][0]).fold(1.0, f64::min);
        let Some(least_risky) = useful().find(|&card| cards[card][0] <= least * (1.0 + TIE)) else {
            return Outcome::new(Status::Won).explained("every 2 and 3 is flipped");
        };
        let (count, weight) = (
            boards.len() as u64,
            boards.iter().map(|board| board.worth).sum::<f64>(),
        );
        let (choice, stop) = if objective == Objective::Safest {
            (
                Choice {
                    card: least_risky,
                    at_least: 1.0 - least,
                    at_most: 1.0 - least,
                    quit: false,
                },
                None,
            )
        } else {
            let (mut search, all) =
                Search::new(boards, objective, self.level, ALL_CARDS ^ face_down, meter);
            let choice = self.choose(&mut search, &all, objective, face_down, least_risky);
            let scale = |value: f64| value.min(all.worth) / weight;
            (
                Choice {
                    at_least: scale(choice.at_least),
                    at_most: scale(choice.at_most),
                    ..choice
                },
                search.stop,
            )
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

    fn choose(
        &self,
        search: &mut Search,
        all: &Set,
        objective: Objective,
        face_down: u32,
        least_risky: usize,
    ) -> Choice {
        let safe = face_down & !all.seen[0];
        let safe_multipliers = safe & all.multipliers();
        if self.safe_flips() >= search.target() {
            return Choice {
                card: least_risky,
                at_least: all.worth,
                at_most: all.worth,
                quit: safe_multipliers == 0,
            };
        }
        let sure_ones = if search.target() == u32::MAX {
            0
        } else {
            safe & !all.multipliers()
        };
        // The sets of cards to flip without a second thought, the first that has any.
        let obvious = match objective {
            Objective::Eight if search.is_reached(all) => [sure_ones, safe & all.known()],
            Objective::Eight => [
                sure_ones,
                if search.allows_shortcuts(all) {
                    safe & all.open()
                } else {
                    0
                },
            ],
            _ => [safe_multipliers, sure_ones],
        };
        let no_choice = (search.candidates(all) == 0).then_some(least_risky);
        if let Some(card) = obvious
            .into_iter()
            .find_map(|cards| each(cards).next())
            .or(no_choice)
        {
            let at_most = search.value(all);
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
        let floor = search.floor(all);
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
    let (risks, tie) = (search.risks(all), TIE * all.worth);
    let mut untried = search.candidates(all);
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
        if value > bar && (search.stop.is_none() || choice.at_least < 0.0) {
            value = search.flip(all, card, bar).0;
            let reached = match search.stop {
                None => value,
                Some(_) if choice.at_least < 0.0 => search.greedy(all, Some(card)),
                Some(_) => bar,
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
