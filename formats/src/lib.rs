//! Readers and writers for puzzlepipe's file formats. They meet only in the common model.

mod ballsort;
mod grammar;
mod json;
mod plain;
mod record;
mod vexed;
mod voltorb;

pub use ballsort::BallSort;
pub use json::model::{Model, model_schema};
pub use vexed::android::Android;
pub use vexed::palm::Palm;
pub use vexed::pdb::Pdb;
pub use vexed::vxl::Vxl;
pub use voltorb::Voltorb;
