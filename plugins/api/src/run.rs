//! The state that the stages of a pipeline pass along.

use std::path::PathBuf;

use crate::pending::Edited;
use crate::{Code, MemoryPool, Pack, PendingFile, RunError};

/// How a run ended.
#[derive(Debug, Default)]
#[non_exhaustive]
pub enum Ending {
    /// Every stage ran to its end.
    #[default]
    Finished,
    /// An input could not be read, so the slow stages were left out.
    Shortened,
    /// A stage failed.
    Failed(RunError),
    /// The user stopped the run.
    Interrupted,
    /// The user stopped the run before all inputs were known. A report's file might then be one
    /// of the inputs.
    InterruptedWhileReading,
}

/// The packs of a run, with the files to write and the messages to print.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// The packs, in the order of the inputs.
    pub packs: Vec<Pack>,
    /// The files to write.
    pub files: Vec<PendingFile>,
    /// Inputs that could not be opened. The run then writes no pack, and exits 2.
    pub failures: Vec<RunError>,
    /// Lines for standard error that are about the run, not the packs.
    pub remarks: Vec<String>,
    /// Like `remarks`, but shown even under `--quiet`.
    pub warnings: Vec<String>,
    /// The files that were skipped although they resemble a pack, for example by their extension.
    pub skipped: Vec<PathBuf>,
    /// The codes that the stages have checked in every level. A baseline entry with such a code is
    /// stale if it suppresses nothing.
    pub checked_codes: Vec<&'static Code>,
    /// How many diagnostics the baseline has suppressed.
    pub suppressed: usize,
    /// How the run ended.
    pub ending: Ending,
    /// The memory that is left for packs, their outcomes and their files.
    pub memory: MemoryPool,
    /// The path and the format of each file that `emit` planned, including those that it could not
    /// make.
    pub planned: Vec<(PathBuf, String)>,
}

impl Run {
    /// The files to write that are edited inputs.
    pub fn edited_files(&self) -> impl Iterator<Item = &Edited> {
        self.files.iter().filter_map(|file| file.edited.as_ref())
    }

    /// Whether every input was read, and every stage ran to its end.
    pub fn is_complete(&self) -> bool {
        matches!(self.ending, Ending::Finished) && self.failures.is_empty()
    }
}
