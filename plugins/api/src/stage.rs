//! The trait that a pipeline stage implements, and what it runs on.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::emitted::{Destination, Origin};
use crate::{
    Code, Host, MemoryPool, Need, OptionError, Options, Pack, Product, Registry, RunError, Scope,
    Source, released,
};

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
        Self {
            name,
            aliases: &[],
            about,
        }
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
    /// The option `rule`, under its released name. See [`Settings::options`].
    pub rule: Option<String>,
    /// Likewise `strategy`.
    pub strategy: Option<String>,
    /// Likewise `objective`.
    pub objective: Option<String>,
    /// Where results are kept between runs.
    pub cache: Option<PathBuf>,
    /// The share of the levels to work on.
    pub shard: Option<Shard>,
    /// Write over a pack even if something in it is lost by that.
    pub force: bool,
    /// Refuse to run external programs.
    pub no_exec: bool,
    pub(crate) values: Options,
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
    /// The way to files and other programs.
    pub host: &'a dyn Host,
}

impl<'a> Context<'a> {
    /// Bundles the three, with the registry's own host.
    pub fn new(registry: &'a Registry, settings: &'a Settings, progress: &'a dyn Progress) -> Self {
        Self {
            registry,
            settings,
            progress,
            host: registry.host(),
        }
    }

    /// Does `work` with the host's threads.
    pub fn with_threads(
        self,
        work: impl FnOnce() -> Result<(), RunError> + Send,
    ) -> Result<(), RunError> {
        let mut work = Some(work);
        let mut result = Err(RunError::Usage(
            "the threads could not be started".to_owned(),
        ));
        self.host.with_threads(&mut || {
            if let Some(work) = work.take() {
                result = work();
            }
        });
        result
    }

    /// The same on another host.
    pub fn on(self, host: &'a dyn Host) -> Self {
        Self { host, ..self }
    }
}

/// A file to write once every stage has succeeded, unless the pack that it comes from has an error.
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
    /// Inputs that could not be opened. The run then writes no pack, and exits 2.
    pub failures: Vec<RunError>,
    /// Lines for standard error that are about the run, not the packs.
    pub remarks: Vec<String>,
    /// Like `remarks`, but shown even under `--quiet`.
    pub warnings: Vec<String>,
    /// The files that were passed over though they have something of a pack, such as its extension.
    pub passed_over: Vec<PathBuf>,
    /// The codes that the stages have looked for in every level. A baseline's entry under such a code
    /// is stale if it excuses nothing.
    pub checked_codes: Vec<&'static Code>,
    /// The memory that is left for packs, their outcomes and their files.
    #[doc(hidden)]
    pub memory: MemoryPool,
    /// How each file of `emit` was made, also those that could not be.
    #[doc(hidden)]
    pub origins: HashMap<PathBuf, Origin>,
}

/// A step of a pipeline, implemented on the type of its options.
pub trait Stage: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// Its name and place.
    const INFO: &'static StageInfo;

    /// What it adds to a run, for later stages to need.
    const PROVIDES: &'static [Product] = released::products_of(Self::INFO.name);

    /// The options of games and formats that are keys of this stage too. It collects them in a
    /// field `#[serde(flatten)] options: Options`.
    const TAKES: &'static [Scope] = &[];

    /// Whether it takes no longer than reading does. Once an input has failed, only such stages are
    /// still run.
    const IS_QUICK: bool = false;

    /// What it needs of the stages before it, besides levels.
    fn needs(&self, _context: Context) -> Vec<Need> {
        Vec::new()
    }

    /// Checks the options before any input is read. `earlier` names the stages before this one, but
    /// [`Stage::needs`] is the way to ask something of them.
    fn check(&self, _earlier: &[&str], _context: Context) -> Result<(), OptionError> {
        Ok(())
    }

    /// Where its files go.
    #[doc(hidden)]
    fn destination(&self, _context: Context) -> Option<Destination> {
        None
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
    /// See [`Stage::PROVIDES`].
    fn provides(&self) -> &'static [Product] {
        released::products_of(self.info().name)
    }
    /// See [`Stage::needs`].
    fn needs_before(&self, _context: Context) -> Vec<Need> {
        Vec::new()
    }
    /// See [`Stage::IS_QUICK`].
    fn is_quick(&self) -> bool {
        false
    }
    /// Where its files go.
    #[doc(hidden)]
    fn writes_to(&self, _context: Context) -> Option<Destination> {
        None
    }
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

    fn provides(&self) -> &'static [Product] {
        S::PROVIDES
    }

    fn needs_before(&self, context: Context) -> Vec<Need> {
        self.needs(context)
    }

    fn is_quick(&self) -> bool {
        S::IS_QUICK
    }

    fn writes_to(&self, context: Context) -> Option<Destination> {
        self.destination(context)
    }
}
