//! The commands that games bring, and the console that they talk to.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use clap::{Arg, ArgMatches, Args, FromArgMatches};
use puzzlepipe_api::{
    Call, Command, Console, Context, GameEntry, Pack, Picture, Registry, RunError, Scope,
    SharedOption, Source,
};
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::report::{Report, Style};
use puzzlepipe_engine::{Error, Job};
use puzzlepipe_stages::{MemoryCap, Reader, Verify};

use crate::cli::app::App;
use crate::cli::examples::with_examples;
use crate::cli::flags::{Limits, ReadFlags};
use crate::cli::plugin_flags;
use crate::cli::reports::print_aside;
use crate::disk::stdout;
use crate::exit::Exit;

const OPERANDS: &str = "operands";
const GAME: &str = "game";
const MAX_LINE_BYTES: u64 = 1 << 16;

/// The commands called `name`, each with its game. The default is first.
fn sharing<'a>(name: &str, registry: &'a Registry) -> Vec<(&'static str, &'a Command)> {
    let of_game = |game: &'a GameEntry| {
        game.commands
            .iter()
            .map(|command| (game.info.name, command))
    };
    let mut found: Vec<_> = registry
        .games()
        .iter()
        .flat_map(of_game)
        .filter(|(_, command)| command.name == name)
        .collect();
    found.sort_by_key(|(_, command)| command.is_alternative);
    found
}

pub(in crate::cli) fn command(name: &'static str, registry: &Registry) -> clap::Command {
    let declared = sharing(name, registry);
    let mut command = clap::Command::new(name);
    let operands: Vec<_> = declared
        .iter()
        .filter_map(|(_, command)| command.operands)
        .collect();
    if let Some((value_name, _)) = operands.first() {
        let helps: Vec<&str> = operands.iter().map(|(_, help)| *help).collect();
        let operands = Arg::new(OPERANDS)
            .value_name(value_name)
            .help(helps.join(". Or: "))
            .num_args(1..);
        command = command.arg(
            operands
                .action(clap::ArgAction::Append)
                .value_parser(clap::value_parser!(PathBuf)),
        );
    }
    if let [(default, _), _, ..] = declared[..] {
        let games: Vec<&str> = declared.iter().map(|(game, _)| *game).collect();
        let help = format!("The game [default: that of the file, or else {default}]");
        command = command.arg(
            Arg::new(GAME)
                .long(GAME)
                .value_name("GAME")
                .value_parser(games)
                .help(help),
        );
    }
    command = Limits::augment_args(command);
    command = plugin_flags::add_of_games(command, &declared);
    if !operands.is_empty() {
        let own: Vec<String> = command
            .get_arguments()
            .filter_map(Arg::get_long)
            .map(String::from)
            .collect();
        command = plugin_flags::add_shared(
            ReadFlags::augment_args(command),
            &registry.options(&[Scope::Reading]),
        );
        command =
            crate::cli::help::showing(command, &Vec::from_iter(own.iter().map(String::as_str)));
    }
    let abouts: Vec<&str> = declared.iter().map(|(_, command)| command.about).collect();
    let examples: Vec<&str> = declared
        .iter()
        .flat_map(|(_, command)| command.examples)
        .copied()
        .collect();
    with_examples(command.about(abouts.join(".\n")), name, &examples)
}

/// The job that reads `paths` as any other command would, with the reading flags and the nearest config.
fn reading_job(paths: &[PathBuf], app: &App) -> Result<Job, Error> {
    let flags = ReadFlags::from_arg_matches(app.matches)
        .map_err(|error| Error::usage(error.to_string()))?;
    flags.job(paths, None, app)
}

/// The game of the file that the only operand names.
fn game_of(operands: &[PathBuf], app: &App) -> Option<&'static str> {
    if !matches!(operands, [path] if path.is_file()) {
        return None;
    }
    let job = reading_job(operands, app).ok()?;
    let finished = puzzlepipe_engine::run(&job, &app.registry, &app.disk, &()).ok()?;
    Some(finished.run.packs.first()?.game?.name)
}

