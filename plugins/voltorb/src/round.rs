//! Clues, cards and the plain rules.

use std::fmt;
use std::str::FromStr;

use puzzlepipe_api::text::quoted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a row or column shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clue {
    /// The sum of the line's cards.
    pub points: u8,
    /// The number of Voltorbs in the line.
    pub voltorbs: u8,
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.points, self.voltorbs)
    }
}

/// The cards of line `line`: lines 0 to 4 are the rows, and 5 to 9 the columns.
pub(crate) fn line_cards(line: usize) -> [usize; 5] {
    std::array::from_fn(|along| {
        if line < 5 {
            5 * line + along
        } else {
            5 * along + line - 5
        }
    })
}

pub(crate) fn line_name(line: usize) -> String {
    format!(
        "{} {}",
        if line < 5 { "row" } else { "column" },
        line % 5 + 1
    )
}

/// All 25 cards in reading order: 0 is a Voltorb. As text, `03111-20130-11111-11100-10121`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal(pub [u8; 25]);

impl Deal {
    /// The round with this deal's clues and every card face down.
    pub fn round(&self, level: Option<u8>) -> Round {
        let clue = |line: usize| {
            let cards = line_cards(line).map(|card| self.0[card].min(3));
            Clue {
                points: cards.iter().sum(),
                voltorbs: cards.iter().filter(|&&card| card == 0).count() as u8,
            }
        };
        Round::new(std::array::from_fn(clue), level)
    }
}

/// The error for a text that is not a [`Deal`].
#[derive(Debug, thiserror::Error)]
#[error("{} is not a deal: five groups of five cards, each 0 to 3", quoted(.0))]
pub struct NotADeal(String);

impl FromStr for Deal {
    type Err = NotADeal;

    fn from_str(text: &str) -> Result<Self, NotADeal> {
        let value = |c: char| {
            if c.eq_ignore_ascii_case(&'v') {
                Some(0)
            } else {
                c.to_digit(4).map(|value| value as u8)
            }
        };
        let groups = text
            .split(['-', '/', ' ', '\t', ',', ';'])
            .filter(|group| !group.is_empty());
        let cards: Option<Vec<u8>> = groups
            .clone()
            .flat_map(str::chars)
            .take(26)
            .map(value)
            .collect();
        let cards = cards.filter(|_| groups.clone().all(|group| group.len() % 5 == 0));
        let deal = cards.and_then(|cards| cards.try_into().ok()).map(Self);
        deal.ok_or_else(|| NotADeal(text.to_owned()))
    }
}

impl fmt::Display for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |cards: &[u8]| cards.iter().map(u8::to_string).collect::<String>();
        f.write_str(&self.0.chunks(5).map(row).collect::<Vec<_>>().join("-"))
    }
}

/// A Voltorb Flip position: all that the player can see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Round {
    /// The clues of the rows from the top, then of the columns from the left.
    pub clues: [Clue; 10],
    /// The cards in reading order: the value of each that is face up, 0 for a Voltorb.
    #[serde(default, skip_serializing_if = "all_face_down")]
    pub flipped: [Option<u8>; 25],
    /// The game's level, 1 to 8, which determines how the board was dealt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
}

fn all_face_down(cards: &[Option<u8>; 25]) -> bool {
    cards.iter().all(Option::is_none)
}

impl Round {
    /// A round with every card face down.
    pub fn new(clues: [Clue; 10], level: Option<u8>) -> Self {
        Self {
            clues,
            flipped: [None; 25],
            level,
        }
    }

    /// Whether a Voltorb is face up.
    pub fn is_lost(&self) -> bool {
        self.flipped.contains(&Some(0))
    }

    /// Whether every 2 and 3 is face up. The clues show this, since only those cards add more than
    /// one point each.
    pub fn is_cleared(&self) -> bool {
        let to_find: i32 = self.clues[..5]
            .iter()
            .map(|row| i32::from(row.points) + i32::from(row.voltorbs) - 5)
            .sum();
        to_find
            == self
                .safe_cards()
                .map(|value| i32::from(value) - 1)
                .sum::<i32>()
    }

    /// The number of face-up cards that are not Voltorbs.
    pub fn safe_flips(&self) -> u32 {
        self.safe_cards().count() as u32
    }

    /// The product of the face-up cards; 0 before the first.
    pub fn coins(&self) -> u64 {
        self.flipped
            .iter()
            .flatten()
            .map(|&value| u64::from(value))
            .reduce(u64::saturating_mul)
            .unwrap_or(0)
    }

    fn safe_cards(&self) -> impl Iterator<Item = u8> {
        self.flipped
            .into_iter()
            .flatten()
            .filter(|&value| value > 0)
    }
}
