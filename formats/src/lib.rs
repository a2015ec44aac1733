//! Readers and writers for puzzlepipe's file formats. They meet only in the common model.

mod ballsort;

mod document;
mod fit;
mod grammar;
mod keyed;
mod layout;
mod model;
mod objects;
mod own;

mod plain;
mod rank;
mod record;
mod vexed;
mod voltorb;

pub use ballsort::{BallSort, Screenshot, TubesText};
pub use layout::PathError;
pub use model::{Model, model_schema};
pub use own::{Declaration, LayoutError, LayoutFormat, OwnFormat};

pub use vexed::android::Android;
pub use vexed::grid::Grid;
pub use vexed::json::VexedJson;
pub use vexed::palm::Palm;
pub use vexed::pdb::Pdb;
pub use vexed::vxl::Vxl;
pub use voltorb::Voltorb;
