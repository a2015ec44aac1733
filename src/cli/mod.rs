//! The command line: flags in, exit code out.

mod app;
mod command_line;
mod commands;
mod config;
mod examples;
mod flags;
mod help;
mod notes;
mod plugin_flags;
mod progress;
mod reports;
mod signals;
mod since;
mod stage_flags;
mod terminal;
mod unified_diff;
mod values;
mod watch;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, FromArgMatches};
use puzzlepipe_api::{Cancel, Registry};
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
        Command::Describe(args) => commands::describe::run(args, app),
        Command::Diff(args) => commands::diff::run(args, app),
        Command::Convert(args) => commands::convert::run(args, app),
        Command::Fix(args) => commands::fix::run(args, app),
        Command::Job => commands::job::run(app),
        Command::Merge(args) => commands::merge::run(args, app),
        #[cfg(feature = "serve")]
        Command::Serve(args) => crate::serve::run(args, app.jobs, app.registry.clone()),
        Command::Init(args) => commands::init::run(&args, app),
        Command::List { config } => info::list(config, app),
        Command::Explain { code } => info::explain(&code, &app.registry),
        Command::Schema { of } => info::schema(of, &app.registry),
        Command::Completions { shell } => {
            info::completions(shell, command_line(&app.registry, |_| true))
        }
        Command::Man { folder } => info::man(&folder, command_line(&app.registry, |_| true), app),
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

/// Runs the command once, and gives the disk that knows what it has read.
fn run_once(
    (all_matches, known_flags): &(ArgMatches, Vec<String>),
    registry: &Arc<Registry>,
    terminal: Terminal,
    cancel: &Cancel,
    watch_cache: Option<&Path>,
) -> (Exit, Disk) {
    let cli = Cli::from_arg_matches(all_matches).unwrap_or_else(|error| error.exit());
    let (name, matches) = all_matches.subcommand().unwrap_or(("", all_matches));
    let app = App {
        registry: registry.clone(),
        terminal,
        jobs: cli.jobs,
        matches,
        // The help in a merged report is for the command that made its shards.
        known_flags: if name == "merge" { &[] } else { known_flags },
        disk: Disk::of_command_line(cancel.clone(), watch_cache.is_some()),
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
    app.disk.unlock();
    // A signal that came after the files were in place has stopped nothing.
    let exit = if cancel.is_interrupted() && !app.disk.has_written() {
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
    let mut command = command_line(&registry, |name| {
        std::env::args_os().any(|word| word == name)
    });
    let matches = command.get_matches_mut();
    let known_flags = help::flags_of(&command, &matches);
    let parsed = (matches, known_flags);
    let matches = &parsed.0;
    let cli = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let terminal = Terminal::set_up(cli.color, cli.verbose > 0, cli.quiet);
    let cancel = Cancel::default();
    signals::listen(cancel.clone());
    let registry = Arc::new(registry);
    let is_watching = matches
        .subcommand()
        .is_some_and(|(_, own)| matches!(own.try_get_one("watch"), Ok(Some(true))));
    let exit = if is_watching {
        watch::run(terminal, &cancel, |cache| {
            run_once(&parsed, &registry, terminal, &cancel, Some(cache)).1
        })
    } else {
        run_once(&parsed, &registry, terminal, &cancel, None).0
    };
    ExitCode::from(exit as u8)
}
