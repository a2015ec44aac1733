//! The `generate` stage.

mod climb;
mod curve;
mod goal;
mod order;

use std::num::NonZeroU64;
use std::path::PathBuf;

use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{
    Context, Fingerprint, Generator, Level, OptionError, OptionValues, Options, Pack, Product,
    Puzzle, Registry, Run, RunError, Scope, SharedOption, Stage, StageInfo, Supply,
};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use self::goal::Goal;
use self::order::Order;
use crate::levels::deal_out;
use crate::memory::MemoryCap;
use crate::named;
use crate::options::{OneOrMany, Seconds, one_or_many};

const STATES_FOR_A_SKETCH: u64 = 1_000_000;
const MAX_LEVELS: u32 = 1_000_000;

/// Makes a seeded pack of untitled levels. The budget flags of `run` don't apply to it.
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
    /// The pack's file name, for reports, `select` and `{stem}`. By default it is made from the
    /// seed.
    pub name: Option<String>,
    /// The fewest moves in the shortest solution.
    #[serde(alias = "min-par")]
    pub min_length: Option<u32>,
    /// The most moves in the shortest solution.
    #[serde(alias = "max-par")]
    pub max_length: Option<u32>,
    /// The lowest difficulty, as `analyse` gives it.
    pub min_difficulty: Option<u32>,
    /// The highest difficulty.
    pub max_difficulty: Option<u32>,
    /// The most shortest solutions, as `analyse` counts them.
    pub max_solutions: Option<NonZeroU64>,
    /// A file whose first level is a sketch. Its walls are kept, and its blocks are changed until
    /// the level is harder.
    pub from_board: Option<PathBuf>,
    /// A file or a folder whose rule the new levels use, unless another rule is given.
    pub like: Option<PathBuf>,
    /// Packs whose levels must not be repeated, even mirrored or recoloured.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<PathBuf>")]
    pub unlike: Vec<PathBuf>,
    /// The most states for the search of one candidate level. A candidate that needs more is
    /// skipped. The default is 500,000 for dealt levels, and 20,000 for designed ones such as Vexed
    /// boards, or 1,000 for those with `max-solutions`.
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

    /// The supplies of the game's generator. Fails if an option is missing or unknown.
    fn supplies(&self, of_file: &Options, registry: &Registry) -> Result<Vec<Supply>, OptionError> {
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
        (generator.supplies)(&self.options.over(of_file))
    }

    /// The options that choose the rule which the last level of `like` names.
    fn rule_of_file(&self, context: Context) -> Result<Options, RunError> {
        let Some(path) = &self.like else {
            return Ok(Options::new());
        };
        let pack = named::read_one(
            path,
            "give its shape",
            |pack| pack.levels.iter().any(|level| !level.damaged),
            context,
        )?;
        let puzzle = pack
            .levels
            .iter()
            .rev()
            .find_map(|level| level.puzzle.as_ref());
        let options = context
            .registry
            .game(&self.game)
            .map_or(&[][..], |game| game.options);
        let mut named = Options::new();
        for (option, puzzle) in options
            .iter()
            .filter(|option| option.scope == Scope::Playing)
            .filter_map(|option| Some((option, puzzle?)))
        {
            let choices = option
                .choices()
                .iter()
                .map(|choice| Options::new().with(option.name, *choice));
            if let [only] = &choices
                .filter(|choice| puzzle.under(option, choice).is_some())
                .collect::<Vec<_>>()[..]
            {
                named = named.over(only);
            }
        }
        Ok(named)
    }

    /// The limits on each level, if the user has set any.
    fn goal(&self) -> Option<Goal> {
        let has_difficulty = self.min_difficulty.or(self.max_difficulty).is_some();
        let difficulties =
            self.min_difficulty.unwrap_or(0)..=self.max_difficulty.unwrap_or(u32::MAX);
        let goal = Goal {
            lengths: self.min_length.unwrap_or(1)..=self.max_length.unwrap_or(u32::MAX),
            difficulties: has_difficulty.then_some(difficulties),
            max_solutions: self.max_solutions.map(NonZeroU64::get),
            needs_proof: self.max_solutions.is_some(),
        };
        (has_difficulty
            || self.max_solutions.is_some()
            || self.min_length.or(self.max_length).is_some())
        .then_some(goal)
    }

    fn known_puzzles(&self, context: Context) -> Result<FxHashSet<Fingerprint>, RunError> {
        let is_whole = |pack: &Pack| pack.levels.iter().all(|level| level.puzzle.is_some());
        let mut known = FxHashSet::default();
        for path in &self.unlike {
            let packs = named::read(path, "be compared with", is_whole, context)?;
            let puzzles = packs
                .iter()
                .flat_map(|pack| &pack.levels)
                .filter_map(|level| level.puzzle.as_ref());
            known.extend(
                puzzles
                    .flat_map(under_any_rule)
                    .map(|puzzle| puzzle.canonical().fingerprint()),
            );
        }
        Ok(known)
    }

    fn sketch(&self, context: Context) -> Result<Option<Puzzle>, RunError> {
        let Some(path) = &self.from_board else {
            return Ok(None);
        };
        let first = |pack: &Pack| {
            pack.levels
                .first()
                .and_then(|level: &Level| level.puzzle.clone())
        };
        let pack = named::read_one(
            path,
            "be a sketch",
            |pack| pack.levels.first().is_some_and(|level| !level.damaged),
            context,
        )?;
        first(&pack)
            .map(Some)
            .ok_or_else(|| RunError::Usage("the file under `from-board` has no level".to_owned()))
    }
}

