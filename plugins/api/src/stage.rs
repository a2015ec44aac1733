//! The trait that a pipeline stage implements, and what it runs on.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Pack, Registry, Source};

/// What a stage says about itself.
#[derive(Debug)]
pub struct StageInfo {
    /// The value of `type` in a config.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// One line for `list`.
    pub about: &'static str,
}

impl StageInfo {
    /// A stage with one name.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, aliases: &[], about }
    }
}

/// An option that has the right type but can't be used.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct OptionError {
    /// The key to point at.
    pub key: &'static str,
    /// The cause.
    pub message: String,
}

impl OptionError {
    /// An error at `key`.
    pub fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self { key, message: message.into() }
    }
}

/// Why a run can't go on. Faults in the input are diagnostics instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A path can't be read or written.
    #[error("can't {action} {}: {source}", path.display())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The path.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// What was asked for can't be done.
    #[error("{0}")]
    Usage(String),
    /// An external program or a game's solver misbehaved.
    #[error("plugin `{name}` {problem}")]
    Plugin {
        /// The program or game.
        name: String,
        /// What it did.
        problem: String,
    },
}

impl RunError {
    /// Turns an error from reading `path` into this type.
    pub fn reading(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { action: "read", path: path.into(), source }
    }

    /// Turns an error from writing `path` into this type.
    pub fn writing(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { action: "write", path: path.into(), source }
    }
}

/// One of several runs that share the levels between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// Which one, from 1.
    pub index: u32,
    /// How many there are.
    pub count: u32,
}

/// Choices for a whole run. Each overrides the stage option of the same name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The folder that relative paths in stage options start from.
    pub base: PathBuf,
    /// States for each level.
    pub max_states: Option<u64>,
    /// Time for each level.
    pub time_limit: Option<Duration>,
    /// When every search must have ended.
    pub deadline: Option<Instant>,
    /// Bytes for the whole run.
    pub memory: Option<u64>,
    /// The rule for levels that name none.
    pub rule: Option<String>,
    /// How to search.
    pub strategy: Option<String>,
    /// What advice should aim for.
    pub objective: Option<String>,
    /// Where results are kept between runs.
    pub cache: Option<PathBuf>,
    /// The share of the levels to work on.
    pub shard: Option<Shard>,
    /// Refuse to run external programs.
    pub no_exec: bool,
}

/// Hears how long work is going.
pub trait Progress: Sync {
    /// A stage starts on this many levels.
    fn begin(&self, _stage: &str, _levels: usize) {}
    /// The bounds on a level's shortest solution have moved.
    fn bounds(&self, _level: &str, _lower: u32, _upper: Option<u32>) {}
    /// A level is done.
    fn advance(&self, _level: &str) {}
    /// The stage is done.
    fn end(&self) {}
}

/// Shows nothing.
impl Progress for () {}

/// What a stage may look at.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Context<'a> {
    /// Every format, game and stage.
    pub registry: &'a Registry,
    /// The run's settings.
    pub settings: &'a Settings,
    /// Where to report progress.
    pub progress: &'a dyn Progress,
}

impl<'a> Context<'a> {
    /// Bundles the three.
    pub fn new(registry: &'a Registry, settings: &'a Settings, progress: &'a dyn Progress) -> Self {
        Self { registry, settings, progress }
    }
}

/// A file to write once every stage has succeeded.
#[derive(Debug)]
pub struct PendingFile {
    /// Where; `-` for standard output.
    pub path: PathBuf,
    /// What.
    pub bytes: Vec<u8>,
    /// The input that it was made from.
    pub from: Arc<Source>,
}

/// What the stages of a pipeline pass along.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// The packs, in the order of the inputs.
    pub packs: Vec<Pack>,
    /// The files to write.
    pub files: Vec<PendingFile>,
    /// Inputs that could not be opened. The run goes on, writes nothing, and exits 2.
    pub failures: Vec<RunError>,
    /// Lines for standard error that are about the run, not the packs.
    pub remarks: Vec<String>,
}

/// A step of a pipeline, implemented on the type of its options.
pub trait Stage: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// Its name and place.
    const INFO: &'static StageInfo;

    /// Checks the options before any input is read. `earlier` names the stages before this one.
    fn check(&self, _earlier: &[&str], _context: Context) -> Result<(), OptionError> {
        Ok(())
    }

    /// Does its work.
    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError>;
}

/// A [`Stage`] of any type.
pub trait AnyStage: Send + Sync {
    /// See [`Stage::INFO`].
    fn info(&self) -> &'static StageInfo;
    /// See [`Stage::check`].
    fn check_options(&self, earlier: &[&str], context: Context) -> Result<(), OptionError>;
    /// See [`Stage::run`].
    fn run_on(&self, run: &mut Run, context: Context) -> Result<(), RunError>;
}

impl<S: Stage> AnyStage for S {
    fn info(&self) -> &'static StageInfo {
        S::INFO
    }

    fn check_options(&self, earlier: &[&str], context: Context) -> Result<(), OptionError> {
        self.check(earlier, context)
    }

    fn run_on(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        self.run(run, context)
    }
}
