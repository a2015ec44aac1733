//! `generate`: seeded packs. Candidate `n` comes from stream `n` of the seed and is searched on a budget of
//! states, so a seed gives the same pack on any platform and with any number of threads.

use std::ops::RangeInclusive;
use std::sync::Arc;

use clap::value_parser;
use puzzlepipe_api::{
    Budget, Context, Game, Level, Meter, Pack, Progress, Puzzle, Request, Run, Settings, Source, Stage,
    Status, Stop, Verdict, interrupted,
};
use puzzlepipe_ballsort::Tubes;
use puzzlepipe_search::Rng;
use puzzlepipe_stages::{Emit, Solutions, check_choice, memory_pool};
use puzzlepipe_vexed::Recipe;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::finish::Plan;
use super::{App, Exit};
use crate::report::Report;
use crate::{Error, output};

/// It gives up after this many candidates in a row have failed, or when those have taken this many states.
const MOST_FAILURES: u64 = 20_000;
const MOST_WASTED_STATES: u64 = 20_000_000;

#[derive(clap::Subcommand)]
pub(super) enum Kind {
    /// Solvable Vexed levels, each with its proved shortest solution
    Vexed {
        /// Columns
        #[arg(long, default_value_t = 8, value_parser = value_parser!(u8).range(2..=16))]
        width: u8,
        /// Rows
        #[arg(long, default_value_t = 6, value_parser = value_parser!(u8).range(1..=16))]
        height: u8,
        /// Colours; each has two to four blocks
        #[arg(long, alias = "colors", default_value_t = 4, value_parser = value_parser!(u8).range(1..=26))]
        colours: u8,
        #[command(flatten)]
        lengths: Lengths,
        #[command(flatten)]
        common: Common,
    },
    /// Uniformly shuffled Ball Sort puzzles
    Ballsort {
        /// Colours
        #[arg(long, alias = "colors", value_parser = value_parser!(u8).range(1..=100))]
        colours: u8,
        /// Balls of each colour
        #[arg(long, value_parser = value_parser!(u8).range(1..=32))]
        height: u8,
        /// Empty tubes
        #[arg(long, default_value_t = 2)]
        empty: u8,
        /// Keep only puzzles with a solution, and write it and its par; a range of lengths implies this
        #[arg(long)]
        solvable: bool,
        /// The rule that the puzzles name
        #[arg(long, value_name = "ball|water")]
        rule: Option<String>,
        #[command(flatten)]
        lengths: Lengths,
        #[command(flatten)]
        common: Common,
    },
    /// Voltorb Flip boards, dealt as the game deals them
    Voltorb {
        /// The game's level
        #[arg(long, value_parser = value_parser!(u8).range(1..=8))]
        level: u8,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args, Default)]
pub(super) struct Lengths {
    /// The fewest moves in the shortest solution
    #[arg(long, visible_alias = "min-length", value_name = "N")]
    min_par: Option<u32>,
    /// The most moves in the shortest solution
    #[arg(long, visible_alias = "max-length", value_name = "N")]
    max_par: Option<u32>,
    /// States to spend on each candidate; one that needs more is passed over
    #[arg(long, value_name = "N", default_value_t = 500_000)]
    max_states: u64,
}

#[derive(clap::Args)]
pub(super) struct Common {
    /// Levels to make
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed and options give the same pack
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The format [default: the game's own; json for Vexed boards that the Palm game can't load]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// The file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<String>,
}

/// What a candidate's shortest solution must be like.
struct Demand {
    lengths: RangeInclusive<u32>,
    budget: Budget,
    /// Whether the length must be proved, or only known to lie within `lengths`.
    proved: bool,
}

impl Lengths {
    fn demand(&self, proved: bool) -> Result<Demand, Error> {
        let lengths = self.min_par.unwrap_or(1)..=self.max_par.unwrap_or(u32::MAX);
        if lengths.is_empty() {
            return Err(Error::usage("the range of lengths is empty"));
        }
        Ok(Demand {
            lengths,
            budget: Budget { memory: memory_pool(None, &[]), ..Budget::states(self.max_states) },
            proved,
        })
    }
}

impl Demand {
    /// The level with its solution, if it qualifies, and the states that finding out took.
    fn try_on(&self, mut level: Level) -> (Result<Option<Level>, Stop>, u64) {
        let Some(puzzle) = level.puzzle.clone().filter(|puzzle| puzzle.prune().is_none()) else {
            return (Ok(None), 0);
        };
        let mut meter = Meter::new(&self.budget);
        let outcome = puzzle.solve(&Request::default(), &mut meter);
        // To pass over a candidate for want of memory would make the pack depend on the machine.
        if let Some(stop @ (Stop::Memory | Stop::Interrupted)) = outcome.stopped_by {
            return (Err(stop), 0);
        }
        let wins = outcome
            .solution
            .as_ref()
            .is_some_and(|solution| matches!(puzzle.replay(solution), Verdict::Wins(_)));
        let within = [outcome.lower_bound, outcome.length]
            .iter()
            .all(|length| length.is_some_and(|length| self.lengths.contains(&length)));
        let qualifies = wins && within && (outcome.status == Status::Optimal || !self.proved);
        level.outcome = Some(Box::new(outcome));
        (Ok(qualifies.then_some(level)), meter.spent())
    }
}