/// `puzzle` itself and, if it names no rule, `puzzle` under each rule.
fn under_any_rule(puzzle: &Puzzle) -> impl Iterator<Item = Puzzle> {
    let others = puzzle
        .under_each_rule()
        .into_iter()
        .map(|(.., other)| other);
    others.chain([puzzle.clone()])
}

/// `supplies` within the frame of `sketch`.
fn around(sketch: &Puzzle, supplies: &[Supply]) -> Result<Vec<Supply>, RunError> {
    let within = |supply: &Supply| match &supply.designer {
        Some(designer) => designer
            .around(sketch)
            .map_err(|error| RunError::Usage(error.message)),
        None => Err(RunError::Usage(
            "this game's generator takes no sketch".to_owned(),
        )),
    };
    supplies.iter().map(within).collect()
}

/// The default goal for a sketch: a longer solution than it has now.
fn harder_than(sketch: &Puzzle) -> Option<Goal> {
    let mut meter =
        puzzlepipe_api::Meter::new(&puzzlepipe_api::Budget::states(STATES_FOR_A_SKETCH));
    let length = sketch
        .solve(&puzzlepipe_api::Request::default(), &mut meter)
        .length?;
    Some(Goal {
        lengths: length + 1 + length / 4..=u32::MAX,
        ..Goal::default()
    })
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
        let goal = self.goal().unwrap_or_default();
        if goal.difficulties.is_some_and(|range| range.is_empty()) {
            return Err(OptionError::new(
                "min-difficulty",
                "the range of difficulties is empty",
            ));
        }
        if goal.lengths.is_empty() {
            return Err(OptionError::new(
                "min-length",
                "the range of lengths is empty",
            ));
        }
        self.supplies(&Options::new(), context.registry).map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let mut supplies = self.supplies(&self.rule_of_file(context)?, context.registry)?;
        let sketch = self.sketch(context)?;
        if let Some(sketch) = &sketch {
            supplies = around(sketch, &supplies)?;
        }
        let order = Order {
            count: self.count,
            seed: self.seed,
            goal: self.goal().or_else(|| harder_than(sketch.as_ref()?)),
            is_curve: supplies.len() > 1 && self.generator(context.registry)?.makes_curves,
            known: self.known_puzzles(context)?,
            // Not the run's `--max-states`, which would change what a seed gives.
            states: self.max_states,
            time_limit: self.time_limit.map(|limit| limit.0),
            search_memory: MemoryCap::new(context.settings.memory, context.host)
                .for_searches(&run.packs),
            level_memory: run.memory.clone(),
        };
        let name = self.name.clone().unwrap_or(format!("seed {}", self.seed));
        let mut pack = order.make(&name, &supplies, context)?;
        pack.format = supplies.last().map(|supply| supply.format.to_owned());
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