/// Chooses among the commands called `name`, by `--game`, the file or the flags.
fn choose<'a>(
    name: &str,
    matches: &ArgMatches,
    operands: &[PathBuf],
    app: &'a App,
) -> Result<&'a Command, Error> {
    let declared = sharing(name, &app.registry);
    let options = plugin_flags::values(matches);
    let foreign_flag = |command: &Command| {
        let has = |command: &Command, flag: &str| {
            command.options.iter().any(|option| option.name == flag)
        };
        // A flag that no game's command declares is a reading flag, which any of them takes.
        let mut given = options.iter().map(|(flag, _)| flag);
        given.find(|flag| !has(command, flag) && declared.iter().any(|(_, other)| has(other, flag)))
    };
    let named = matches
        .try_get_one::<String>(GAME)
        .ok()
        .flatten()
        .map(String::as_str);
    let wanted = named.or_else(|| {
        (declared.len() > 1)
            .then(|| game_of(operands, app))
            .flatten()
    });
    let by_game = declared.iter().find(|(game, _)| Some(*game) == wanted);
    let by_flags = declared
        .iter()
        .find(|(_, command)| foreign_flag(command).is_none());
    let (game, command) = by_game
        .or(by_flags)
        .or(declared.first())
        .ok_or(Error::usage("there is no such command"))?;
    if let Some(flag) = foreign_flag(command) {
        return Err(Error::usage(format!(
            "`{name}` for {game} has no `--{flag}`"
        )));
    } else if command.operands.is_none() && !operands.is_empty() {
        return Err(Error::usage(format!("`{name}` for {game} takes no file")));
    }
    for (flag, value) in options.iter() {
        let own = command.options.iter().find(|option| option.name == flag);
        if let Some(Err(error)) = own.map(|option| SharedOption::alone(*option).check(value)) {
            return Err(Error::usage(format!("for {game}, {}", error.message)));
        }
    }
    Ok(command)
}

struct Terminal<'a> {
    app: &'a App<'a>,
    /// Set if packs with errors were reported.
    exit: OnceLock<Exit>,
}

impl Console for Terminal<'_> {
    fn print(&self, text: &str) -> Result<(), RunError> {
        stdout::print(text)
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, RunError> {
        if io::stdin().is_terminal() {
            stdout::print(prompt)?;
        }
        let mut line = Vec::new();
        io::stdin()
            .lock()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .map_err(RunError::reading("standard input"))?;
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
    }

    fn draw(&self, picture: &Picture) -> String {
        Style {
            colour: self.app.terminal.colour_out,
            ..Style::default()
        }
        .picture(picture)
    }

    fn read(&self, source: Source) -> Pack {
        Reader::new(&self.app.registry).read(Arc::new(source))
    }

    fn read_verified(&self, paths: Vec<PathBuf>) -> Result<Option<Vec<Pack>>, RunError> {
        let app = self.app;
        let usage = |error: Error| RunError::Usage(error.to_string());
        let job = reading_job(&paths, app)
            .map_err(usage)?
            .then(StageTable::of::<Verify>());
        let run = puzzlepipe_engine::run(&job, &app.registry, &app.disk, &())
            .map_err(usage)?
            .completed()?;
        let report = Report::new(&run.packs, &app.registry, &app.disk);
        if report.summary.errors == 0 {
            return Ok(Some(run.packs));
        }
        _ = self.exit.set(print_aside(&report, app)?);
        Ok(None)
    }
}

pub(in crate::cli) fn run(name: &str, matches: &ArgMatches, app: &App) -> Result<Exit, Error> {
    let mut limits = Job::default();
    limits.jobs = app.jobs;
    Limits::from_arg_matches(matches)
        .map_err(|error| Error::usage(error.to_string()))?
        .apply(&mut limits);
    limits.start_threads(&app.disk)?;
    let cap = MemoryCap::new(limits.memory_cap(), &app.disk);
    let progress = app.terminal.progress();
    let mut context = Context::new(&app.registry, &limits.flags, &app.disk);
    context.progress = &progress;
    let operands: Vec<PathBuf> = matches
        .try_get_many(OPERANDS)
        .ok()
        .flatten()
        .into_iter()
        .flatten()
        .cloned()
        .collect();
    let command = choose(name, matches, &operands, app)?;
    let console = Terminal {
        app,
        exit: OnceLock::new(),
    };
    let call = Call::new(
        operands,
        plugin_flags::values(matches),
        context,
        &console,
        cap.for_searches(&[]),
    );
    context.with_threads(|| (command.run)(&call))?;
    Ok(console.exit.get().copied().unwrap_or(Exit::Clean))
}
