//! The `analyse` stage.

mod budget;
mod census;
pub(crate) mod player;
mod route;
mod spare;
mod study;

use std::convert::Infallible;
use std::path::PathBuf;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Budget, Context, Level, OptionError, Product, Puzzle, Run, RunError, Stage, StageInfo, Stop,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::budget::Remaining;
use self::player::Player;
use self::study::Study;
use crate::cache::{self, Cache};
use crate::options::Seconds;
use crate::solve::{Solve, Solver};

/// The default budget: the positions to count, and the states for all the work on a level after it
/// is solved.
const DEFAULT_POSITIONS: u64 = 200_000;
const DEFAULT_STATES: u64 = 40_000_000;

const MAX_LOOK_AHEAD: u32 = 5;

/// The version of the analysis. Raise it whenever results change, to invalidate cached ones.
const VERSION: u32 = 4;

/// Counts each level's positions and shortest solutions, finds its spare parts, and rates its
/// difficulty. It solves the levels that have no outcome yet.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Analyse {
    /// The most states for all the work on each level.
    pub max_states: Option<u64>,
    /// The time limit for all the work on each level.
    pub time_limit: Option<Seconds>,
    /// How many moves the simulated player looks ahead, from 1 to 5; 2 by default.
    pub look_ahead: Option<u32>,
    /// The seed of the simulated player's choices; 0 by default.
    pub seed: u64,
    /// A folder that keeps results between runs.
    pub cache: Option<PathBuf>,
}

fn is_analysable(level: &Level) -> bool {
    !level.elsewhere && level.puzzle.as_ref().is_some_and(Puzzle::is_open_to_play)
}

impl Analyse {
    /// Solves `level` if necessary, with half of the `named` budget, and analyses it with the rest.
    fn analyse(
        &self,
        level: &mut Level,
        named: &Budget,
        solver: &Solver,
        cache: &Cache,
    ) -> Result<(), RunError> {
        let host = solver.context.host;
        let started = named.time.map(|_| host.now()).unwrap_or_default();
        let needs_search = level
            .outcome
            .as_ref()
            .is_none_or(|outcome| outcome.stopped_by == Some(Stop::Memory));
        let spent = if needs_search {
            solver.solve(level)?
        } else {
            0
        };
        let (Some(start), Some(outcome)) = (
            level.playable().filter(|_| !level.has_unknown_rule),
            &level.outcome,
        ) else {
            return Ok(());
        };
        let is_named = named.states.is_some() || named.time.is_some();
        let left = named.states.map(|states| states.saturating_sub(spent));
        let budget = Budget {
            states: if is_named { left } else { Some(DEFAULT_STATES) },
            ..named.clone()
        };
        let player = Player {
            look_ahead: self.look_ahead.unwrap_or(Player::default().look_ahead),
            seed: self.seed,
        };
        let study = Study {
            start: &start,
            outcome,
            remaining: Remaining::new(budget.clone(), started, host),
            max_states: (!is_named).then_some(DEFAULT_POSITIONS),
        };
        let question = (
            Self::INFO.name,
            VERSION,
            outcome,
            is_named,
            player.look_ahead,
            player.seed,
        );
        let search = || Ok::<_, Infallible>(study.run(&player));
        let Ok(found) = cache.answer((&start, question), &budget, |_| true, search);
        let analysis = found.answer;
        // A game that lists no moves has nothing to count.
        let has_moves =
            !analysis.first_moves.is_empty() || outcome.length.is_none_or(|length| length == 0);
        level.analysis = has_moves.then(|| Box::new(analysis));
        Ok(())
    }
}

impl Stage for Analyse {
    const INFO: &'static StageInfo = &StageInfo {
        aliases: &["analyze"],
        ..StageInfo::new(
            "analyse",
            "Count positions and solutions, find spare parts, and rate difficulty",
        )
    };
    const PROVIDES: &'static [Product] =
        &[Product::Outcomes, Product::Solutions, Product::Analyses];

    fn check(&self, context: Context) -> Result<(), OptionError> {
        if self
            .look_ahead
            .is_some_and(|moves| !(1..=MAX_LOOK_AHEAD).contains(&moves))
        {
            let message = format!("`look-ahead` takes whole numbers from 1 to {MAX_LOOK_AHEAD}");
            return Err(OptionError::new("look-ahead", message));
        }
        cache::check(self.cache.as_deref(), context)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let solve = Solve {
            max_states: self.max_states,
            time_limit: self.time_limit,
            cache: self.cache.clone(),
            ..Solve::default()
        };
        let mut solver = solve.solver(run, context);
        let named = Budget {
            states: solver.max_states,
            time: solver.time_limit,
            memory: solver.memory.clone(),
        };
        solver.max_states = named.states.map(|states| states.div_ceil(2));
        solver.time_limit = named.time.map(|time| time / 2);
        let cache = solver.cache.for_other_answers();
        let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
        let levels: Vec<&mut Level> = levels.filter(|level| is_analysable(level)).collect();
        let has_unsolved = levels.iter().any(|level| level.outcome.is_none());
        let result = solver.search_each(Self::INFO.name, levels, |level| {
            self.analyse(level, &named, &solver, &cache)
        });
        crate::solve::suggest_edits(&mut run.packs, context.host);
        if has_unsolved {
            solver.cache.report("searched", run);
        }
        cache.report("analysed", run);
        let is_closed = |level: &Level| {
            level
                .puzzle
                .as_ref()
                .is_some_and(|puzzle| !puzzle.is_open_to_play())
        };
        for pack in run
            .packs
            .iter()
            .filter(|pack| pack.levels.iter().any(is_closed))
        {
            let path = pack.source.path().shown();
            run.remarks.push(format!(
                "note: {path} has levels with hidden parts, which were not analysed"
            ));
        }
        result
    }
}
