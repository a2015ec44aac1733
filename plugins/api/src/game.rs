//! The trait that a game implements.

use std::fmt::Debug;
use std::hash::Hash;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{
    Beat, Command, Diagnostic, Generator, Hidden, Meter, OptionValue, OptionValues, Options,
    Outcome, Part, Picture, PluginOption, Presentation, Route, Sample, Searches, Span,
};

/// A game's name and defaults.
#[derive(Debug)]
pub struct GameInfo {
    /// The name in configs and in the JSON model.
    pub name: &'static str,
    /// One line for `list`.
    pub about: &'static str,

    /// Whether a solution is a list of moves whose length is a par.
    pub has_par: bool,
    /// The budget for a level when the user names none.
    pub default_states: u64,
    /// The version of the solver. Raise it whenever the solver's answers change, to invalidate
    /// cached ones.
    pub solver_version: u32,
}

impl GameInfo {
    /// The defaults for a game of moves and pars.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,

            has_par: true,
            default_states: 5_000_000,
            solver_version: 1,
        }
    }
}

/// What the user asks of a solver. A game gets its own options from here through
/// [`OptionValues`](crate::OptionValues).
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Request<'a> {
    /// A solution that has been replayed, and its length: a first upper bound.
    pub known: Option<(&'a str, u32)>,
    /// The stated par. It may be wrong, so it can guide a search but proves nothing.
    pub par: Option<u32>,
    /// In an audit, the par. The search may end once it has a shorter solution, with no proof that
    /// it is the shortest.
    pub to_beat: Option<u32>,
    /// Whether any solution is enough, however long it is.
    pub takes_any: bool,
    /// Whether a proof that there is no solution should also say what would help.
    pub wants_remedy: bool,
    values: Option<&'a Options>,
}

impl<'a> Request<'a> {
    /// A request with these values for the game's options.
    pub fn new(values: &'a Options) -> Self {
        Self {
            values: Some(values),
            ..Self::default()
        }
    }
}

impl OptionValues for Request<'_> {
    fn given(&self, name: &str) -> Option<OptionValue> {
        self.values?.given(name)
    }
}

/// Why the JSON of a puzzle can't be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The JSON has the wrong shape.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// The JSON has the right shape, but the game rejects it with this diagnostic.
    #[error("{}", .0.message)]
    Refused(Diagnostic),
}

impl PuzzleError {
    /// Deserialises `json` as a `W`, and converts that to a position with `make`.
    pub fn convert<W: DeserializeOwned, G>(
        json: &str,
        make: impl FnOnce(W) -> Result<G, Diagnostic>,
    ) -> Result<G, Self> {
        make(serde_json::from_str(json)?).map_err(Self::Refused)
    }
}

