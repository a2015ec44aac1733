//! The built-in stages of puzzlepipe. They know no game and no format, only the registry.

mod curate;
mod emit;
mod exec;
mod files;
mod levels;
mod options;
mod parse;
mod prune_check;
mod solve;
mod validate;
mod verify;

pub use curate::{Select, Sort};
pub use emit::{Emit, Solutions};
pub use exec::Exec;
pub use files::temporary_beside;
pub use options::{Bytes, Seconds, check_choice};
pub use parse::{Parse, read_file};
pub use prune_check::PruneCheck;
pub use solve::{Solve, memory_pool};
pub use validate::Validate;
pub use verify::Verify;
