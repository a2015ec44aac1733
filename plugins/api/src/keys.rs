//! The keys that mean the same in the files of every game. Any other key of a level is data.

use crate::{Field, Level};

/// Keys for a par. The first that a level has is used.
pub const PAR: &[&str] = &[
    "par",
    "parMoves",
    "minMoves",
    "minimumMoves",
    "bestMoves",
    "optimalMoves",
    "optimalSteps",
];

/// The keys in [`PAR`] that claim to be the shortest length. The others may allow spare moves.
const SHORTEST: &[&str] = PAR.split_at(2).1;

/// Keys for the most moves that a player may take.
pub const LIMIT: &[&str] = &["maxMoves", "moveLimit"];

/// Keys for a stored solution.
pub const SOLUTION: &[&str] = &["solution", "moves", "steps"];

/// Whether `key` is one of `names`. Names are compared whole, ignoring letter case, spaces, `_` and `-`.
pub fn is_one_of(key: &str, names: &[&str]) -> bool {
    let letters = key
        .bytes()
        .filter(|byte| !matches!(byte, b'_' | b'-' | b' '))
        .map(|byte| byte.to_ascii_lowercase());
    names.iter().any(|name| {
        letters
            .clone()
            .eq(name.bytes().map(|byte| byte.to_ascii_lowercase()))
    })
}

/// The keys that a file uses for the values of a level, where they differ from the usual names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyNames {
    /// The key of the title.
    pub title: Option<Box<str>>,
    /// The key of the par.
    pub par: Option<Box<str>>,
    /// The key of the solution.
    pub solution: Option<Box<str>>,
    /// The key and the value of the move limit, if a layout maps it or the file states it above the
    /// level.
    pub limit: Option<(Box<str>, u32)>,
}

impl Level {
    /// The file's own key for the title, the par or the solution, unless that is the usual name.
    pub fn key_name(&self, field: Field) -> Option<&str> {
        let names = self.key_names.as_deref()?;
        match field {
            Field::Title => names.title.as_deref(),
            Field::Par => names.par.as_deref(),
            Field::Solution => names.solution.as_deref(),
            _ => None,
        }
    }

    /// The key that a writer gives the par. A name from [`PAR`] is kept, since it is read back as the par.
    pub fn par_key(&self) -> &str {
        self.key_name(Field::Par)
            .filter(|key| is_one_of(key, PAR))
            .unwrap_or("par")
    }

    /// Whether the key of the par, such as `minMoves`, claims that no solution is shorter.
    pub fn par_is_shortest(&self) -> bool {
        is_one_of(self.par_key(), SHORTEST)
    }

    /// The most moves that a player may take, and the key that says so. Games write 0 for no limit.
    pub fn limit(&self) -> Option<(&str, u32)> {
        let mapped = self
            .key_names
            .as_deref()
            .and_then(|names| names.limit.as_ref());
        let is_limit =
            |key: &str| mapped.map_or_else(|| is_one_of(key, LIMIT), |(name, _)| **name == *key);
        let limit = match self.extra.iter().find(|extra| is_limit(&extra.key)) {
            Some(extra) => (&*extra.key, extra.to_text().parse().ok()?),
            None => mapped.map(|(key, moves)| (&**key, *moves))?,
        };
        Some(limit).filter(|(_, moves)| *moves > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_compared_whole() {
        for key in ["min_moves", "MinMoves", "min-moves", "OPTIMAL_STEPS"] {
            assert!(is_one_of(key, PAR), "{key}");
        }
        for key in ["minPourDurationMs", "bestTurnBonus", "minMoves2", "min", ""] {
            assert!(!is_one_of(key, PAR), "{key}");
        }
    }
}
