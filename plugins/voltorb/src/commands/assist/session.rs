//! A round in progress, and the replies to a player.

use std::fmt::Write;

use puzzlepipe_api::text::{count, list};
use puzzlepipe_api::{Budget, Call, Game, Hidden, Meter, Outcome, Status};

use super::clues::Typing;
use super::mistake::Mistake;
use super::request::{HELP, PlayerInput};
use crate::{Advice, Career, Objective, Place, Round};

/// The state that `undo` restores.
#[derive(Clone, Copy, Default)]
struct State {
    round: Option<Round>,
    level: Option<u8>,
    career: Career,
    /// Whether advice continues although a Voltorb is face up.
    continuing: bool,
}

pub(super) struct Session<'a> {
    call: &'a Call<'a>,
    budget: Budget,
    objective: Option<&'static str>,
    state: State,
    history: Vec<State>,
    typing: Typing,
    advised: Option<usize>,
}

/// The message for an outcome that has no advice.
fn ending(round: &Round, outcome: &Outcome) -> String {
    const NEXT: &str = "`next` starts the next round";
    match outcome.status {
        Status::Won if round.is_lost() => format!("Every 2 and 3 is flipped. {NEXT}."),
        Status::Won => {
            format!(
                "You won! Every 2 and 3 is flipped, for {}. {NEXT}.",
                count(round.coins(), "coin")
            )
        }
        Status::Lost => {
            format!(
                "A Voltorb: the round is lost. {NEXT}, `continue` keeps this board, `undo` takes it back."
            )
        }
        Status::Impossible => {
            let reason = outcome.explanation.as_deref().unwrap_or_default();
            format!("Impossible: {reason}. Correct a clue, as in `row 2 6/1`, or `undo`.")
        }
        _ => "No answer within the budget; raise `--time-limit`.".to_owned(),
    }
}

/// The face-down cards that are sure to be a 2 or a 3.
fn known_multipliers(round: &Round, advice: &Advice) -> Vec<String> {
    let known = |card: usize| {
        let value = [2, 3]
            .into_iter()
            .find(|&value| advice.cards[card][value] == 1.0)?;
        let Place { row, column } = Place::of(card);
        Some(format!("{value} at row {row} column {column}"))
    };
    (0..25)
        .filter(|&card| round.flipped[card].is_none())
        .filter_map(known)
        .collect()
}

impl<'a> Session<'a> {
    pub fn new(call: &'a Call<'a>, budget: Budget, objective: Option<&'static str>) -> Self {
        let state = State::default();
        Self {
            call,
            budget,
            objective,
            state,
            history: Vec::new(),
            typing: Typing::default(),
            advised: None,
        }
    }

    /// Whether numbers are clues now, and not flips.
    pub fn wants_clues(&self) -> bool {
        self.state.round.is_none() || !self.typing.lines.is_empty()
    }

    pub fn set_level(&mut self, level: Option<u8>) {
        self.state.level = level;
    }

    pub fn start(&mut self, round: Round) {
        self.state.round = Some(round);
        self.state.level = round.level.or(self.state.level);
        self.state.continuing = false;
    }

    /// The chance to win, which is shown beside advice for another objective.
    fn best_play(&self, round: &Round, advice: &Advice) -> Option<String> {
        // This search gets less time if the advice needed a search too, so that both fit in a
        // second.
        let share = if advice.objective == Objective::Safest {
            2
        } else {
            8
        };
        let budget = Budget {
            time: self.budget.time.map(|time| time / share),
            ..self.budget.clone()
        };
        let outcome = round.advise(
            Objective::Win,
            &mut Meter::on(self.call.context.host, &budget),
        );
        outcome
            .advice::<Advice>()
            .filter(|to_win| to_win.boards == advice.boards)?
            .prospect()
    }

    /// The grid and the advice, or a prompt for the clues if there is no board yet.
    pub fn show(&mut self) -> String {
        self.advised = None;
        let level = self
            .state
            .level
            .map_or("No level".to_owned(), |level| format!("Level {level}"));
        let Some(round) = self.state.round.map(|round| Round {
            level: self.state.level,
            ..round
        }) else {
            return format!(
                "{level}. Type the clues, rows then columns (6/1 6/2 …), or paste a board. `help` lists the commands.\n"
            );
        };
        let objective = Objective::choose(self.objective, round.level);
        let outcome = if round.is_lost() && !self.state.continuing {
            Outcome::new(Status::Lost)
        } else {
            round.advise(
                objective,
                &mut Meter::on(self.call.context.host, &self.budget),
            )
        };
        let picture = round
            .draw_advice(&outcome)
            .unwrap_or_else(|| round.draw(None));
        let mut text = format!(
            "\n{level}, {}\n{}",
            count(round.coins(), "coin"),
            self.call.console.draw(&picture)
        );
        let Some(advice) = outcome.advice::<Advice>() else {
            return format!("{text}{}\n", ending(&round, &outcome));
        };

        self.advised = advice.flip.card();
        let known = known_multipliers(&round, &advice);
        if !known.is_empty() {
            _ = writeln!(text, "Known 2s and 3s still to flip: {}", list(known, 25));
        }
        _ = writeln!(text, "Advice: {advice}");
        if objective != Objective::Win
            && let Some(prospect) = self.best_play(&round, &advice)
        {
            _ = writeln!(text, "With best play: {prospect}");
        }
        text
    }

    fn round(&mut self) -> Result<&mut Round, Mistake> {
        self.state.round.as_mut().ok_or(Mistake::NoBoard)
    }

    fn flip(&mut self, card: Option<usize>, value: u8) -> Result<(), Mistake> {
        let was_lost = self.round()?.is_lost();
        let card = card.or(self.advised).ok_or(Mistake::NoAdvice)?;
        self.round()?.flipped[card] = Some(value);
        self.state.continuing |= was_lost;
        Ok(())
    }

    fn end_round(&mut self) -> Result<(), Mistake> {
        let round = self.state.round.take().ok_or(Mistake::NoBoard)?;
        let State { level, career, .. } = &mut self.state;
        *level = level.map(|level| career.next_level(level, round.ending(), round.safe_flips()));
        self.typing.lines.clear();
        Ok(())
    }

    /// Carries out a request, and returns the reply.
    pub fn answer(&mut self, request: PlayerInput, line: &str) -> Result<String, Mistake> {
        let before = self.state;
        match request {
            PlayerInput::Nothing | PlayerInput::Quit => return Ok(String::new()),
            PlayerInput::Help => return Ok(HELP.to_owned()),
            PlayerInput::Undo if self.typing.lines.pop().is_some() => {
                return Ok("The last line of clues is taken back.\n".to_owned());
            }
            PlayerInput::Undo => {
                self.state = self.history.pop().ok_or(Mistake::NothingToUndo)?;
                return Ok(self.show());
            }
            PlayerInput::Objective(name) => {
                self.objective = Some(name);
                return Ok(self.show());
            }
            PlayerInput::Clues => match self.typing.add(line, self.call.console)? {
                Some(round) => self.start(round),
                None => return Ok(String::new()),
            },
            PlayerInput::Flip(card, value) => self.flip(card, value)?,
            PlayerInput::Clue(line, clue) => self.round()?.clues[line] = clue,
            PlayerInput::Level(level) => self.set_level(level),
            PlayerInput::Continue => self.state.continuing = self.round()?.is_lost(),
            PlayerInput::Next => self.end_round()?,
        }
        self.history.push(before);
        Ok(self.show())
    }
}
