//! The host of the command line: real files and real programs.
//!
//! A [`Disk`] remembers every file that a run has read. All writing goes through a [`Transaction`],
//! which asks it.

mod cache;
pub(crate) mod git;
mod host;
mod ledger;
mod lock;
mod memory;
mod paths;
mod process;
mod sightings;
mod staging;
pub(crate) mod stdout;
mod transaction;
mod walk;

pub(crate) use self::host::Disk;
pub(crate) use self::lock::FolderLocks;
pub(crate) use self::paths::{check_folder, check_writable, is_stream};
pub(crate) use self::process::serve_isolated;
pub(crate) use self::staging::abandon;
pub(crate) use self::transaction::Transaction;
