//! The readers and writers of puzzlepipe's file formats. Formats share only the common model, and
//! never call each other to convert.
//!
//! Each format implements [`Format`](puzzlepipe_api::Format). Start reading at [`Android`], the
//! simplest one, and then at [`TubesLayout`] for a game's own files. `rank.rs` decides which format
//! reads a file.

mod ballsort;
mod grammar;
mod keyed;
mod model;
mod objects;
mod own;

mod plain;
mod rank;
mod record;
mod vexed;
mod voltorb;

pub use ballsort::{BALL_SORT, Screenshot, TubesLayout, TubesText};
pub use model::{Model, model_schema};
pub use own::{Declaration, LayoutError, LayoutFormat, OwnFormat};

pub use vexed::android::Android;
pub use vexed::grid::Grid;
pub use vexed::json::{BoardLayout, VEXED_JSON};
pub use vexed::palm::Palm;
pub use vexed::pdb::Pdb;
pub use vexed::vxl::Vxl;
pub use voltorb::Voltorb;
