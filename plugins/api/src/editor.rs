//! Editing a pack in its own text, so that all other bytes stay the same.

use crate::slots::Slots;
use crate::text::line_ending;
use crate::{Extra, Field, Level, Pack, Puzzle, Span};

/// Text to put in place of a span.
#[derive(Clone, Debug)]
pub struct Edit {
    /// The bytes to replace.
    pub span: Span,
    /// The text that replaces them.
    pub text: String,
}

impl Edit {
    /// Puts `text` in place of these bytes.
    pub fn replace(bytes: std::ops::Range<usize>, text: impl Into<String>) -> Self {
        Self {
            span: Span::new(bytes),
            text: text.into(),
        }
    }

    /// Puts `text` before the byte at `offset`.
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(offset..offset, text)
    }

    /// Applies `edits` to the part of `text` in `bytes`, and returns that part. Returns `None` if
    /// the edits overlap or lie outside it.
    pub fn apply(
        mut edits: Vec<Self>,
        text: &str,
        bytes: std::ops::Range<usize>,
    ) -> Option<String> {
        edits.sort_by_key(|edit| (edit.span.range().start, edit.span.range().end));
        let mut changed = String::with_capacity(bytes.len());
        let mut done = bytes.start;
        for edit in edits {
            changed += text.get(done..edit.span.range().start)?;
            changed += &edit.text;
            done = edit.span.range().end;
        }
        Some(changed + text.get(done..bytes.end)?)
    }
}

/// The new values of a level, to be edited into its file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Change {
    /// The new title, solutions and par, each as text. An empty text removes the value.
    pub fields: Vec<(Field, String)>,
    /// The new puzzle.
    pub puzzle: Option<Puzzle>,
    /// Other keys to set.
    pub keys: Vec<Extra>,
    /// Other keys to remove.
    pub removed_keys: Vec<String>,
    /// The key for a new par, if it is not `par`.
    pub par_key: Option<String>,
    /// Whether the level gets a solution or a par that depends on the rule. A file that can name
    /// the rule should then do so.
    pub needs_rule: bool,
    /// Whether the level's number has changed. Some files state that number.
    pub has_moved: bool,
}

impl Change {
    /// Whether the change leaves the puzzle and the other keys alone.
    pub fn has_only_fields(&self) -> bool {
        self.puzzle.is_none() && self.keys.is_empty() && self.removed_keys.is_empty()
    }

    /// The change that turns `old` into `new`, limited to the `fields` that a file can hold.
    pub fn between(old: &Level, new: &Level, fields: &[Field]) -> Self {
        let changed = |&field: &Field| {
            let text = new.text_of(field).unwrap_or_default();
            (old.text_of(field).unwrap_or_default() != text).then_some((field, text))
        };
        let holds_keys = fields.contains(&Field::LevelExtra);
        let is_changed = |extra: &&Extra| {
            holds_keys
                && old
                    .key(&extra.key)
                    .is_none_or(|old| old.to_text() != extra.to_text())
        };
        let is_removed = |extra: &&Extra| new.key(&extra.key).is_none();
        let is_same = |puzzle: &&Puzzle| {
            old.puzzle
                .as_ref()
                .is_some_and(|old| old.plays_like(puzzle))
        };
        Self {
            fields: fields.iter().filter_map(changed).collect(),
            puzzle: new
                .puzzle
                .as_ref()
                .filter(|puzzle| !is_same(puzzle))
                .cloned(),
            keys: new.extra.iter().filter(is_changed).cloned().collect(),
            removed_keys: old
                .extra
                .iter()
                .filter(is_removed)
                .map(|extra| extra.key.clone())
                .collect(),
            par_key: Some(new.par_key())
                .filter(|key| *key != "par")
                .map(String::from),
            needs_rule: false,
            has_moved: false,
        }
    }

    /// Applies the change to `level`.
    pub fn apply(&self, level: &mut Level) {
        for (field, text) in &self.fields {
            level.set_text(*field, text);
        }
        if let Some(key) = self
            .par_key
            .as_deref()
            .filter(|key| *key != level.par_key())
        {
            std::sync::Arc::make_mut(level.key_names.get_or_insert_default()).par =
                Some(key.into());
        }
        level.puzzle = self.puzzle.clone().or(level.puzzle.take());
        self.keys
            .iter()
            .for_each(|extra| level.set_key(extra.clone()));
        level
            .extra
            .retain(|extra| !self.removed_keys.contains(&extra.key));
    }

    /// Whether the change is empty.
    pub fn is_empty(&self) -> bool {
        self.has_only_fields() && self.fields.is_empty() && !self.has_moved
    }
}

