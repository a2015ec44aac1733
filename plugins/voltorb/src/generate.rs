//! The generator, which deals boards as the game does.

use puzzlepipe_api::{
    Generator, Keep, Level, OptionError, OptionValues, Options, PluginOption, Puzzle, Supply,
};
use puzzlepipe_search::Rng;

use crate::deal;

const LEVEL: PluginOption = PluginOption::numbers(
    "level",
    1,
    8,
    "The game's levels, such as 3 or 1-4; each gets --count boards",
)
.required();

pub(crate) const GENERATOR: Generator = Generator::new(
    "Voltorb Flip boards, dealt as the game deals them",
    &[LEVEL],
    supplies,
)
.with_examples(&[
    "--level 3 --count 5 --seed 1",
    "--level 1-8 -o ladder.voltorb",
]);

fn supply(level: u8) -> Supply {
    Supply::new("voltorb", Keep::All, move |seed, stream| {
        let deal = deal(level, &mut Rng::new(seed, stream))?;
        let mut dealt = Level::new(Puzzle::new(deal.round(Some(level))));
        dealt.solution = Some(deal.to_string());
        Some(dealt)
    })
}

fn supplies(options: &Options) -> Result<Vec<Supply>, OptionError> {
    Ok(options
        .numbers(&LEVEL)
        .into_iter()
        .map(|level| supply(level as u8))
        .collect())
}
