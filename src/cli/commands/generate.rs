//! `generate`: seeded packs.

use std::path::Path;

use clap::value_parser;
use puzzlepipe_api::{Context, Game, Level, Puzzle, Run, Settings, Stage};
use puzzlepipe_ballsort::Tubes;
use puzzlepipe_engine::Error;
use puzzlepipe_engine::generate::{Demand, Order};
use puzzlepipe_engine::report::Report;
use puzzlepipe_search::Rng;
use puzzlepipe_stages::{Bytes, Emit, MemoryCap, Seconds, Solutions, check_choice};
use puzzlepipe_vexed::Recipe;

use crate::cli::app::App;
use crate::cli::reports::Reports;
use crate::disk::{Transaction, check_writable};
use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Kind {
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
pub(in crate::cli) struct Lengths {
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
pub(in crate::cli) struct Common {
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
    /// Give up if one level takes longer than this to find, such as 60s
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Seconds>,
    /// Give up if more memory than this is needed, such as 8GiB [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
}

impl Lengths {
    fn demand(&self, proved: bool) -> Result<Demand, Error> {
        let lengths = self.min_par.unwrap_or(1)..=self.max_par.unwrap_or(u32::MAX);
        if lengths.is_empty() {
            return Err(Error::usage("the range of lengths is empty"));
        }
        Ok(Demand { lengths, must_be_proved: proved, states: self.max_states })
    }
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
            check_choice("rule", rule.as_deref(), &app.registry)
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

pub(in crate::cli) fn run(kind: Kind, app: &App) -> Result<Exit, Error> {
    let (Kind::Vexed { common, .. } | Kind::Ballsort { common, .. } | Kind::Voltorb { common, .. }) = &kind;
    let (format, demand, sample) = plan(&kind, app)?;
    let format =
        app.registry.format(common.to.as_deref().unwrap_or(format)).map_err(Error::usage)?.info().name;
    if let Some(path) = common.output.as_ref().filter(|path| *path != "-") {
        check_writable(Path::new(path))?;
    }
    let cap = MemoryCap::new(common.memory.map(|memory| memory.0), &app.disk);
    let mut run = Run::default();
    run.memory = cap.for_packs();
    let order = Order {
        count: common.count,
        seed: common.seed,
        demand,
        sample: &|seed, stream| sample(&mut Rng::new(seed, stream)),
        time_limit: common.time_limit.map(|limit| limit.0),
        search_memory: cap.for_searches(&[]),
        level_memory: run.memory.clone(),
    };
    let (settings, progress) = (Settings::default(), app.terminal.progress());
    let context = Context::new(&app.registry, &settings, &progress);
    run.packs.push(app.threads(None, cap)?.install(|| order.make(context))?);
    let output = common.output.as_ref().map_or("-".to_owned(), |path| path.replace('{', "{{"));
    let emit =
        Emit { format: Some(format.to_owned()), output, solutions: Solutions::Found, ..Emit::default() };
    emit.run(&mut run, Context::new(&app.registry, &Settings::default(), &()))?;
    let mut transaction = Transaction::new(&app.disk);
    transaction.emit(&run)?;
    transaction.commit()?;
    Ok(Reports::aside().make(&Report::new(&run.packs, &app.registry, &app.disk), app)?)
}
