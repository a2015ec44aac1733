//! What `emit` and `fix` tell the end of the run about their files. Only there, once severities and the
//! baseline have been applied, can it be decided which of them are written. This is no part of the
//! stable API.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Edit, Source, WriteOptions};

/// How one file was made.
#[derive(Debug, Default)]
pub struct Origin {
    /// The format that wrote it.
    pub format: String,
    /// The options of that format.
    pub options: WriteOptions,
    /// The inputs that went into it.
    pub parts: Vec<Part>,
    /// Write it even if its levels have errors.
    pub allow_errors: bool,
    /// What could not be read was left out on request.
    pub skips_unreadable: bool,
    /// Let it replace a pack even if something is lost by that.
    pub force: bool,
    /// The first thing that the format could not hold.
    pub dropped: Option<Box<str>>,
    /// The user named a line ending, so a copy with another one is out of date.
    pub exact_line_endings: bool,
    /// Present if it is an input with some values edited, and every other byte as it was.
    pub edited: Option<Edited>,
    /// It was written into the text of this file, whose other bytes it keeps.
    pub written_into: Option<Arc<Source>>,
    /// It is the index of a folder, and keeps what that said of other packs.
    pub is_index: bool,
    /// Its line in the index of its folder.
    pub index_line: Option<IndexLine>,
}

/// How `fix` has changed a file.
#[derive(Debug)]
pub struct Edited {
    /// The file as it was.
    pub before: Arc<Source>,
    /// What was replaced in its text. A binary file has no edits, and is written anew.
    pub edits: Vec<Edit>,
    /// A line for each level that was changed.
    pub log: Vec<String>,
}

/// What a file holds of one input.
#[derive(Debug)]
pub struct Part {
    /// The input.
    pub source: Arc<Source>,
    /// Its levels in the file.
    pub levels: Vec<WrittenLevel>,
}

/// A level in a file.
#[derive(Clone, Copy, Debug)]
pub struct WrittenLevel {
    /// Its [`Level::index`](crate::Level::index).
    pub index: u32,
    /// Whether a found solution and its length took the place of the stored solution and par.
    pub has_found_solution: bool,
}

/// A line for a [`FolderIndex`](crate::FolderIndex).
#[derive(Debug)]
pub struct IndexLine {
    /// The pack's place in the index that it came from.
    pub place: Option<usize>,
    /// The line.
    pub text: String,
}

/// Where a stage's files go, as far as that is known before any input is read.
#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    /// This one file.
    File(PathBuf),
    /// Files that are named after packs or levels.
    Pattern {
        /// The folder that they are all in.
        folder: PathBuf,
        /// How far below it they can be.
        depth: usize,
        /// A regular expression for their paths from it, with `/` between the parts.
        regex: String,
    },
}
