//! `POST /api/solve`, in the shape that voltorbflip.com's clients send.

use puzzlepipe_api::{Game, Meter};
use serde::{Deserialize, Serialize};

use crate::{Clue, Round};

/// For each row and column, whether the card may be a Voltorb, 1, 2 or 3.
type Tiles = [[[bool; 4]; 5]; 5];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct TilesRequest {
    #[serde(alias = "boardTotals")]
    board_totals: Totals,
    #[serde(alias = "tiles")]
    tiles: Option<Tiles>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Totals {
    #[serde(alias = "rowTotals")]
    row_totals: [Total; 5],
    #[serde(alias = "columnTotals")]
    column_totals: [Total; 5],
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Total {
    #[serde(alias = "points")]
    points: i64,
    #[serde(alias = "voltorbs")]
    voltorbs: i64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct Answer {
    tiles: Tiles,
    is_possible: bool,
    /// Whether every 2 and 3 is known.
    is_won: bool,
    safest_position: Position,
    safety: f64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct Position {
    x: usize,
    y: usize,
}

impl Total {
    /// Converts to a clue. A number that is out of range stays out of range.
    fn clue(self) -> Clue {
        let [points, voltorbs] =
            [self.points, self.voltorbs].map(|number| number.try_into().unwrap_or(u8::MAX));
        Clue { points, voltorbs }
    }
}

impl Answer {
    fn of(odds: &[[f64; 4]; 25]) -> Self {
        let open = || (0..25).filter(|&card| !odds[card].contains(&1.0));
        let is_useless = |card: usize| odds[card][2] + odds[card][3] == 0.0;
        let safest = open().min_by(|&a, &b| {
            is_useless(a)
                .cmp(&is_useless(b))
                .then(odds[a][0].total_cmp(&odds[b][0]))
        });
        Self {
            tiles: std::array::from_fn(|y| {
                std::array::from_fn(|x| odds[5 * y + x].map(|chance| chance > 0.0))
            }),
            is_possible: true,
            is_won: open().all(is_useless),
            safest_position: safest
                .map(|card| Position {
                    x: card % 5,
                    y: card / 5,
                })
                .unwrap_or_default(),
            safety: safest.map_or(1.0, |card| 1.0 - odds[card][0]),
        }
    }
}

pub(crate) fn answer(body: &[u8], meter: &mut Meter) -> Result<String, Box<dyn std::error::Error>> {
    let TilesRequest {
        board_totals: Totals {
            row_totals,
            column_totals,
        },
        tiles,
    } = serde_json::from_slice(body)?;
    let total = |line: usize| {
        if line < 5 {
            row_totals[line]
        } else {
            column_totals[line - 5]
        }
    };
    let round = Round::new(std::array::from_fn(|line| total(line).clue()), None);
    let tiles = tiles.unwrap_or([[[true; 4]; 5]; 5]);
    let possible = std::array::from_fn(|card| {
        (0..4)
            .map(|value| u8::from(tiles[card / 5][card % 5][value]) << value)
            .sum()
    });
    let odds = if round.fault().is_none() {
        round.odds(possible, meter)?
    } else {
        None
    };
    let answer = odds.map_or(
        Answer {
            tiles,
            ..Answer::default()
        },
        |odds| Answer::of(&odds),
    );
    Ok(serde_json::to_string(&answer)?)
}
