//! `generate`: seeded packs, from the generator that a game brings.

use std::path::Path;

use clap::{ArgMatches, Args, FromArgMatches, value_parser};
use puzzlepipe_api::{Context, GameEntry, Registry, Run, Settings, Stage};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::Report;
use puzzlepipe_stages::{Bytes, CANDIDATE_STATES, Emit, Generate, MemoryCap, Seconds, Solutions};

use crate::cli::app::App;
use crate::cli::examples::with_examples;
use crate::cli::plugin_flags;
use crate::cli::reports::Reports;
use crate::cli::values::large_number;
use crate::disk::{Transaction, check_writable};
use crate::exit::Exit;

pub(in crate::cli) const NAME: &str = "generate";

// Only for a game whose solutions have a length.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Searching")]
struct Lengths {
    /// The fewest moves in the shortest solution
    #[arg(long, visible_alias = "min-length", value_name = "N")]
    min_par: Option<u32>,
    /// The most moves in the shortest solution
    #[arg(long, visible_alias = "max-length", value_name = "N")]
    max_par: Option<u32>,
    /// States to spend on each candidate; one that needs more is passed over
    #[arg(long, value_name = "N", default_value_t = CANDIDATE_STATES, value_parser = large_number)]
    max_states: u64,
}

#[derive(clap::Args)]
struct Common {
    /// Levels to make
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed and options give the same pack [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The format [default: the game's own if that can hold the levels, else json]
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

fn command_for(game: &GameEntry) -> Option<clap::Command> {
    let generator = game.generator?;
    let mut command = Common::augment_args(clap::Command::new(game.info.name));
    if game.info.has_par {
        command = Lengths::augment_args(command);
    }
    let command = plugin_flags::add_own(command, generator.options).about(generator.about);
    Some(with_examples(
        command,
        &format!("{NAME} {}", game.info.name),
        generator.examples,
    ))
}

/// The command, with one below it for each game that has a generator.
pub(in crate::cli) fn command(registry: &Registry) -> clap::Command {
    let first_example = |game: &GameEntry| {
        Some(format!(
            "{} {}",
            game.info.name,
            game.generator?.examples.first()?
        ))
    };
    let examples: Vec<String> = registry.games().iter().filter_map(first_example).collect();
    let command = clap::Command::new(NAME).about("Make a seeded pack of new levels");
    let command = command
        .subcommand_required(true)
        .arg_required_else_help(true);
    with_examples(
        command.subcommands(registry.games().iter().filter_map(command_for)),
        NAME,
        &examples,
    )
}

pub(in crate::cli) fn run(matches: &ArgMatches, app: &App) -> Result<Exit, Error> {
    let (name, matches) = matches.subcommand().unwrap_or(("", matches));
    let game = app.registry.game(name).map_err(Error::usage)?;
    let usage = |error: clap::Error| Error::usage(error.to_string());
    let common = Common::from_arg_matches(matches).map_err(usage)?;
    let lengths = if game.info.has_par {
        Lengths::from_arg_matches(matches).map_err(usage)?
    } else {
        Lengths {
            max_states: CANDIDATE_STATES,
            ..Lengths::default()
        }
    };
    let stage = Generate {
        game: name.to_owned(),
        count: common.count,
        seed: common.seed.unwrap_or_default(),
        name: None,
        min_length: lengths.min_par,
        max_length: lengths.max_par,
        max_states: Some(lengths.max_states),
        time_limit: common.time_limit,
        options: plugin_flags::values(matches),
    };
    let mut settings = Settings::default();
    settings.memory = common.memory.map(|memory| memory.0);
    let progress = app.terminal.progress();
    let context = Context::new(&app.registry, &settings, &progress).on(&app.disk);
    let supplies = stage
        .check(&[], context)
        .and_then(|()| stage.supplies(&app.registry));
    let supplies = supplies.map_err(|error| Error::usage(error.message))?;
    let format = common
        .to
        .as_deref()
        .or(supplies.first().map(|supply| supply.format))
        .unwrap_or_default();
    let format = app
        .registry
        .format(format)
        .map_err(Error::usage)?
        .info()
        .name;
    let output = common.output.as_deref().unwrap_or("-");
    if output != "-" {
        check_writable(Path::new(output))?;
    }

    let cap = MemoryCap::new(settings.memory, &app.disk);
    let mut run = Run::default();
    run.memory = cap.for_packs();
    let emit = Emit {
        format: Some(format.to_owned()),
        output: output.replace('{', "{{"),
        solutions: Solutions::Found,
        ..Emit::default()
    };
    emit.check(&[], context)
        .map_err(|error| Error::usage(error.message))?;
    app.start_threads(None, cap)?;
    context.with_threads(|| {
        stage.run(&mut run, context)?;
        for level in run
            .packs
            .iter_mut()
            .flat_map(|pack| &mut pack.levels)
            .filter(|_| game.info.has_par)
        {
            level.title = Some(format!("Level {}", level.index));
            // `emit` writes the found one where the format has a place for it.
            level.solution = None;
        }
        emit.run(&mut run, context)
    })?;
    if common.seed.is_none() {
        app.terminal.remark(format!(
            "note: this is seed {}; `--seed N` gives another pack",
            stage.seed
        ));
    }

    let mut transaction = Transaction::new(&app.disk);
    transaction.emit(&run, context)?;
    transaction.commit()?;
    Ok(Reports::aside().make(&Report::new(&run.packs, &app.registry, &app.disk), app)?)
}
