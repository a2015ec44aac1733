//! The `analyse` stage.

mod census;
mod player;
mod spare;

use std::cell::Cell;
use std::convert::Infallible;
use std::path::PathBuf;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Analysis, Budget, Context, FirstMove, Level, Meter, OptionError, Outcome, Product, Puzzle,
    Request, Run, RunError, Stage, StageInfo, Status, Stop,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::census::Census;
use self::player::Player;
use crate::cache::{Cache, Found};
use crate::memory::MemoryCap;
use crate::options::Seconds;
use crate::queue::work_through;
use crate::solve::Solve;

const DEFAULT_POSITIONS: u64 = 200_000;
const DEFAULT_LOOK_AHEAD: u32 = 2;
const MOST_LOOK_AHEAD: u32 = 5;

/// The simulated player may look at this many moves on one level, whatever the budget.
const PLAYER_STATES: u64 = 200_000_000;

/// Raise it whenever an analysis changes, to outdate cached ones.
const VERSION: u32 = 1;

/// Counts each level's positions and shortest solutions, finds its spare parts, and rates its
/// difficulty. It solves the levels that have no outcome yet.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Analyse {
    /// The most positions to count in each level; 200,000 by default.
    pub max_states: Option<u64>,
    /// The longest time for each level.
    pub time_limit: Option<Seconds>,
    /// How many moves the simulated player looks ahead, from 1 to 5; 2 by default.
    pub look_ahead: Option<u32>,
    /// The seed of that player's choices.
    pub seed: u64,
    /// A folder that keeps results between runs.
    pub cache: Option<PathBuf>,
}

/// The analysis of one level.
struct Study<'a> {
    start: &'a Puzzle,
    outcome: &'a Outcome,
    budget: &'a Budget,
    context: Context<'a>,
    /// Whether the clock or the machine has cut some part short.
    cut_by: Cell<Option<Stop>>,
}

impl<'a> Study<'a> {
    /// Each part of the work has the states and the time to itself.
    fn meter(&self, states: Option<u64>) -> Meter<'a> {
        Meter::on(
            self.context.host,
            &Budget {
                states,
                ..self.budget.clone()
            },
        )
    }

    fn note(&self, stop: Option<Stop>) {
        self.cut_by.set(
            self.cut_by
                .get()
                .or(stop.filter(|&stop| stop != Stop::States)),
        );
    }

    fn solve(&self, puzzle: &Puzzle) -> Outcome {
        let search = || puzzle.solve(&Request::default(), &mut self.meter(self.budget.states));
        let outcome = puzzle.prune().unwrap_or_else(search);
        self.note(outcome.stopped_by);
        outcome
    }

    fn first_moves(&self, census: &Census) -> Vec<FirstMove> {
        let best = self
            .outcome
            .solution
            .as_ref()
            .filter(|_| self.outcome.status == Status::Optimal);
        let best = best.and_then(|solution| self.start.first_move(solution));
        let judge = |(nth, (notation, after)): (usize, (String, Puzzle))| {
            let (length, status) = if census.stopped_by.is_none() {
                let number = census
                    .graph
                    .successors(0)
                    .and_then(|numbers| numbers.get(nth));
                (
                    number
                        .and_then(|&number| census.distance(number))
                        .map(|left| left + 1),
                    None,
                )
            } else if best.as_ref() == Some(&notation) || self.outcome.is_dead() {
                (self.outcome.length, Some(self.outcome.status))
            } else {
                let outcome = self.solve(&after);
                (outcome.length.map(|left| left + 1), Some(outcome.status))
            };
            FirstMove::new(notation, length, status)
        };
        let moves = if self.start.is_won() {
            Vec::new()
        } else {
            self.start.successors()
        };
        moves.into_iter().enumerate().map(judge).collect()
    }

    fn count(&self, census: &Census) -> Analysis {
        let mut analysis = Analysis::default();
        analysis.positions = census.graph.positions().into();
        analysis.dead_positions = census.dead_positions();
        analysis.first_moves = self.first_moves(census);
        analysis.stopped_by = census.stopped_by;
        if census.has_shortest_solutions() {
            let solutions = census.shortest_solutions();
            analysis.shortest_solutions = solutions.unwrap_or(u64::MAX);
            analysis.shortest_solutions_exact = solutions.is_some();
        } else if self.outcome.status == Status::Optimal {
            // Each first move that is as good as the best starts at least one.
            let is_best = |first: &&FirstMove| first.length == self.outcome.length;
            analysis.shortest_solutions =
                analysis.first_moves.iter().filter(is_best).count() as u64;
        } else {
            analysis.shortest_solutions = self.outcome.solution.is_some().into();
            analysis.shortest_solutions_exact = self.outcome.is_dead();
        }
        analysis.exact = census.stopped_by.is_none() && analysis.shortest_solutions_exact;
        analysis
    }

    fn run(&self, player: &Player) -> Found<Analysis> {
        let census = Census::take(self.start.graph(), &mut self.meter(self.budget.states));
        self.note(census.stopped_by);
        let mut analysis = self.count(&census);
        let solution = self.outcome.solution.as_deref();
        if let Some(solution) = solution.filter(|_| self.outcome.status == Status::Optimal) {
            let meter = &mut self.meter(self.budget.states);
            analysis.spare = spare::find(self.start, solution, &census, meter, |puzzle| {
                self.solve(puzzle)
            });
            self.note(meter.check_clock().err());
        }
        drop(census);
        match solution
            .map(|solution| player.rate(self.start, solution, &mut self.meter(Some(PLAYER_STATES))))
        {
            Some(Ok(rating)) => {
                analysis.difficulty = Some(rating.difficulty);
                analysis.win_chance = Some(rating.win_chance);
            }
            Some(Err(stop)) => self.note(Some(stop)),
            None => {}
        }
        // Any of its searches may have used up the budget, so it holds only for this one.
        let stopped_by = self.cut_by.get().or(Some(Stop::States));
        Found {
            answer: analysis,
            states: 0,
            stopped_by,
        }
    }
}

