//! Optional additions to a game: a sample, a generator, commands and routes.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::{
    Budget, Context, Level, MemoryPool, Meter, OptionError, Options, Pack, Picture, PluginOption,
    Puzzle, RunError, Source,
};

/// A small pack that `init` writes for the user to try commands on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The sample's file name.
    pub name: &'static str,
    /// The sample's text, in any registered format.
    pub text: &'static str,
}

impl Sample {
    /// A sample with this file name and text.
    pub const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, text }
    }
}

/// Which candidates `generate` keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Every candidate, without a search, unless the user asks for a range of lengths.
    All,
    /// Levels that have a solution, which is written with them.
    Solvable,
    /// Levels whose shortest solution is proved.
    Proved,
}

/// Makes the candidate for a seed and a stream. Returns `None` if this attempt failed.
type Candidates = Box<dyn Fn(u64, u64) -> Option<Level> + Sync>;

/// An endless supply of candidate levels.
#[non_exhaustive]
pub struct Supply {
    /// The format that the levels are written in, unless the user names another.
    pub format: &'static str,
    /// Which candidates are kept.
    pub keep: Keep,
    /// Makes a candidate. The same seed and stream must give the same candidate on every platform,
    /// so pass both to `search::Rng::new`.
    pub candidate: Candidates,
    /// If set, each candidate is only a draft, which the designer changes until it meets the user's
    /// limits.
    pub designer: Option<Box<dyn Designer>>,
}

/// The changes that `generate` tries when it hill-climbs from a draft towards a length, a
/// difficulty or a small number of solutions.
///
/// # Example
///
/// `generate` makes the neighbours of a puzzle in this way, and keeps the one nearest to its goal.
///
/// ```
/// use puzzlepipe_api::{Designer, Puzzle};
///
/// fn neighbours(designer: &dyn Designer, puzzle: &Puzzle, seed: u64) -> Vec<Puzzle> {
///     (0..20).filter_map(|stream| designer.varied(puzzle, seed, stream)).collect()
/// }
/// ```
pub trait Designer: Sync {
    /// The solution lengths to aim for if the user names none.
    fn usual_lengths(&self) -> RangeInclusive<u32>;

    /// `puzzle` with one small change, chosen by `seed` and `stream`. Returns `None` if the chosen
    /// change does not fit.
    fn varied(&self, puzzle: &Puzzle, seed: u64, stream: u64) -> Option<Puzzle>;

    /// Simpler versions of `puzzle`, whose shortest solution is `solution`. `generate` repeatedly
    /// takes the first version that is as good as the original, so the simplification must
    /// terminate.
    fn tidied(&self, puzzle: &Puzzle, solution: &str) -> Vec<Puzzle>;

    /// A supply of levels that keep the frame of the user's `sketch`.
    fn around(&self, sketch: &Puzzle) -> Result<Supply, OptionError>;
}

impl Supply {
    /// A supply whose candidates come from `candidate`, which is given a seed and a stream.
    pub fn new(
        format: &'static str,
        keep: Keep,
        candidate: impl Fn(u64, u64) -> Option<Level> + Sync + 'static,
    ) -> Self {
        Self {
            format,
            keep,
            candidate: Box::new(candidate),
            designer: None,
        }
    }

    /// Makes the candidates of this supply drafts for `designer`.
    pub fn designed_by(self, designer: impl Designer + 'static) -> Self {
        Self {
            designer: Some(Box::new(designer)),
            ..self
        }
    }
}

/// Turns the values of a generator's options into supplies. `--count` levels are taken from each
/// supply, unless the supplies are the steps of a curve.
type Supplies = fn(&Options) -> Result<Vec<Supply>, OptionError>;

/// A game's level generator, which `generate GAME` runs. The stage handles the count, the seed, the
/// search for solutions and the writing.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Generator {
    /// One line of help.
    pub about: &'static str,
    /// The flags that it adds.
    pub options: &'static [PluginOption],
    /// Makes the supplies from the values of the flags.
    pub supplies: Supplies,
    /// For `--help`: the flags of some typical calls.
    pub examples: &'static [&'static str],
    /// Whether several supplies are the steps of one rising curve, which share `--count`.
    pub makes_curves: bool,
    /// Whether the generator can start from a sketch, for `--from-board`.
    pub takes_sketch: bool,
}

impl Generator {
    /// A generator with no examples.
    pub const fn new(
        about: &'static str,
        options: &'static [PluginOption],
        supplies: Supplies,
    ) -> Self {
        Self {
            about,
            options,
            supplies,
            examples: &[],
            makes_curves: false,
            takes_sketch: false,
        }
    }

    /// Makes several supplies the steps of one rising curve.
    pub const fn making_curves(self) -> Self {
        Self {
            makes_curves: true,
            ..self
        }
    }

