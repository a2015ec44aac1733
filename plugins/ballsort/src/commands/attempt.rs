//! A level being played by someone who remembers each ball that was seen.

use puzzlepipe_api::{Diagnostic, Game};

use crate::{HIDDEN, Move, Tubes};

/// Balls are numbered through the tubes of the start, so that each is known again wherever it lies.
#[derive(Clone)]
pub(super) struct Attempt {
    start: Tubes,
    /// The name of each ball, or [`HIDDEN`].
    names: Vec<String>,
    /// The balls in each tube.
    tubes: Vec<Vec<usize>>,
    /// How often the level has been begun.
    pub tries: u32,
}

impl Attempt {
    pub fn new(start: Tubes) -> Self {
        let mut attempt = Self {
            names: start.cells().concat(),
            start,
            tubes: Vec::new(),
            tries: 0,
        };
        attempt.restart();
        attempt
    }

    pub fn restart(&mut self) {
        let mut numbers = 0..;
        self.tubes = self
            .start
            .tubes()
            .map(|tube| numbers.by_ref().take(tube.len()).collect())
            .collect();
        self.tries += 1;
    }

    pub fn is_at_start(&self) -> bool {
        let lengths = self.start.tubes().map(<[u8]>::len);
        self.tubes.iter().map(Vec::len).eq(lengths) && self.tubes.iter().flatten().is_sorted()
    }

    /// Whether some hidden ball has been seen.
    pub fn knows_more(&self) -> bool {
        self.names != self.start.cells().concat()
    }

    /// The position as the player knows it.
    pub fn position(&self) -> Result<Tubes, Diagnostic> {
        let names = |tube: &Vec<usize>| tube.iter().map(|&ball| &self.names[ball]).collect();
        let tubes: Vec<Vec<_>> = self.tubes.iter().map(names).collect();
        let mut position = Tubes::with_heights(&tubes, &self.start.heights(), self.start.rule())?;
        position.shown_as = self.start.shown_as.clone();
        position.fault().map_or(Ok(position), Err)
    }

    /// Makes legal moves.
    pub fn play(&mut self, moves: &str) -> Option<()> {
        let mut position = self.position().ok()?;
        for (step @ Move { from, to }, _) in position.parse_moves(moves).ok()? {
            position.play(&step).ok()?;
            let moved = self.tubes[from - 1].split_off(position.tube(from - 1)?.len());
            self.tubes[to - 1].extend(moved.into_iter().rev());
        }
        Some(())
    }

    /// The hidden balls of a tube from its top down, until the first that is known.
    pub fn hidden_on_top(&self, tube: usize) -> Vec<usize> {
        let from_top = self.tubes[tube - 1].iter().rev().copied();
        from_top
            .take_while(|&ball| self.names[ball] == HIDDEN)
            .collect()
    }

    pub fn learn(&mut self, ball: usize, name: &str) {
        self.names[ball] = name.to_owned();
    }
}
