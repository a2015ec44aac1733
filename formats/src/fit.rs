//! How well some part of a file fits a game.

/// Where a file has no key that names its puzzles, the puzzles themselves are the evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It is something else.
    No,
    /// It could be a puzzle, and as well a goal or a list of moves.
    Faint,
    /// It was meant as a puzzle, but has a mistake or needs an option.
    Near,
    /// It reads as a valid puzzle.
    Valid,
}

/// Whether at least half of the parts of a file were meant as puzzles. In notes, most are prose.
pub(crate) fn is_mostly_puzzles(parts: &[Fit]) -> bool {
    let puzzles = parts.iter().filter(|&&fit| fit >= Fit::Near).count();
    puzzles > 0 && 2 * puzzles >= parts.len()
}

impl Fit {
    /// `score` if it is at least `min`, and else 0.
    pub fn score(self, min: Self, score: u8) -> u8 {
        if self >= min { score } else { 0 }
    }
}
