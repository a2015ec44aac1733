//! The commands, and the flags that they all take.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::commands::{assist, check, convert, fix, generate, info, merge, run, simulate, solve};

/// Check, solve and convert Vexed, Ball Sort and Voltorb Flip level packs
#[derive(Parser)]
#[command(name = "puzzlepipe", version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 no errors, 1 errors in the input, 2 could not run, 130 interrupted")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Threads in all [default: every core]
    #[arg(short, long, global = true, value_name = "N", display_order = 100)]
    pub jobs: Option<NonZeroUsize>,
    /// Trace stages and levels on standard error
    #[arg(short, long, global = true, action = clap::ArgAction::Count, display_order = 100)]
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
        display_order = 100
    )]
    pub color: clap::ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run the pipeline in a config
    Run(run::Args),
    /// Check packs and replay their stored solutions
    Check(check::Args),
    /// Find shortest solutions, or the best next flip
    Solve(solve::Args),
    /// Write a pack, or a folder of packs, in another format
    Convert(convert::Args),
    /// Mend broken solutions and unreachable pars in place
    Fix(fix::Args),
    /// Join the JSON reports of shards into one report
    Merge(merge::Args),
    /// Make a seeded pack of new levels
    #[command(subcommand)]
    Generate(generate::Kind),
    /// Get advice through a round of Voltorb Flip
    Assist(assist::Args),
    /// Play Voltorb Flip by an objective, and count wins and coins
    Simulate(simulate::Args),
    /// Serve the browser pages and the JSON routes
    #[cfg(feature = "serve")]
    Serve(crate::serve::Args),
    /// Write a starter config and sample packs
    Init {
        /// Where to write them
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// List the formats, games, stages and diagnostic codes
    List,
    /// Say what a diagnostic code means
    Explain {
        /// A code, such as par-unreachable
        code: String,
    },
    /// Print a JSON Schema
    Schema { of: info::SchemaOf },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Man { folder: PathBuf },
}
