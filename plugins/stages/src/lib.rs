//! The built-in stages of puzzlepipe. They know no game and no format, only the registry.

mod curate;
mod emit;
mod exec;
mod keys;
mod levels;
mod memory;
mod numbers;
mod options;
mod parse;
mod prune_check;
mod solve;
mod validate;
mod verify;

pub use curate::{Select, Sort};
pub use emit::{Emit, PLACEHOLDERS, Solutions};
pub use exec::Exec;
pub use memory::MemoryCap;
pub use numbers::Numbers;
pub use options::{Bytes, Seconds};
pub use parse::{Parse, Reader};
pub use prune_check::PruneCheck;
pub use solve::Solve;
pub use validate::Validate;
pub use verify::Verify;
