//! Readers and writers for puzzlepipe's file formats. They meet only in the common model.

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
