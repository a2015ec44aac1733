//! The commands that games bring, and the console that they talk to.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use clap::{Arg, ArgMatches, Args, FromArgMatches};
use puzzlepipe_api::{
    Call, Command, Console, Context, Pack, Picture, RunError, Settings, Source, interrupted,
};
use puzzlepipe_engine::report::Report;
use puzzlepipe_engine::report::text::Style;
use puzzlepipe_engine::{Error, Pipeline};
use puzzlepipe_stages::{MemoryCap, Parse, Reader, Verify};

use crate::cli::app::App;
use crate::cli::examples::with_examples;
use crate::cli::flags::Limits;
use crate::cli::plugin_flags;
use crate::cli::reports::Reports;
use crate::disk::stdout;
use crate::exit::Exit;

const OPERANDS: &str = "operands";
const MOST_LINE_BYTES: u64 = 1 << 16;

pub(in crate::cli) fn command(declared: &Command) -> clap::Command {
    let mut command = clap::Command::new(declared.name);
    if let Some((name, help)) = declared.operands {
        let operands = Arg::new(OPERANDS)
            .value_name(name)
            .help(help)
            .num_args(1..)
            .action(clap::ArgAction::Append);
        command = command.arg(operands.value_parser(clap::value_parser!(PathBuf)));
    }
    let command = plugin_flags::add_own(Limits::augment_args(command), declared.options);
    with_examples(
        command.about(declared.about),
        declared.name,
        declared.examples,
    )
}

struct Terminal<'a> {
    app: &'a App,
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
            .take(MOST_LINE_BYTES)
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
        let reading = Pipeline::new(&app.registry, Settings::default()).reading(Parse {
            inputs: paths,
            ..Parse::default()
        });
        let pipeline = reading.and_then(|pipeline| pipeline.then(Verify::default()));
        let pipeline = pipeline.map_err(|error| RunError::Usage(error.to_string()))?;
        let mut run = pipeline.run_stages(pipeline.context(&app.disk, &()))?;
        if let Some(failure) = run
            .failures
            .pop()
            .or(interrupted().then_some(RunError::Interrupted))
        {
            return Err(failure);
        }
        let report = Report::new(&run.packs, &app.registry, &app.disk);
        if report.summary.errors == 0 {
            return Ok(Some(run.packs));
        }
        _ = self.exit.set(Reports::aside().make(&report, app)?);
        Ok(None)
    }
}

pub(in crate::cli) fn run(name: &str, matches: &ArgMatches, app: &App) -> Result<Exit, Error> {
    let mut commands = app.registry.games().iter().flat_map(|game| game.commands);
    let command = commands
        .find(|command| command.name == name)
        .ok_or(Error::usage("there is no such command"))?;
    let settings = Limits::from_arg_matches(matches)
        .map_err(|error| Error::usage(error.to_string()))?
        .settings();
    let cap = MemoryCap::new(settings.memory, &app.disk);
    app.start_threads(None, cap)?;
    let progress = app.terminal.progress();
    let context = Context::new(&app.registry, &settings, &progress).on(&app.disk);
    let operands = matches
        .try_get_many(OPERANDS)
        .ok()
        .flatten()
        .into_iter()
        .flatten()
        .cloned()
        .collect();
    let console = Terminal {
        app,
        exit: OnceLock::new(),
    };
    let call = Call::new(
        operands,
        app.options.clone(),
        context,
        &console,
        cap.for_searches(&[]),
    );
    context.with_threads(|| (command.run)(&call))?;
    Ok(console.exit.get().copied().unwrap_or(Exit::Clean))
}
