//! The `puzzlepipe` binary, as its users meet it.

// The tests' own paths are harmless.
#![allow(clippy::disallowed_methods)]

mod analysis;
mod baselines;
mod bounds;
mod config;
mod curate;
mod devices;
mod diagnostics;
mod diff;
mod docs;
#[cfg(unix)]
mod edits;
mod everyday;
mod exact_reading;
mod exec;
mod fix;
mod folders;
mod formats;
#[cfg(feature = "serve")]
mod front_ends;
mod games;
mod gate;
mod generate;
mod go_on;
mod guides;
mod harness;
mod help;
mod hidden;
mod init;
mod layouts;
mod library;
mod limits;
mod losses;
mod outputs;
#[cfg(unix)]
mod own_formats;
mod own_rules;
mod paths;
mod pictures;
#[cfg(unix)]
mod play;
mod projects;
mod reference;
mod reports;
mod revisions;
mod round_trips;
mod safety;
mod schemas;
mod screenshots;
#[cfg(feature = "serve")]
mod serve;
#[cfg(feature = "serve")]
mod server;
mod shapes;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod trust;
#[cfg(unix)]
mod watch;
mod write_back;
