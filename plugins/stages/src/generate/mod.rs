//! The `generate` stage.

mod order;

use std::ops::RangeInclusive;

use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{
    Context, Generator, OptionError, OptionValues, Options, Product, Registry, Run, RunError,
    Scope, SharedOption, Stage, StageInfo, Supply,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::order::Order;
use crate::levels::deal_out;
use crate::memory::MemoryCap;
use crate::options::Seconds;

/// The states for judging one candidate, unless the user names a count.
const CANDIDATE_STATES: u64 = 500_000;

const MAX_LEVELS: u32 = 1_000_000;

/// Makes a seeded pack with a game's generator. A level that was searched has its solution and par.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(deny_unknown_fields)]
#[schemars(transform = generate_aliases)]
pub struct Generate {
    /// The game.
    pub game: String,
    /// How many levels to make.
    pub count: u32,
    /// The same seed and options give the same pack; 0 by default.
    #[serde(default)]
    pub seed: u64,
    /// The pack's file name, for reports, `select` and `{stem}`. By default it is `seed` and the
    /// seed.
    pub name: Option<String>,
    /// The fewest moves in the shortest solution.
    #[serde(alias = "min-par")]
    pub min_length: Option<u32>,
    /// The most moves in the shortest solution.
    #[serde(alias = "max-par")]
    pub max_length: Option<u32>,
    /// The states for each candidate, 500,000 by default. One that needs more is passed over.
    pub max_states: Option<u64>,
    /// Give up if one level takes longer than this to find.
    pub time_limit: Option<Seconds>,
    /// Options of the game's generator.
    #[serde(flatten)]
    #[schemars(skip)]
    pub options: Options,
}

impl Generate {
    fn generator(&self, registry: &Registry) -> Result<Generator, OptionError> {
        let game = registry.game(&self.game).map_err(OptionError::at("game"))?;
        let missing =
            || OptionError::new("game", format!("{} has no generator", quoted(&self.game)));
        game.generator.ok_or_else(missing)
    }

    /// Its game's supplies, if it has the options that those need and no other.
    fn supplies(&self, registry: &Registry) -> Result<Vec<Supply>, OptionError> {
        let generator = self.generator(registry)?;
        for (name, value) in self.options.iter() {
            let Some(option) = generator.options.iter().find(|option| option.name == name) else {
                let known = generator.options.iter().map(|option| option.name);
                return Err(OptionError::new(
                    "game",
                    unknown("key for this game", name, known),
                ));
            };
            SharedOption::alone(*option).check(value)?;
        }
        let mut required = generator.options.iter().filter(|option| option.is_required);
        if let Some(missing) = required.find(|option| self.options.given(option.name).is_none()) {
            return Err(OptionError::new(
                "game",
                format!("this game needs the key `{}`", missing.name),
            ));
        }
        (generator.supplies)(&self.options)
    }

    fn lengths(&self) -> Option<RangeInclusive<u32>> {
        let range = self.min_length.unwrap_or(1)..=self.max_length.unwrap_or(u32::MAX);
        self.min_length.or(self.max_length).map(|_| range)
    }
}

impl Stage for Generate {
    const INFO: &'static StageInfo =
        &StageInfo::new("generate", "Make a seeded pack of new levels");
    const PROVIDES: &'static [Product] = &[Product::Levels, Product::Solutions];
    const TAKES: &'static [Scope] = &[Scope::Generating];

    fn check(&self, context: Context) -> Result<(), OptionError> {
        if !(1..=MAX_LEVELS).contains(&self.count) {
            return Err(OptionError::new(
                "count",
                "`count` takes whole numbers from 1 to 1,000,000",
            ));
        }
        if self.lengths().is_some_and(|range| range.is_empty()) {
            return Err(OptionError::new(
                "min-length",
                "the range of lengths is empty",
            ));
        }
        self.supplies(context.registry).map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let supplies = self.supplies(context.registry)?;
        let order = Order {
            count: self.count,
            seed: self.seed,
            lengths: self.lengths(),
            // Not the run's `--max-states`, which would change what a seed gives.
            states: self.max_states.unwrap_or(CANDIDATE_STATES),
            time_limit: self.time_limit.map(|limit| limit.0),
            search_memory: MemoryCap::new(context.settings.memory, context.host)
                .for_searches(&run.packs),
            level_memory: run.memory.clone(),
        };
        let name = self.name.clone().unwrap_or(format!("seed {}", self.seed));
        let mut pack = order.make(&name, &supplies, context)?;
        pack.format = supplies.first().map(|supply| supply.format.to_owned());
        for level in &mut pack.levels {
            if let Some(outcome) = level
                .outcome
                .as_ref()
                .filter(|outcome| outcome.length.is_some())
            {
                level.solution = outcome.solution.clone();
            }
        }
        run.packs.push(pack);
        deal_out(&mut run.packs, context);
        Ok(())
    }
}

fn generate_aliases(schema: &mut schemars::Schema) {
    puzzlepipe_api::aliases(&[("min-par", "min-length"), ("max-par", "max-length")])(schema);
}
