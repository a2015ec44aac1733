//! Plain shapes, and painting them.

pub(crate) mod raster;
pub(crate) mod scene;
