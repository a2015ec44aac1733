//! Layouts: where a document has its levels, and what their values mean.
//!
//! Guessing and reading are separate. [`Layout::propose`] runs once for a file and holds every
//! heuristic. [`Layout::read`] makes no choice of its own.

mod editor;
mod format;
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

pub use self::editor::{Members, editor, renumbered};
pub use self::format::{DocumentFormat, Scores};
use self::question::Answer;
pub use self::record::{Keys, Record};
pub use self::setting::Setting;
pub use self::sites::{Fit, Shape, Site};
pub use self::walk::first_records;
use crate::{Document, Node, Paths, Syntax, spelled};

/// The keys that the layouts of all games have. Put it into yours with `#[serde(flatten)]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct LevelPaths {
    /// From the document, each match is a level.
    pub levels: Option<Paths>,
    /// From a level, its title.
    pub title: Option<Paths>,
    /// From a level, its par.
    pub par: Option<Paths>,
    /// From a level, the most moves that a player may take.
    pub limit: Option<Paths>,
    /// From a level, its stored solution.
    pub solution: Option<Paths>,
    /// Whether the file has the shape that the format's own writer gives.
    #[serde(skip)]
    pub is_native: bool,
}

impl LevelPaths {
    /// These paths, with the levels of `site`.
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
pub trait Layout:
    Clone + Default + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    /// The member under which a level keeps its other keys, if that is not the level itself.
    const OTHER_KEYS_UNDER: Option<&'static str> = None;

    /// Whether `name` is a title in a native file too. In any other file it is.
    const NAME_IS_TITLE: bool = false;

    /// The paths to the levels, and to their titles, pars and solutions.
    fn paths(&self) -> &LevelPaths;

    /// The paths from a level to its puzzle.
    fn puzzle(&self) -> Option<&Paths>;

    /// This layout, with the levels and the puzzles at `site`.
    fn at(&self, site: &Site) -> Self;

    /// This layout, with what the reading flags of a run add to it.
    fn with_flags(self, _flags: &ReadOptions) -> Self {
        self
    }

    /// If `level` has the shape that the format's own writer gives, the path to its puzzle. A file of
    /// such levels is not searched.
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

    /// Gives `level` its puzzle. It has its title, its par, its solution and its other keys already.
    fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic>;

    /// The edits that give a level another puzzle.
    fn edit(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError>;

    /// A stored solution in the game's notation; `None` if it is something else.
    fn read_solution(&self, solution: &Node) -> Option<String> {
        solution.as_text().map(String::from)
    }

    /// The text for `solution`. `like` is a solution of the file, or else the empty value to replace.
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

    /// Changes a new level into what the file will hold in the place of `like`. It may get the colours of
    /// the file's `palette`.
    fn adapt(
        &self,
        _level: &mut Level,
        _like: &Record,
        _palette: &[String],
    ) -> Result<(), EditError> {
        Ok(())
    }

    /// The other keys of a level that [`Layout::edit`] keeps right, such as a count of its parts.
    fn derived_keys(&self, _record: &Record) -> Vec<String> {
        Vec::new()
    }

    /// Stores a value that is outside all levels.
    fn keep(&self, key: String, value: Node, pack: &mut Pack) {
        pack.metadata.extra.push(value.to_extra(key));
    }

    /// What one value of a key that is left open means, for the error `ambiguous`.
    fn explain(_key: &str, _value: &serde_json::Value) -> Option<Answer> {
        None
    }

    /// Notes about the layout itself, such as a path that matches nothing in `document`.
    fn remarks(&self, _document: &Document) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Keys that the layout may need because of what one level has, for `describe`.
    fn suggestions(&self, _record: &Record) -> Vec<Suggestion> {
        Vec::new()
    }

    /// The layout as the code sees it that knows no game.
    fn erased(&self) -> AnyLayout {
        AnyLayout::new(self.clone())
    }
}
