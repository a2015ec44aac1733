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

/// What a game says about itself.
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
    /// Raise it whenever the solver's answers change, to outdate cached ones.
    pub solver_version: u32,
}

impl GameInfo {
    /// A game of moves and pars.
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

/// What the user asks of a solver. A game reads its options from it by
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
    /// Whether any solution answers the question, however long it is.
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

/// Why the JSON of a puzzle gives no position.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// It has another shape.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// It has the right shape, and the game refuses it with this diagnostic's code.
    #[error("{}", .0.message)]
    Refused(Diagnostic),
}

impl PuzzleError {
    /// Reads `json` as a `W`, and makes a position of that.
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
pub trait Game:
    Clone + Debug + Eq + Hash + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    /// One move.
    type Move;

    /// Its name and defaults.
    const INFO: &'static GameInfo;

    /// Its options, each of [`Scope::Playing`](crate::Scope::Playing) or
    /// [`Scope::Solving`](crate::Scope::Solving).
    const OPTIONS: &'static [PluginOption] = &[];

    /// Words that, in the name of a key which it does not know, suggest other rules. Some count for
    /// every game, such as `mode` and `locked`.
    const RULE_WORDS: &'static [&'static str] = &[];

    /// What stands between two moves of a solution.
    const BETWEEN_MOVES: &'static str = "";

    /// The pack that `init` writes.
    const SAMPLE: Option<Sample> = None;

    /// What `generate` runs.
    const GENERATOR: Option<Generator> = None;

    /// Commands of its own.
    const COMMANDS: &'static [Command] = &[];

    /// What `serve` offers for it.
    const ROUTES: &'static [Route] = &[];

    /// Reads a position from the JSON model. A game overrides this to give a code other than
    /// `syntax`.
    fn from_json(json: &str) -> Result<Self, PuzzleError> {
        Ok(serde_json::from_str(json)?)
    }

    /// Why the position can't be played at all. If there is a reason, only `draw` is called after
    /// this.
    fn fault(&self) -> Option<Diagnostic> {
        None
    }

    /// What is odd about a playable start.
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

    /// The single edits that a designer could try on a level with no solution, each in words and with
    /// the level after it.
    fn edits(&self) -> Vec<(String, Self)> {
        Vec::new()
    }

    /// Every move that `play` would take from here. By default none are listed.
    fn legal_moves(&self) -> Vec<Self::Move> {
        Vec::new()
    }

    /// The parts that `analyse` tries the level without. By default it has none.
    fn parts(&self) -> Vec<Part<Self>> {
        Vec::new()
    }

    /// A move as `parse_moves` reads it. By default it is in words.
    fn write_move(&self, step: &Self::Move) -> String {
        self.describe(step)
    }

    /// Reads a solution. Spans, also those of an error, count from the start of `text`.
    fn parse_moves(&self, text: &str) -> Result<Vec<(Self::Move, Span)>, Diagnostic>;

    /// Makes a move, or says why it can't be made and changes nothing.
    fn play(&mut self, step: &Self::Move) -> Result<(), String>;

    /// Whether the level is finished.
    fn is_won(&self) -> bool;

    /// A move from this position, in words.
    fn describe(&self, step: &Self::Move) -> String;

    /// The position, with the piece that `next` moves marked.
    fn draw(&self, next: Option<&Self::Move>) -> Picture;

    /// What a legal move does to the tiles of its drawing, in turn, for the pages to animate. By
    /// default they show only the result.
    fn beats(&self, _step: &Self::Move) -> Vec<Beat> {
        Vec::new()
    }

    /// The position under `option`, one of [`Scope::Playing`](crate::Scope::Playing) that has a
    /// value in `values`; `None` if the position states another value itself, and keeps that.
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

    /// A cheap hash that is equal for all positions with one [`Game::canonical`] form. The search for
    /// duplicates computes that form only for levels that share this hash.
    fn invariant(&self) -> u64 {
        0
    }
}
