//! The command line: flags in, exit code out.

mod app;
mod command_line;
mod commands;
mod examples;
mod flags;
mod notes;
mod pick;
mod plan;
mod plugin_flags;
mod progress;
mod project;
mod reports;
mod signals;
mod terminal;
mod values;
mod watch;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{ArgMatches, FromArgMatches};
use puzzlepipe_api::{Registry, interrupted};
use puzzlepipe_engine::Error;

use self::app::App;
use self::command_line::{Cli, Command, command_line};
use self::commands::info;
use self::terminal::Terminal;
use crate::disk::{self, Disk};
use crate::exit::Exit;

fn dispatch(command: Command, app: &App) -> Result<Exit, Error> {
    match command {
        Command::Run(args) => commands::run::run(args, app),
        Command::Check(args) => commands::check::run(args, app),
        Command::Solve(args) => commands::solve::run(args, app),
        Command::Show(args) => commands::show::run(args, app),
        Command::Play(args) => commands::play::run(args, app),
        Command::Analyse(args) => commands::analyse::run(args, app),
        Command::Diff(args) => commands::diff::run(args, app),
        Command::Convert(args) => commands::convert::run(args, app),
        Command::Fix(args) => commands::fix::run(args, app),
        Command::Merge(args) => commands::merge::run(args, app),
        #[cfg(feature = "serve")]
        Command::Serve(args) => crate::serve::run(args, app.jobs, app.registry.clone()),
        Command::Init(args) => commands::init::run(&args, app),
        Command::List { config } => info::list(config, app),
        Command::Explain { code } => info::explain(&code, &app.registry),
        Command::Schema { of } => info::schema(of, &app.registry),
        Command::Completions { shell } => info::completions(shell, command_line(&app.registry)),
        Command::Man { folder } => info::man(&folder, command_line(&app.registry), app),
    }
}

/// Runs a command that the registry has brought.
fn dispatch_to_plugin(name: &str, matches: &ArgMatches, app: &App) -> Result<Exit, Error> {
    if name == commands::generate::NAME {
        commands::generate::run(matches, app)
    } else {
        commands::of_games::run(name, matches, app)
    }
}

fn given_flags(matches: &ArgMatches) -> Vec<String> {
    let is_given = |id: &&str| matches.value_source(id) == Some(ValueSource::CommandLine);
    matches
        .ids()
        .map(clap::Id::as_str)
        .filter(is_given)
        .map(|id| id.replace('_', "-"))
        .collect()
}

/// Runs the command once, and gives the disk that knows what it has read.
fn run_once(
    all_matches: &ArgMatches,
    registry: &Arc<Registry>,
    terminal: Terminal,
    watch_cache: Option<&Path>,
) -> (Exit, Disk) {
    let cli = Cli::from_arg_matches(all_matches).unwrap_or_else(|error| error.exit());
    let (name, matches) = all_matches.subcommand().unwrap_or(("", all_matches));
    let app = App {
        registry: registry.clone(),
        terminal,
        jobs: cli.jobs,
        options: plugin_flags::values(matches),
        given_flags: given_flags(matches),
        disk: Disk::of_command_line(watch_cache.is_some()),
        watch_cache: watch_cache.map(Path::to_owned),
    };
    let ended = match cli.command {
        Some(command) => dispatch(command, &app),
        None => dispatch_to_plugin(name, matches, &app),
    };
    let exit = ended.unwrap_or_else(|error| {
        terminal.complain(&error);
        Exit::CouldNotRun
    });
    // A signal that came after the files were in place has stopped nothing.
    let exit = if interrupted() && !app.disk.has_written() {
        Exit::Interrupted
    } else {
        exit
    };
    (exit, app.disk)
}

/// Runs the `puzzlepipe` command line of this process, with the plugins in `registry`.
pub fn main(registry: Registry) -> ExitCode {
    if let Some(exit) = disk::serve_isolated() {
        return exit;
    }
    let matches = command_line(&registry).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let terminal = Terminal::set_up(cli.color, cli.verbose > 0, cli.quiet);
    signals::listen();
    let registry = Arc::new(registry);
    let is_watching = matches
        .subcommand()
        .is_some_and(|(_, own)| matches!(own.try_get_one("watch"), Ok(Some(true))));
    let exit = if is_watching {
        watch::run(terminal, |cache| {
            run_once(&matches, &registry, terminal, Some(cache)).1
        })
    } else {
        run_once(&matches, &registry, terminal, None).0
    };
    ExitCode::from(exit as u8)
}
