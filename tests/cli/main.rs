//! The `puzzlepipe` binary, as its users meet it.

mod bounds;
mod config;
mod devices;
mod diagnostics;
mod docs;
#[cfg(unix)]
mod exec;
mod fix;
mod formats;
mod games;
mod gate;
mod guides;
mod harness;
mod help;
mod library;
mod outputs;
#[cfg(unix)]
mod own_formats;
mod projects;
mod reports;
mod round_trips;
mod safety;
mod schemas;
#[cfg(feature = "serve")]
mod serve;
mod shapes;
#[cfg(unix)]
mod signals;
