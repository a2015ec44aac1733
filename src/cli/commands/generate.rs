//! `generate`: seeded packs, from the generator that a game brings.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};
use puzzlepipe_api::{GameEntry, Options, Registry, Scope, SharedOption, Stage, text};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_stages::{Bytes, Generate, Label};
use serde_json::Value;

use super::convert::Output;
use crate::cli::app::App;
use crate::cli::examples::with_examples;
use crate::cli::flags::{ReadFlags, Reporting};
use crate::cli::plugin_flags;
use crate::cli::reports::Display;
use crate::cli::stage_flags::{self, StageFlags};
use crate::exit::Exit;

pub(in crate::cli) const NAME: &str = "generate";

/// `-h` shows this many of a generator's own options.
const MAX_USUAL_OPTIONS: usize = 4;

#[derive(clap::Args)]
struct Common {
    /// The format [default: the game's own if that can hold the levels, else json]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// Write in the shape of this file or folder, with its colours and its rule
    #[arg(long, value_name = "PATH", conflicts_with = "to")]
    like: Option<String>,
    /// Add the levels to this file or folder, in its own shape and without repeating its levels
    #[arg(long, value_name = "PATH", conflicts_with_all = ["to", "like", "output"])]
    append: Option<String>,
    /// Set a key in each level, such as `maxMoves=2*length`
    #[arg(long, value_name = "KEY=EXPR")]
    set: Vec<String>,
    /// Let new levels copy the last level's value for a key that --set does not give
    #[arg(long)]
    force: bool,
    /// Take the formats and layouts of this config [default: the one above the file that is named]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no config
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// The file, or a pattern with {level} for a file for each level [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<String>,
    /// Give up if more memory than this is needed, such as 8GiB [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
}

/// The reading options for the files of `game`, except those whose names its generator uses.
fn reading_options(game: &GameEntry, registry: &Registry) -> Vec<SharedOption> {
    let formats = registry
        .formats()
        .filter(|format| format.game() == Some(game.info.name) && format.traits().writes);
    let names: Vec<&str> = formats
        .flat_map(|format| format.options())
        .map(|option| option.name)
        .collect();
    let own = game
        .generator
        .map_or(&[][..], |generator| generator.options);
    let mut options = registry.options(&[Scope::Reading]);
    options.retain(|option| {
        names.contains(&option.first.name)
            && own.iter().all(|own| {
                own.name != option.first.name && !own.aliases.contains(&option.first.name)
            })
    });
    options
}

fn command_for(game: &GameEntry, registry: &Registry) -> Option<clap::Command> {
    let generator = game.generator?;
    let except: &[&str] = if generator.takes_sketch {
        &["game", "name"]
    } else if game.info.has_par {
        &["game", "name", "from-board"]
    } else {
        // This game's levels are not searched, and their solutions have no length.
        &[
            "game",
            "name",
            "min-length",
            "max-length",
            "max-states",
            "min-difficulty",
            "max-difficulty",
            "max-solutions",
            "from-board",
        ]
    };
    let flags = StageFlags {
        except,
        ..StageFlags::all_of(Generate::INFO.name)
    };
    let command = stage_flags::add(
        Common::augment_args(clap::Command::new(game.info.name)),
        &flags,
        registry,
    );
    let command = plugin_flags::add_own(command, generator.options).about(generator.about);
    let command = plugin_flags::add_shared(command, &reading_options(game, registry));
    let own: Vec<&str> = generator
        .options
        .iter()
        .map(|option| option.name)
        .take(MAX_USUAL_OPTIONS)
        .collect();
    let usual = [
        &own[..],
        &["rule", "count", "seed", "min-length", "append", "output"],
    ]
    .concat();
    Some(with_examples(
        crate::cli::help::showing(command, &usual),
        &format!("{NAME} {}", game.info.name),
        generator.examples,
    ))
}

