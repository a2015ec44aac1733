//! A level being played by someone who remembers each ball that was seen.

use puzzlepipe_api::{Diagnostic, Game, Presentation};

use crate::{HIDDEN, Move, Rules, Tubes};

/// Why the balls can't have moved as a player says.
#[derive(Debug, thiserror::Error)]
pub(super) enum Impossible {
    #[error("{}", .0.message)]
    Invalid(Diagnostic),
    #[error("`{0}` {1}")]
    Illegal(Move, String),
    #[error("the last move has left no hidden layer on top that could have gone along")]
    NothingAlong,
    #[error("tube {0} has no room for another layer")]
    NoRoom(usize),
}

/// Balls are numbered through the tubes of the start, so that each is known again wherever it lies.
#[derive(Clone)]
pub(super) struct Attempt {
    start: Tubes,
    /// The name of each ball, or [`HIDDEN`].
    names: Vec<String>,
    /// The balls in each tube.
    tubes: Vec<Vec<usize>>,
    /// The game's own rules, as the moves have left them.
    rules: Rules,
    last_move: Option<Move>,
    /// How often the level has been begun.
    pub tries: u32,
}

impl Attempt {
    pub fn new(start: Tubes) -> Self {
        let mut attempt = Self {
            names: start.cells().concat(),
            start,
            tubes: Vec::new(),
            rules: Rules::default(),
            last_move: None,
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
        self.rules = self.start.rules().cloned().unwrap_or_default();
        self.last_move = None;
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
        let mut position = Tubes::with_heights(&tubes, &self.start.heights(), self.start.rule())?
            .with_rules(self.rules.clone())?;
        position.shown_as = self.start.shown_as.clone();
        position.fault().map_or(Ok(position), Err)
    }

    pub fn play(&mut self, moves: &str) -> Result<(), Impossible> {
        let mut position = self.position().map_err(Impossible::Invalid)?;
        for (step @ Move { from, to }, _) in
            position.parse_moves(moves).map_err(Impossible::Invalid)?
        {
            position
                .play(&step)
                .map_err(|cause| Impossible::Illegal(step, cause))?;
            let moved =
                self.tubes[from - 1].split_off(position.tube(from - 1).map_or(0, <[u8]>::len));
            self.tubes[to - 1].extend(moved.into_iter().rev());
            self.last_move = Some(step);
        }
        self.rules = position.rules().cloned().unwrap_or_default();
        Ok(())
    }

    /// The name of the colour that was last poured.
    pub fn last_poured(&self) -> Option<&str> {
        Some(&self.names[*self.tubes[self.last_move?.to - 1].last()?])
    }

    /// Lets the last pour take the hidden layer under it too, which therefore has its colour.
    pub fn pour_one_more(&mut self) -> Result<(), Impossible> {
        let (Move { from, to }, name) = self
            .last_move
            .zip(self.last_poured())
            .ok_or(Impossible::NothingAlong)?;
        let name = name.to_owned();
        let ball = *self
            .hidden_on_top(from)
            .first()
            .ok_or(Impossible::NothingAlong)?;
        if self.tubes[to - 1].len() == self.start.height_of(to - 1) {
            return Err(Impossible::NoRoom(to));
        }
        self.tubes[from - 1].pop();
        self.tubes[to - 1].push(ball);
        self.learn(ball, &name);
        self.position().map(drop).map_err(Impossible::Invalid)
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
