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
//!     inputs = ["fixtures/packs/vexed.ini"]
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
//! Or add a [`api::Format`], [`api::Game`] or [`api::Stage`] of your own and hand over to [`main`], which gives
//! it the whole command line:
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

mod baseline;
mod cli;
mod config;
mod error;
mod output;
mod pipeline;
mod report;
#[cfg(feature = "serve")]
mod serve;

pub use cli::main;
pub use error::Error;
pub use pipeline::Pipeline;
pub use puzzlepipe_api as api;
pub use puzzlepipe_search as search;

/// The formats, games and stages that come with puzzlepipe.
pub fn builtin() -> api::Registry {
    use {puzzlepipe_formats as formats, puzzlepipe_stages as stages};
    api::Registry::default()
        .with_game::<puzzlepipe_vexed::Board>()
        .with_game::<puzzlepipe_ballsort::Tubes>()
        .with_game::<puzzlepipe_voltorb::Round>()
        .with_format(formats::Palm)
        .with_format(formats::Android)
        .with_format(formats::Vxl)
        .with_format(formats::Pdb)
        .with_format(formats::BallSort)
        .with_format(formats::Voltorb)
        .with_format(formats::Model)
        .with_stage::<stages::Parse>()
        .with_stage::<stages::Validate>()
        .with_stage::<stages::PruneCheck>()
        .with_stage::<stages::Solve>()
        .with_stage::<stages::Verify>()
        .with_stage::<stages::Emit>()
        .with_stage::<stages::Select>()
        .with_stage::<stages::Sort>()
        .with_stage::<stages::Exec>()
}
