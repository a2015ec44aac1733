//! The files that stages make. They are written only at the end of the run, once severities and the
//! baseline have decided which errors count.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Edit, Source, WriteOptions};

/// A file to write once every stage has succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct PendingFile {
    /// The path to write, or `-` for standard output.
    pub path: PathBuf,
    /// The content of the file.
    pub bytes: Vec<u8>,
    /// The input that the file was made from.
    pub from: Arc<Source>,
    /// The errors that prevent the file from being written.
    pub held_back_by: HeldBackBy,
    /// Whether this is a new version of a file that the run has read. If so, that file must not
    /// have changed since.
    pub is_update: bool,
    /// If the file would replace a pack and lose data, a message that says what would be lost. The
    /// run then fails.
    pub loss: Option<String>,
    /// Whether the user named a line ending, so that a copy with another one is out of date.
    pub exact_line_endings: bool,
    /// The file's line in the index of its folder.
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
    /// Any error in the pack that the file is made from.
    AnyError,
    /// Only the errors that would be in the new file.
    ErrorsIn {
        /// The inputs that the file is made from.
        parts: Vec<WrittenInput>,
        /// Whether what could not be read was left out on request.
        skips_unreadable: bool,
    },
    /// No error prevents writing.
    Nothing,
}

/// How `fix` has changed a file.
#[derive(Debug)]
pub struct Edited {
    /// The file as it was.
    pub before: Arc<Source>,
    /// The edits to the file's text. A binary file has no edits, and is written from scratch.
    pub edits: Vec<Edit>,
    /// A line for each level that was changed.
    pub log: Vec<String>,
}

/// The levels that an output file takes from one input.
#[derive(Debug)]
pub struct WrittenInput {
    /// The input.
    pub source: Arc<Source>,
    /// The input's levels that are in the output.
    pub levels: Vec<WrittenLevel>,
}

/// A level in a file.
#[derive(Clone, Copy, Debug)]
pub struct WrittenLevel {
    /// The level's [`Level::index`](crate::Level::index).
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
        /// The folder that contains all the files.
        folder: PathBuf,
        /// How many levels below the folder the files can be.
        depth: usize,
        /// A regular expression for the files' paths from the folder, with `/` as the separator.
        regex: String,
    },
}
