//! The [`Game`] implementation of Voltorb Flip. A stored solution is the deal, and its moves are
//! the flips of the deal's 2s and 3s.

use puzzlepipe_api::{
    Command, Diagnostic, Game, GameInfo, Generator, Hidden, Meter, OptionValues, Outcome, Picture,
    PluginOption, Request, Route, Sample, Span, Status, codes,
};

use crate::levels::Profile;
use crate::options::{DEFAULT_STATES, OBJECTIVE};
use crate::round::line_name;
use crate::{
    Advice, Deal, Objective, Place, Round, commands, draw, generate, impossible, next_round, tiles,
};

impl Game for Round {
    /// A card and its value.
    type Move = (usize, u8);

    const INFO: &'static GameInfo = &GameInfo {
        has_par: false,
        default_states: DEFAULT_STATES,
        solver_version: 2,
        ..GameInfo::new(
            "voltorb",
            "Voltorb Flip: flip every 2 and 3, and no Voltorb",
        )
    };

    const OPTIONS: &'static [PluginOption] = &[OBJECTIVE];
    const SAMPLE: Option<Sample> = Some(Sample::new(
        "rounds.voltorb",
        include_str!("../sample/rounds.voltorb"),
    ));
    const GENERATOR: Option<Generator> = Some(generate::GENERATOR);
    const COMMANDS: &'static [Command] = &[commands::ASSIST, commands::SIMULATE];
    const ROUTES: &'static [Route] = &[
        Route::Search {
            path: "/api/voltorb/next",
            answer: next_round::answer,
        },
        Route::Search {
            path: "/api/solve",
            answer: tiles::answer,
        },
    ];

    fn fault(&self) -> Option<Diagnostic> {
        let clue = self
            .clues
            .iter()
            .position(|clue| clue.points > 15 || clue.voltorbs > 5)
            .map(|line| {
                format!(
                    "{} has {}, but five cards have at most 15 points and 5 Voltorbs",
                    line_name(line),
                    self.clues[line]
                )
            });
        let level = self.level.filter(|level| !(1..=8).contains(level));
        let level =
            level.map(|level| format!("the level is {level}, but the game's levels are 1 to 8"));
        let card = self.flipped.iter().position(|&card| card > Some(3));
        let card = card.map(|card| format!("the card at {} is not 0 to 3", Place::of(card)));
        clue.or(level)
            .or(card)
            .map(|message| codes::INVALID_PUZZLE.says(message))
    }

    fn prune(&self) -> Option<Outcome> {
        impossible::by_deduction(self)
    }

    fn solve(&self, request: &Request, meter: &mut Meter) -> Outcome {
        if self.is_lost() {
            return self
                .prune()
                .unwrap_or(Outcome::new(Status::Lost).explained("a Voltorb was flipped"));
        }
        self.advise(
            Objective::choose(request.choice(&OBJECTIVE), self.level),
            meter,
        )
    }

    /// A flip of each face-down card, with each value that it might show.
    fn legal_moves(&self) -> Vec<Self::Move> {
        let face_down = (0..25).filter(|&card| self.flipped[card].is_none());
        face_down
            .flat_map(|card| (0..=3).map(move |value| (card, value)))
            .collect()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<(Self::Move, Span)>, Diagnostic> {
        let deal = text
            .parse::<Deal>()
            .map_err(|error| codes::SYNTAX.says(error.to_string()))?;
        let to_flip = deal
            .0
            .into_iter()
            .enumerate()
            .filter(|&(card, value)| value > 1 && self.flipped[card].is_none());
        Ok(to_flip
            .map(|flip| (flip, Span::new(0..text.len())))
            .collect())
    }

    fn play(&mut self, &(card, value): &Self::Move) -> Result<(), String> {
        match self.flipped.get_mut(card) {
            Some(face @ None) => *face = Some(value),
            _ => return Err("names no face-down card".to_owned()),
        }
        Ok(())
    }

    fn is_won(&self) -> bool {
        self.is_cleared()
    }

    fn describe(&self, &(card, value): &Self::Move) -> String {
        format!("flip the {value} at {}", Place::of(card))
    }

    fn draw(&self, next: Option<&Self::Move>) -> Picture {
        draw::draw(self, None, next.map(|flip| flip.0))
    }

    fn canonical(&self) -> Self {
        let mut mirrored = *self;
        mirrored.clues[5..].reverse();
        mirrored.flipped.chunks_mut(5).for_each(<[_]>::reverse);
        let order = |round: &Self| {
            (
                round.clues.map(|clue| (clue.points, clue.voltorbs)),
                round.flipped,
            )
        };
        std::cmp::min_by_key(*self, mirrored, order)
    }

    fn hidden(&self) -> Option<&dyn Hidden<Self>> {
        Some(self)
    }
}

impl Hidden<Self> for Round {
    fn mismatch(&self, solution: &str) -> Option<String> {
        let deal: Deal = solution.parse().ok()?;
        let dealt = deal.round(None).clues;
        let clue = (0..10)
            .find(|&line| dealt[line] != self.clues[line])
            .map(|line| {
                format!(
                    "the solution's {} has {}, but its clue is {}",
                    line_name(line),
                    dealt[line],
                    self.clues[line]
                )
            });
        let card = (0..25).find_map(|card| {
            let shown = self.flipped[card].filter(|&shown| shown != deal.0[card])?;
            Some(format!(
                "the solution has {} at {}, where {shown} is face up",
                deal.0[card],
                Place::of(card)
            ))
        });
        let level = self
            .level
            .filter(|&level| Profile::of(&deal).weight(level) == 0.0);
        clue.or(card)
            .or(level.map(|level| format!("the game never deals this solution at level {level}")))
    }

    fn draw_advice(&self, outcome: &Outcome) -> Option<Picture> {
        Advice::of(outcome).map(|advice| draw::draw(self, Some(&advice), advice.flip.card()))
    }
}
