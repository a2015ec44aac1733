//! The `solve` stage.

mod decide;
mod go_on;
mod only;
mod remedies;
mod solver;

use std::path::PathBuf;

use puzzlepipe_api::{
    Context, OptionError, Options, Product, Run, RunError, Scope, Stage, StageInfo,
};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::decide::Decide;
pub use self::go_on::GoOn;
pub use self::only::Only;
pub use self::remedies::suggest_edits;
pub(crate) use self::solver::Solver;
use crate::cache::{self, Cache};
use crate::levels::apply_rules;
use crate::memory::MemoryCap;
use crate::options::{Bytes, Seconds};

/// Searches each level for a shortest solution, or for advice.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(deny_unknown_fields)]
pub struct Solve {
    /// The most states for each level.
    pub max_states: Option<u64>,
    /// The time limit for each level.
    pub time_limit: Option<Seconds>,
    /// The cap on memory for the whole run.
    pub memory: Option<Bytes>,
    /// A folder that keeps results between runs.
    pub cache: Option<PathBuf>,
    /// Only check whether each par can be beaten. The search of a hard level ends at the first
    /// shorter solution.
    #[serde(default)]
    pub audit: bool,
    /// Search only the levels whose solution or par is `doubtful`, or also those with no solution
    /// (`incomplete`), or all that are still `unsolved`.
    pub only: Option<Only>,
    /// Options of games.
    #[serde(flatten)]
    #[schemars(skip)]
    pub options: Options,
}

impl Stage for Solve {
    const INFO: &'static StageInfo = &StageInfo::new(
        "solve",
        "Search for a shortest solution, a disproof, or the best flip",
    );
    const PROVIDES: &'static [Product] = &[Product::Outcomes, Product::Solutions];
    const TAKES: &'static [Scope] = &[Scope::Playing, Scope::Solving];

    fn check(&self, context: Context) -> Result<(), OptionError> {
        cache::check(self.cache.as_deref(), context)?;
        context.registry.check_options(&self.options, Self::TAKES)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        apply_rules(&mut run.packs, &self.options, context);
        let solver = self.solver(run, context);
        let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
        let levels = levels
            .filter(|level| !level.elsewhere && self.only.is_none_or(|only| only.takes(level)));
        let result = solver.search_each(Self::INFO.name, levels.collect(), |level| {
            solver.solve(level).map(drop)
        });
        remedies::suggest_edits(&mut run.packs, context.host);
        solver.cache.report("searched", run);
        result
    }
}

impl Solve {
    pub(crate) fn solver<'a>(&self, run: &Run, context: Context<'a>) -> Solver<'a> {
        let settings = context.settings;
        let cap = MemoryCap::new(
            settings.memory.or(self.memory.map(|memory| memory.0)),
            context.host,
        );
        let given = settings.options.over(&self.options);
        Solver {
            context,
            audit: self.audit,
            stops_at_par: self.only == Some(Only::Doubtful),
            max_states: settings.max_states.or(self.max_states),
            time_limit: settings.time_limit.or(self.time_limit.map(|limit| limit.0)),
            values: context
                .registry
                .games()
                .iter()
                .map(|game| (game.info.name, given.taken_by(game.options, Scope::Solving)))
                .collect(),
            memory: cap.for_searches(&run.packs),
            kept_memory: run.memory.clone(),
            cache: Cache::new(context.host, cache::folder(self.cache.as_deref(), context)),
        }
    }
}