/// A game, implemented on the type of its positions.
///
/// `parse_moves`, `play` and `is_won` are the plain rules. Every solution is replayed by them
/// before it is reported, so they should share no code with `solve`.
///
/// # Example
///
/// A pile from which a move takes one or two stones. The default solver needs only the rules.
///
/// ```
/// use puzzlepipe_api::*;
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Pile(u32);
///
/// impl Game for Pile {
///     type Move = u32;
///     const INFO: &'static GameInfo = &GameInfo::new("pile", "Take all stones");
///
///     fn legal_moves(&self) -> Vec<u32> {
///         (1..=self.0.min(2)).collect()
///     }
///     fn parse_moves(&self, text: &str) -> Result<Vec<(u32, Span)>, Diagnostic> {
///         let step = |(at, digit): (usize, char)| match digit.to_digit(10) {
///             Some(stones @ 1..=2) => Ok((stones, Span::new(at..at + 1))),
///             _ => Err(codes::SYNTAX.says("a move is 1 or 2")),
///         };
///         text.char_indices().map(step).collect()
///     }
///     fn play(&mut self, stones: &u32) -> Result<(), String> {
///         self.0 = self.0.checked_sub(*stones).ok_or("takes too many")?;
///         Ok(())
///     }
///     fn is_won(&self) -> bool {
///         self.0 == 0
///     }
///     fn describe(&self, stones: &u32) -> String {
///         stones.to_string()
///     }
///     fn draw(&self, _: Option<&u32>) -> Picture {
///         Picture { rows: vec![vec![Cell::label(self.0)]] }
///     }
/// }
///
/// let outcome = Pile(5).solve(&Request::default(), &mut Meter::new(&Budget::states(100)));
/// assert_eq!((outcome.status, outcome.length), (Status::Optimal, Some(3)));
/// ```
pub trait Game:
    Clone + Debug + Eq + Hash + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    /// One move.
    type Move;

    /// The game's name and defaults.
    const INFO: &'static GameInfo;

    /// The game's options, each of [`Scope::Playing`](crate::Scope::Playing) or
    /// [`Scope::Solving`](crate::Scope::Solving).
    const OPTIONS: &'static [PluginOption] = &[];

    /// Words that suggest different rules when they appear in the name of an unknown key. Some
    /// words, such as `locked`, already count for every game.
    const RULE_WORDS: &'static [&'static str] = &[];

    /// The separator between the moves of a solution.
    const BETWEEN_MOVES: &'static str = "";

    /// The pack that `init` writes.
    const SAMPLE: Option<Sample> = None;

    /// What `generate` runs.
    const GENERATOR: Option<Generator> = None;

    /// The commands that the game adds.
    const COMMANDS: &'static [Command] = &[];

    /// The routes that `serve` offers for the game.
    const ROUTES: &'static [Route] = &[];

    /// Reads a position from the JSON model. A game overrides this to give a code other than
    /// `syntax`.
    fn from_json(json: &str) -> Result<Self, PuzzleError> {
        Ok(serde_json::from_str(json)?)
    }

    /// Why the position can't be played at all. If this returns an error, only `draw` is called
    /// afterwards.
    fn fault(&self) -> Option<Diagnostic> {
        None
    }

    /// Warnings about a starting position that is playable but odd.
    fn validate(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Proves the position dead without search.
    fn prune(&self) -> Option<Outcome> {
        None
    }

    /// Searches for a solution or advice, within the budget on `meter`. The default is breadth-first
    /// search over [`Game::legal_moves`].
    fn solve(&self, _request: &Request, meter: &mut Meter) -> Outcome {
        crate::plain_search::solve(self, meter)
    }

    /// The single edits that a designer could try on a level with no solution. Each is a
    /// description and the edited level.
    fn edits(&self) -> Vec<(String, Self)> {
        Vec::new()
    }

    /// Every move that `play` would take from here. By default none are listed.
    fn legal_moves(&self) -> Vec<Self::Move> {
        Vec::new()
    }

    /// The parts that `analyse` removes one at a time, to find those that no shortest solution
    /// needs. By default there are none.
    fn parts(&self) -> Vec<Part<Self>> {
        Vec::new()
    }

    /// Writes a move in the notation that `parse_moves` reads. The default is [`Game::describe`].
    fn write_move(&self, step: &Self::Move) -> String {
        self.describe(step)
    }

    /// Reads a solution. All spans, including that of an error, count from the start of `text`.
    fn parse_moves(&self, text: &str) -> Result<Vec<(Self::Move, Span)>, Diagnostic>;

    /// Makes a move, or says why it can't be made and changes nothing.
    fn play(&mut self, step: &Self::Move) -> Result<(), String>;

    /// Whether the level is finished.
    fn is_won(&self) -> bool;

    /// A move from this position, in words.
    fn describe(&self, step: &Self::Move) -> String;

    /// The position, with the piece that `next` moves marked.
    fn draw(&self, next: Option<&Self::Move>) -> Picture;

    /// The steps by which a legal move changes the drawing, for the web pages to animate. By
    /// default the pages show only the result.
    fn beats(&self, _step: &Self::Move) -> Vec<Beat> {
        Vec::new()
    }

    /// Applies `option`, which is of [`Scope::Playing`](crate::Scope::Playing) and has a value in
    /// `values`. Returns `None` if the position states a different value itself, and keeps it.
    fn under(&self, _option: &PluginOption, _values: &Options) -> Option<Self> {
        Some(self.clone())
    }

    /// `Some(self)` for a game that implements [`Hidden`].
    fn hidden(&self) -> Option<&dyn Hidden<Self>> {
        None
    }

    /// `Some(self)` for a game that implements [`Searches`].
    fn searches(&self) -> Option<&dyn Searches> {
        None
    }

    /// `Some(self)` for a game that implements [`Presentation`].
    fn presentation(&self) -> Option<&dyn Presentation> {
        None
    }

    /// One form for all positions that differ only in how they are written down.
    fn normalized(&self) -> Self {
        self.clone()
    }

    /// One form for all positions that are mirror images or recolourings of each other.
    fn canonical(&self) -> Self {
        self.normalized()
    }

    /// A cheap hash that is equal for all positions with the same [`Game::canonical`] form. The
    /// search for duplicates computes that form only for levels that share this hash.
    fn invariant(&self) -> u64 {
        0
    }
}