fn is_analysable(level: &Level) -> bool {
    !level.elsewhere && level.puzzle.as_ref().is_some_and(Puzzle::is_open_to_play)
}

impl Analyse {
    fn analyse(&self, level: &mut Level, budget: &Budget, cache: &Cache, context: Context) {
        let (Some(start), Some(outcome)) = (level.playable(), &level.outcome) else {
            return;
        };
        let player = Player {
            look_ahead: self.look_ahead.unwrap_or(DEFAULT_LOOK_AHEAD),
            seed: self.seed,
        };
        let study = Study {
            start: &start,
            outcome,
            budget,
            context,
            cut_by: Cell::new(None),
        };
        let question = (
            Self::INFO.name,
            VERSION,
            outcome,
            player.look_ahead,
            player.seed,
        );
        let search = || Ok::<_, Infallible>(study.run(&player));
        let Ok(analysis) = cache.answer((&start, question), budget, |_| true, search);
        // A game that lists no moves has nothing to count.
        let has_moves =
            !analysis.first_moves.is_empty() || outcome.length.is_none_or(|length| length == 0);
        level.analysis = has_moves.then(|| Box::new(analysis));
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

    fn check(&self, _: &[&str], _: Context) -> Result<(), OptionError> {
        if self
            .look_ahead
            .is_some_and(|moves| !(1..=MOST_LOOK_AHEAD).contains(&moves))
        {
            let message = format!("`look-ahead` takes whole numbers from 1 to {MOST_LOOK_AHEAD}");
            return Err(OptionError::new("look-ahead", message));
        }
        Ok(())
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let is_unsolved = |level: &Level| is_analysable(level) && level.outcome.is_none();
        if run
            .packs
            .iter()
            .flat_map(|pack| &pack.levels)
            .any(is_unsolved)
        {
            let solve = Solve {
                time_limit: self.time_limit,
                cache: self.cache.clone(),
                ..Solve::default()
            };
            solve.run_where(run, context, |_, level| is_unsolved(level))?;
        }
        let settings = context.settings;
        let time = settings.time_limit.or(self.time_limit.map(|limit| limit.0));
        let budget = Budget {
            states: settings
                .max_states
                .or(self.max_states)
                .or(time.is_none().then_some(DEFAULT_POSITIONS)),
            time,
            memory: MemoryCap::new(settings.memory, context.host).for_searches(&run.packs),
        };
        let folder = settings
            .cache
            .clone()
            .or(self.cache.as_ref().map(|folder| settings.base.join(folder)));
        let cache = Cache::new(context.host, folder);
        let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
        let levels: Vec<&mut Level> = levels.filter(|level| is_analysable(level)).collect();
        context.progress.begin(Self::INFO.name, levels.len());
        let result = work_through(levels.into_iter(), context, |level| {
            self.analyse(level, &budget, &cache, context);
            Ok(())
        });
        context.progress.end();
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
