//! The generator of shuffled Ball Sort puzzles.

use puzzlepipe_api::{
    Diagnostic, Generator, Keep, Level, OptionError, OptionValues, Options, PluginOption, Puzzle,
    Supply,
};
use puzzlepipe_search::Rng;

use crate::options::RULE;
use crate::tubes::{short_name, shuffled_tubes};
use crate::{MAX_COLOURS, MAX_HEIGHT, MAX_TUBES, Rule, Rules, Tubes};

const COLOURS: PluginOption = PluginOption::numbers(
    "colours",
    1,
    MAX_COLOURS as u64,
    "Colours; a range such as 3-10 gives a pack of solvable puzzles that get harder",
)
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
const SPREAD: PluginOption = tubes(
    "spread",
    "Further tubes that the balls are spread over, so that tubes start part-filled",
);
const COVERED: PluginOption = PluginOption::number(
    "covered",
    0,
    MAX_HEIGHT as u64,
    "Covered balls at the bottom of each tube",
)
.or(0);
const BOUGHT: PluginOption = tubes("bought", "Further empty tubes that have to be bought");
const LOCKED: PluginOption = tubes(
    "locked",
    "Further empty tubes that are locked: the first until one tube is finished, the next until two are",
);
const ONLY: PluginOption = tubes("only", "Further empty tubes that take only one colour");
const WHOLE_RUN: PluginOption =
    PluginOption::switch("whole-run", "A pour is made only if all of its run fits");
const SOLVABLE: PluginOption = PluginOption::switch(
    "solvable",
    "Keep only puzzles with a solution, and write it and its par; a range of lengths implies this",
);

const fn tubes(name: &'static str, help: &'static str) -> PluginOption {
    PluginOption::number(name, 0, MAX_TUBES as u64, help).or(0)
}

pub(crate) const GENERATOR: Generator = Generator::new(
    "Shuffled Ball Sort puzzles",
    &[
        COLOURS,
        HEIGHT,
        EMPTY,
        DOUBLED,
        SHORT,
        SHORT_HEIGHT,
        SPREAD,
        COVERED,
        BOUGHT,
        LOCKED,
        ONLY,
        WHOLE_RUN,
        SOLVABLE,
        RULE,
    ],
    supplies,
)
.making_curves()
.with_examples(&[
    "--colours 7 --height 4 --count 3",
    "--colours 5 --height 4 --rule water --min-length 15",
    "--colours 3-6 --height 4 --count 20 --rule water --covered 3",
]);

/// The settings for puzzles with one number of colours.
struct Recipe {
    colours: usize,
    options: Options,
}

impl Recipe {
    fn number(&self, option: &PluginOption) -> usize {
        self.options.number(option).unwrap_or_default() as usize
    }

    /// Deals the balls again over more tubes, so that any tube can have free places.
    fn spread(&self, filled: &mut Vec<Vec<String>>, rng: &mut Rng) {
        let height = self.number(&HEIGHT);
        let mut places: Vec<Option<String>> = filled.drain(..).flatten().map(Some).collect();
        places.resize(places.len() + height * self.number(&SPREAD), None);
        rng.shuffle(&mut places);
        filled.extend(
            places
                .chunks(height)
                .map(|tube| tube.iter().flatten().cloned().collect()),
        );
    }

    /// The rules for `plain` ordinary tubes, followed by the tubes that each have a special rule.
    fn rules(&self, plain: usize, rng: &mut Rng) -> Rules {
        let [only, locked, bought] = [ONLY, LOCKED, BOUGHT].map(|option| self.number(&option));
        let total = plain + only + locked + bought;
        let mut colours: Vec<usize> = (0..self.colours).collect();
        rng.shuffle(&mut colours);
        let nth_of = |first: usize, count: usize| {
            (0..total).map(move |tube: usize| tube.checked_sub(first).filter(|nth| *nth < count))
        };
        Rules {
            covered: vec![self.number(&COVERED); total],
            only: nth_of(plain, only)
                .map(|nth| Some(short_name(colours[nth? % self.colours])))
                .collect(),
            opens_after: nth_of(plain + only, locked)
                .map(|nth| nth.map_or(0, |nth| nth + 1))
                .collect(),
            bought: nth_of(plain + only + locked, bought)
                .map(|nth| nth.is_some())
                .collect(),
            whole_run: self.options.is_on(&WHOLE_RUN),
        }
    }

    fn shuffle(&self, rng: &mut Rng) -> Result<Tubes, Diagnostic> {
        let [height, empty, doubled, short, spread] =
            [HEIGHT, EMPTY, DOUBLED, SHORT, SPREAD].map(|option| self.number(&option));
        let mut tubes = shuffled_tubes(self.colours, doubled, height, 0, rng);
        if spread > 0 {
            self.spread(&mut tubes, rng);
        }
        let mut heights = vec![height; tubes.len() + empty];
        heights.resize(heights.len() + short, self.number(&SHORT_HEIGHT));
        let rules = self.rules(heights.len(), rng);
        heights.resize(rules.covered.len(), height);
        tubes.resize(heights.len(), Vec::new());
        // If each colour fills exactly one tube, the height follows from the balls and is not
        // written.
        let puzzle = if doubled + short + spread == 0 {
            Tubes::new(&tubes, None, None)?
        } else {
            Tubes::with_heights(&tubes, &heights, None)?
        };
        puzzle
            .with_rule(self.options.choice(&RULE).and_then(Rule::named))
            .with_rules(rules)
    }
}

fn supply(colours: u64, options: &Options) -> Result<Supply, OptionError> {
    let recipe = Recipe {
        colours: colours as usize,
        options: options.clone(),
    };
    if recipe.number(&DOUBLED) > recipe.colours {
        return Err(OptionError::new(
            DOUBLED.name,
            "`doubled` is more than there are colours",
        ));
    }
    // All shuffles have the same number of tubes, so one shuffle shows whether there are too many.
    recipe
        .shuffle(&mut Rng::new(0, 0))
        .map_err(|error| OptionError::new(EMPTY.name, error.message))?;
    let candidate = move |seed, stream| {
        Some(Level::new(Puzzle::new(
            recipe.shuffle(&mut Rng::new(seed, stream)).ok()?,
        )))
    };
    let keep = if options.is_on(&SOLVABLE) {
        Keep::Solvable
    } else {
        Keep::All
    };
    Ok(Supply::new("ballsort", keep, candidate))
}

fn supplies(options: &Options) -> Result<Vec<Supply>, OptionError> {
    options
        .numbers(&COLOURS)
        .into_iter()
        .map(|colours| supply(colours, options))
        .collect()
}