/// The `generate` command and, if it `is_wanted`, a subcommand for each game that has a generator.
pub(in crate::cli) fn command(registry: &Registry, is_wanted: bool) -> clap::Command {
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
        command.subcommands(
            registry
                .games()
                .iter()
                .filter(|_| is_wanted)
                .filter_map(|game| command_for(game, registry)),
        ),
        NAME,
        &examples,
    )
}

pub(in crate::cli) fn run(matches: &ArgMatches, app: &App) -> Result<Exit, Error> {
    let (name, matches) = matches.subcommand().unwrap_or(("", matches));
    let game = app.registry.game(name).map_err(Error::usage)?;
    let common =
        Common::from_arg_matches(matches).map_err(|error| Error::usage(error.to_string()))?;
    let mut generate = stage_flags::table(Generate::INFO.name, matches).with("game", name);
    let count = generate
        .keys
        .entry("count")
        .or_insert(1.into())
        .as_u64()
        .unwrap_or(1);
    let given = plugin_flags::values(matches);
    let reading_options = reading_options(game, &app.registry);
    let is_for_reading = |(name, _): &(&str, _)| {
        reading_options
            .iter()
            .any(|option| option.first.name == *name)
    };
    for (name, value) in given.iter().filter(|option| !is_for_reading(option)) {
        generate = generate.with(name, serde_json::to_value(value).unwrap_or(Value::Null));
    }
    let has_seed = generate.keys.contains_key("seed");
    let shape = common.like.as_deref().or(common.append.as_deref());
    generate = generate.with("like", shape);
    if let Some(path) = &common.append {
        let unlike = generate
            .keys
            .entry("unlike")
            .or_insert(Value::Array(Vec::new()));
        unlike
            .as_array_mut()
            .into_iter()
            .for_each(|paths| paths.push((**path).into()));
    }
    // Levels that are added are titled and numbered after those that are there.
    let titles = (game.info.has_par && common.append.is_none())
        .then(|| StageTable::of::<Label>().with("title", "Level {number}"));
    let output = match &common.append {
        Some(path) => Output::File(path),
        None => Output::read(common.output.as_deref().unwrap_or("-"), true, &app.registry),
    };
    let named = ["unlike", "from-board"]
        .into_iter()
        .filter_map(|key| generate.keys.get(key));
    let named = named
        .flat_map(|paths| {
            paths
                .as_array()
                .map_or(std::slice::from_ref(paths), Vec::as_slice)
        })
        .filter_map(Value::as_str);
    let files: Vec<PathBuf> = shape
        .into_iter()
        .chain(named)
        .take(1)
        .map(PathBuf::from)
        .collect();
    let reading = ReadFlags {
        config: common.config,
        no_config: common.no_config,
        ..ReadFlags::default()
    };
    let mut job = reading
        .config_for(&app.disk, &files, None, app)?
        .without_stages();
    job.baseline = None;
    // The rule that the levels are made for is that of the file which they go into.
    job.flags.options = given
        .iter()
        .filter(is_for_reading)
        .collect::<Options>()
        .over(&given.taken_by(game.options, Scope::Playing));
    let mut job = job
        .then(generate)
        .then_all(titles)
        .then_all(app.setting(&common.set)?)
        .then(
            app.emit_to(&output.pattern())
                .with("append", common.append.is_some())
                .with("force", common.force)
                .with("format", common.to)
                .with("like", common.like)
                .with("solutions", "found"),
        );
    job.jobs = app.jobs;
    job.memory = common.memory;
    Reporting::default().apply(&mut job, app);
    let exit = Display::ASIDE.carry_out(job, app)?;
    if let Some(path) = common.append.filter(|_| exit == Exit::Clean) {
        app.terminal.remark(format!(
            "Added {} to {}.",
            text::count(count, "level"),
            text::printable(&path)
        ));
    } else if !has_seed && exit == Exit::Clean {
        app.terminal
            .remark("note: this is seed 0; `--seed N` gives another pack");
    }
    Ok(exit)
}