    /// Sets [`Generator::takes_sketch`].
    pub const fn taking_sketches(self) -> Self {
        Self {
            takes_sketch: true,
            ..self
        }
    }

    /// Sets the examples for `--help`.
    pub const fn with_examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }
}

/// The terminal and the readers, as a game's command sees them.
///
/// # Example
///
/// A [`Command`] that repeats its input.
///
/// ```
/// use puzzlepipe_api::{Call, Command, RunError};
///
/// fn echo(call: &Call) -> Result<(), RunError> {
///     while let Some(line) = call.console.read_line("> ")? {
///         call.console.print(&format!("{line}\n"))?;
///     }
///     Ok(())
/// }
///
/// const ECHO: Command = Command::new("echo", "Repeat each line", &[], echo);
/// ```
pub trait Console: Sync {
    /// Prints `text` unchanged.
    fn print(&self, text: &str) -> Result<(), RunError>;

    /// Reads the next line of input, or `None` at its end. `prompt` is shown only on a terminal.
    fn read_line(&self, prompt: &str) -> Result<Option<String>, RunError>;

    /// The lines of a picture, in colour where that can be shown.
    fn draw(&self, picture: &Picture) -> String;

    /// Reads a source of any format.
    fn read(&self, source: Source) -> Pack;

    /// Reads files, folders and globs, and verifies their solutions. If they have errors, reports
    /// those and returns `None`, and the command exits with code 1.
    fn read_verified(&self, paths: Vec<PathBuf>) -> Result<Option<Vec<Pack>>, RunError>;
}

/// One call of a [`Command`].
#[non_exhaustive]
pub struct Call<'a> {
    /// The positional arguments.
    pub operands: Vec<PathBuf>,
    /// The values of the command's options.
    pub options: Options,
    /// The context of the run. Its settings hold the budget flags.
    pub context: Context<'a>,
    /// The terminal.
    pub console: &'a dyn Console,
    memory: MemoryPool,
}

impl<'a> Call<'a> {
    /// A call whose searches share `memory`.
    pub fn new(
        operands: Vec<PathBuf>,
        options: Options,
        context: Context<'a>,
        console: &'a dyn Console,
        memory: MemoryPool,
    ) -> Self {
        Self {
            operands,
            options,
            context,
            console,
            memory,
        }
    }

    /// The budget for one search: from the flags, or else `default_states`.
    pub fn budget(&self, default_states: u64) -> Budget {
        let time = self.context.settings.time_limit;
        let states = self
            .context
            .settings
            .max_states
            .or(time.is_none().then_some(default_states));
        Budget {
            states,
            time,
            memory: self.memory.clone(),
        }
    }
}

/// A command that a game adds. It also gets `--max-states`, `--time-limit` and `--memory`.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Command {
    /// The command's name. A built-in command of the same name takes precedence.
    pub name: &'static str,
    /// One line of help.
    pub about: &'static str,
    /// The flags that it adds.
    pub options: &'static [PluginOption],
    /// The name and the help of the positional arguments, if the command takes any.
    pub operands: Option<(&'static str, &'static str)>,
    /// For `--help`: the arguments of some typical calls.
    pub examples: &'static [&'static str],
    /// Whether another game's command of this name runs unless this game is asked for.
    pub is_alternative: bool,
    /// The function that runs the command.
    pub run: fn(&Call) -> Result<(), RunError>,
}

impl Command {
    /// A command with no operands and no examples.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        options: &'static [PluginOption],
        run: fn(&Call) -> Result<(), RunError>,
    ) -> Self {
        Self {
            name,
            about,
            options,
            operands: None,
            examples: &[],
            is_alternative: false,
            run,
        }
    }

    /// Lets the command share its name with another game's command. This one then runs under
    /// `--game`, for a file of its game, or for a flag that only it has.
    pub const fn as_alternative(self) -> Self {
        Self {
            is_alternative: true,
            ..self
        }
    }

    /// Lets the command take any number of positional arguments.
    pub const fn with_operands(self, name: &'static str, help: &'static str) -> Self {
        Self {
            operands: Some((name, help)),
            ..self
        }
    }

    /// Sets the examples for `--help`.
    pub const fn with_examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }
}

/// Turns the body of a request into the JSON of the reply. An error is sent with status 400.
type Answer = fn(&[u8], &mut Meter) -> Result<String, Box<dyn std::error::Error>>;

/// An HTTP route that `serve` offers for a game. A path that is already in use is not served.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Route {
    /// A search, for `POST`, within the server's limits.
    Search {
        /// The path, such as `/api/my-game`.
        path: &'static str,
        /// The function that makes the reply.
        answer: Answer,
    },
}
