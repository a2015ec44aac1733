//! The lengths that a level states under keys of its game's own.

use crate::text::{has_word, words};
use crate::{Extra, Level};

/// What a number of moves says about a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// No solution is shorter, as under `minMoves`.
    Fewest,
    /// A player gets no more moves, as under `maxMoves`.
    Limit,
}

const FEWEST: [&str; 10] = [
    "best", "fewest", "ideal", "least", "min", "minimal", "minimum", "optimal", "optimum",
    "shortest",
];
const LIMIT: [&str; 5] = ["allowed", "budget", "limit", "max", "maximum"];
const MOVES: [&str; 5] = ["move", "step", "pour", "turn", "solution"];

impl Claim {
    /// What the words of `key` say that its value is.
    pub fn of_key(key: &str) -> Option<Self> {
        let words = words(key);
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["optimal" | "optimum" | "shortest" | "minmoves"] => Some(Self::Fewest),
            ["maxmoves" | "movelimit"] => Some(Self::Limit),
            [_] => None,
            _ if has_word(key, &FEWEST)
                && (has_word(key, &MOVES) || has_word(key, &["length"])) =>
            {
                Some(Self::Fewest)
            }
            _ if has_word(key, &LIMIT) && has_word(key, &MOVES) => Some(Self::Limit),
            _ => None,
        }
    }
}

impl Level {
    /// The key that makes this claim, and its number.
    pub fn claimed(&self, claim: Claim) -> Option<(&str, u32)> {
        // Games write 0 for "not known yet", and for "no limit".
        let moves = |extra: &Extra| {
            extra
                .value
                .get()
                .trim_matches('"')
                .parse()
                .ok()
                .filter(|&moves| moves > 0)
        };
        let numbers = self
            .extra
            .iter()
            .filter_map(|extra| Some((&*extra.key, moves(extra)?)));
        numbers
            .into_iter()
            .find(|(key, _)| Claim::of_key(key) == Some(claim))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_told_by_the_words_of_its_key() {
        let claims = [
            "minMoves",
            "optimal_steps",
            "move-limit",
            "MAX_MOVES",
            "moves",
            "maxLength",
        ]
        .map(Claim::of_key);
        let [fewest, limit] = [Some(Claim::Fewest), Some(Claim::Limit)];
        assert_eq!(claims, [fewest, fewest, limit, limit, None, None]);
    }
}
