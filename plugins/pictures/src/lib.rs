//! Pictures of the positions of any game.
//!
//! A game draws a position as a grid of cells, and a `Scene` adds the sign of each piece. `board`
//! turns a scene into plain shapes on a canvas, which is written as SVG, PNG or GIF; start with
//! `formats.rs` for those. [`pages`] turns a scene into the data that the HTML report and the app
//! draw.

mod bitmaps;
mod board;
mod canvas;

pub mod font;
mod formats;
mod layout;
mod overlay;
pub mod pages;
mod raster;
mod scene;
mod svg;

pub use formats::{Gif, Png, Svg};
pub use scene::Signs;
