//! The command line: flags in, exit code out.

mod args;
mod assist;
mod commands;
mod finish;
mod fix;
mod generate;
mod info;
mod simulate;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use puzzlepipe_api::Registry;

use self::args::{Cli, Command};
use self::terminal::Terminal;
use crate::Error;

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Clean = 0,
    Errors = 1,
    CouldNotRun = 2,
    Interrupted = 130,
}

/// What every command is given.
struct App<'a> {
    registry: &'a Registry,
    terminal: Terminal,
    jobs: Option<std::num::NonZeroUsize>,
}

impl App<'_> {
    /// Runs `work` with as many threads as were asked for.
    fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, |jobs| jobs.get().min(1024)))
            .build();
        pool.map_err(|error| Error::usage(format!("can't start the threads: {error}")))?.install(work)
    }
}

/// Runs the `puzzlepipe` command line of this process, with the plugins in `registry`.
pub fn main(registry: Registry) -> ExitCode {
    let Cli { command, jobs, verbose, color } = Cli::parse();
    let mut app = App { registry: &registry, terminal: Terminal::set_up(color, verbose > 0), jobs };
    let ended = match command {
        Command::Run(args) => commands::run(args, &mut app),
        Command::Check(args) => commands::check(args, &app),
        Command::Solve(args) => commands::solve(args, &app),
        Command::Convert(args) => commands::convert(args, &app),
        Command::Merge { reports, reporting } => commands::merge(&reports, reporting, &app),
        Command::Fix(args) => app.in_pool(|| fix::run(args, &app)),
        Command::Generate(kind) => app.in_pool(|| generate::run(kind, &app)),
        Command::Assist(args) => assist::run(args, &app),
        Command::Simulate(args) => app.in_pool(|| simulate::run(args, &app)),
        #[cfg(feature = "serve")]
        Command::Serve(args) => {
            let terminal = app.terminal;
            return terminal.exit(crate::serve::run(args, jobs, registry));
        }
        Command::Init { folder } => info::init(&folder),
        Command::List => info::list(&registry),
        Command::Explain { code } => info::explain(&code, &registry),
        Command::Schema { of } => info::schema(of, &registry),
        Command::Completions { shell } => info::completions(shell),
        Command::Man { folder } => info::man(&folder),
    };
    app.terminal.exit(ended)
}
