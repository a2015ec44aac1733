//! The Ball Sort formats. Each finds the tubes as a file lists them, and `listed` makes a puzzle of
//! those.

mod json;
mod listed;
mod options;
pub(crate) mod screenshot;
mod text;

pub use self::json::BallSort;
pub use self::screenshot::Screenshot;
pub use self::text::TubesText;
