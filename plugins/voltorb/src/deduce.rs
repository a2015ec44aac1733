//! Deducing the possible values of cards from one row or column at a time.

use std::sync::LazyLock;

use crate::round::line_cards;
use crate::{Clue, Round};

/// For each card, bit `v` is set if it may have value `v`.
pub type Possible = [u8; 25];

/// Every way to fill a line, by its points and Voltorbs.
static FILLINGS: LazyLock<Vec<Vec<[u8; 5]>>> = LazyLock::new(|| {
    let mut fillings = vec![Vec::new(); 16 * 6];
    for code in 0..1024_u32 {
        let values: [u8; 5] = std::array::from_fn(|along| (code >> (2 * along)) as u8 & 3);
        let voltorbs = values.iter().filter(|&&value| value == 0).count();
        fillings[6 * usize::from(values.iter().sum::<u8>()) + voltorbs].push(values);
    }
    fillings
});

/// The ways to fill `line` that give `clue` with possible values.
pub(crate) fn fillings(
    line: usize,
    clue: Clue,
    possible: &Possible,
) -> impl Iterator<Item = [u8; 5]> + use<> {
    let all = FILLINGS
        .get(6 * usize::from(clue.points) + usize::from(clue.voltorbs))
        .filter(|_| clue.voltorbs <= 5);
    let allowed = line_cards(line).map(|card| possible[card]);
    all.into_iter()
        .flatten()
        .copied()
        .filter(move |values| (0..5).all(|along| allowed[along] >> values[along] & 1 == 1))
}

impl Round {
    /// What each card may be, by the face-up cards alone.
    pub(crate) fn as_seen(&self) -> Possible {
        self.flipped
            .map(|card| card.map_or(0b1111, |value| 1_u8.unbounded_shl(value.into())))
    }

    /// Narrows `possible` line by line until nothing changes. The error is a line whose clue can't
    /// be met.
    pub(crate) fn deduce(&self, mut possible: Possible) -> Result<Possible, usize> {
        loop {
            let before = possible;
            for (line, &clue) in self.clues.iter().enumerate() {
                let mut used = [0; 5];
                for values in fillings(line, clue, &possible) {
                    (0..5).for_each(|along| used[along] |= 1 << values[along]);
                }
                if used[0] == 0 {
                    return Err(line);
                }
                line_cards(line)
                    .into_iter()
                    .zip(used)
                    .for_each(|(card, values)| possible[card] = values);
            }
            if possible == before {
                return Ok(possible);
            }
        }
    }
}
