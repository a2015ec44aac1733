//! The game: its rules, its option, its sample and its generator.

use puzzlepipe::api::{
    Cell, Diagnostic, Game, GameInfo, Generator, Keep, Level, Look, Meter, OptionError,
    OptionValues, Options, Outcome, Picture, PluginOption, Puzzle, Request, Rgb, Sample, Span,
    Supply, codes,
};
use puzzlepipe::search::{Bounds, Rng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::search;

const BACKWARDS: PluginOption =
    PluginOption::switch("backwards", "List presses from light 9 down to light 1");

const PRESSES: PluginOption = PluginOption::number("presses", 1, 9, "Lights to press").or(3);

/// Three rows of three lights, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Lights(pub [bool; 9]);

impl Game for Lights {
    /// The light to press, written 1 to 9.
    type Move = usize;

    const INFO: &'static GameInfo =
        &GameInfo::new("lights-out", "Lights Out: press lights until all are off");

    const OPTIONS: &'static [PluginOption] = &[BACKWARDS];

    const SAMPLE: Option<Sample> = Some(Sample::new(
        "sample.lights",
        include_str!("../sample.lights"),
    ));

    const GENERATOR: Option<Generator> =
        Some(Generator::new("Lights Out levels", &[PRESSES], supplies));

    fn legal_moves(&self) -> Vec<usize> {
        (0..9).collect()
    }

    fn write_move(&self, light: &usize) -> String {
        (light + 1).to_string()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<(usize, Span)>, Diagnostic> {
        let press = |(at, digit): (usize, char)| {
            let span = Span::new(at..at + digit.len_utf8());
            let light = digit.to_digit(10).and_then(|number| number.checked_sub(1));
            light
                .map(|light| (light as usize, span))
                .ok_or_else(|| codes::SYNTAX.says("a move is 1 to 9").at(span))
        };
        text.char_indices().map(press).collect()
    }

    fn play(&mut self, &pressed: &usize) -> Result<(), String> {
        for (light, is_on) in self.0.iter_mut().enumerate() {
            *is_on ^= (light / 3).abs_diff(pressed / 3) + (light % 3).abs_diff(pressed % 3) <= 1;
        }
        Ok(())
    }

    fn is_won(&self) -> bool {
        !self.0.contains(&true)
    }

    fn describe(&self, light: &usize) -> String {
        format!("press light {}", light + 1)
    }

    fn draw(&self, next: Option<&usize>) -> Picture {
        let cell = |light: usize| {
            let cell = if self.0[light] {
                Cell::new("*", Look::Piece(Rgb::nth(3)))
            } else {
                Cell::new(".", Look::Free)
            };
            cell.marked(next == Some(&light))
        };
        Picture {
            rows: (0..3)
                .map(|row| (3 * row..3 * row + 3).map(cell).collect())
                .collect(),
        }
    }

    fn solve(&self, request: &Request, meter: &mut Meter) -> Outcome {
        let mut bounds = Bounds::new(request);
        let ended = search::solve(self.0, request.is_on(&BACKWARDS), &mut bounds, meter);
        bounds.into_outcome(ended)
    }
}

/// Each candidate is made by pressing lights on a dark board, so it has a solution.
fn supplies(options: &Options) -> Result<Vec<Supply>, OptionError> {
    let presses = options.number(&PRESSES).unwrap_or_default() as usize;
    let candidate = move |seed, stream| {
        let mut lights = Lights([false; 9]);
        let mut moves = lights.legal_moves();
        Rng::new(seed, stream).shuffle(&mut moves);
        for light in &moves[..presses] {
            lights.play(light).ok()?;
        }
        Some(Level::new(Puzzle::new(lights)))
    };
    Ok(vec![Supply::new("lights", Keep::Proved, candidate)])
}
