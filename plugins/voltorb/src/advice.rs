//! The solver's advice to a player.

use std::borrow::Cow;
use std::fmt;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Outcome, Stop};
use serde::{Deserialize, Serialize};

/// What advice maximises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    /// The chance to survive the next flip.
    Safest,
    /// The chance to clear the board.
    Win,
    /// Expected coins, quitting allowed.
    Coins,
    /// The chance to flip as many cards as the level's number, or win.
    KeepLevel,
    /// The chance to flip eight cards and not lose.
    Eight,
}

impl Objective {
    /// The objective with this name, or else the default: `win` if a level is given, and `safest`
    /// if not.
    pub fn choose(name: Option<&str>, level: Option<u8>) -> Self {
        let named = name.and_then(|name| serde_json::from_value(name.into()).ok());
        named.unwrap_or(if level.is_some() {
            Self::Win
        } else {
            Self::Safest
        })
    }
}

/// A card, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The row, counted from the top.
    pub row: u8,
    /// The column, counted from the left.
    pub column: u8,
}

impl Place {
    /// The card with this number, 0 to 24 in reading order.
    pub fn of(card: usize) -> Self {
        Self {
            row: (card / 5) as u8 + 1,
            column: (card % 5) as u8 + 1,
        }
    }

    /// The card's number in reading order, if the place is on the board.
    pub fn card(self) -> Option<usize> {
        let from_zero = |number: u8| (1..=5).contains(&number).then(|| usize::from(number) - 1);
        Some(5 * from_zero(self.row)? + from_zero(self.column)?)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}

/// The odds in a round, and the card to flip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Advice {
    /// How many distinct boards remain.
    pub boards: u64,
    /// For each card in reading order, the odds of Voltorb, 1, 2 and 3.
    pub cards: [[f64; 4]; 25],
    /// The card to flip.
    pub flip: Place,
    /// The face-down cards that can't be a Voltorb.
    pub safe: Vec<Place>,
    /// What `flip` maximises.
    pub objective: Objective,
    /// The objective's value. If it is not `exact`, this is a value that play from `flip` is sure
    /// to reach.
    pub value: f64,
    /// An upper bound on the objective's value.
    pub value_at_most: f64,
    /// Whether the search finished.
    pub exact: bool,
    /// Whether stopping now serves the objective at least as well as `flip`.
    pub quit: bool,
}

impl Advice {
    /// The advice in an outcome, if it has any.
    pub fn of(outcome: &Outcome) -> Option<Self> {
        outcome.advice::<Self>().map(Cow::into_owned)
    }

    /// The value in words, such as `chance to win 73.2%`; `None` for `safest`, which looks only one
    /// flip ahead.
    pub fn prospect(&self) -> Option<String> {
        let figure = |value: f64| {
            if self.objective == Objective::Coins {
                format!("{value:.1}")
            } else {
                percent(value, 1)
            }
        };
        let aim = match self.objective {
            Objective::Safest => return None,
            Objective::Win => "chance to win",
            Objective::Coins => "expected coins",
            Objective::KeepLevel => "chance to keep the level",
            Objective::Eight => "chance of eight flips",
        };
        Some(if self.exact {
            format!("{aim} {}", figure(self.value))
        } else {
            format!(
                "{aim} between {} and {}",
                figure(self.value),
                figure(self.value_at_most)
            )
        })
    }

    pub(crate) fn into_outcome(self, stopped_by: Option<Stop>) -> Outcome {
        let win = (self.objective == Objective::Win).then_some(self.value);
        let mut outcome = Outcome::advising(self);
        if let Some(win) = win {
            outcome.details.insert("win".to_owned(), win.into());
        }
        outcome.stopped_by = stopped_by;
        outcome
    }
}

/// A percentage that shows 0 and 100 only for certainties.
pub(crate) fn percent(chance: f64, decimals: usize) -> String {
    let step = 0.1_f64.powi(decimals as i32);
    match 100.0 * chance {
        ..=0.0 => "0%".to_owned(),
        100.0.. => "100%".to_owned(),
        percent => format!("{:.decimals$}%", percent.clamp(step, 100.0 - step)),
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let risk = self.flip.card().map_or(0.0, |card| self.cards[card][0]);
        let risk = if risk > 0.0 {
            format!("{} Voltorb", percent(risk, 1))
        } else {
            "safe".to_owned()
        };
        write!(
            f,
            "{}flip {} ({risk})",
            if self.quit { "quit now, or else " } else { "" },
            self.flip
        )?;
        self.prospect()
            .iter()
            .try_for_each(|prospect| write!(f, "; {prospect}"))?;
        write!(f, "; {} left", count(self.boards, "board"))
    }
}
