//! Shuffled puzzles.

use puzzlepipe_api::{
    Generator, Keep, Level, OptionError, OptionValues, Options, PluginOption, Puzzle, Supply,
};
use puzzlepipe_search::Rng;

use crate::options::RULE;
use crate::tubes::shuffled_tubes;
use crate::{MAX_COLOURS, MAX_HEIGHT, MAX_TUBES, Rule, Tubes};

const COLOURS: PluginOption = PluginOption::number("colours", 1, MAX_COLOURS as u64, "Colours")
    .required()
    .also_named(&["colors"]);
const HEIGHT: PluginOption =
    PluginOption::number("height", 1, MAX_HEIGHT as u64, "Balls in a full tube").required();
const EMPTY: PluginOption = PluginOption::number("empty", 0, MAX_TUBES as u64, "Empty tubes").or(2);
const DOUBLED: PluginOption = PluginOption::number(
    "doubled",
    0,
    MAX_COLOURS as u64,
    "Colours that fill two tubes",
)
.or(0);
const SHORT: PluginOption = PluginOption::number(
    "short",
    0,
    MAX_TUBES as u64,
    "Short empty tubes, besides the others",
)
.or(0);
const SHORT_HEIGHT: PluginOption = PluginOption::number(
    "short-height",
    1,
    MAX_HEIGHT as u64,
    "Balls in a short tube",
)
.or(1);
const SOLVABLE: PluginOption = PluginOption::switch(
    "solvable",
    "Keep only puzzles with a solution, and write it and its par; a range of lengths implies this",
);

pub(crate) const GENERATOR: Generator = Generator::new(
    "Uniformly shuffled Ball Sort puzzles",
    &[
        COLOURS,
        HEIGHT,
        EMPTY,
        DOUBLED,
        SHORT,
        SHORT_HEIGHT,
        SOLVABLE,
        RULE,
    ],
    supplies,
)
.with_examples(&[
    "--colours 7 --height 4 --count 3",
    "--colours 5 --height 4 --rule water --min-length 15",
]);

fn supplies(options: &Options) -> Result<Vec<Supply>, OptionError> {
    let [colours, height, empty, doubled, short, short_height] =
        [COLOURS, HEIGHT, EMPTY, DOUBLED, SHORT, SHORT_HEIGHT]
            .map(|option| options.number(&option).unwrap_or_default() as usize);
    if doubled > colours {
        return Err(OptionError::new(
            DOUBLED.name,
            "`doubled` is more than there are colours",
        ));
    }
    let shuffle = move |seed, stream| {
        let tubes = shuffled_tubes(
            colours,
            doubled,
            height,
            empty + short,
            &mut Rng::new(seed, stream),
        );
        if doubled + short == 0 {
            return Tubes::new(&tubes, None, None);
        }
        let mut heights = vec![height; tubes.len().saturating_sub(short)];
        heights.resize(tubes.len(), short_height);
        Tubes::with_heights(&tubes, &heights, None)
    };
    // Every shuffle has as many tubes, so one shows whether they are too many.
    shuffle(0, 0).map_err(|error| OptionError::new(EMPTY.name, error.message))?;
    let rule = options.choice(&RULE);
    let candidate = move |seed, stream| {
        let tubes = shuffle(seed, stream).ok()?;
        Some(Level::new(Puzzle::new(
            rule.and_then(|rule| tubes.played_by(Rule::named(rule)?))
                .unwrap_or(tubes),
        )))
    };
    let keep = if options.is_on(&SOLVABLE) {
        Keep::Solvable
    } else {
        Keep::All
    };
    Ok(vec![Supply::new("ballsort", keep, candidate)])
}