/// The first `count` candidates that meet `demand`. With a demand, no puzzle comes twice.
fn collect(
    common: &Common,
    demand: Option<Demand>,
    sample: impl Fn(&mut Rng) -> Option<Level> + Sync,
    progress: &dyn Progress,
) -> Result<Vec<Level>, Error> {
    let (mut levels, mut seen) = (Vec::new(), FxHashSet::default());
    let (mut next, mut failures, mut wasted) = (0, 0, 0);
    let candidate = |stream| match (sample(&mut Rng::new(common.seed, stream)), &demand) {
        (Some(level), Some(demand)) => demand.try_on(level),
        (level, _) => (Ok(level), 0),
    };
    while levels.len() < common.count as usize && !interrupted() {
        let batch =
            next..next + (u64::from(common.count) - levels.len() as u64).max(failures / 4).clamp(2, 256);
        next = batch.end;
        for (level, states) in batch.into_par_iter().map(candidate).collect::<Vec<_>>() {
            let is_new = |level: &Level| {
                demand.is_none()
                    || seen.insert(level.puzzle.as_ref().map(|puzzle| puzzle.normalized().fingerprint()))
            };
            if levels.len() == common.count as usize {
                break;
            }
            (failures, wasted) = (failures + 1, wasted + states);
            if let Some(level) = level.map_err(|stop| Error::usage(stop.to_string()))?.filter(is_new) {
                (failures, wasted) = (0, 0);
                levels.push(level);
                progress.advance("");
            } else if failures > MOST_FAILURES || wasted > MOST_WASTED_STATES {
                let found = levels.len();
                return Err(Error::usage(format!(
                    "gave up with {found} found, after {failures} candidates in a row did not qualify; ask for something more common"
                )));
            }
        }
    }
    Ok(levels)
}

type Sampler = Box<dyn Fn(&mut Rng) -> Option<Level> + Sync>;

/// The default format, the demand and the source of candidates.
fn plan(kind: &Kind, app: &App) -> Result<(&'static str, Option<Demand>, Sampler), Error> {
    Ok(match *kind {
        Kind::Vexed { width, height, colours, ref lengths, .. } => {
            let recipe = Recipe { width: width.into(), height: height.into(), colours };
            let format = if width <= 10 && height <= 8 && colours <= 8 { "palm" } else { "json" };
            (
                format,
                Some(lengths.demand(true)?),
                Box::new(move |rng| recipe.solvable(rng).map(Puzzle::new).map(Level::new)),
            )
        }
        Kind::Ballsort { colours, height, empty, solvable, ref rule, ref lengths, .. } => {
            check_choice("rule", rule.as_deref(), app.registry)
                .map_err(|error| Error::usage(error.message))?;
            let rule = rule.clone();
            let shuffle =
                move |rng: &mut Rng| Tubes::shuffled(colours.into(), height.into(), empty.into(), rng);
            shuffle(&mut Rng::new(0, 0)).map_err(|fault| Error::usage(fault.message))?;
            let sample = move |rng: &mut Rng| {
                let tubes = shuffle(rng).ok()?;
                Some(Level::new(Puzzle::new(
                    rule.as_ref().and_then(|rule| tubes.under_rule(rule)).unwrap_or(tubes),
                )))
            };
            let demand =
                (solvable || lengths.min_par.or(lengths.max_par).is_some()).then(|| lengths.demand(false));
            ("ballsort", demand.transpose()?, Box::new(sample))
        }
        Kind::Voltorb { level, .. } => (
            "voltorb",
            None,
            Box::new(move |rng| {
                let deal = puzzlepipe_voltorb::deal(level, rng)?;
                let mut dealt = Level::new(Puzzle::new(deal.round(Some(level))));
                dealt.solution = Some(deal.to_string());
                Some(dealt)
            }),
        ),
    })
}

pub(super) fn run(kind: Kind, app: &App) -> Result<Exit, Error> {
    let (Kind::Vexed { common, .. } | Kind::Ballsort { common, .. } | Kind::Voltorb { common, .. }) = &kind;
    let (format, demand, sample) = plan(&kind, app)?;
    let format =
        app.registry.format(common.to.as_deref().unwrap_or(format)).map_err(Error::usage)?.info().name;
    let progress = app.terminal.progress();
    progress.begin("generate", common.count as usize);
    let levels = collect(common, demand, sample, &progress);
    progress.end();

    let mut pack = Pack::new(Arc::new(Source::new(format!("seed {}", common.seed), "")));
    for mut level in levels? {
        pack.game = level.puzzle.as_ref().map(Puzzle::game);
        level.title =
            pack.game.filter(|game| game.has_par).map(|_| format!("Level {}", pack.levels.len() + 1));
        pack.push(level);
    }
    let mut run = Run::default();
    run.packs.push(pack);
    let output = common.output.as_ref().map_or("-".to_owned(), |path| path.replace('{', "{{"));
    let emit =
        Emit { format: Some(format.to_owned()), output, solutions: Solutions::Found, ..Emit::default() };
    emit.run(&mut run, Context::new(app.registry, &Settings::default(), &()))?;
    if !interrupted() {
        output::write_all(run.files.iter().map(|file| (&*file.path, &*file.bytes)))?;
    }
    Plan { pack_to_stdout: true, ..Plan::default() }.report(&Report::new(&run.packs, app.registry), app)
}
