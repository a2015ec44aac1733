//! Check, solve and convert puzzle level packs.
//!
//! Run a [`Pipeline`] from its TOML:
//!
//! ```
//! use puzzlepipe::api::Status;
//!
//! let config = r#"
//!     [[stage]]
//!     type = "parse"
//!     inputs = ["fixtures/packs"]
//!
//!     [[stage]]
//!     type = "solve"
//! "#;
//! let registry = puzzlepipe::builtin();
//! let run = puzzlepipe::Pipeline::from_toml(config, ".", &registry)?.run()?;
//! let first = &run.packs[0].levels[0];
//! assert_eq!(first.outcome.as_ref().map(|outcome| outcome.status), Some(Status::Optimal));
//! # Ok::<(), puzzlepipe::Error>(())
//! ```
//!
//! Run it on text that you have in memory, and render a [`Report`]. Nothing is read from or written
//! to disk:
//!
//! ```
//! use puzzlepipe::{Files, Pipeline, Report, ReportForm};
//!
//! let config = r#"
//!     stage = [
//!         { type = "parse", inputs = ["pack.txt"] },
//!         { type = "solve" },
//!         { type = "verify" },
//!         { type = "emit", format = "json", output = "pack.json", solutions = "found" },
//!     ]
//! "#;
//! let registry = puzzlepipe::builtin();
//! let files = Files::new().with("pack.txt", "Too humble;a..a;5\n");
//! let run = Pipeline::from_toml(config, "", &registry)?.run_on(&files)?;
//! assert!(String::from_utf8_lossy(&run.files[0].bytes).contains(r#""solution":"#));
//!
//! let report = Report::new(&run, &registry);
//! assert!(report.passes());
//! assert!(report.render(ReportForm::Text).contains("warning[par-beatable]"));
//! # Ok::<(), puzzlepipe::Error>(())
//! ```
//!
//! Or add a [`api::Format`], [`api::Game`] or [`api::Stage`] of your own and hand over to [`main`],
//! which gives it the whole command line:
//!
//! ```
//! use puzzlepipe::api::{Context, Run, RunError, Stage, StageInfo};
//!
//! /// Puts every title in capitals.
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Shout {}
//!
//! impl Stage for Shout {
//!     const INFO: &'static StageInfo = &StageInfo::new("shout", "Put every title in capitals");
//!
//!     fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
//!         for level in run.packs.iter_mut().flat_map(|pack| &mut pack.levels) {
//!             level.title = level.title.as_deref().map(str::to_uppercase);
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let registry = puzzlepipe::builtin().with_stage::<Shout>();
//! assert!(registry.stage("shout").is_ok());
//! // In your `fn main`: puzzlepipe::main(registry)
//! ```

mod pipeline;
mod report;

// A browser has no files, processes or sockets.
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(not(target_family = "wasm"))]
mod exit;
#[cfg(all(feature = "serve", not(target_family = "wasm")))]
mod serve;
#[cfg(not(target_family = "wasm"))]
mod shutdown;

#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use pipeline::Pipeline;
pub use puzzlepipe_api as api;
pub use puzzlepipe_document as document;
pub use puzzlepipe_engine::report::Form as ReportForm;
pub use puzzlepipe_engine::{Error, Files, builtin};
pub use puzzlepipe_search as search;
pub use puzzlepipe_web::web_module;
pub use report::Report;
