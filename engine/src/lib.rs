//! The engine of puzzlepipe: it reads a config, runs its stages, judges what they found and renders
//! reports.
//!
//! It takes bytes and gives bytes. Files and other programs reach it only through a
//! [`Host`](puzzlepipe_api::Host), so the command line, the server and a unit test all run the same
//! code. Use it through the `puzzlepipe` crate: only what that exports is stable.

pub mod app;
pub mod baseline;
mod builtin;
pub mod choices;
pub mod config;
pub mod diff;
mod error;
mod files;
mod fingerprint;
pub mod fix;
pub mod outputs;
mod paths;
mod pipeline;
pub mod policy;
mod records;
pub mod report;

pub use builtin::{builtin, games_and_formats};
pub use error::Error;
pub use files::Files;
pub use pipeline::{Pipeline, Recipe};
pub use puzzlepipe_formats::{model_schema, serve_isolated};
