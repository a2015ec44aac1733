//! The trait that a pipeline stage implements, and what it runs on.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::pending::Destination;
use crate::{
    Host, Need, OptionError, Options, Pack, Product, Registry, Run, RunError, Scope, Source,
};

/// A stage's name and description.
#[derive(Debug)]
pub struct StageInfo {
    /// The value of `type` in a config.
    pub name: &'static str,
    /// Other names for the stage.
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
    /// The number of this shard, from 1.
    pub index: u32,
    /// The number of shards.
    pub count: u32,
}

/// Something for `parse` to read.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file, a folder or a glob, from the working folder.
    Path(PathBuf),
    /// A file that is in memory already.
    Source(Arc<Source>),
}

/// Choices for a whole run. Each overrides the stage option of the same name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The folder that relative paths in stage options start from.
    pub base: PathBuf,
    /// The inputs, which replace those in the config.
    pub inputs: Vec<Input>,
    /// How each `parse` stage of the config reads its inputs. A file that is named on the command
    /// line is read like the first stage that covers it.
    pub readings: Vec<ParseSettings>,
    /// The most levels that may be read.
    pub max_levels_read: Option<usize>,
    /// The most states for each level.
    pub max_states: Option<u64>,
    /// The time limit for each level.
    pub time_limit: Option<Duration>,

    /// The memory cap for the whole run, in bytes.
    pub memory: Option<u64>,
    /// The values for the options of games and formats.
    pub options: Options,
    /// Where results are kept between runs.
    pub cache: Option<PathBuf>,
    /// The share of the levels to work on.
    pub shard: Option<Shard>,
    /// The codes that are turned off, which a stage need not look for.
    pub muted: Vec<String>,
    /// Whether to overwrite a pack even if data is lost.
    pub force: bool,
}

/// How one `parse` stage of a config reads its inputs.
#[derive(Clone, Debug, Default)]
pub struct ParseSettings {
    /// Files, folders and globs. `None` covers every file.
    pub inputs: Option<Vec<PathBuf>>,
    /// The format, where it should not be detected.
    pub format: Option<String>,
    /// The reading options and the rule.
    pub options: Options,
}

/// Receives the progress of long work.
///
/// # Example
///
/// Methods may be called from several threads at once.
///
/// ```
/// struct Log;
///
/// impl puzzlepipe_api::Progress for Log {
///     fn advance(&self, level: &str) {
///         eprintln!("finished {level}");
///     }
/// }
/// ```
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
    /// The access to files and other programs.
    pub host: &'a dyn Host,
}

impl<'a> Context<'a> {
    /// Creates a context that shows no progress.
    pub fn new(registry: &'a Registry, settings: &'a Settings, host: &'a dyn Host) -> Self {
        Self {
            registry,
            settings,
            progress: &(),
            host,
        }
    }

    /// Whether the user has stopped the run.
    pub fn is_interrupted(self) -> bool {
        self.host.cancel().is_interrupted()
    }

    /// Runs `work` on the host's threads.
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
}

/// A step of a pipeline, implemented on the type of its options.
///
/// The type's fields are the only declaration of those options. The config keys, the schema, the
/// command-line flags and the controls of the app are all generated from the fields and their doc
/// comments.
///
/// # Example
///
/// With this stage in the registry, a config can say `{ type = "prefix", text = "Easy: " }`.
///
/// ```
/// use puzzlepipe_api::{Context, Registry, Run, RunError, Stage, StageInfo};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// #[serde(deny_unknown_fields)]
/// struct Prefix {
///     /// The text to put before each title.
///     text: String,
/// }
///
/// impl Stage for Prefix {
///     const INFO: &'static StageInfo = &StageInfo::new("prefix", "Put a text before each title");
///
///     fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
///         for level in run.packs.iter_mut().flat_map(|pack| &mut pack.levels) {
///             level.title.get_or_insert_default().insert_str(0, &self.text);
///         }
///         Ok(())
///     }
/// }
///
/// assert!(Registry::default().with_stage::<Prefix>().stage("prefix").is_ok());
/// ```
pub trait Stage: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The stage's name and description.
    const INFO: &'static StageInfo;

    /// What the stage adds to a run, which later stages can require.
    const PROVIDES: &'static [Product] = &[];

    /// The options of games and formats that are keys of this stage too. It collects them in a
    /// field `#[serde(flatten)] options: Options`.
    const TAKES: &'static [Scope] = &[];

    /// Whether the stage takes no longer than reading does. After an input has failed, only such
    /// stages still run.
    const IS_QUICK: bool = false;

    /// What the stage requires of the stages before it, besides levels.
    fn needs(&self, _context: Context) -> Vec<Need> {
        Vec::new()
    }

    /// Checks the options before any input is read.
    fn check(&self, _context: Context) -> Result<(), OptionError> {
        Ok(())
    }

    /// Checks the packs before the first slow stage runs, and fails if this stage is certain to
    /// fail.
    fn check_packs(&self, _packs: &[Pack], _context: Context) -> Result<(), RunError> {
        Ok(())
    }

    /// Where the stage writes its files, so that conflicts are found before the run starts.
    #[doc(hidden)]
    fn destination(&self, _context: Context) -> Option<Destination> {
        None
    }

    /// Runs the stage.
    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError>;
}

/// A [`Stage`] of any type.
///
/// # Example
///
/// Every [`Stage`] implements this trait, so a pipeline can keep stages of several types in one list.
///
/// ```
/// use puzzlepipe_api::{AnyStage, Context, Run, RunError};
///
/// fn run_all(stages: &[Box<dyn AnyStage>], run: &mut Run, context: Context) -> Result<(), RunError> {
///     stages.iter().try_for_each(|stage| stage.run_on(run, context))
/// }
/// ```
pub trait AnyStage: Send + Sync {
    /// See [`Stage::INFO`].
    fn info(&self) -> &'static StageInfo;
    /// See [`Stage::check`].
    fn check_options(&self, context: Context) -> Result<(), OptionError>;
    /// See [`Stage::check_packs`].
    fn check_ahead(&self, packs: &[Pack], context: Context) -> Result<(), RunError>;
    /// See [`Stage::run`].
    fn run_on(&self, run: &mut Run, context: Context) -> Result<(), RunError>;
    /// See [`Stage::PROVIDES`].
    fn provides(&self) -> &'static [Product];
    /// See [`Stage::needs`].
    fn needs_before(&self, context: Context) -> Vec<Need>;
    /// See [`Stage::IS_QUICK`].
    fn is_quick(&self) -> bool;
    /// Where the stage writes its files, so that conflicts are found before the run starts.
    #[doc(hidden)]
    fn writes_to(&self, context: Context) -> Option<Destination>;
}

impl<S: Stage> AnyStage for S {
    fn info(&self) -> &'static StageInfo {
        S::INFO
    }

    fn check_options(&self, context: Context) -> Result<(), OptionError> {
        self.check(context)
    }

    fn check_ahead(&self, packs: &[Pack], context: Context) -> Result<(), RunError> {
        self.check_packs(packs, context)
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
