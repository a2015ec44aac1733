//! The files that stages make. They are written only at the end of the run, once severities and the
//! baseline have decided which errors count.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Edit, Source, WriteOptions};

/// A file to write once every stage has succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct PendingFile {
    /// Where; `-` for standard output.
    pub path: PathBuf,
    /// What.
    pub bytes: Vec<u8>,
    /// The input that it was made from.
    pub from: Arc<Source>,
    /// The errors that keep it from being written.
    pub held_back_by: HeldBackBy,
    /// Whether it is a new version of a file that the run has read. That file must not have changed since.
    pub is_update: bool,
    /// Why it must not be written, if it would replace a pack with less. The run then fails.
    pub loss: Option<String>,
    /// Whether the user named a line ending, so that a copy with another one is out of date.
    pub exact_line_endings: bool,
    /// Its line in the index of its folder.
    pub index_line: Option<IndexLine>,
    /// For a file of `fix`, what has changed.
    pub edited: Option<Edited>,
}

impl PendingFile {
    /// A file that is written unless the pack read from `from` has an error.
    pub fn new(path: impl Into<PathBuf>, bytes: Vec<u8>, from: Arc<Source>) -> Self {
        Self {
            path: path.into(),
            bytes,
            from,
            held_back_by: HeldBackBy::AnyError,
            is_update: false,
            loss: None,
            exact_line_endings: false,
            index_line: None,
            edited: None,
        }
    }
}

/// Which errors keep a file from being written.
#[derive(Debug)]
pub enum HeldBackBy {
    /// Any error in the pack that it is made from.
    AnyError,
    /// Those that would be in the file.
    ErrorsIn {
        /// The inputs that went into it.
        parts: Vec<Part>,
        /// Whether what could not be read was left out on request.
        skips_unreadable: bool,
    },
    /// None.
    Nothing,
}

/// How `fix` has changed a file.
#[derive(Debug)]
pub struct Edited {
    /// The file as it was.
    pub before: Arc<Source>,
    /// What was replaced in its text. A binary file has no edits, and is written from scratch.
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
    /// The format that keeps the index.
    pub format: String,
    /// How the pack was written. The index is written in the same way.
    pub options: WriteOptions,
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
