//! The built-in stages of puzzlepipe. They know no game and no format, only the registry.

mod analyse;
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
mod numbers;
mod options;
mod parse;
mod prune_check;
mod queue;
mod solve;
mod validate;
mod verify;

pub use analyse::Analyse;
pub use curate::{Label, Pick, Select, Sort};
pub use emit::{Emit, PLACEHOLDERS, Solutions};
pub use exec::Exec;
pub use fix::Fix;
pub use generate::Generate;
pub use hint::Hint;
pub use memory::MemoryCap;
pub use numbers::Numbers;
pub use options::{Bytes, Seconds};
pub use parse::{Parse, Reader, before_wildcards, holds_a_pack};
pub use prune_check::PruneCheck;
pub use solve::{GoOn, Solve};
pub use validate::Validate;
pub use verify::Verify;
