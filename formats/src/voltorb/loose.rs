//! A board that is given as its ten clues, on two lines or on ten.

use puzzlepipe_api::{Diagnostic, Game, codes};
use puzzlepipe_voltorb::{Clue, Round};

/// Maps a line of the board to the indices of its points and its Voltorbs among the twenty numbers.
type Order = fn(usize) -> [usize; 2];

pub(super) fn is_possible(clues: [Clue; 10]) -> bool {
    let round = Round::new(clues, None);
    round.fault().is_none() && round.prune().is_none()
}

/// Fails if the clues fit no board as written, but do fit in another order that tools use. A
/// verdict on the first reading could not then be trusted.
pub(super) fn check_order(clues: [Clue; 10]) -> Result<(), Diagnostic> {
    let numbers: Vec<u8> = clues
        .iter()
        .flat_map(|clue| [clue.points, clue.voltorbs])
        .collect();
    let orders: [(&str, Order); 3] = [
        ("Voltorbs before points", |line| [2 * line + 1, 2 * line]),
        ("five points and then five Voltorbs", |line| {
            [line / 5 * 5 + line, line / 5 * 5 + line + 5]
        }),
        ("all points and then all Voltorbs", |line| [line, line + 10]),
    ];
    let reordered = |places: Order| {
        std::array::from_fn(|line| {
            let [points, voltorbs] = places(line).map(|place| numbers[place]);
            Clue { points, voltorbs }
        })
    };
    match orders.into_iter().find(|(_, places)| !is_possible(clues) && is_possible(reordered(*places))) {
        Some((order, _)) => Err(codes::AMBIGUOUS.says(format!("the clues fit only if read as {order}; write each as points and then Voltorbs, as in `6/1`"))),
        None => Ok(()),
    }
}
