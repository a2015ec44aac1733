//! Layouts: where a document has its levels, and what their values mean.
//!
//! Guessing and reading are separate. [`Layout::propose`] runs once for a file and holds every
//! heuristic. [`Layout::read`] makes no choice of its own.

mod editor;
mod format;
mod members;
mod places;
pub mod question;
mod record;
mod setting;
mod sites;
mod walk;

use puzzlepipe_api::layout::Suggestion;
use puzzlepipe_api::{AnyLayout, Diagnostic, EditError, Level, Pack, Puzzle, ReadOptions};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::editor::{editor, renumbered};
pub use self::format::{DocumentFormat, Scores};
pub use self::members::Members;
pub use self::places::{Fit, Shape};
use self::question::Answer;
pub use self::record::{Keys, Record};
pub use self::setting::Setting;
pub use self::sites::Site;
pub use self::walk::first_records;
use crate::{Document, Node, Paths, Syntax, spelled};

/// The keys that every game's layout has. Include this type in your layout with
/// `#[serde(flatten)]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct LevelPaths {
    /// The path from the document to the levels. Each match is one level.
    pub levels: Option<Paths>,
    /// The path from a level to its title.
    pub title: Option<Paths>,
    /// The path from a level to its par.
    pub par: Option<Paths>,
    /// The path from a level to its move limit.
    pub limit: Option<Paths>,
    /// The path from a level to its stored solution.
    pub solution: Option<Paths>,
    /// Whether the file is native: it has the shape that the format's own writer produces.
    #[serde(skip)]
    pub is_native: bool,
}

impl LevelPaths {
    /// A copy of these paths that takes its levels from `site`.
    pub fn at(&self, site: &Site) -> Self {
        Self {
            levels: Some(site.levels.clone()),
            is_native: site.is_native,
            ..self.clone()
        }
    }
}

/// How the files of one game hold their levels.
///
/// The type is the `[format.NAME]` table of the config, and is what `describe` prints, with the doc
/// comment of each field. A field that is `None` is left open. Register
/// [`DocumentFormat::new`] for it, and the game has layouts and write-back. `examples/lights-out` shows
/// a whole one.
///
/// # Example
///
/// The outline of a layout whose puzzles are at the path in its key `board`.
///
/// ```
/// use puzzlepipe_api::{Diagnostic, EditError, Level, Puzzle};
/// use puzzlepipe_document::{Layout, LevelPaths, Members, Paths, Record, Site};
///
/// #[derive(Clone, Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Boards {
///     /// From a level, its board.
///     board: Option<Paths>,
///     #[serde(flatten)]
///     paths: LevelPaths,
/// }
///
/// impl Layout for Boards {
///     fn paths(&self) -> &LevelPaths {
///         &self.paths
///     }
///     fn puzzle(&self) -> Option<&Paths> {
///         self.board.as_ref()
///     }
///     fn at(&self, site: &Site) -> Self {
///         Self { board: Some(site.puzzle.clone()), paths: self.paths.at(site) }
///     }
///     fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic> {
///         let board = record.require(self.puzzle(), "board")?;
///         let text = board.as_text().ok_or_else(|| board.error("expected a text"))?;
///         level.puzzle = Some(parse_board(&text)?);
///         Ok(())
///     }
///     fn edit(&self, _: &Record, _: &Puzzle, _: &mut Members) -> Result<(), EditError> {
///         Err(EditError::no_place("another board"))
///     }
/// }
/// # fn parse_board(_: &str) -> Result<Puzzle, Diagnostic> {
/// #     Err(puzzlepipe_api::codes::SYNTAX.says("not a board"))
/// # }
/// ```
pub trait Layout:
    Clone + Default + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    /// The member under which a level keeps its other keys, if that is not the level itself.
    const OTHER_KEYS_UNDER: Option<&'static str> = None;

    /// Whether the key `name` holds the title in native files too. In other files it always does.
    const NAME_IS_TITLE: bool = false;

    /// The paths to the levels, and to their titles, pars and solutions.
    fn paths(&self) -> &LevelPaths;

    /// The paths from a level to its puzzle.
    fn puzzle(&self) -> Option<&Paths>;

    /// A copy of this layout that takes its levels and puzzles from `site`.
    fn at(&self, site: &Site) -> Self;

    /// Adds the reading flags of a run to this layout.
    fn with_flags(self, _flags: &ReadOptions) -> Self {
        self
    }

    /// The path to the puzzle of `level`, if the level is native: it has the shape that the
    /// format's own writer produces. Native files are read without a search for their levels.
    fn native_puzzle(&self, _level: &Node) -> Option<Paths> {
        None
    }

    /// The ways in which `node` could hold one puzzle, and how well each fits. `keys` are the scalars
    /// beside and above it. By default a layout must name the path to its puzzles.
    fn shapes(&self, _node: &Node, _keys: Keys) -> Vec<Shape> {
        Vec::new()
    }

    /// The complete layouts that the levels of `document` don't contradict. The paths to the levels and
    /// to their puzzles are set already. One layout is used, and several are the error `ambiguous`.
    fn propose(&self, _document: &Document) -> Result<Vec<Self>, Diagnostic> {
        Ok(vec![self.clone()])
    }

    /// Reads the puzzle of `record` into `level`, whose title, par, solution and other keys are
    /// already set.
    fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic>;

    /// The edits that give a level another puzzle.
    fn edit(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError>;

    /// Converts a stored solution to the game's notation. Returns `None` if the value is not a
    /// solution.
    fn read_solution(&self, solution: &Node) -> Option<String> {
        solution.as_text().map(String::from)
    }

    /// The text to write for `solution`. `like` is another solution in the file, or else the empty
    /// value that is being replaced.
    fn spell_solution(
        &self,
        solution: &str,
        like: Option<&Node>,
        syntax: Syntax,
    ) -> Result<String, EditError> {
        let value = solution.into();
        Ok(like.map_or_else(|| spelled(&value, syntax), |like| like.spell(&value)))
    }

    /// The names of the pieces in `levels`, for [`Layout::adapt`].
    fn palette(&self, _levels: &[Level]) -> Vec<String> {
        Vec::new()
    }

    /// Adapts a new level so that it can be written in the shape of `like`, for example by giving
    /// it the colours of the file's `palette`.
    fn adapt(
        &self,
        _level: &mut Level,
        _like: &Record,
        _palette: &[String],
    ) -> Result<(), EditError> {
        Ok(())
    }

    /// The other keys of a level that [`Layout::edit`] keeps up to date, such as the number of
    /// tubes.
    fn derived_keys(&self, _record: &Record) -> Vec<String> {
        Vec::new()
    }

    /// Stores a value that is outside all levels.
    fn keep(&self, key: String, value: Node, pack: &mut Pack) {
        pack.metadata.extra.push(value.to_extra(key));
    }

    /// Explains one possible value of an open key, for the error `ambiguous`.
    fn explain(_key: &str, _value: &serde_json::Value) -> Option<Answer> {
        None
    }

    /// Notes about the layout itself, such as a path that matches nothing in `document`.
    fn remarks(&self, _document: &Document) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Layout keys that one level suggests, for `describe` to print.
    fn suggestions(&self, _record: &Record) -> Vec<Suggestion> {
        Vec::new()
    }

    /// This layout with its type erased, for code that knows no game.
    fn erased(&self) -> AnyLayout {
        AnyLayout::new(self.clone())
    }
}
