//! Packs and levels: the common model that every reader fills and every writer uses.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::level::{Extra, Level};
use crate::allowance::Allowance;
use crate::{
    Annotation, Cancel, Cutoff, Diagnostic, Field, GameInfo, MemoryPool, PackLayout, ReadOptions,
    Source,
};

/// A pack's name, author and other metadata.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Metadata {
    /// The pack's name, if the file or an index states one.
    pub name: Option<String>,
    /// The pack's author.
    pub author: Option<String>,
    /// The pack's URL.
    pub url: Option<String>,
    /// The pack's description.
    pub description: Option<String>,
    /// Other keys, in order.
    pub extra: Vec<Extra>,
    /// Data that only the pack's original format can use, under that format's name.
    pub private: Vec<Extra>,
}

impl Metadata {
    /// The name, author, URL and description, each with its [`Field`].
    pub fn fields(&self) -> [(Field, Option<&str>); 4] {
        [
            (Field::Name, self.name.as_deref()),
            (Field::Author, self.author.as_deref()),
            (Field::Url, self.url.as_deref()),
            (Field::Description, self.description.as_deref()),
        ]
    }
}

/// The levels of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pack {
    /// The file.
    pub source: Arc<Source>,
    /// The format of the file, if it could be detected.
    pub format: Option<String>,
    /// The format that the levels were first read from. The JSON model preserves it.
    pub origin: Option<String>,
    /// The game of all the pack's levels.
    pub game: Option<&'static GameInfo>,
    /// Name, author and the like.
    pub metadata: Metadata,
    /// The folders between the one that was named as input and the file.
    pub subfolder: PathBuf,
    /// The pack's position in its folder's index.
    pub listed_at: Option<usize>,
    /// The levels, unreadable ones included.
    pub levels: Vec<Level>,
    /// Diagnostics about the pack as a whole.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some part outside any level could not be read.
    pub damaged: bool,
    /// The options that the file was read with.
    pub read_options: ReadOptions,
    /// How the file holds the levels.
    pub layout: PackLayout,
    /// The pack as it was read, which no stage changes. A folder that is read as one pack has one
    /// entry for each file. For a single file this is kept only if a stage has
    /// [`Need::PacksAsRead`](crate::Need::PacksAsRead).
    pub as_read: Vec<Arc<Pack>>,
    /// For a screenshot, what the reader has seen in it.
    pub annotations: Vec<Annotation>,
    levels_read: u32,
    allowance: Allowance,
}

impl Pack {
    /// A pack with nothing read yet.
    pub fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            format: None,
            origin: None,
            game: None,
            metadata: Metadata::default(),
            subfolder: PathBuf::new(),
            listed_at: None,
            levels: Vec::new(),
            diagnostics: Vec::new(),
            damaged: false,
            read_options: ReadOptions::default(),
            layout: PackLayout::default(),
            annotations: Vec::new(),
            as_read: Vec::new(),
            levels_read: 0,
            allowance: Allowance::default(),
        }
    }

    /// Appends a level and gives it the next number. After a [`Pack::cutoff`] it does nothing.
    pub fn push(&mut self, mut level: Level) {
        if self.cutoff().is_some() {
            return;
        }
        // Most levels of a file have the same key names, so they share one copy.
        if let Some(last) = self
            .levels
            .last()
            .filter(|last| last.key_names == level.key_names)
        {
            level.key_names = last.key_names.clone();
        }
        self.allowance.count_level(&level);
        self.levels_read += 1;
        level.index = self.levels.len() as u32 + 1;
        self.levels.push(level);
    }

    /// Records that a part of the file can't be read.
    pub fn reject(&mut self, error: Diagnostic) {
        self.damaged = true;
        if self.cutoff().is_none() {
            self.allowance.count_error();
            self.diagnostics.push(error);
        }
    }

    /// Why the pack accepts no more levels. A reader should stop once this returns a reason.
    pub fn cutoff(&self) -> Option<Cutoff> {
        let is_interrupted = self.allowance.cancel.is_interrupted();
        self.allowance
            .cutoff
            .or(is_interrupted.then_some(Cutoff::Interrupted))
    }

    /// Charges each further level to `memory`, and accepts no more levels once `cancel` is set.
    #[doc(hidden)]
    pub fn limit(&mut self, memory: MemoryPool, cancel: Cancel) {
        self.allowance.cancel = cancel;
        self.allowance.memory = memory;
    }

    /// How many levels the file has, including those that a stage has since removed.
    pub fn levels_read(&self) -> u32 {
        self.levels_read
    }

    /// Finds the level with this [`Level::index`] in [`Pack::as_read`]. Returns its file, and its
    /// index there from 0.
    pub fn home_of(&self, index: u32) -> Option<(&Arc<Pack>, usize)> {
        let mut left = (index as usize).checked_sub(1)?;
        self.as_read
            .iter()
            .find_map(|file| match left.checked_sub(file.levels.len()) {
                Some(rest) => {
                    left = rest;
                    None
                }
                None => Some((file, left)),
            })
    }

    /// The pack's stated name, or else the stem of its file.
    pub fn name(&self) -> Cow<'_, str> {
        self.metadata
            .name
            .as_deref()
            .map_or_else(|| self.source.stem(), Cow::from)
    }

    /// Every diagnostic, with its level if it has one.
    pub fn all_diagnostics(&self) -> impl Iterator<Item = (Option<&Level>, &Diagnostic)> {
        let in_levels = self
            .levels
            .iter()
            .flat_map(|level| level.diagnostics.iter().map(move |d| (Some(level), d)));
        self.diagnostics
            .iter()
            .map(|diagnostic| (None, diagnostic))
            .chain(in_levels)
    }
}