/// Why a change can't be made in a file's own text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The editor does not know where or how the file would store the value.
    #[error("it has no place for {0}")]
    NoPlace(String),
    /// The file's shape can't hold this value.
    #[error("{0}")]
    Misfit(Box<str>),
}

impl EditError {
    /// The file has no place for `what`.
    pub fn no_place(what: impl ToString) -> Self {
        Self::NoPlace(what.to_string())
    }
}

/// Edits the file that a pack was read from. A new level starts as a copy of its neighbour, and is
/// then edited like any other. The result is read back before it is written, so an editor need not
/// foresee every way in which an edit can go wrong.
///
/// # Example
///
/// An editor for a format that puts each title at the start of its level, followed by `;`. It adds a
/// missing title, and refuses any other change.
///
/// ```
/// use puzzlepipe_api::{Change, Edit, EditError, Editor, Field, Level, Pack};
///
/// struct AddsTitles<'a>(&'a Pack);
///
/// impl Editor for AddsTitles<'_> {
///     fn pack(&self) -> &Pack {
///         self.0
///     }
///     fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
///         match (&change.fields[..], level.spans.level) {
///             ([(Field::Title, title)], Some(span)) if change.has_only_fields() && level.title.is_none() => {
///                 Ok(vec![Edit::insert(span.range().start, format!("{title};"))])
///             }
///             _ => Err(EditError::no_place("this change")),
///         }
///     }
/// }
/// ```
pub trait Editor {
    /// The pack, as it was read.
    fn pack(&self) -> &Pack;

    /// The edits that give one level of the pack new values.
    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError>;

    /// The edits that give the pack a new name, author, URL or description.
    fn edit_pack(&self, field: Field, _text: &str) -> Result<Vec<Edit>, EditError> {
        Err(EditError::no_place(field))
    }

    /// The names of the pieces that the `existing` levels use, for [`Editor::adapt`]. They are the levels of the
    /// file, or of its whole folder.
    fn palette(&self, _existing: &[Level]) -> Vec<String> {
        Vec::new()
    }

    /// Adapts `level` to the shape of the level `like`, for example by giving it the colours of `palette`, or the
    /// file's frame.
    fn adapt(
        &self,
        _level: &mut Level,
        _like: &Level,
        _palette: &[String],
    ) -> Result<(), EditError> {
        Ok(())
    }

    /// The other keys of `like` that [`Editor::edit`] updates when the puzzle changes, such as the
    /// number of tubes.
    fn derived_keys(&self, _like: &Level) -> Vec<String> {
        Vec::new()
    }

    /// The edits that add `count` copies of `like` after the last level. The default assumes that a
    /// level consists of whole lines.
    fn append(&self, like: &Level, count: usize) -> Result<Vec<Edit>, EditError> {
        let no_place = || EditError::no_place("more levels");
        let text = self.pack().source.text();
        let slots = Slots::of(self.pack()).ok_or_else(no_place)?;
        let (end, gap) = slots.end_and_gap().ok_or_else(no_place)?;
        let copy = slots
            .copy_of(like.index as usize - 1)
            .ok_or_else(no_place)?;
        Ok(vec![Edit::insert(
            end,
            (line_ending(text).repeat(gap) + &copy).repeat(count),
        )])
    }

    /// The edits that the file needs if it is saved under a name with this stem.
    fn rename_file(&self, _stem: &str) -> Vec<Edit> {
        Vec::new()
    }

    /// The edits that reorder the levels. `order[n]` is the current index of the level that goes to
    /// index `n`.
    fn reorder(&self, order: &[usize]) -> Result<Vec<Edit>, EditError> {
        let slots = Slots::of(self.pack()).ok_or_else(|| EditError::no_place("another order"))?;
        Ok(slots.reordering(order))
    }

    /// The edits that remove each level whose entry in `is_kept` is `false`.
    fn remove(&self, is_kept: &[bool]) -> Result<Vec<Edit>, EditError> {
        let removals = Slots::of(self.pack()).and_then(|slots| slots.removals(is_kept));
        removals.ok_or_else(|| EditError::no_place("fewer levels"))
    }
}

/// The default editor. It only replaces values that are already in the file.
pub(crate) struct InPlace<'a>(pub &'a Pack);

impl Editor for InPlace<'_> {
    fn pack(&self) -> &Pack {
        self.0
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        if !change.has_only_fields() {
            return Err(EditError::no_place("another puzzle or key"));
        }
        let edit = |(field, text): &(Field, String)| {
            let span = level
                .spans
                .of(*field)
                .ok_or_else(|| EditError::no_place(field))?;
            Ok(Edit::replace(span.range(), text))
        };
        change.fields.iter().map(edit).collect()
    }
}
