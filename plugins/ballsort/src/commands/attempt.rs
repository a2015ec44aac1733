//! A level being played by someone who remembers each ball that was seen.

use puzzlepipe_api::{Diagnostic, Game, Presentation};

use crate::{HIDDEN, Move, Rule, Rules, Tubes};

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

/// The state of a level in play. Each ball has a number from its place at the start, so its colour
/// is remembered wherever it moves.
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
    /// For each tube, the fewest balls that it has had in this try.
    lowest: Vec<usize>,
    /// Whether the game has stopped a pour at a hidden layer of the same colour.
    stops_at_hidden: bool,
    /// Whether the game has uncovered several layers at once.
    pub shows_runs: bool,
    /// How many times the level has been started.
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
            lowest: Vec::new(),
            stops_at_hidden: false,
            shows_runs: false,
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
        self.lowest = self.tubes.iter().map(Vec::len).collect();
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

    /// How many balls from the bottom of a tube the game still hides, if it stops a pour at those.
    fn still_hidden(&self, tube: usize) -> usize {
        let start = self.start.named().swap_remove(tube);
        let name = |place: usize| &self.names[self.tubes[tube][place]];
        let continues_run = |place: usize| name(place) != HIDDEN && name(place) == name(place + 1);
        let at_start = start
            .iter()
            .rposition(|&name| name == HIDDEN)
            .map_or(0, |place| place + 1);
        let mut hidden = at_start.min(self.lowest[tube].saturating_sub(1));
        while self.shows_runs && hidden > 0 && start[hidden] == HIDDEN && continues_run(hidden - 1)
        {
            hidden -= 1;
        }
        if self.stops_at_hidden && (0..hidden).any(continues_run) {
            hidden
        } else {
            0
        }
    }

    /// The position as the player knows it. Remembered layers that would stop a pour are covered in it.
    pub fn position(&self) -> Result<Tubes, Diagnostic> {
        let names = |tube: &Vec<usize>| tube.iter().map(|&ball| &self.names[ball]).collect();
        let tubes: Vec<Vec<_>> = self.tubes.iter().map(names).collect();
        let mut rules = self.rules.clone();
        rules.covered.resize(tubes.len(), 0);
        for (tube, covered) in rules.covered.iter_mut().enumerate() {
            *covered = self.still_hidden(tube).max(*covered);
        }
        let mut position = Tubes::with_heights(&tubes, &self.start.heights(), self.start.rule())?
            .with_rules(rules)?;
        position.shown_as = self.start.shown_as.clone();
        position.fault().map_or(Ok(position), Err)
    }

    pub fn play(&mut self, moves: &str) -> Result<(), Impossible> {
        for (step @ Move { from, to }, _) in
            self.start.parse_moves(moves).map_err(Impossible::Invalid)?
        {
            let mut position = self.position().map_err(Impossible::Invalid)?;
            position
                .play(&step)
                .map_err(|cause| Impossible::Illegal(step, cause))?;
            let moved =
                self.tubes[from - 1].split_off(position.tube(from - 1).map_or(0, <[u8]>::len));
            self.tubes[to - 1].extend(moved.into_iter().rev());
            self.last_move = Some(step);
            self.lowest[from - 1] = self.lowest[from - 1].min(self.tubes[from - 1].len());
            let mut rules = position.rules().cloned().unwrap_or_default();
            // Layers that are covered only because they were once hidden are not part of the
            // level's rules.
            rules.covered = rules
                .covered
                .iter()
                .zip(&self.rules.covered)
                .map(|(&now, &own)| now.min(own))
                .collect();
            self.rules = rules;
        }
        Ok(())
    }

    /// The name of the colour that was last poured.
    pub fn last_poured(&self) -> Option<&str> {
        Some(&self.names[*self.tubes[self.last_move?.to - 1].last()?])
    }

    /// Extends the last pour by the hidden layer below it, which must therefore have the same
    /// colour.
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
        self.lowest[from - 1] = self.lowest[from - 1].min(self.tubes[from - 1].len());
        self.learn(ball, &name);
        self.stops_at_hidden = false;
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
        let was_left_behind = self.last_move.is_some_and(|Move { from, to }| {
            self.tubes[from - 1].last() == Some(&ball)
                && self.tubes[to - 1].len() < self.start.height_of(to - 1)
        });
        self.stops_at_hidden |= was_left_behind
            && self.start.rule() == Some(Rule::Water)
            && self.last_poured() == Some(name);
        self.names[ball] = name.to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_restart_a_pour_takes_a_remembered_layer_only_if_the_game_does() {
        let tubes = [
            vec!["?", "?", "a"],
            vec!["?", "?", "b"],
            vec!["?", "?", "c"],
            vec![],
            vec![],
        ];
        for (is_taken_along, poured) in [(false, 1), (true, 2)] {
            let mut attempt = Attempt::new(Tubes::new(&tubes, None, Some(Rule::Water)).unwrap());
            attempt.play("1>4").unwrap();
            match is_taken_along {
                true => attempt.pour_one_more().unwrap(),
                false => attempt.learn(1, "a"),
            }
            attempt.restart();
            attempt.play("1>4").unwrap();
            assert_eq!(attempt.tubes[3].len(), poured);
        }
    }
}
