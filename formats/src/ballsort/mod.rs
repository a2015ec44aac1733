//! The Ball Sort formats.
//!
//! `document` and `text` find the tubes as a file lists them, which is a [`listed::Listed`]. A
//! [`TubesLayout`] says what puzzle that is: `propose` chooses the layout for a whole file, and `read`
//! applies it to one level.

mod candidates;
mod document;
mod fit;
mod layout;
mod listed;
mod moves;
mod palette;
mod propose;
mod read;
mod screenshot;
mod stated;
mod text;

pub use self::document::BALL_SORT;
pub use self::layout::TubesLayout;
pub use self::screenshot::Screenshot;
pub use self::text::TubesText;
