//! Decides which emitted files are written, once their diagnostics have been judged. Nothing here
//! writes: the front end is given what remains in [`Run::files`](puzzlepipe_api::Run::files).

mod clashes;
mod hold_back;
mod indexes;
mod on_disk;
mod replacing;

pub use clashes::check_distinct;
pub use hold_back::{hold_back, report_held_back};
pub use indexes::{add_indexes, index_paths};
pub use on_disk::{is_stale_entry, report_out_of_date, stale_files};
pub use replacing::{check_report_path, mark_updates};
