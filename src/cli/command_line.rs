//! The commands, and the flags that they all take.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use puzzlepipe_api::{Registry, Scope, Stage};
use puzzlepipe_stages::{Analyse, Fix, GoOn, Pick, Validate};

use super::commands::{
    analyse, check, convert, describe, diff, fix, generate, info, init, merge, of_games, play, run,
    show, solve,
};
use super::examples::{EXAMPLES, with_examples};
use super::plugin_flags;
use super::stage_flags::{self, StageFlags};

/// Check, solve and convert puzzle level packs
#[derive(Parser)]
#[command(
    name = "puzzlepipe",
    // Else it would be `puzzlepipe.exe` on Windows.
    bin_name = "puzzlepipe",
    version,
    max_term_width = 110,
    subcommand_required = true,
    arg_required_else_help = true
)]
#[command(
    after_help = "Exit codes: 0 no errors, 1 errors in the input, 2 could not run, 130 interrupted"
)]
pub(super) struct Cli {
    /// `None` for a command that comes from the registry.
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The number of threads [default: one for each core]
    #[arg(
        short,
        long,
        global = true,
        value_name = "N",
        display_order = 100,
        hide_short_help = true
    )]
    pub jobs: Option<NonZeroUsize>,
    /// Trace stages and levels on standard error
    #[arg(short, long, global = true, action = clap::ArgAction::Count, display_order = 100, hide_short_help = true)]
    pub verbose: u8,
    /// Print diagnostics and results only: no totals, notes or progress
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        alias = "colour",
        value_name = "WHEN",
        default_value = "auto",
        hide_short_help = true,
        display_order = 100
    )]
    pub color: clap::ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run the pipeline in a config
    Run(run::Args),
    /// Check that each level can be won, and that its stored solution wins
    Check(check::Args),
    /// Find shortest solutions, or the best next flip
    Solve(solve::Args),
    /// Draw levels in the terminal
    Show(show::Args),
    /// Play a level in the terminal
    Play(play::Args),
    /// Count positions and solutions, find spare parts, and rate difficulty
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Show how files are read, as a layout for the config
    Describe(describe::Args),
    /// Compare two packs or folders, in any formats
    Diff(diff::Args),
    /// Write a pack, or a folder of packs, in another format or shape
    Convert(convert::Args),
    /// Repair solutions and pars, set keys or sort levels, in place
    Fix(fix::Args),
    /// Answer a job for the Python package
    #[command(hide = true)]
    Job,
    /// Join the JSON reports of shards into one report
    Merge(merge::Args),
    /// Serve the browser pages and the JSON routes
    #[cfg(feature = "serve")]
    Serve(crate::serve::Args),
    /// Write a config for the packs in a folder, or for sample packs
    Init(init::Args),
    /// List the formats, games, stages and diagnostic codes
    List {
        /// Also list the formats of this config [default: the nearest puzzlepipe.toml, if there is
        /// one]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Say what a diagnostic code means
    Explain {
        /// A code, such as par-unreachable
        code: String,
    },
    /// Print a JSON Schema
    Schema {
        /// What the schema describes
        of: info::SchemaOf,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the manual pages into a folder
    Man {
        /// Where to write them
        folder: PathBuf,
    },
}

/// The flags that a built-in command takes besides its own: the options of games and formats with
/// the returned scopes, and the options of the returned stages.
fn borrowed_flags(command: &str) -> (&'static [Scope], &'static [StageFlags]) {
    const SOLVING: &[Scope] = &[Scope::Reading, Scope::Playing, Scope::Solving];
    const READING: &[Scope] = &[Scope::Reading, Scope::Playing];
    const PICK: StageFlags = StageFlags::all_of(Pick::INFO.name);
    match command {
        "run" => (Scope::OF_A_RUN, &[]),
        "convert" => (Scope::OF_A_RUN, &[PICK, convert::EMIT_FLAGS]),
        "check" => (
            SOLVING,
            const { &[StageFlags::all_of(Validate::INFO.name), PICK] },
        ),
        "solve" => (
            SOLVING,
            const { &[StageFlags::all_of(GoOn::INFO.name), PICK] },
        ),
        "fix" => (
            SOLVING,
            const {
                &[
                    StageFlags {
                        except: &["reorder"],
                        ..StageFlags::all_of(Fix::INFO.name)
                    },
                    PICK,
                ]
            },
        ),
        "analyse" => (
            READING,
            const { &[StageFlags::all_of(Analyse::INFO.name), PICK] },
        ),
        "play" | "show" => (READING, &[PICK]),
        "describe" | "diff" | "init" => (READING, &[]),
        _ => (&[], &[]),
    }
}

/// The command line, with the flags and commands from the plugins in `registry`. Those take time to
/// build, so only the commands for which `is_wanted` holds get them.
pub(super) fn command_line(registry: &Registry, is_wanted: impl Fn(&str) -> bool) -> clap::Command {
    let games: Vec<_> = registry.games().iter().map(|game| game.info.name).collect();
    let mut whole = Cli::command().about(format!(
        "Check, solve and convert puzzle level packs: {}",
        games.join(", ")
    ));
    whole = whole.mut_subcommands(|mut command| {
        let name = command.get_name().to_owned();
        if !is_wanted(&name) && !command.get_all_aliases().any(&is_wanted) {
            return command;
        }
        let (scopes, stages) = borrowed_flags(&name);
        for flags in stages {
            command = stage_flags::add(command, flags, registry);
        }
        command = plugin_flags::add_shared(command, &registry.options(scopes));
        let examples = EXAMPLES
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, examples)| *examples);
        with_examples(
            super::help::shortened(command),
            &name,
            examples.unwrap_or_default(),
        )
    });
    whole = whole.subcommand(generate::command(registry, is_wanted(generate::NAME)));
    for command in registry.games().iter().flat_map(|game| game.commands) {
        if whole.find_subcommand(command.name).is_none() {
            whole = whole.subcommand(of_games::command(command.name, registry));
        }
    }
    super::help::grouped(whole)
}
