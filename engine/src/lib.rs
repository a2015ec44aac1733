//! The engine of puzzlepipe: it reads a config, runs its stages, judges what they found and renders
//! reports.
//!
//! The engine does no I/O. It reaches files and other programs only through a
//! [`Host`](puzzlepipe_api::Host), so the command line, the server and unit tests all run the same
//! code. Start reading at [`Job`] and [`run`]. Use the engine through the `puzzlepipe` crate, since
//! only what that crate exports is stable.

mod baseline;
mod builtin;
pub mod config;
pub mod describe;
pub mod diff;
mod error;
mod files;
mod fingerprint;
pub mod job;
pub mod options;
pub mod outputs;
mod paths;
mod records;
pub mod report;
mod versioned;

pub use builtin::{builtin, without_config};
pub use error::Error;
pub use files::{Files, Sandbox};
pub use job::{Job, run};
pub use puzzlepipe_formats::model_schema;
pub use puzzlepipe_jinja::serve_isolated;
