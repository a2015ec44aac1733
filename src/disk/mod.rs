//! The host of the command line: real files and real programs.
//!
//! A [`Disk`] remembers every file that a run has read. All writing goes through a [`Transaction`],
//! which checks that record first.

mod cache;
pub(crate) mod git;
mod host;
mod ledger;
mod links;
mod locks;
mod memory;
mod paths;
mod process;
mod revision;
mod sightings;
mod staging;
pub(crate) mod stdout;
mod transaction;
mod trust;
mod walk;

pub(crate) use self::host::Disk;
pub(crate) use self::links::Boundary;
pub(crate) use self::paths::{is_stream, resolve};
#[cfg(feature = "serve")]
pub(crate) use self::process::run_isolated;
pub(crate) use self::process::serve_isolated;
pub(crate) use self::revision::Revision;
pub(crate) use self::staging::abandon;
pub(crate) use self::transaction::Transaction;
pub(crate) use self::trust::{Distrust, Purpose};
