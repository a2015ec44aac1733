//! The Ball Sort formats. Each finds the tubes as a file lists them, and `reading` decides for the
//! whole file what puzzles those are.

mod document;
mod fit;
mod listed;
mod moves;
mod options;
mod palette;
mod reading;
pub(crate) mod screenshot;
mod stated;
mod text;

pub use self::document::BallSort;
pub use self::screenshot::Screenshot;
pub use self::text::TubesText;
