//! Listing every board that fits, with its weight.

use std::ops::ControlFlow;

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::LeasedVec;
use rustc_hash::FxHashMap;

use crate::deduce::{Possible, fillings};
use crate::levels::Profile;
use crate::{Clue, Round};

/// For each value, the cards that have it, one bit each.
pub(crate) type Planes = [u32; 4];

pub(crate) const ALL_CARDS: u32 = (1 << 25) - 1;

#[inline(always)]
pub(crate) fn union(a: Planes, b: Planes) -> Planes {
    std::array::from_fn(|value| a[value] | b[value])
}

/// The places of the bits that are set.
#[inline(always)]
pub(crate) fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The cards in a set of them.
#[inline(always)]
pub(crate) fn each(cards: u32) -> impl Iterator<Item = usize> {
    each_bit(cards.into())
}

/// One board that fits the clues.
#[derive(Clone, Copy, Default)]
pub(crate) struct Board {
    pub planes: Planes,
    /// The value of winning on this board: its unscaled chance, which is multiplied by its coins
    /// under the `coins` objective.
    pub worth: f64,
}

/// Three counters for each column, which all of its cards must use up exactly: Voltorbs, points
/// above 1 a card, and points below 3 a card. Each has a byte, whose top bit is lost if the counter
/// goes below 0.
type Needs = u128;

const GUARDS: Needs = 0x0080_8080_8080_8080_8080_8080_8080_8080;

fn needs(column: usize, voltorbs: u8, cards: u8, points: u8) -> Option<Needs> {
    let counters = [
        voltorbs,
        points.checked_sub(cards)?,
        (3 * cards).checked_sub(points)?,
        0,
    ];
    Some(Needs::from(u32::from_le_bytes(counters)) << (24 * column))
}

/// The ways to fill two sets of rows together without exceeding any column's clue.
fn join(
    upper: &[(Needs, Planes)],
    lower: &[(Needs, Planes)],
    budget: Needs,
) -> Vec<(Needs, Planes)> {
    let pairs = upper
        .iter()
        .flat_map(|a| lower.iter().map(move |b| (a.0 + b.0, union(a.1, b.1))));
    pairs
        .filter(|(used, _)| ((budget | GUARDS) - used) & GUARDS == GUARDS)
        .collect()
}

/// Visits each board that fits the clues: three rows are joined to the other two by what the
/// columns still need.
fn for_each<B>(
    round: &Round,
    possible: Possible,
    mut visit: impl FnMut(Planes) -> ControlFlow<B>,
) -> Option<B> {
    let possible = round.deduce(possible).ok()?;
    let column = |(column, clue): (usize, &Clue)| {
        needs(column, clue.voltorbs, 5 - clue.voltorbs, clue.points)
    };
    let budget: Needs = round.clues[5..]
        .iter()
        .enumerate()
        .map(column)
        .sum::<Option<_>>()?;
    let mut rows = [0, 1, 2, 3, 4].map(|row| {
        let filled = fillings(row, round.clues[row], &possible).map(|values| {
            let (mut used, mut planes) = (0, [0; 4]);
            for (column, value) in values.into_iter().enumerate() {
                used +=
                    needs(column, u8::from(value == 0), u8::from(value > 0), value).unwrap_or(0);
                planes[usize::from(value)] |= 1 << (5 * row + column);
            }
            (used, planes)
        });
        filled.collect::<Vec<_>>()
    });
    rows.sort_by_key(Vec::len);
    let mut endings: FxHashMap<Needs, Vec<Planes>> = FxHashMap::default();
    for (used, planes) in join(&rows[3], &rows[4], budget) {
        endings.entry(budget - used).or_default().push(planes);
    }
    for start in join(&rows[0], &rows[1], budget) {
        for (used, planes) in join(&[start], &rows[2], budget) {
            for &ending in endings.get(&used).into_iter().flatten() {
                if let ControlFlow::Break(reason) = visit(union(planes, ending)) {
                    return Some(reason);
                }
            }
        }
    }
    None
}

fn weight(planes: Planes, level: Option<u8>) -> f64 {
    level.map_or(1.0, |level| Profile::new(planes).weight(level))
}

pub(crate) fn some_board_fits(round: &Round) -> bool {
    let dealt = |planes| {
        if weight(planes, round.level) > 0.0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    for_each(round, round.as_seen(), dealt).is_some()
}

/// The boards that fit and can be dealt. Each counts as a state.
pub(crate) fn list(
    round: &Round,
    possible: Possible,
    meter: &mut Meter,
) -> Result<LeasedVec<Board>, Stop> {
    let mut boards = LeasedVec::new(meter);
    let stop = for_each(round, possible, |planes| {
        let board = Board {
            planes,
            worth: weight(planes, round.level),
        };
        let kept = meter.spend(1).and_then(|()| {
            if board.worth > 0.0 {
                boards.push(board)
            } else {
                Ok(())
            }
        });
        kept.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    stop.map_or(Ok(boards), Err)
}

/// For each card, the chance of each value. A certainty is exactly 0 or 1.
pub(crate) fn odds(boards: &[Board]) -> [[f64; 4]; 25] {
    let mut sums = [[0.0; 4]; 25];
    for board in boards {
        for (value, &cards) in board.planes.iter().enumerate() {
            each(cards).for_each(|card| sums[card][value] += board.worth);
        }
    }
    sums.map(|sums| sums.map(|sum| sum / sums.iter().sum::<f64>()))
}
