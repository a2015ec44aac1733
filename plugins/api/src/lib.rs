//! The common model of puzzlepipe, and the three traits that extend it.
//!
//! A [`Format`] reads a [`Source`] into a [`Pack`] of [`Level`]s and writes one back. A [`Game`]
//! gives a level's [`Puzzle`] its rules and its solver. A [`Stage`] does one step of a pipeline. A
//! [`Registry`] lists all three by name.

mod abilities;
mod aliases;
mod allowance;
mod analysis;
mod budget;
mod cancel;
pub mod codes;
mod diagnostic;
mod editor;
mod error;
mod extras;
mod field;
mod format;
mod game;
mod graph;
mod host;
pub mod keys;
pub mod layout;
mod level;
mod model;
mod option;
mod outcome;
mod output;
pub mod pending;
mod picture;
mod plain_search;
mod product;
mod puzzle;
mod registry;
mod slots;

mod replay;
mod run;
mod shared_option;
mod source;
mod stage;
pub mod text;
pub mod xml;

pub use abilities::{Hidden, Presentation, Searches};
pub use aliases::aliases;
pub use allowance::{Cutoff, MAX_SYNTAX_ERRORS};
pub use analysis::{Analysis, FirstMove, Remedy};
pub use budget::{Budget, Lease, MemoryPool, Meter, Stop};
pub use cancel::Cancel;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use editor::{Change, Edit, EditError, Editor};
pub use error::{OptionError, RunError};
pub use extras::{Call, Command, Console, Designer, Generator, Keep, Route, Sample, Supply};
pub use field::Field;
pub use format::{FolderIndex, Format, FormatInfo, Hosted, NEARLY_FITS, ReadOptions, Traits};
pub use game::{Game, GameInfo, PuzzleError, Request};
pub use graph::{Graph, Part, Standing};
pub use host::{Access, Host, Isolated, PathKind, Program, ProgramError};
pub use layout::{AnyLayout, Meaning, PackLayout};
pub use level::{Extra, Level, Spans};
pub use model::{Metadata, Pack};
pub use option::{OptionKind, OptionValue, OptionValues, Options, PluginOption, Scope};
pub use outcome::{Outcome, Status};
pub use output::{LineEnding, Output, WriteOptions};
pub use picture::{Annotation, Beat, Cell, Look, Motion, Picture, Rgb, Shape};
pub use product::{Need, Product};
pub use puzzle::{Fingerprint, Puzzle};
pub use registry::{GameEntry, Registry, StageEntry};
pub use slots::{Slot, Slots};

pub use pending::PendingFile;
pub use replay::{Frame, MAX_MOVES, Verdict};
pub use run::{Ending, Run};
pub use shared_option::{Owner, SharedOption};
pub use source::{Encoding, Location, MAX_FILE_BYTES, Source, Span};
pub use stage::{
    AnyStage, Context, Input, ParseSettings, Progress, Settings, Shard, Stage, StageInfo,
};
