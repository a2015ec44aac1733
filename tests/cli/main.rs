//! The `puzzlepipe` binary, as its users meet it.

mod config;
mod diagnostics;
mod docs;
#[cfg(unix)]
mod exec;
mod fix;
mod formats;
mod games;
mod gate;
mod harness;
mod reports;
mod round_trips;
mod safety;
#[cfg(feature = "serve")]
mod serve;
