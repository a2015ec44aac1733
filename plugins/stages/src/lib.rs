//! The built-in stages of puzzlepipe. They know no game and no format, only the registry.
//!
//! Each stage is a struct of options that implements [`Stage`](puzzlepipe_api::Stage). Start
//! reading at [`PruneCheck`], the smallest, and then at [`Parse`] and [`Solve`]. All files are made
//! by [`writer::write`].

mod analyse;
mod assignments;
mod cache;
mod curate;
mod emit;
mod exec;
mod fix;
mod generate;
mod hint;
mod keys;
mod levels;
mod memory;
mod named;
mod numbers;
mod options;
mod pairing;
mod parse;
mod prune_check;
mod queue;
mod require;
mod solve;
mod validate;
mod verify;
pub mod writer;

pub use analyse::Analyse;
pub use assignments::Uses;
pub use curate::{Label, Pick, Select, Sort};
pub use emit::{Emit, PLACEHOLDERS, Solutions};
pub use exec::Exec;
pub use fix::Fix;
pub use generate::Generate;
pub use hint::Hint;
pub use memory::MemoryCap;
pub use numbers::Numbers;
pub use options::{Bytes, Seconds};
pub use pairing::Pairing;
pub use parse::{Parse, Reader, before_wildcards, holds_a_pack, overlaps};
pub use prune_check::PruneCheck;
pub use require::Require;
pub use solve::{Decide, GoOn, Solve, suggest_edits};
pub use validate::Validate;
pub use verify::Verify;
