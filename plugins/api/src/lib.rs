//! The data model of puzzlepipe, and the traits by which a plugin extends it.
//!
//! # The model
//!
//! A [`Source`] is the content of one file. It is read into a [`Pack`] of [`Level`]s, and each level
//! has a [`Puzzle`], which is a position of some game. A search adds an [`Outcome`] to a level. A
//! problem is a [`Diagnostic`] on a level or a pack. A [`Run`] holds the packs while the stages of a
//! pipeline work on them.
//!
//! # Writing a plugin
//!
//! Start with the trait for what you want to add. Each has an example.
//!
//! | To add | Implement | Register with |
//! | --- | --- | --- |
//! | A file format | [`Format`], and [`Editor`] to change files in place | [`Registry::with_format`] |
//! | A game | [`Game`], and optionally [`Hidden`], [`Searches`] and [`Presentation`] | [`Registry::with_game`] |
//! | A step of a pipeline | [`Stage`] | [`Registry::with_stage`] |
//!
//! A plugin declares its options as [`PluginOption`]s, and they become flags and config keys. It
//! reaches files, programs and the clock only through a [`Host`], and a search counts its work on a
//! [`Meter`]. The crate in `examples/lights-out` has one plugin of each kind.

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
mod replay;
mod run;
mod shared_option;
mod slots;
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
pub use pending::PendingFile;
pub use picture::{Annotation, Beat, Cell, Look, Motion, Picture, Rgb, Shape};
pub use product::{Need, Product};
pub use puzzle::{Fingerprint, Puzzle};
pub use registry::{GameEntry, Registry, StageEntry};
pub use replay::{Frame, MAX_MOVES, Verdict};
pub use run::{Ending, Run};
pub use shared_option::{Owner, SharedOption};
pub use slots::{Slot, Slots};
pub use source::{Encoding, Location, MAX_FILE_BYTES, Source, Span};
pub use stage::{
    AnyStage, Context, Input, ParseSettings, Progress, Settings, Shard, Stage, StageInfo,
};
